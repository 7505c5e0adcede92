package dev.tapline.spark;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.VarcharType;

/** Turns CREATE TABLE into the target's settings for that table, by their paths. */
final class TableSettings {
    private static final String DEFINITIONS = "column_definitions";
    private static final List<String> NAMES =
            List.of("distribution_key", "distribution_style", "sort_keys", DEFINITIONS + ".COLUMN");
    private static final Set<String> SET_BY_SPARK =
            Set.of(TableCatalog.PROP_OWNER, TableCatalog.PROP_PROVIDER, TableCatalog.PROP_TABLE_TYPE);

    private TableSettings() {}

    static Map<List<String>, Object> of(Map<String, String> properties) {
        Map<List<String>, Object> settings = new LinkedHashMap<>();
        properties.forEach((key, value) -> {
            if (key.startsWith(DEFINITIONS + ".")) {
                settings.put(definition(key.substring(DEFINITIONS.length() + 1)), value);
            } else if (NAMES.contains(key)) {
                settings.put(List.of(key), key.equals("sort_keys") ? Lists.split(value) : value);
            } else if (!SET_BY_SPARK.contains(key)) {
                throw new ConfigException("There is no table property \"" + key + "\". " + Names.hint(key, NAMES));
            }
        });
        return settings;
    }

    /** Adds the declared types that Tapline's own would be wider than. */
    static Map<List<String>, Object> declared(TableInfo info) {
        Map<List<String>, Object> settings = of(info.properties());
        for (StructField field : info.schema().fields()) {
            sqlType(CharVarcharUtils.getRawType(field.metadata()).getOrElse(field::dataType))
                    .ifPresent(sql -> settings.putIfAbsent(
                            definition(field.name()), sql + (field.nullable() ? "" : " NOT NULL")));
        }
        return settings;
    }

    private static Optional<String> sqlType(DataType type) {
        if (type instanceof VarcharType varchar) {
            return Optional.of("VARCHAR(" + varchar.length() + ")");
        }
        return Optional.ofNullable(
                switch (type.typeName()) {
                    case "byte", "short" -> "SMALLINT";
                    case "integer" -> "INTEGER";
                    case "timestamp_ntz" -> "TIMESTAMP";
                    default -> null;
                });
    }

    private static List<String> definition(String column) {
        return List.of(DEFINITIONS, column);
    }
}
