package dev.tapline.export.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.Values;
import dev.tapline.spi.PartWriter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Stages one writer's rows in a folder for each partition. They are sorted out on disk and then written one partition
 * after the other, so that any order of rows takes one open file at a time, and gives a partition one file.
 */
final class PartitionedFiles implements PartWriter {
    static final int MOST_PARTITIONS = 10_000;

    private static final int LONGEST_FOLDER_BYTES = 255;
    // S3 takes keys of 1,024 bytes, which also hold the prefix, the stream and the file's name.
    private static final int LONGEST_PATH_BYTES = 600;

    private final Schema schema;
    private final List<PartitionLevel> levels;
    private final StagedFiles files;
    private final Consumer<BadRecord> rejects;
    private final RowSpool spool;
    private final Map<String, RowSpool.Group> partitions = new TreeMap<>();

    PartitionedFiles(Schema schema, List<PartitionLevel> levels, StagedFiles files, Consumer<BadRecord> rejects) {
        this.schema = schema;
        this.levels = levels;
        this.files = files;
        this.rejects = rejects;
        this.spool = new RowSpool(schema);
    }

    @Override
    public void write(Batch given) {
        // Rows are rejected now, while they still have their file and line.
        Batch batch = files.writable(given);
        ColumnVector[] vectors = Columns.of(batch).vectors();
        Map<List<Object>, IntStream.Builder> rowsByKey = new LinkedHashMap<>();
        for (int row = 0; row < batch.rows().size(); row++) {
            Object[] key = new Object[levels.size()];
            for (int i = 0; i < key.length; i++) {
                key[i] = levels.get(i).key(vectors[levels.get(i).position()], row);
            }
            rowsByKey
                    .computeIfAbsent(Arrays.asList(key), unused -> IntStream.builder())
                    .add(row);
        }
        rowsByKey.forEach((key, rows) -> add(batch, vectors, key, rows.build().toArray()));
    }

    @Override
    public Json finish() {
        partitions.forEach((folders, rows) -> {
            files.moveOnTo(folders);
            spool.read(rows, files::write);
        });
        return files.finish();
    }

    @Override
    public void close() {
        try (files) {
            spool.close();
        }
    }

    private void add(Batch batch, ColumnVector[] vectors, List<Object> key, int[] rows) {
        String path = "";
        for (int i = 0; i < levels.size(); i++) {
            String folder = levels.get(i).folder(key.get(i));
            path += (i == 0 ? "" : "/") + folder;
            if (!Values.isUnicode(folder) || bytes(folder) > LONGEST_FOLDER_BYTES || bytes(path) > LONGEST_PATH_BYTES) {
                String column = schema.names().get(levels.get(i).position());
                String reason = "the value cannot name a folder, which takes Unicode text of " + LONGEST_FOLDER_BYTES
                        + " bytes, and " + LONGEST_PATH_BYTES + " for all levels. Mend it, or change partition_by.";
                IntStream.of(rows)
                        .forEach(row -> rejects.accept(batch.bad(batch.rows().get(row), column, reason)));
                return;
            }
        }
        RowSpool.Group group = partitions.computeIfAbsent(path, unused -> new RowSpool.Group());
        if (partitions.size() > MOST_PARTITIONS) {
            throw PartitionLevel.refusal(
                    schema,
                    "its rows are past the limit of " + MOST_PARTITIONS
                            + " partitions. Choose columns with fewer values," + " or day() or month() of a time.");
        }
        spool.add(group, vectors, rows);
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }
}
