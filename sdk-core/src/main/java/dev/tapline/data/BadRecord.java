package dev.tapline.data;

import java.io.Serializable;
import java.util.List;
import java.util.StringJoiner;

/**
 * A record that cannot be read or stored as it is.
 *
 * @param source the file or other source, or empty
 * @param line the line at which the record starts, or 0 where there are no lines
 * @param column the column at fault, or empty if the fault is in the whole record
 * @param reason what is wrong and how to mend it; never holds a value
 * @param key the names of the stream's key columns
 * @param values the record's values, as far as they could be read and may be shown
 */
public record BadRecord(
        String stream, String source, long line, String column, String reason, List<String> key, Json.Obj values)
        implements Serializable {
    private static final int SHOWN_LENGTH = 60;

    public BadRecord {
        key = List.copyOf(key);
    }

    /** Returns a copy that shows these values. */
    public BadRecord withValues(Json.Obj shown) {
        return new BadRecord(stream, source, line, column, reason, key, shown);
    }

    /** Names the stream, the place, the column with the start of its value, and the reason. */
    @Override
    public String toString() {
        StringJoiner where = new StringJoiner(", ").add("stream " + stream);
        if (!source.isEmpty()) {
            where.add(source);
        }
        if (line > 0) {
            where.add("line " + line);
        } else {
            key.forEach(name -> values.find(name).ifPresent(value -> where.add(name + " = " + shorten(value))));
        }
        if (!column.isEmpty()) {
            where.add("column " + column
                    + values.find(column).map(v -> " = " + shorten(v)).orElse(""));
        }
        return where + ": " + reason;
    }

    private static String shorten(Json value) {
        String text = value.toString();
        return text.length() <= SHOWN_LENGTH ? text : text.substring(0, SHOWN_LENGTH) + "...";
    }
}
