package dev.tapline.export.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import dev.tapline.config.Settings;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.JsonValues;
import dev.tapline.export.FileFormat;
import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.files.internal.format.ColumnNaming;
import dev.tapline.files.internal.format.ColumnarFile;
import dev.tapline.files.internal.format.CsvOptions;
import dev.tapline.files.internal.format.InputFormat;
import dev.tapline.files.internal.format.InputFormats;
import dev.tapline.files.internal.format.ReadOptions;
import dev.tapline.internal.io.TemporaryFiles;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.internal.ColumnBatcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/**
 * A source's files, read back as they were written. The file tap's readers would not do for text, since they pass over rows
 * that look like a header, like totals or like nothing.
 */
record WrittenRows(WritableStore store, FileFormat format, TwoPhaseTarget.Feed feed)
        implements TwoPhaseTarget.Contents {

    private static final int BUFFER_BYTES = 1 << 16;

    @Override
    public Optional<Form> form(Column column) {
        boolean defused = format.defuseFormulas() && column.type().kind() == Type.Kind.TEXT;
        return Optional.of(new Form(
                Type.TEXT, defused ? Optional.of(text -> CsvWriter.defused(String.valueOf(text))) : Optional.empty()));
    }

    @Override
    public void read(Query query, Consumer<Batch> batches) {
        if (query.ofOthers()) {
            return;
        }
        StreamFiles files = StreamFiles.list(store, feed.schema().stream(), feed.source());
        Stream.concat(files.unmarked().stream(), files.own().stream())
                .sorted(Comparator.comparing(key -> key.substring(key.lastIndexOf('/'))))
                .forEachOrdered(key -> read(key, batches));
    }

    private void read(String key, Consumer<Batch> batches) {
        String name = key.replaceFirst("\\.gz$", "");
        try (InputStream stored = store.open(key);
                InputStream bytes = name.equals(key) ? stored : new GZIPInputStream(stored, BUFFER_BYTES)) {
            String extension = name.substring(name.lastIndexOf('.') + 1);
            switch (extension) {
                case "csv" -> readCsv(text(bytes), batches);
                case "jsonl" -> readJson(bytes, batches);
                default -> readColumns(key, InputFormats.named(extension), bytes, batches);
            }
        } catch (IOException | UncheckedIOException | DataException e) {
            // A parser's message may quote a value.
            throw new DataException(
                    "Cannot read " + store.describe(key) + " back: it has gone, or is cut short or damaged ("
                            + e.getClass().getSimpleName() + ")");
        }
    }

    private void readCsv(BufferedReader text, Consumer<Batch> batches) throws IOException {
        Iterator<CSVRecord> records = CSVFormat.RFC4180
                .builder()
                .setQuoteMode(QuoteMode.ALL_NON_NULL)
                .get()
                .parse(text)
                .iterator();
        List<String> header = records.hasNext() ? records.next().toList() : List.of();
        int[] positions = feed.schema().names().stream()
                .mapToInt(
                        name -> header.contains(name) ? header.indexOf(name) : header.indexOf(CsvWriter.defused(name)))
                .toArray();
        ColumnBatcher rows = batcher(Type.TEXT, batches);
        records.forEachRemaining(record -> {
            long size = 0;
            for (int i = 0; i < positions.length; i++) {
                String cell = positions[i] >= 0 && positions[i] < record.size() ? record.get(positions[i]) : null;
                rows.vector(i).set(rows.row(), cell);
                size += cell == null ? 0 : cell.length();
            }
            rows.add(0, size);
        });
        rows.flush();
    }

    private void readJson(InputStream bytes, Consumer<Batch> batches) throws IOException {
        ColumnBatcher rows = batcher(Type.JSON, batches);
        try (JsonParser parser = JsonValues.FACTORY.createParser(bytes)) {
            for (long start = 0; parser.nextToken() != null; ) {
                if (!parser.isExpectedStartObjectToken()) {
                    throw new DataException("expected an object");
                }
                for (String name; (name = parser.nextFieldName()) != null; ) {
                    parser.nextToken();
                    Json value = JsonValues.read(parser);
                    int position = feed.schema().indexOf(name);
                    if (position >= 0) {
                        rows.vector(position).set(rows.row(), value);
                    }
                }
                long end = parser.currentTokenLocation().getByteOffset();
                rows.add(0, end - start);
                start = end;
            }
        }
        rows.flush();
    }

    private void readColumns(String key, Optional<InputFormat> known, InputStream bytes, Consumer<Batch> batches)
            throws IOException {
        if (!(known.orElse(null) instanceof InputFormat.Columnar columnar)) {
            throw new ConfigException(
                    "Cannot read " + store.describe(key) + " back: no module on the class path reads its format");
        }
        ReadOptions options = new ReadOptions(
                Settings.read("defaults", Json.object(), CsvOptions::read), ColumnNaming.KEEP, column -> true);
        try (FileChannel copy = TemporaryFiles.open("");
                ColumnarFile file = columnar.open(
                        store.describe(key),
                        new ByteRanges(
                                bytes.transferTo(TemporaryFiles.writer(copy)),
                                (offset, length) -> Channels.newInputStream(copy.position(offset))
                                        .readNBytes(length)),
                        options)) {
            List<String> names = feed.schema().names().stream()
                    .filter(name -> file.columns().contains(ColumnNaming.KEEP.of(name)))
                    .toList();
            int[] positions = names.stream()
                    .map(ColumnNaming.KEEP::of)
                    .mapToInt(file.columns()::indexOf)
                    .toArray();
            Schema schema = new Schema(
                    "",
                    IntStream.range(0, positions.length)
                            .mapToObj(i -> Column.of(
                                    names.get(i), file.statedType(positions[i]).orElse(Type.TEXT)))
                            .toList(),
                    List.of());
            for (ColumnarFile.Slice slice; (slice = file.nextSlice(Long.MAX_VALUE)) != null; ) {
                @Nullable ColumnVector[] all = slice.vectors();
                ColumnVector[] vectors = IntStream.of(positions)
                        .mapToObj(position -> requireNonNull(all[position]))
                        .toArray(ColumnVector[]::new);
                batches.accept(Batch.of(schema, new Columns(schema, vectors, new long[slice.rows()], new BitSet())));
            }
        }
    }

    private ColumnBatcher batcher(Type ofEveryColumn, Consumer<Batch> batches) {
        List<Column> columns = feed.schema().names().stream()
                .map(name -> Column.of(name, ofEveryColumn))
                .toList();
        return new ColumnBatcher(new Schema("", columns, List.of()), batches);
    }

    private static BufferedReader text(InputStream bytes) {
        return new BufferedReader(new InputStreamReader(bytes, UTF_8), BUFFER_BYTES);
    }
}
