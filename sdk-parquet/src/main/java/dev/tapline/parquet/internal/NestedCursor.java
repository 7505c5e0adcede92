package dev.tapline.parquet.internal;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Limits;
import dev.tapline.data.internal.Values;
import dev.tapline.files.internal.format.ColumnarFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads a list, map or struct as JSON, from the records that parquet-java assembles. */
final class NestedCursor implements ColumnarFile.Cursor {
    // About what a value takes as JSON in memory.
    private static final int BYTES_A_VALUE = 32;

    private final RecordReader<Json> records;
    private final BytesView view = new BytesView();
    private Json record = Json.Null.INSTANCE;
    private @Nullable String fault;
    private long bytes;
    private long values;

    /** Takes a schema of the one column. */
    NestedCursor(MessageType schema, PageReadStore pages, @Nullable String writer) {
        Node root = new Node(
                schema,
                false,
                fields ->
                        record = fields.asObject().members().values().iterator().next());
        records = new ColumnIOFactory(writer).getColumnIO(schema).getRecordReader(pages, new RecordMaterializer<>() {
            @Override
            public Json getCurrentRecord() {
                return record;
            }

            @Override
            public GroupConverter getRootConverter() {
                return root;
            }
        });
    }

    @Override
    public long read(ColumnVector into, int rows, ObjIntConsumer<String> faults) {
        long total = 0;
        for (int row = 0; row < rows; row++) {
            fault = null;
            bytes = 0;
            values = 0;
            Json value = records.read();
            into.set(row, fault == null ? value : null);
            if (fault != null) {
                faults.accept(fault, row);
            }
            total += bytes + values * BYTES_A_VALUE;
        }
        return total;
    }

    /** Says whether the record is still within the limit, at two bytes of JSON for the least of values. */
    private boolean countValue() {
        if (bytes + 2 * ++values > Limits.RECORD_SIZE) {
            fault = "the value is past the limit of " + Limits.RECORD_SIZE + " bytes";
        }
        return fault == null;
    }

    /** Gathers the values of a group's fields, and hands on what they make together. */
    private final class Node extends GroupConverter {
        private final GroupType group;
        private final boolean isPlumbing;
        private final boolean isList;
        private final boolean isMap;
        private final Consumer<Json> parent;
        private final List<Converter> children = new ArrayList<>();
        private final List<List<Json>> fields = new ArrayList<>();

        /** A group that is plumbing, around a list's element or a map's key and value, gives an array of its fields. */
        Node(GroupType group, boolean isPlumbing, Consumer<Json> parent) {
            this.group = group;
            this.isPlumbing = isPlumbing;
            this.isList = !isPlumbing && Nesting.isList(group);
            this.isMap = !isPlumbing && Nesting.isMap(group);
            this.parent = parent;
            for (Type field : group.getFields()) {
                List<Json> found = new ArrayList<>();
                Consumer<Json> add = value -> {
                    if (countValue()) {
                        found.add(value);
                    }
                };
                fields.add(found);
                children.add(
                        field.isPrimitive()
                                ? new Leaf(field.asPrimitiveType(), add)
                                : new Node(
                                        field.asGroupType(), isMap || (isList && Nesting.wrapsElements(group)), add));
            }
        }

        @Override
        public Converter getConverter(int field) {
            return children.get(field);
        }

        @Override
        public void start() {
            fields.forEach(List::clear);
        }

        @Override
        public void end() {
            parent.accept(isList ? list() : isMap ? map() : isPlumbing ? tuple() : struct());
        }

        private Json list() {
            return children.get(0) instanceof Node element && element.isPlumbing
                    ? new Json.Arr(fields.get(0).stream()
                            .map(one -> one.asList().get(0))
                            .toList())
                    : field(0);
        }

        private Json map() {
            Map<String, Json> members = new LinkedHashMap<>();
            for (Json entry : fields.get(0)) {
                List<Json> pair = entry.asList();
                members.put(
                        pair.get(0) instanceof Json.Str key
                                ? key.value()
                                : pair.get(0).toString(),
                        pair.size() > 1 ? pair.get(1) : Json.Null.INSTANCE);
            }
            return new Json.Obj(members);
        }

        private Json tuple() {
            return new Json.Arr(
                    IntStream.range(0, fields.size()).mapToObj(this::field).toList());
        }

        private Json struct() {
            Map<String, Json> members = new LinkedHashMap<>();
            for (int i = 0; i < fields.size(); i++) {
                members.put(group.getFieldName(i), field(i));
            }
            return new Json.Obj(members);
        }

        private Json field(int index) {
            List<Json> found = fields.get(index);
            if (group.getType(index).isRepetition(Type.Repetition.REPEATED)) {
                return new Json.Arr(List.copyOf(found));
            }
            return found.isEmpty() ? Json.Null.INSTANCE : found.get(0);
        }
    }

    /** Decodes a value as a column of its type would, and spells it as JSON does. */
    private final class Leaf extends PrimitiveConverter {
        private final Decoder decoder;
        private final ColumnVector cell;
        private final Consumer<Json> parent;

        Leaf(PrimitiveType stored, Consumer<Json> parent) {
            this.decoder = Decoder.of(stored, false);
            this.cell = new ColumnVector(Column.of("value", decoder.type()), 1);
            this.parent = parent;
        }

        @Override
        public void addBoolean(boolean value) {
            addLong(value ? 1 : 0);
        }

        @Override
        public void addInt(int value) {
            addLong(value);
        }

        @Override
        public void addFloat(float value) {
            addLong(Float.floatToIntBits(value));
        }

        @Override
        public void addDouble(double value) {
            addLong(Double.doubleToLongBits(value));
        }

        @Override
        public void addLong(long value) {
            try {
                decoder.numbers().set(cell, 0, value);
                handOn();
            } catch (Decoder.Unfit unfit) {
                fault = unfit.getMessage();
            }
        }

        @Override
        public void addBinary(Binary value) {
            try {
                bytes += view.decode(value, decoder, cell, 0);
                handOn();
            } catch (Decoder.Unfit unfit) {
                fault = unfit.getMessage();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void handOn() {
            parent.accept(Values.json(cell.get(0)));
            cell.clear(0);
        }
    }
}
