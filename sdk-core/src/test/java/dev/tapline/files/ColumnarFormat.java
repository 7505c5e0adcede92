package dev.tapline.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.export.FileFormat;
import dev.tapline.export.internal.OutputFormat;
import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.files.internal.format.InputFormat;
import dev.tapline.files.internal.format.Line;
import dev.tapline.files.internal.format.ReadOptions;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.internal.stored.RecordJson;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A format as a module would add it: each column's values in one block, then a footer of types and places, then its length. */
public final class ColumnarFormat implements InputFormat.Binary, OutputFormat {
    /** The columns whose blocks have been fetched. */
    static final Set<String> FETCHED = ConcurrentHashMap.newKeySet();

    private record Block(String name, Type type, long offset, int length) {}

    private record Footer(int rows, List<Block> blocks) {}

    @Override
    public String title() {
        return "Columnar";
    }

    @Override
    public String name() {
        return "cols";
    }

    @Override
    public List<String> names() {
        return List.of(name());
    }

    @Override
    public BatchWriter open(OutputStream out, Schema schema, FileFormat options) {
        List<Row> rows = new ArrayList<>();
        return new BatchWriter() {
            @Override
            public void write(Batch batch) {
                rows.addAll(batch.rows());
            }

            @Override
            public void finish() throws IOException {
                List<Block> blocks = new ArrayList<>();
                long offset = 0;
                for (Column column : schema.columns()) {
                    byte[] block = rows.stream()
                            .map(row -> String.valueOf(row.get(column.name())))
                            .collect(Collectors.joining("\n"))
                            .getBytes(UTF_8);
                    out.write(block);
                    blocks.add(new Block(column.name(), column.type(), offset, block.length));
                    offset += block.length;
                }
                byte[] footer = RecordJson.write(new Footer(rows.size(), blocks))
                        .toString()
                        .getBytes(UTF_8);
                out.write(footer);
                new DataOutputStream(out).writeInt(footer.length);
            }
        };
    }

    @Override
    public RecordFile open(String name, ByteRanges bytes, ReadOptions options) throws IOException {
        long end = bytes.size() - Integer.BYTES;
        int length = ByteBuffer.wrap(bytes.read(end, Integer.BYTES)).getInt();
        Footer footer = RecordJson.read(Json.parse(bytes.read(end - length, length), 0, length), Footer.class);
        List<String> names =
                options.naming().of(footer.blocks().stream().map(Block::name).toList());
        @Nullable Object[][] rows = new Object[footer.rows()][names.size()];
        for (int column = 0; column < names.size(); column++) {
            Block block = footer.blocks().get(column);
            if (options.wanted().test(names.get(column))) {
                FETCHED.add(block.name());
                String[] texts = new String(bytes.read(block.offset(), block.length()), UTF_8).split("\n", -1);
                for (int row = 0; row < rows.length; row++) {
                    rows[row][column] = value(block.type(), texts[row]);
                }
            }
        }
        return new RecordFile(name) {
            private int taken;

            @Override
            public List<String> columns() {
                return names;
            }

            @Override
            public Optional<Type> statedType(int position) {
                return Optional.of(footer.blocks().get(position).type());
            }

            @Override
            protected @Nullable Line read() {
                return taken == rows.length ? null : new Line(++taken, names.size(), rows[taken - 1], "");
            }
        };
    }

    private static Object value(Type type, String text) {
        return switch (type.kind()) {
            case INTEGER -> Long.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case DATE -> LocalDate.parse(text);
            default -> text;
        };
    }
}
