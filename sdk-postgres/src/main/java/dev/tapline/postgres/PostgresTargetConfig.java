package dev.tapline.postgres;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.write.BulkLoader;
import dev.tapline.jdbc.internal.write.encode.TextRules;
import dev.tapline.jdbc.internal.write.routing.TargetOptions;
import dev.tapline.postgres.internal.dialect.Server;
import dev.tapline.postgres.internal.write.PostgresExtras;
import dev.tapline.postgres.internal.write.PostgresWriting;
import dev.tapline.postgres.internal.write.StagingTables;
import dev.tapline.spi.ConnectorFactory;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The settings of the PostgreSQL target. Its JSON form takes the keys of Meltano's and PipelineWise's target-postgres. */
public final class PostgresTargetConfig implements ConnectorFactory<PostgresTarget>, Serializable {
    private final Server server;
    private final TargetOptions options;
    private final boolean replaceInvalid;
    private final List<String> warnings;

    private PostgresTargetConfig(Settings settings, @Nullable DataSource borrowed) {
        server = new Server(settings, borrowed);
        options = TargetOptions.read(settings, PostgresWriting.IDENTIFIERS, new PostgresExtras());
        replaceInvalid = TextRules.replacesInvalid(settings);
        OtherTargets.check(settings);
        warnings = settings.takeWarnings();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(settings -> new PostgresTargetConfig(settings, null));
    }

    /** Returns a builder with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Reads the keys of the JSON form.
     *
     * @throws ConfigException if a setting is missing or wrong
     */
    public static PostgresTargetConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings), null);
    }

    /**
     * Reads a JSON file.
     *
     * @throws ConfigException if it cannot be read, or a setting is missing or wrong
     */
    public static PostgresTargetConfig fromFile(Path file) {
        return of(Json.read(file), null);
    }

    private static PostgresTargetConfig of(Json json, @Nullable DataSource borrowed) {
        return Settings.read(
                "PostgreSQL target config",
                OtherTargets.translate(json),
                settings -> new PostgresTargetConfig(settings, borrowed));
    }

    /** Returns a new target, which connects when it is first used. */
    @Override
    public PostgresTarget create() {
        return new PostgresTarget(this);
    }

    Server server() {
        return server;
    }

    TargetOptions options() {
        return options;
    }

    BulkLoader newLoader(Database database) {
        return new StagingTables(database, replaceInvalid);
    }

    List<String> warnings() {
        return warnings;
    }

    @Override
    public String toString() {
        return "PostgresTargetConfig[" + server + ", " + options.routing() + "]";
    }

    /** Builds a {@link PostgresTargetConfig}. */
    public static final class Builder extends PostgresConnection.Builder<Builder> {
        private Builder() {}

        /** Sets the schema of the tables, which is created if need be. The default is {@code public}. */
        public Builder schema(String schema) {
            return set("default_target_schema", schema);
        }

        /**
         * Keeps Tapline's own tables in this schema, to which the next load moves any that exist. By default they stay
         * where they are, which at first is beside the loaded tables.
         */
        public Builder taplineSchema(String schema) {
            return set("tapline_schema", schema);
        }

        /** Gives every table a column with the time of the load that last wrote each row. By default there is none. */
        public Builder loadedAtColumn(String column) {
            return set("loaded_at_column", column);
        }

        /** Sets what each load does. By default a stream with a key is upserted, and any other is appended. */
        public Builder mode(LoadMode mode) {
            return set("mode", mode.name());
        }

        /** Sets the options of one stream's table, as in {@code table("orders", t -> t.name("all_orders"))}. */
        public Builder table(String stream, UnaryOperator<PostgresTable> options) {
            return set("tables", stream, options.apply(new PostgresTable()).toJson());
        }

        /** Deletes the row of a key whose last record has a value in {@code _sdc_deleted_at}. By default the row stays. */
        public Builder hardDelete() {
            return set("hard_delete", true);
        }

        /** Refuses a load that needs a new or wider column in an existing table. By default the table is changed. */
        public Builder failOnSchemaChanges() {
            return set("schema_changes", "fail");
        }

        /** Loads NUL and lone surrogates as U+FFFD, in nested values too, where by default they make a bad record. */
        public Builder replaceInvalidCharacters() {
            return set("invalid_characters", "replace");
        }

        /**
         * Returns the config, without connecting.
         *
         * @throws ConfigException if a setting is missing or wrong
         */
        public PostgresTargetConfig build() {
            return of(toJson(), borrowed());
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
