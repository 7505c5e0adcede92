package dev.tapline.files.internal;

import dev.tapline.data.Column;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.files.internal.table.TableConfig;
import java.util.List;

/** The columns that say where a row came from, named as tap-s3-csv names them. */
final class SourceColumns {
    static final String LOCATION = "_sdc_source_bucket";
    static final String FILE = "_sdc_source_file";
    static final String LINE = "_sdc_source_lineno";

    private static final List<Column> ALL =
            List.of(Column.of(LOCATION, Type.TEXT), Column.of(FILE, Type.TEXT), Column.of(LINE, Type.INTEGER));

    private SourceColumns() {}

    static List<Column> of(TableConfig table) {
        return table.sourceColumns() ? ALL : List.of();
    }

    /** Sets those that a batch has. */
    static void fill(TableConfig table, String key, Schema schema, ColumnVector[] vectors, long[] lines) {
        for (int i = 0; i < vectors.length; i++) {
            switch (schema.columns().get(i).name()) {
                case LOCATION -> vectors[i].fill(lines.length, table.location());
                case FILE -> vectors[i].fill(lines.length, key);
                case LINE -> {
                    for (int row = 0; row < lines.length; row++) {
                        vectors[i].setNumber(row, lines[row]);
                    }
                }
                default -> {}
            }
        }
    }

    static boolean includes(TableConfig table, String name) {
        return of(table).stream().anyMatch(column -> column.name().equals(name));
    }
}
