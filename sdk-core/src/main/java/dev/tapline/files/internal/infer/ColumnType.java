package dev.tapline.files.internal.infer;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.files.internal.cells.Notation;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * A column's type, and how files have been seen to write its values.
 *
 * @param currency the one currency sign that its numbers may have, or empty
 */
public record ColumnType(Type type, Notation notation, String currency) {
    public static final ColumnType TEXT = of(Type.TEXT);

    public static ColumnType of(Type type) {
        return new ColumnType(type, Notation.PLAIN, "");
    }

    public ColumnType with(Type other) {
        return other.equals(Type.TEXT) ? TEXT : new ColumnType(other, notation, currency);
    }

    /** Keeps the type, and learns from another sighting how values are written. The currency, once known, stays. */
    public ColumnType alsoSeen(ColumnType other) {
        return new ColumnType(type, notation.and(other.notation), currency.isEmpty() ? other.currency : currency);
    }

    /** Amounts in two currencies are text, since as numbers they could not be told apart. */
    public ColumnType widen(ColumnType other) {
        ColumnType both = alsoSeen(other);
        return other.currency.isEmpty() || other.currency.equals(both.currency)
                ? both.with(type.widen(other.type))
                : TEXT;
    }

    public static Json toJson(Map<String, ColumnType> columns) {
        Map<String, String> names = new LinkedHashMap<>();
        columns.forEach((name, column) -> names.put(name, column.toString()));
        return Json.of(names);
    }

    public static Map<String, ColumnType> fromJson(Json.Obj json) {
        Map<String, ColumnType> columns = new LinkedHashMap<>();
        json.members().forEach((name, text) -> columns.put(name, parse(text.asText())));
        return columns;
    }

    private static ColumnType parse(String text) {
        String[] words = text.split(" ", 3);
        return new ColumnType(
                Type.parse(words[0]),
                words.length == 1 ? Notation.PLAIN : Notation.valueOf(words[1].toUpperCase(Locale.ROOT)),
                words.length == 3 ? words[2] : "");
    }

    @Override
    public String toString() {
        return equals(of(type))
                ? type.toString()
                : (type + " " + notation.name().toLowerCase(Locale.ROOT) + " " + currency).strip();
    }
}
