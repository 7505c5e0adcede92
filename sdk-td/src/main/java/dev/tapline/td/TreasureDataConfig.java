package dev.tapline.td;

import dev.tapline.Targets;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The settings of the Treasure Data target, under the names that embulk-output-td gives them. Immutable. */
public final class TreasureDataConfig implements Targets.TreasureData<TwoPhaseTarget> {
    /** What a load does to the table. */
    public enum Mode {
        /** Adds the rows. */
        APPEND,
        /** Replaces the rows and the columns. */
        REPLACE,
        /** Replaces the rows and keeps the columns. */
        TRUNCATE
    }

    /** The unit of a number that gives a row's time. */
    public enum UnixTimestampUnit {
        SEC(1),
        MILLI(1_000),
        MICRO(1_000_000),
        NANO(1_000_000_000);

        final int perSecond;

        UnixTimestampUnit(int perSecond) {
            this.perSecond = perSecond;
        }
    }

    /** How timestamps are stored: as formatted text or as seconds since 1970. */
    public enum TimestampType {
        STRING,
        SEC
    }

    /** How booleans are stored: as 1 and 0 or as the texts {@code true} and {@code false}. */
    public enum BooleanType {
        LONG,
        STRING
    }

    /** What a column's values are converted to, even where that rounds them. */
    public enum ValueType {
        BOOLEAN,
        LONG,
        DOUBLE,
        STRING,
        TIMESTAMP,
        ARRAY,
        MAP
    }

    /** Carries the names of an Embulk file's other sections, among its settings, to the warnings. */
    static final String UNREAD_SECTIONS = "unread_embulk_sections";

    final Connection connection;
    final LoadOptions load;
    final TimeOptions time;
    final ValueOptions values;
    final List<String> warnings;
    private final Json json;

    private TreasureDataConfig(Json json, Settings settings) {
        this.json = json;
        this.connection = Connection.read(settings);
        this.load = LoadOptions.read(settings);
        this.time = TimeOptions.read(settings);
        this.values = ValueOptions.read(settings);
        if (!settings.text("type").orElse("td").equals("td")) {
            settings.problem("type", "must be td");
        }
        List<String> unread = settings.keys().contains(UNREAD_SECTIONS) ? settings.texts(UNREAD_SECTIONS) : List.of();
        this.warnings = Stream.concat(
                        unread.stream()
                                .map(name -> "The Embulk file's " + name + ": is not applied, since only out: is read"),
                        settings.takeWarnings().stream())
                .toList();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(settings -> new TreasureDataConfig(Json.object(), settings));
    }

    public static TreasureDataConfigBuilder builder() {
        return new TreasureDataConfigBuilder();
    }

    /**
     * Reads settings as a JSON file would hold them.
     *
     * @throws ConfigException listing every problem
     */
    public static TreasureDataConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings));
    }

    /**
     * Reads JSON or, if the name ends in {@code .yml} or {@code .yaml}, the {@code out:} section of an Embulk file. YAML
     * needs {@code org.yaml:snakeyaml} on the class path.
     *
     * @throws ConfigException listing every problem
     */
    public static TreasureDataConfig fromFile(Path file) {
        return of(read(file));
    }

    static Json read(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (name.endsWith(".liquid")) {
            throw new ConfigException(
                    "Cannot read " + file + ": Liquid templates are not expanded. Render it to a .yml file first.");
        }
        if (!name.endsWith(".yml") && !name.endsWith(".yaml")) {
            return Json.read(file);
        }
        try {
            return EmbulkFile.readOutput(file);
        } catch (NoClassDefFoundError e) {
            throw new ConfigException("Cannot read " + file + ": YAML needs org.yaml:snakeyaml on the class path", e);
        }
    }

    static TreasureDataConfig of(Json json) {
        return Settings.read("Treasure Data config", json, settings -> new TreasureDataConfig(json, settings));
    }

    @Override
    public TwoPhaseTarget target() {
        return new TreasureDataTarget(this);
    }

    Recipe<Target> recipe() {
        Json settings = json;
        return () -> of(settings).target();
    }

    @Override
    public String toString() {
        return "TreasureDataConfig[" + connection + ", " + load + "]";
    }
}
