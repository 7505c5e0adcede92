package dev.tapline.parquet.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Limits;
import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.files.internal.format.ColumnNaming;
import dev.tapline.files.internal.format.ColumnarFile;
import dev.tapline.internal.io.Expansion;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** One open Parquet file. Each of its top-level fields is a column. */
final class ParquetFile extends ColumnarFile {
    private interface Step<T> {
        T run() throws IOException;
    }

    private final ParquetFileReader reader;
    private final ChunkMemory memory;
    private final MessageType schema;
    private final long footerChecksum;
    private final List<String> names;
    private final List<Optional<Decoder>> decoders;
    private final List<BlockMetaData> blocks;
    private final List<RowGroup> rowGroups;

    private ParquetFile(
            String name, ParquetFileReader reader, ChunkMemory memory, long footerChecksum, ColumnNaming naming) {
        super(name);
        this.reader = reader;
        this.memory = memory;
        this.footerChecksum = footerChecksum;
        this.schema = reader.getFileMetaData().getSchema();
        if (schema.getFieldCount() > Limits.COLUMNS || Nesting.depth(schema) > Limits.NESTING) {
            throw new DataException("Cannot read " + name + ": it is past the limits of " + Limits.COLUMNS
                    + " columns and " + Limits.NESTING + " levels of nesting");
        }
        this.names = naming.of(
                schema.getFields().stream().map(field -> field.getName()).toList());
        Set<String> unsized =
                FileColumn.unsizedDecimals(reader.getFileMetaData().getKeyValueMetaData());
        this.decoders = schema.getFields().stream()
                .map(field -> Nesting.isNested(field)
                        ? Optional.<Decoder>empty()
                        : Optional.of(Decoder.of(field.asPrimitiveType(), unsized.contains(field.getName()))))
                .toList();
        this.blocks = reader.getRowGroups();
        this.rowGroups = blocks.stream()
                .map(block -> new RowGroup(
                        Math.max(0, block.getRowCount()),
                        block.getColumns().stream()
                                .filter(chunk -> !chunk.isEncrypted())
                                .mapToLong(ColumnChunkMetaData::getTotalSize)
                                .sum()))
                .toList();
    }

    static ParquetFile open(String name, ByteRanges bytes, ColumnNaming naming) throws IOException {
        RangedInput input = new RangedInput(name, bytes);
        ChunkMemory memory = new ChunkMemory();
        ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(new Codecs(memory))
                .withAllocator(memory)
                .withMaxAllocationInBytes(ChunkMemory.PIECE_BYTES)
                .withUseHadoopVectoredIo(false)
                .usePageChecksumVerification(true)
                .build();
        return guarded(name, "its footer cannot be parsed", () -> {
            ParquetFileReader reader = new ParquetFileReader(input, options) {
                // It only names the file in a message, and would need classes of Hadoop's that a user may not have.
                @Override
                @SuppressWarnings("deprecation")
                public org.apache.hadoop.fs.@Nullable Path getPath() {
                    return null;
                }
            };
            input.dropFooter();
            return new ParquetFile(name, reader, memory, input.footerChecksum(), naming);
        });
    }

    MessageType schema() {
        return schema;
    }

    @Override
    public List<String> columns() {
        return names;
    }

    /** A column that is null by its type has none to state. */
    @Override
    public Optional<Type> statedType(int position) {
        return decoders.get(position).isEmpty()
                ? Optional.of(Type.JSON)
                : decoders.get(position).filter(Decoder::hasValues).map(Decoder::type);
    }

    @Override
    public List<RowGroup> rowGroups() {
        return rowGroups;
    }

    @Override
    public long footerChecksum() {
        return footerChecksum;
    }

    @Override
    protected Map<Integer, Cursor> fetch(int rowGroup, BitSet positions) throws IOException {
        MessageType wanted = new MessageType(
                schema.getName(), positions.stream().mapToObj(schema::getType).toList());
        checkReadable(blocks.get(rowGroup), wanted);
        String damage = "row group " + (rowGroup + 1) + " cannot be decoded";
        return guarded(name(), damage, () -> {
            memory.reset();
            reader.setRequestedSchema(wanted);
            PageReadStore pages = reader.readRowGroup(rowGroup);
            String writer = reader.getFileMetaData().getCreatedBy();
            Map<Integer, Cursor> cursors = new TreeMap<>();
            for (int position : positions.stream().toArray()) {
                MessageType one = new MessageType(schema.getName(), schema.getType(position));
                Optional<Decoder> decoder = decoders.get(position);
                Cursor cursor = decoder.isPresent()
                        ? new FlatCursor(one, pages, writer, decoder.get())
                        : new NestedCursor(one, pages, writer);
                cursors.put(
                        position,
                        (into, rows, faults) -> guarded(name(), damage, () -> cursor.read(into, rows, faults)));
            }
            return cursors;
        });
    }

    @Override
    public void close() throws IOException {
        try (memory) {
            reader.close();
        }
    }

    private void checkReadable(BlockMetaData block, MessageType wanted) {
        for (ColumnChunkMetaData chunk : block.getColumns()) {
            String field = chunk.getPath().toArray()[0];
            if (!wanted.containsField(field)) {
                continue;
            }
            if (chunk.isEncrypted()) {
                throw unreadable(field, "is encrypted. Exclude it, or store a copy without Parquet's encryption.");
            } else if (!Codecs.READABLE.contains(chunk.getCodec())) {
                throw unreadable(
                        field, "is compressed with " + chunk.getCodec() + ". Write it with zstd, Snappy, gzip or LZ4.");
            }
        }
        wanted.getFields().stream().filter(Nesting::hasVariant).findFirst().ifPresent(field -> {
            throw unreadable(field.getName(), "is a VARIANT, which cannot be read. Exclude it, or write it as JSON.");
        });
    }

    private DataException unreadable(String field, String reason) {
        return new DataException(
                "Cannot read " + name() + ": its column " + names.get(schema.getFieldIndex(field)) + " " + reason);
    }

    /**
     * parquet-java reports damage in many unchecked exceptions, whose messages may quote values, and wraps those of the store
     * in its own.
     */
    private static <T> T guarded(String name, String damage, Step<T> step) throws IOException {
        try {
            return step.run();
        } catch (IOException | RuntimeException | StackOverflowError e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof TaplineException || cause instanceof CancellationException) {
                    throw (RuntimeException) cause;
                } else if (cause instanceof Expansion.TooGreat tooGreat) {
                    throw tooGreat;
                } else if (cause instanceof ParquetCryptoRuntimeException) {
                    throw RangedInput.encrypted(name);
                }
            }
            IOException named = new IOException(damage);
            named.setStackTrace(e.getStackTrace());
            throw named;
        }
    }
}
