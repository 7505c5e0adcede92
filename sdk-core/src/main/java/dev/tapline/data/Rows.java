package dev.tapline.data;

import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.TextTable;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** An immutable list of rows whose {@code toString()} is a table. */
public final class Rows extends AbstractList<Row> implements RandomAccess {
    private final List<Row> rows;

    /** Holds a copy of the list. */
    public Rows(List<Row> rows) {
        this.rows = List.copyOf(rows);
    }

    @Override
    public Row get(int index) {
        return rows.get(index);
    }

    @Override
    public int size() {
        return rows.size();
    }

    /** Returns every row in full. A null prints as {@code NULL}, and an absent value as nothing. */
    @Override
    public String toString() {
        if (rows.isEmpty()) {
            return "(no rows)";
        }
        List<String> names = rows.stream()
                .map(Row::schema)
                .distinct()
                .flatMap(schema -> schema.names().stream())
                .distinct()
                .toList();
        return TextTable.format(
                names,
                rows.stream()
                        .map(row -> names.stream().map(name -> cell(row, name)).toList())
                        .toList());
    }

    private static String cell(Row row, String name) {
        int position = row.schema().indexOf(name);
        if (position < 0 || row.isAbsent(position)) {
            return "";
        }
        Object value = row.get(position);
        return value == null ? "NULL" : Values.text(value);
    }
}
