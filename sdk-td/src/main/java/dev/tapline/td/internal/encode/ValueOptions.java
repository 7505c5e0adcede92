package dev.tapline.td.internal.encode;

import dev.tapline.config.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The settings that decide each row's time, the columns' types and the form of their values. */
public record ValueOptions(
        TimeOptions time,
        TimestampType timestamps,
        BooleanType booleans,
        TimestampFormat format,
        Map<String, ForColumn> columns) {

    enum TimestampType {
        STRING,
        SEC
    }

    enum BooleanType {
        LONG,
        STRING
    }

    enum ValueType {
        BOOLEAN,
        LONG,
        DOUBLE,
        STRING,
        TIMESTAMP,
        ARRAY,
        MAP
    }

    /** One entry of {@code column_options}. */
    record ForColumn(Optional<TdType> type, Optional<ValueType> valueType, TimestampFormat format) {}

    public static ValueOptions read(Settings settings) {
        TimeOptions time = TimeOptions.read(settings);
        TimestampFormat format = new TimestampFormat(
                pattern(settings, "default_timestamp_format"),
                zone(settings, "default_timezone").orElse(TimestampFormat.UTC));
        Settings section = settings.section("column_options");
        settings.expectBelow("to a column under column_options", column -> forColumn(column, format));
        Map<String, ForColumn> columns = new LinkedHashMap<>();
        section.keys().forEach(name -> columns.put(name, forColumn(section.section(name), format)));
        return new ValueOptions(
                time,
                settings.choice("default_timestamp_type_convert_to", TimestampType.class)
                        .orElse(TimestampType.STRING),
                settings.choice("default_boolean_type_convert_to", BooleanType.class)
                        .orElse(BooleanType.LONG),
                format,
                columns);
    }

    ForColumn forColumn(String name) {
        return columns.getOrDefault(name, new ForColumn(Optional.empty(), Optional.empty(), format));
    }

    private static ForColumn forColumn(Settings settings, TimestampFormat fallback) {
        Optional<String> pattern = pattern(settings, "format");
        Optional<String> synonym = pattern(settings, "timestamp_format");
        if (pattern.isPresent() && synonym.isPresent() && !pattern.equals(synonym)) {
            settings.problem("timestamp_format", "contradicts format");
        }
        return new ForColumn(
                settings.parsed(
                        "type",
                        "int, long, float, double, string, array<TYPE> or map<TYPE,TYPE>",
                        type -> TdType.parse(type.asText())),
                settings.choice("value_type", ValueType.class),
                new TimestampFormat(
                        pattern.or(() -> synonym).or(fallback::pattern),
                        zone(settings, "timezone").orElse(fallback.zone())));
    }

    private static Optional<String> pattern(Settings settings, String key) {
        return settings.parsed(
                key,
                "a strftime pattern, such as %Y-%m-%d %H:%M:%S",
                pattern -> TimestampFormat.isPattern(pattern.asText()) ? pattern.asText() : null);
    }

    private static Optional<String> zone(Settings settings, String key) {
        return settings.parsed(
                key,
                "a time zone, such as UTC, Asia/Tokyo or -0700",
                zone -> TimestampFormat.isZone(zone.asText()) ? zone.asText() : null);
    }
}
