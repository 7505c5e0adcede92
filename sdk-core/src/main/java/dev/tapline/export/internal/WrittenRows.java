package dev.tapline.export.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.export.FileFormat;
import dev.tapline.spi.TwoPhaseTarget;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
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
    public void read(Query query, BiConsumer<@Nullable Object[], String> rows) {
        if (query.ofOthers()) {
            return;
        }
        StreamFiles files = StreamFiles.list(store, feed.schema().stream(), feed.source());
        Stream.concat(files.unmarked().stream(), files.own().stream())
                .sorted(Comparator.comparing(key -> key.substring(key.lastIndexOf('/'))))
                .forEachOrdered(key -> read(key, values -> rows.accept(values, "")));
    }

    private void read(String key, Consumer<@Nullable Object[]> rows) {
        String name = key.replaceFirst("\\.gz$", "");
        try (InputStream stored = store.open(key);
                InputStream bytes = name.equals(key) ? stored : new GZIPInputStream(stored, BUFFER_BYTES)) {
            switch (name.substring(name.lastIndexOf('.') + 1)) {
                case "csv" -> readCsv(text(bytes), rows);
                case "jsonl" -> readJson(text(bytes), rows);
                default ->
                    throw new ConfigException("Cannot read " + store.describe(key)
                            + " back: no module on the class path reads its format");
            }
        } catch (IOException | UncheckedIOException | DataException e) {
            // A parser's message may quote a value.
            throw new DataException(
                    "Cannot read " + store.describe(key) + " back: it has gone, or is cut short or damaged ("
                            + e.getClass().getSimpleName() + ")");
        }
    }

    private void readCsv(BufferedReader text, Consumer<@Nullable Object[]> rows) throws IOException {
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
        records.forEachRemaining(record -> rows.accept(
                row(i -> positions[i] >= 0 && positions[i] < record.size() ? record.get(positions[i]) : null)));
    }

    private void readJson(BufferedReader text, Consumer<@Nullable Object[]> rows) {
        List<String> names = feed.schema().names();
        text.lines().filter(line -> !line.isBlank()).forEach(line -> {
            Map<String, Json> members = Json.parse(line).asObject().members();
            rows.accept(row(i -> members.get(names.get(i))));
        });
    }

    private @Nullable Object[] row(IntFunction<@Nullable Object> cells) {
        @Nullable Object[] values = new Object[feed.schema().columns().size()];
        Arrays.setAll(values, cells);
        return values;
    }

    private static BufferedReader text(InputStream bytes) {
        return new BufferedReader(new InputStreamReader(bytes, UTF_8), BUFFER_BYTES);
    }
}
