package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.jdbc.internal.CatalogRace;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.spi.internal.ColumnBatcher;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a table that a target has loaded, as the tap would. */
public record TableReader(Database database, ReadDialect dialect, TableName table) {

    /**
     * Passes on the rows that meet a condition.
     *
     * @param names the table's columns, by the names that they are to have. Those that it lacks are left out.
     * @param tag an expression for each row's tag
     */
    public void read(Map<String, String> names, Optional<String> tag, String condition, Consumer<Batch> batches) {
        List<Relation> relations = database.autocommit(
                "describe " + table,
                session -> CatalogRace.retrying(
                        session, same -> dialect.catalog().relations(same, List.of(table.schema()))));
        Relation relation = relations.stream()
                .filter(found -> found.name().equals(table))
                .findFirst()
                .orElseThrow(() -> new ConfigException(
                        "Cannot read " + table + " back. Grant SELECT on it to the target's user."));
        Map<String, SourceColumn> present =
                relation.columns().stream().collect(Collectors.toMap(SourceColumn::name, column -> column));
        Map<String, SourceColumn> columns = new LinkedHashMap<>();
        names.forEach((name, column) -> columns.computeIfAbsent(name, unused -> present.get(column)));
        // Always there, so that there is something to select.
        String sql = tag.orElse("CAST(NULL AS VARCHAR(1))");
        columns.put(
                OwnNames.ROW,
                new SourceColumn(OwnNames.ROW, SourceType.VARCHAR, "varchar", 0, 0, true, sql, sql, false));
        List<SourceColumn> selected = List.copyOf(columns.values());
        List<String> setUp = dialect.beforeReading(relation);
        Source source = new Source(table.toString(), table.name(), dialect.table(table), setUp, selected, List.of());
        List<Column> renamed = new ArrayList<>();
        columns.forEach((name, column) -> renamed.add(Column.of(name, column.valueType())));
        Schema schema = new Schema(table.name(), renamed, List.of());
        Sink sink = new Sink(schema, batch -> batches.accept(tag.isEmpty() ? batch : tagged(batch)));
        source.within(database, session -> new TableScan(source, session, dialect).read(condition, "", sink));
        sink.cells().flush();
    }

    private static Batch tagged(Batch batch) {
        ColumnVector tags = Columns.of(batch).vector(batch.schema().require(OwnNames.ROW));
        return batch.withTags(IntStream.range(0, batch.rows().size())
                .mapToObj(row -> (String) tags.value(row))
                .toList());
    }

    private record Sink(ColumnBatcher cells, Consumer<Batch> batches) implements RowSink {

        Sink(Schema schema, Consumer<Batch> batches) {
            this(new ColumnBatcher(schema, batches), batches);
        }

        @Override
        public void add(long size) {
            cells.add(0, size);
        }

        /** A value that no type holds, such as infinity, comes as text, in a batch of its own. */
        @Override
        public void send(@Nullable Object[] values) {
            Schema schema = cells.schema();
            for (int i = 0; i < values.length; i++) {
                if (values[i] instanceof SourceColumn.Unreadable raw) {
                    schema = schema.with(Column.of(schema.columns().get(i).name(), Type.TEXT));
                    values[i] = raw.text();
                }
            }
            if (!schema.equals(cells.schema())) {
                cells.discard();
                batches.accept(Batch.of(schema, List.of(Row.of(schema, values))));
                return;
            }
            long size = 0;
            for (int i = 0; i < values.length; i++) {
                cells.vector(i).set(cells.row(), values[i]);
                size += RowSender.size(values[i]);
            }
            add(size);
        }
    }
}
