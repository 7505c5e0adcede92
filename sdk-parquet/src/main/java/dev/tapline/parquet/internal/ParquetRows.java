package dev.tapline.parquet.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Batch;
import dev.tapline.data.internal.Columns;
import dev.tapline.export.FileFormat;
import dev.tapline.export.internal.OutputFormat;
import dev.tapline.export.internal.RowSpool;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Writes one file. Unless it is told, its first batch decides how the columns are stored.
 *
 * <p>Only as many writers as there are cores keep an open row group in memory. Any others gather their rows on disk and
 * encode them in one go, so that hundreds of streams at once need neither more memory nor smaller row groups.
 */
final class ParquetRows implements OutputFormat.BatchWriter {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final Semaphore IN_MEMORY = new Semaphore(CORES);
    private static final long MOST_GROUP_BYTES = 64 << 20;
    private static final long GROUP_BYTES =
            Math.min(MOST_GROUP_BYTES, Runtime.getRuntime().maxMemory() / 8 / CORES);
    private static final int GROUP_ROWS = 1_000_000;
    private static final int STATISTIC_BYTES = 64;

    // A dictionary takes several times its size in memory.
    private static final int DICTIONARY_SHARE = 8;
    private static final int LEAST_DICTIONARY_BYTES = 1 << 10;
    private static final int MOST_DICTIONARY_BYTES = 1 << 20;
    // The metadata of each column chunk, of about 2 KB, stays in memory until the footer.
    private static final long MOST_CHUNKS = GROUP_BYTES / (2 << 10);

    private record Layout(
            List<FileColumn> columns, MessageType schema, ParquetProperties properties, ParquetFileWriter file) {}

    private record Group(ColumnChunkPageWriteStore pages, List<ColumnChunk> columns) {}

    private record Waiting(RowSpool spool, RowSpool.Group rows) {}

    private final OutputStream out;
    private final CompressionCodecName codec;
    private final List<FileColumn> told;
    private boolean inMemory = IN_MEMORY.tryAcquire();
    private @Nullable Layout layout;
    private @Nullable Group group;
    private @Nullable Waiting waiting;
    private int rows;
    private long chunks;

    private ParquetRows(OutputStream out, CompressionCodecName codec, List<FileColumn> told) {
        this.told = told;
        this.out = out;
        this.codec = codec;
    }

    /** Takes {@code columns} that hold every row to come, or none. */
    static OutputFormat.BatchWriter open(
            OutputStream out, FileFormat.Compression compression, List<FileColumn> columns) {
        return new ParquetRows(
                out,
                switch (compression) {
                    case NONE -> CompressionCodecName.UNCOMPRESSED;
                    case GZIP -> CompressionCodecName.GZIP;
                    case ZSTD -> CompressionCodecName.ZSTD;
                    case SNAPPY -> CompressionCodecName.SNAPPY;
                },
                columns);
    }

    @Override
    public boolean takes(Batch batch) {
        Columns given = Columns.of(batch);
        List<FileColumn> columns = layout == null ? List.of() : layout.columns();
        return chunks < MOST_CHUNKS
                && IntStream.range(0, columns.size())
                        .allMatch(i -> columns.get(i).holds(given.vector(i), given.size()));
    }

    @Override
    public boolean isUsual() {
        return layout == null || layout.columns().stream().allMatch(FileColumn::isUsual);
    }

    @Override
    public void write(Batch batch) throws IOException {
        Columns given = Columns.of(batch);
        layout = layout == null ? begin(given) : layout;
        if (inMemory) {
            encode(given);
            return;
        }
        waiting = waiting == null ? new Waiting(new RowSpool(batch.schema()), new RowSpool.Group()) : waiting;
        waiting.spool()
                .add(
                        waiting.rows(),
                        given.vectors(),
                        IntStream.range(0, given.size()).toArray());
        if (waiting.spool().size() >= MOST_GROUP_BYTES) {
            drain();
        }
    }

    @Override
    public void finish() throws IOException {
        drain();
        Layout file = requireNonNull(layout);
        file.file().end(FileColumn.notes(file.columns()));
    }

    @Override
    public void close() {
        group = null;
        if (waiting != null) {
            waiting.spool().close();
        }
        if (inMemory) {
            inMemory = false;
            IN_MEMORY.release();
        }
    }

    private void drain() throws IOException {
        if (waiting != null) {
            try (RowSpool spool = waiting.spool()) {
                spool.read(waiting.rows(), batch -> Uncheck.run(() -> encode(Columns.of(batch))));
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
            waiting = null;
        }
        endRowGroup();
    }

    private void encode(Columns given) throws IOException {
        Layout file = requireNonNull(layout);
        Group open = group == null ? beginGroup(file) : group;
        group = open;
        long bytes = 0;
        for (int i = 0; i < open.columns().size(); i++) {
            open.columns().get(i).add(given.vector(i), given.size());
            bytes += open.columns().get(i).size();
        }
        rows += given.size();
        if (rows >= GROUP_ROWS || bytes >= GROUP_BYTES) {
            endRowGroup();
        }
    }

    private void endRowGroup() throws IOException {
        if (group != null) {
            Layout file = requireNonNull(layout);
            try (ColumnChunkPageWriteStore pages = group.pages()) {
                file.file().startBlock(rows);
                for (ColumnChunk column : group.columns()) {
                    column.end();
                }
                pages.flushToFileWriter(file.file());
                file.file().endBlock();
            }
            group = null;
            chunks += file.columns().size();
            rows = 0;
        }
    }

    private Layout begin(Columns first) throws IOException {
        List<FileColumn> columns = !told.isEmpty()
                ? told
                : IntStream.range(0, first.schema().columns().size())
                        .mapToObj(
                                i -> FileColumn.choose(first.schema().columns().get(i), first.vector(i), first.size()))
                        .toList();
        MessageType schema = FileColumn.schema(columns);
        long dictionaryBytes = Math.max(LEAST_DICTIONARY_BYTES, GROUP_BYTES / DICTIONARY_SHARE / columns.size());
        ParquetProperties properties = ParquetProperties.builder()
                .withDictionaryPageSize((int) Math.min(MOST_DICTIONARY_BYTES, dictionaryBytes))
                .withStatisticsTruncateLength(STATISTIC_BYTES)
                .build();
        ParquetFileWriter file = new ParquetFileWriter(
                new Sink(out), schema, ParquetFileWriter.Mode.CREATE, GROUP_BYTES, 0, null, properties);
        file.start();
        return new Layout(columns, schema, properties, file);
    }

    private Group beginGroup(Layout file) {
        MessageType schema = file.schema();
        ParquetProperties properties = file.properties();
        ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(
                Codecs.compressor(codec), schema, properties.getAllocator(), STATISTIC_BYTES, true);
        List<ColumnChunk> columns = new ArrayList<>();
        for (ColumnDescriptor column : schema.getColumns()) {
            FileColumn.Encoder encoder = file.columns().get(columns.size()).encoder();
            columns.add(new ColumnChunk(
                    encoder,
                    column.getPrimitiveType(),
                    properties.getDictionaryPageSizeThreshold(),
                    pages.getPageWriter(column)));
        }
        return new Group(pages, columns);
    }

    /** The caller's stream, which it closes itself. */
    private static final class Sink extends PositionOutputStream implements OutputFile {
        private final OutputStream out;
        private long position;

        Sink(OutputStream out) {
            this.out = out;
        }

        @Override
        public PositionOutputStream create(long blockSize) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int one) throws IOException {
            out.write(one);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }
    }
}
