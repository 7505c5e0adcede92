package dev.tapline.td.internal;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.td.TreasureDataConfig.Mode;
import dev.tapline.td.internal.client.Table;
import dev.tapline.td.internal.encode.TdType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where rows go, and how they are uploaded and committed. */
record LoadOptions(
        String database,
        Optional<String> table,
        Mode mode,
        boolean autoCreateTable,
        Optional<String> sessionPrefix,
        Optional<String> poolName,
        Path tmpdir,
        int uploadConcurrency,
        long partBytes,
        boolean stopOnInvalidRecord,
        int displayedErrorRecords,
        Duration pollTimeout) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_]{3,128}");

    static LoadOptions read(Settings settings) {
        settings.example("database", "shop", "The database that gets the tables");
        return new LoadOptions(
                name(settings, "database", settings.requiredText("database")),
                settings.text("table").map(table -> name(settings, "table", table)),
                settings.choice("mode", Mode.class).orElse(Mode.APPEND),
                settings.flag("auto_create_table").orElse(true),
                settings.text("session"),
                settings.text("pool_name"),
                settings.parsed("tmpdir", "a path", path -> Path.of(path.asText()))
                        .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir"))),
                settings.integer("upload_concurrency", 1, 8, 2),
                settings.integer("file_split_size", 1, Integer.MAX_VALUE, 16_384) * 1024L,
                settings.flag("stop_on_invalid_record").orElse(true),
                settings.integer("displayed_error_records_count_limit", 0, Integer.MAX_VALUE, 10),
                Duration.ofSeconds(settings.integer("poll_timeout_seconds", 1, Integer.MAX_VALUE, 6 * 3_600)));
    }

    boolean replaces() {
        return mode != Mode.APPEND;
    }

    /** Returns the types, by key, of those of a table's columns that a load leaves in place. */
    Map<String, TdType> keptTypes(Optional<Table> current) {
        return mode == Mode.REPLACE ? Map.of() : Table.typesOf(current);
    }

    void requireCreatable(String missingTable) {
        if (!replaces() && !autoCreateTable) {
            throw new ConfigException("Table " + database + "." + missingTable
                    + " does not exist. Create it, or set auto_create_table to true.");
        }
    }

    private static String name(Settings settings, String key, String name) {
        if (!name.isEmpty() && !NAME.matcher(name).matches()) {
            settings.problem(key, "must be 3 to 128 lower-case letters, digits and underscores");
        }
        return name;
    }
}
