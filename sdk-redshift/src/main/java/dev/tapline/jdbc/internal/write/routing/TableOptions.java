package dev.tapline.jdbc.internal.write.routing;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.write.StoredTable;
import dev.tapline.redshift.RedshiftTable;
import dev.tapline.redshift.internal.dialect.CopyOptions;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the user has said about one stream's table. An empty text means that nothing was said.
 *
 * @param renames table columns by the stream's names for them
 * @param columnList table columns in the stream's order, as cascading-redshift names them
 * @param definitions SQL definitions by table column
 * @param shared whether several sources feed it, so that a whole read of a new one replaces only its own rows
 */
public record TableOptions(
        String schema,
        String name,
        Map<String, String> renames,
        List<String> columnList,
        Map<String, String> definitions,
        String distributionKey,
        String distributionStyle,
        List<String> sortKeys,
        boolean shared,
        CopyOptions copy)
        implements Serializable {

    // Words, sizes, plain literals and calls without arguments: nothing that could end the definition or hide the rest.
    private static final Pattern DEFINITION = Pattern.compile(
            "[a-z](?:[\\w ]|\\( *(?:\\d+|max)? *(?:, *\\d+ *)?\\)|'[^'\\\\]*'|[-.]\\d)*+", Pattern.CASE_INSENSITIVE);

    static TableOptions defaults(CopyOptions copy) {
        return new TableOptions("", "", Map.of(), List.of(), Map.of(), "", "", List.of(), false, copy);
    }

    public static TableOptions read(Settings table, CopyOptions inherited) {
        Json names = table.parsed(
                        "column_names", "a list of names, or an object that renames columns", TableOptions::texts)
                .orElse(Json.object());
        List<String> columnList = names instanceof Json.Arr
                ? names.asTexts().stream().map(Identifiers::column).toList()
                : List.of();
        Map<String, String> renames = new HashMap<>();
        if (names instanceof Json.Obj object) {
            object.members().forEach((from, to) -> renames.put(from, Identifiers.column(to.asText())));
        }
        String key = table.text("distribution_key").map(Identifiers::column).orElse("");
        String style = table.choice("distribution_style", RedshiftTable.Distribution.class)
                .map(Enum::name)
                .orElse(key.isEmpty() ? "" : "KEY");
        if (style.equals("KEY") == key.isEmpty()) {
            table.problem("distribution_style", "must be key exactly when there is a distribution_key");
        }
        return new TableOptions(
                table.text("schema").map(Identifiers::of).orElse(""),
                table.text("table_name").map(Identifiers::of).orElse(""),
                renames,
                columnList,
                definitions(table, columnList),
                key,
                style,
                table.texts("sort_keys").stream().map(Identifiers::column).toList(),
                table.flag("shared").orElse(false),
                CopyOptions.read(table, inherited));
    }

    /** Returns the columns that decide where rows are stored. */
    public List<String> layoutKeys() {
        return Stream.concat(Stream.of(distributionKey), sortKeys.stream())
                .filter(column -> !column.isEmpty())
                .toList();
    }

    /** Says whether a column is a sort or distribution key of a table for which the user has not left that choice to Redshift. */
    public boolean isLaidOutBy(StoredTable.StoredColumn column) {
        return (column.sortKey() && !sortKeys.isEmpty()) || (column.distributionKey() && !distributionKey.isEmpty());
    }

    /** Returns what follows the columns in CREATE TABLE. */
    public String layoutSql() {
        return (distributionStyle.isEmpty() ? "" : " DISTSTYLE " + distributionStyle)
                + (distributionKey.isEmpty() ? "" : " DISTKEY (" + Sql.name(distributionKey) + ")")
                + (sortKeys.isEmpty() ? "" : " SORTKEY (" + Sql.names(sortKeys) + ")");
    }

    private static Map<String, String> definitions(Settings table, List<String> columnList) {
        Json given = table.parsed("column_definitions", "an object, or a list beside column_names", TableOptions::texts)
                .orElse(Json.object());
        Map<String, String> definitions = new LinkedHashMap<>();
        if (given instanceof Json.Obj object) {
            object.members()
                    .forEach((name, sql) -> definitions.put(
                            Identifiers.column(name), sql.asText().strip()));
        } else if (given.asList().size() == columnList.size()) {
            columnList.forEach(name -> definitions.put(
                    name, given.asList().get(columnList.indexOf(name)).asText().strip()));
        } else {
            table.problem("column_definitions", "must have one item for each of column_names");
        }
        definitions.forEach((name, sql) -> {
            if (!DEFINITION.matcher(sql).matches()) {
                table.problem(
                        "column_definitions",
                        "must give " + name + " a type and attributes, such as VARCHAR(50) NOT NULL");
            }
        });
        return definitions;
    }

    private static Json texts(Json listOrObject) {
        (listOrObject instanceof Json.Obj object ? object.members().values() : listOrObject.asList())
                .forEach(Json::asText);
        return listOrObject;
    }
}
