package dev.tapline.spark;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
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
    private static final Map<String, String> NARROW_TYPES =
            Map.of("byte", "SMALLINT", "short", "SMALLINT", "integer", "INTEGER", "timestamp_ntz", "TIMESTAMP");

    private TableSettings() {}

    static Map<List<String>, Object> of(Map<String, String> properties) {
        Map<List<String>, Object> settings = new LinkedHashMap<>();
        properties.forEach((key, value) -> {
            if (key.startsWith(DEFINITIONS + ".")) {
                settings.put(definition(key.substring(DEFINITIONS.length() + 1)), value);
            } else if (NAMES.contains(key)) {
                settings.put(List.of(key), key.equals("sort_keys") ? names(value) : value);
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

    /** Reads a list of names from a table property or an option. */
    static List<String> names(String list) {
        return Stream.of(list.split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static Optional<String> sqlType(DataType type) {
        return type instanceof VarcharType varchar
                ? Optional.of("VARCHAR(" + varchar.length() + ")")
                : Optional.ofNullable(NARROW_TYPES.get(type.typeName()));
    }

    private static List<String> definition(String column) {
        return List.of(DEFINITIONS, column);
    }
}
