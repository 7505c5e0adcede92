package dev.tapline.td;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.spi.ConnectorFactory;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.td.internal.TargetSettings;
import dev.tapline.td.internal.TreasureDataTarget;
import java.nio.file.Path;
import java.util.Map;

/** The settings of the Treasure Data target, under the names that embulk-output-td gives them. Immutable. */
public final class TreasureDataConfig implements ConnectorFactory<TwoPhaseTarget> {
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
        SEC,
        MILLI,
        MICRO,
        NANO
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

    final TargetSettings settings;

    TreasureDataConfig(Json json) {
        this.settings = TargetSettings.of(json);
    }

    /** Returns a builder with every setting at its default. */
    public static TreasureDataConfigBuilder builder() {
        return new TreasureDataConfigBuilder();
    }

    /**
     * Reads settings as a JSON file would hold them.
     *
     * @throws ConfigException listing every problem
     */
    public static TreasureDataConfig fromMap(Map<String, ?> settings) {
        return new TreasureDataConfig(Json.of(settings));
    }

    /**
     * Reads JSON or, if the name ends in {@code .yml} or {@code .yaml}, the {@code out:} section of an Embulk file. YAML
     * needs {@code org.yaml:snakeyaml} on the class path.
     *
     * @throws ConfigException listing every problem
     */
    public static TreasureDataConfig fromFile(Path file) {
        return new TreasureDataConfig(TargetSettings.readFile(file));
    }

    /** Returns a target that has not contacted Treasure Data yet. The caller closes it. */
    @Override
    public TwoPhaseTarget create() {
        return new TreasureDataTarget(settings);
    }

    @Override
    public String toString() {
        return "TreasureDataConfig[" + settings + "]";
    }
}
