package dev.tapline.files.internal.infer;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.files.internal.cells.Spelling;
import dev.tapline.files.internal.format.ColumnNaming;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What the user has said about a table's types.
 *
 * @param declared columns whose types are never inferred or widened
 * @param infers false if every other column is text
 * @param widensToText whether a column may become text after it has been committed as something else
 */
public record TypeOptions(Map<String, Declared> declared, Spelling spelling, boolean infers, boolean widensToText)
        implements Serializable {
    private static final String A_TYPE = "a type such as text, integer, decimal, boolean, date or timestamp";

    record Declared(Type type, Spelling spelling) implements Serializable {}

    /** Reads the settings; {@code timestamps} are more columns to declare as such. */
    public static TypeOptions read(Settings table, ColumnNaming naming, List<String> timestamps) {
        Spelling spelling = Spelling.read(table, Spelling.UNSAID);
        Map<String, Declared> declared = new LinkedHashMap<>();
        timestamps.forEach(column -> declared.put(naming.of(column), new Declared(Type.TIMESTAMP, spelling)));
        Settings columns = table.section("column_types");
        for (String column : columns.keys()) {
            declaration(columns, column, spelling).ifPresent(found -> declared.put(naming.of(column), found));
        }
        return new TypeOptions(
                Map.copyOf(declared),
                spelling,
                table.flag("infer_types").orElse(true),
                table.flag("widen_to_text").orElse(false));
    }

    /** Returns the type that the settings give a column, if they do. */
    public Optional<Type> fixedType(String column) {
        return Optional.ofNullable(declared.get(column))
                .map(Declared::type)
                .or(() -> infers ? Optional.empty() : Optional.of(Type.TEXT));
    }

    public Spelling spelling(String column) {
        Declared own = declared.get(column);
        return own == null ? spelling : own.spelling();
    }

    private static Optional<Declared> declaration(Settings columns, String column, Spelling outer) {
        if (!columns.isSection(column)) {
            return columns.parsed(column, A_TYPE, TypeOptions::type).map(type -> new Declared(type, outer));
        }
        Settings details = columns.section(column);
        Spelling own = Spelling.read(details, outer);
        return details.requiredText("type").isEmpty()
                ? Optional.empty()
                : details.parsed("type", A_TYPE, TypeOptions::type).map(type -> new Declared(type, own));
    }

    /** Takes JSON Schema's names too. */
    private static Type type(Json name) {
        return switch (name.asText().strip().toLowerCase(Locale.ROOT)) {
            case "string" -> Type.TEXT;
            case "number" -> Type.DECIMAL;
            case "date-time" -> Type.TIMESTAMP;
            default -> Type.parse(name.asText());
        };
    }
}
