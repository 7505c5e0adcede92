package dev.tapline.jdbc.internal.read;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.jdbc.internal.Database;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The selected columns of one stream, as the database has them now.
 *
 * @param from a table's quoted name, or a query in parentheses
 * @param setUp the statements that start each transaction which reads it
 */
public record Source(
        String id, String stream, String from, List<String> setUp, List<SourceColumn> columns, List<String> key) {
    public static final String ALIAS = "t";
    public static final String EVERY_ROW = "1 = 1";

    public Schema schema() {
        return new Schema(stream, columns.stream().map(SourceColumn::column).toList(), key);
    }

    /** Returns a copy whose transactions start with one more statement. */
    public Source after(String statement) {
        List<String> longer =
                Stream.concat(Stream.of(statement), setUp.stream()).toList();
        return new Source(id, stream, from, longer, columns, key);
    }

    /** Runs work in a transaction, and so on one snapshot, in which this source's names can be used. */
    public <T> T within(Database database, Database.Work<T> work) {
        return database.transaction("read stream " + id, session -> {
            session.executeAll(setUp);
            return work.run(session);
        });
    }

    public String select(Function<SourceColumn, String> expression, String condition) {
        return query(columns.stream().map(expression).collect(Collectors.joining(", ")), condition);
    }

    public String query(String expressions, String condition) {
        return "SELECT " + expressions + " FROM " + from + " " + ALIAS + " WHERE " + condition;
    }

    /** Replaces each cell's text by what {@link SourceColumn#read} makes of it, and returns the same array. */
    @Nullable
    public Object[] decode(@Nullable Object[] cells) {
        for (int i = 0; i < cells.length; i++) {
            if (cells[i] instanceof String text && columns.get(i).type() != SourceType.VARCHAR) {
                cells[i] = columns.get(i).read(text);
            }
        }
        return cells;
    }

    /** Describes a decoded row as a bad record, if one of its values could not be read. */
    public Optional<BadRecord> fault(@Nullable Object[] values) {
        Map<String, Json> shown = new LinkedHashMap<>();
        List<Column> unreadable = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value instanceof SourceColumn.Unreadable raw) {
                unreadable.add(columns.get(i).column());
                value = raw.text();
            }
            shown.put(columns.get(i).name(), Values.json(value));
        }
        return unreadable.stream().findFirst().map(column -> {
            String reason = "a Singer " + Type.of(column.type().kind())
                    + " cannot hold this value. Mend it, exclude the column, or cast it to text in a query.";
            return new BadRecord(stream, "", 0, column.name(), reason, key, new Json.Obj(shown));
        });
    }
}
