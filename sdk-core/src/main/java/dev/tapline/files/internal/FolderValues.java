package dev.tapline.files.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Values;
import dev.tapline.files.internal.cells.Notation;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.files.internal.table.FolderColumns;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.spi.Output;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What one file's folders add to each of its rows, in the table's types. A column that the file has itself is its own. */
final class FolderValues {
    private final TableConfig table;

    private final SplitColumns columns;
    private final RecordFile file;
    private final Output out;
    private final Map<String, Optional<Object>> values = new LinkedHashMap<>();

    /** Adds the columns to the split's, and widens them where it must and may. */
    FolderValues(TableConfig table, SplitColumns columns, String key, RecordFile file, Output out) {
        this.table = table;

        this.columns = columns;
        this.file = file;
        this.out = out;
        Map<String, Optional<String>> texts = FolderColumns.of(table, key);
        texts.keySet().removeAll(file.columns());
        columns.enterFolder(texts.keySet());

        texts.keySet().removeIf(columns::isExcluded);
        texts.forEach((name, text) -> values.put(name, text.flatMap(value -> typed(name, value))));
    }

    /** Sets the cells that are absent, since a JSON record may have the column where the sampled ones had not. */
    void fill(Schema schema, ColumnVector[] vectors, int rows) {
        values.forEach((name, value) -> {
            int index = schema.indexOf(name);
            if (index >= 0) {
                Type type = schema.columns().get(index).type();
                vectors[index].fill(
                        rows, value.map(given -> Values.widen(given, type)).orElse(null));
            }
        });
    }

    private Optional<Object> typed(String name, String text) {
        Type own = FolderColumns.typeOf(name, text);
        Type type = columns.find(name)
                .orElseGet(() -> columns.add(name, ColumnType.of(own)))
                .type();
        if (type.kind() != Type.Kind.TEXT && FolderColumns.mayBeNull(text)) {
            return Optional.empty();
        }
        boolean declared = table.types().fixedType(name).isPresent();
        Object value = declared
                ? columns.cells(name).declared(type, Notation.DECIMAL_POINT).read(text)
                : FolderColumns.suits(type, name, text) ? Casts.to(type, text) : null;
        if (value != null) {
            return Optional.of(value);
        } else if (!columns.mayBecomeText(name)) {
            throw new DataException(
                    "Cannot read " + file.name() + ": its folder's value of " + name + " is not a valid " + type
                            + ". Rename the folder, declare the type in column_types, or set widen_to_text.");
        }
        columns.widen(name, Type.TEXT, file, out);
        return Optional.of(text);
    }
}
