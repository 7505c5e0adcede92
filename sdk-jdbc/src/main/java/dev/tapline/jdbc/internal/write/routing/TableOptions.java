package dev.tapline.jdbc.internal.write.routing;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What the user has said about one stream's table. An empty text means that nothing was said.
 *
 * @param renames table columns by the stream's names for them
 * @param columnList table columns in the stream's order
 * @param definitions SQL definitions by table column
 * @param shared whether several sources feed it, so that a whole read of a new one replaces only its own rows
 * @param newestBy the column that tells which of two versions of a row is the newer
 * @param loadedAt the column that gets the time of the load which last wrote a row
 */
public record TableOptions(
        String schema,
        String name,
        Map<String, String> renames,
        List<String> columnList,
        Map<String, String> definitions,

        boolean shared,
        String newestBy,
        String loadedAt,
        Hooks hooks,
        TableExtras extras)
        implements Serializable {

    // Words, sizes, plain literals and calls without arguments: nothing that could end the definition or hide the rest.
    private static final Pattern DEFINITION = Pattern.compile(
            "[a-z](?:[\\w ]|\\( *(?:\\d+|max)? *(?:, *\\d+ *)?\\)|'[^'\\\\]*'|[-.]\\d|\\[])*+",
            Pattern.CASE_INSENSITIVE);

    static TableOptions defaults(Settings target, Identifiers identifiers, TableExtras extras) {
        String loadedAt =
                target.text("loaded_at_column").map(identifiers::column).orElse("");
        return new TableOptions("", "", Map.of(), List.of(), Map.of(), false, "", loadedAt, Hooks.NONE, extras);
    }

    static TableOptions read(Settings table, Identifiers identifiers, TableOptions inherited) {
        Json names = table.parsed(
                        "column_names", "a list of names, or an object that renames columns", TableOptions::texts)
                .orElse(Json.object());
        List<String> columnList = names instanceof Json.Arr
                ? names.asTexts().stream().map(identifiers::column).toList()
                : List.of();
        Map<String, String> renames = new HashMap<>();
        if (names instanceof Json.Obj object) {
            object.members().forEach((from, to) -> renames.put(from, identifiers.column(to.asText())));
        }

        return new TableOptions(
                table.text("schema").map(identifiers::of).orElse(""),
                table.text("table_name").map(identifiers::of).orElse(""),
                renames,
                columnList,
                definitions(table, identifiers, columnList),
                table.flag("shared").orElse(false),
                table.text("newest_by").orElse(""),
                table.text("loaded_at_column").map(identifiers::column).orElse(inherited.loadedAt),
                Hooks.read(table, inherited.extras),
                inherited.extras.read(table));
    }

    private static Map<String, String> definitions(Settings table, Identifiers identifiers, List<String> columnList) {
        Json given = table.parsed("column_definitions", "an object, or a list beside column_names", TableOptions::texts)
                .orElse(Json.object());
        Map<String, String> definitions = new LinkedHashMap<>();
        if (given instanceof Json.Obj object) {
            object.members()
                    .forEach((name, sql) -> definitions.put(
                            identifiers.column(name), sql.asText().strip()));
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
