package dev.tapline.export.internal;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.Names;
import java.io.File;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One level of a stream's folders, which are named {@code name=value} as Hive names them.
 *
 * @param position that of its column
 */
record PartitionLevel(String name, int position, Unit unit) {
    /** What a level takes of its column's value. */
    enum Unit {
        VALUE,
        DAY,
        MONTH
    }

    private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007f" + (File.separatorChar == '\\' ? " <>|" : "");
    private static final Pattern OF_A_DATE = Pattern.compile("(?i)(day|month)\\((.+)\\)(?: as (.+))?");
    private static final long SECONDS_A_DAY = 86_400;

    /** Reads {@code COLUMN}, {@code day(COLUMN)} or {@code month(COLUMN)}, the last two perhaps with {@code as NAME}. */
    static PartitionLevel of(String term, Schema schema) {
        Matcher call = OF_A_DATE.matcher(term);
        boolean ofDate = schema.indexOf(term) < 0 && call.matches();
        String column = ofDate ? call.group(2) : term;
        int position = schema.indexOf(column);
        if (position < 0) {
            throw refusal(
                    schema,
                    "it has no column \"" + column + "\". " + Names.hint(column, schema.names())
                            + " To partition only some streams, give partition_by as an object with their names as keys.");
        }
        Type type = schema.columns().get(position).type();
        if (!ofDate) {
            if (type.kind() == Type.Kind.JSON || type.kind() == Type.Kind.BINARY || column.isEmpty()) {
                throw refusal(schema, "column \"" + column + "\", of type " + type + ", cannot name a folder.");
            }
            return new PartitionLevel(column, position, Unit.VALUE);
        }
        String unit = call.group(1).toLowerCase(Locale.ROOT);
        String name = call.group(3) == null ? column + "_" + unit : call.group(3);
        if (type.kind() != Type.Kind.DATE && type.kind() != Type.Kind.TIMESTAMP) {
            throw refusal(
                    schema,
                    term + " needs a date or timestamp, and the column is " + type + ". Declare its type, or cast it.");
        } else if (schema.names().stream().anyMatch(name::equalsIgnoreCase)) {
            throw refusal(
                    schema,
                    "the folders of " + term + " would hide the column " + name + ". Name them, as in " + unit + "("
                            + column + ") as NAME.");
        }
        return new PartitionLevel(name, position, unit.equals("day") ? Unit.DAY : Unit.MONTH);
    }

    static ConfigException refusal(Schema schema, String reason) {
        return new ConfigException("Cannot apply partition_by to stream " + schema.stream() + ": " + reason);
    }

    /** Says whether a path has nothing but such folders, and so stays inside the one that it starts in. */
    static boolean isPath(String folders) {
        return folders.isEmpty()
                || Stream.of(folders.split("/", -1))
                        .allMatch(folder -> folder.indexOf('=') > 0 && !folder.contains("\\"));
    }

    /** Returns what decides a row's folder, and is cheaper than its name. */
    Object key(ColumnVector column, int row) {
        if (!column.hasValue(row)) {
            return "";
        } else if (unit == Unit.VALUE) {
            return column.value(row);
        }
        long number = column.number(row);
        LocalDate day =
                LocalDate.ofEpochDay(column.kind() == Type.Kind.DATE ? number : Math.floorDiv(number, SECONDS_A_DAY));
        return unit == Unit.DAY ? day : YearMonth.from(day);
    }

    String folder(Object key) {
        String value = Values.text(key instanceof BigDecimal number ? number.stripTrailingZeros() : key);
        // A leading dot would hide the folder.
        return escaped(name, name.startsWith(".")) + "="
                + (value.isEmpty() ? NO_VALUE : escaped(value, looksLikeNull(value)));
    }

    /** DuckDB takes the word for a null too. */
    private static boolean looksLikeNull(String value) {
        return value.equals(NO_VALUE) || value.equalsIgnoreCase("null");
    }

    private static String escaped(String text, boolean alsoFirst) {
        StringBuilder safe = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || ESCAPED.indexOf(c) >= 0 || (i == 0 && alsoFirst)) {
                safe.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }
}
