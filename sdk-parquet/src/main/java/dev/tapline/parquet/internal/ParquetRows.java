package dev.tapline.parquet.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Batch;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.export.FileFormat;
import dev.tapline.export.internal.OutputFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.factory.DefaultValuesWriterFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes one file. Its first batch decides how the columns are stored. */
final class ParquetRows implements OutputFormat.BatchWriter, WriterMemory.Holder {
    private static final long GROUP_BYTES = 64 << 20;
    private static final int GROUP_ROWS = 1_000_000;
    private static final int DICTIONARY_BYTES = 256 << 10;
    private static final int STATISTIC_BYTES = 64;

    // What parquet-java holds and does not count: an open column's buffers, an entry of its dictionary, and its chunk's
    // metadata.
    private static final int BYTES_A_COLUMN = 24 << 10;
    private static final int BYTES_AN_ENTRY = 48;
    private static final int MOST_ENTRIES = 20_000;
    private static final int BYTES_A_CHUNK = 2 << 10;

    private record Layout(List<FileColumn> columns, MessageType schema, ParquetFileWriter file) {}

    private record Group(ColumnChunkPageWriteStore pages, ColumnWriteStore values) {}

    private final OutputStream out;
    private final CompressionCodecName codec;
    // Its factory of encoders holds state, so writers cannot share it.
    private final ParquetProperties properties = ParquetProperties.builder()
            .withValuesWriterFactory(new DefaultValuesWriterFactory())
            .withDictionaryPageSize(DICTIONARY_BYTES)
            .withStatisticsTruncateLength(STATISTIC_BYTES)
            .withSizeStatisticsEnabled(false)
            .build();
    private @Nullable Layout layout;
    private @Nullable Group group;
    private int rows;
    private long chunks;
    private boolean closed;

    private ParquetRows(OutputStream out, CompressionCodecName codec) {
        this.out = out;
        this.codec = codec;
    }

    static OutputFormat.BatchWriter open(OutputStream out, FileFormat.Compression compression) {
        return new ParquetRows(
                out,
                switch (compression) {
                    case NONE -> CompressionCodecName.UNCOMPRESSED;
                    case GZIP -> CompressionCodecName.GZIP;
                    case ZSTD -> CompressionCodecName.ZSTD;
                    case SNAPPY -> CompressionCodecName.SNAPPY;
                });
    }

    @Override
    public synchronized boolean takes(Batch batch) {
        Columns given = Columns.of(batch);
        List<FileColumn> columns = layout == null ? List.of() : layout.columns();
        boolean footerIsFull = group == null && chunks * BYTES_A_CHUNK > WriterMemory.SHARED.footerShare();
        return !footerIsFull
                && IntStream.range(0, columns.size())
                        .allMatch(i -> columns.get(i).holds(given.vector(i), given.size()));
    }

    @Override
    public void write(Batch batch) throws IOException {
        WriterMemory.SHARED.update(this, add(batch));
    }

    @Override
    public synchronized void endRowGroup() throws IOException {
        if (group != null && !closed) {
            Layout file = requireNonNull(layout);
            try (ColumnChunkPageWriteStore pages = group.pages();
                    ColumnWriteStore values = group.values()) {
                file.file().startBlock(rows);
                values.flush();
                pages.flushToFileWriter(file.file());
                file.file().endBlock();
            } finally {
                group = null;
            }
            chunks += file.columns().size();
            rows = 0;
        }
    }

    @Override
    public synchronized void finish() throws IOException {
        endRowGroup();
        Layout file = requireNonNull(layout);
        file.file().end(FileColumn.notes(file.columns()));
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            group = null;
        }
        WriterMemory.SHARED.remove(this);
    }

    /** Returns about how much memory the open row group then takes. */
    private synchronized long add(Batch batch) throws IOException {
        Columns given = Columns.of(batch);
        Layout file = layout == null ? begin(given) : layout;
        Group open = group == null ? beginGroup(file.schema()) : group;
        layout = file;
        group = open;
        List<ColumnDescriptor> descriptors = file.schema().getColumns();
        for (int i = 0; i < descriptors.size(); i++) {
            write(
                    given.vector(i),
                    given.size(),
                    file.columns().get(i).encoder(),
                    open.values().getColumnWriter(descriptors.get(i)));
        }
        for (int row = 0; row < given.size(); row++) {
            open.values().endRecord();
        }
        rows += given.size();
        if (rows >= GROUP_ROWS || open.values().getBufferedSize() >= GROUP_BYTES) {
            endRowGroup();
            return 0;
        }
        return open.values().getAllocatedSize()
                + descriptors.size() * (BYTES_A_COLUMN + (long) Math.min(rows, MOST_ENTRIES) * BYTES_AN_ENTRY);
    }

    private static void write(ColumnVector vector, int rows, FileColumn.Encoder encoder, ColumnWriter to) {
        for (int row = 0; row < rows; row++) {
            if (vector.hasValue(row)) {
                encoder.write(vector, row, to);
            } else {
                to.writeNull(0, 0);
            }
        }
    }

    private Layout begin(Columns first) throws IOException {
        List<FileColumn> columns = IntStream.range(0, first.schema().columns().size())
                .mapToObj(i -> FileColumn.choose(first.schema().columns().get(i), first.vector(i), first.size()))
                .toList();
        MessageType schema = new MessageType(
                "schema", List.copyOf(columns.stream().map(FileColumn::field).toList()));
        ParquetFileWriter file = new ParquetFileWriter(
                new Sink(out), schema, ParquetFileWriter.Mode.CREATE, GROUP_BYTES, 0, null, properties);
        file.start();
        return new Layout(columns, schema, file);
    }

    private Group beginGroup(MessageType schema) {
        ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(
                new Codecs().getCompressor(codec), schema, properties.getAllocator(), STATISTIC_BYTES, true);
        return new Group(pages, properties.newColumnWriteStore(schema, pages, pages));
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
