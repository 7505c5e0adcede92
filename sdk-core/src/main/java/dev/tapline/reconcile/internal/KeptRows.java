package dev.tapline.reconcile.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.TextBuffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The source's rows in a temporary file, so that a repair loads the very rows that were compared. Not thread-safe. */
final class KeptRows implements AutoCloseable {

    private static final int BLOCK_BYTES = 1 << 13;
    private static final int BATCH_ROWS = 500;
    private static final int BATCH_BYTES = 1 << 20;
    private static final int OFFSET_BITS = 14;

    private final Blocks blocks = new Blocks();
    private final List<Schema> schemas = new ArrayList<>();
    private final TextBuffer block = new TextBuffer();

    /** Returns where each row is kept: the place of its block, and its own in that. Each is a line of JSON. */
    long[] add(Batch batch) {
        if (!schemas.contains(batch.schema())) {
            schemas.add(batch.schema());
        }
        int schema = schemas.indexOf(batch.schema());
        long[] places = new long[batch.rows().size()];
        for (int row = 0, first = 0; row < places.length; row++) {
            places[row] = block.size();
            block.json(Json.of(List.of(
                    schema,
                    batch.tags().isEmpty() ? "" : batch.tags().get(row),
                    batch.rows().get(row).toJson())));
            block.put('\n');
            if (block.size() >= BLOCK_BYTES || row == places.length - 1) {
                long start = blocks.add(ByteBuffer.wrap(block.toByteArray()));
                block.truncate(0);
                for (; first <= row; first++) {
                    places[first] |= start << OFFSET_BITS;
                }
            }
        }
        return places;
    }

    /** Passes on rows under one schema, after a batch without any that announces it. */
    void read(List<Long> places, Schema schema, Consumer<Batch> batches) {
        batches.accept(Batch.of(schema, List.of()));
        List<Row> rows = new ArrayList<>();
        List<String> tags = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; i < places.size(); i++) {
            String line = line(places.get(i));
            List<Json> parts = Json.parse(line).asList();
            rows.add(Row.fromJson(
                            schemas.get((int) parts.get(0).asLong()),
                            parts.get(2).asObject())
                    .as(schema));
            tags.add(parts.get(1).asText());
            bytes += line.length();
            if (rows.size() == BATCH_ROWS || bytes >= BATCH_BYTES || i == places.size() - 1) {
                batches.accept(Batch.of(schema, rows).withTags(tags.contains("") ? List.of() : tags));
                rows.clear();
                tags.clear();
                bytes = 0;
            }
        }
    }

    @Override
    public void close() {
        blocks.close();
    }

    private String line(long place) {
        byte[] bytes = blocks.read(place >>> OFFSET_BITS).array();
        int start = (int) place & ((1 << OFFSET_BITS) - 1);
        int end = start;
        while (bytes[end] != '\n') {
            end++;
        }
        return new String(bytes, start, end - start, UTF_8);
    }
}
