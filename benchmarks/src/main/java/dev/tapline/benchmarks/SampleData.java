package dev.tapline.benchmarks;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** The same seeded rows of ten mixed columns, written in each form when it is first asked for. */
final class SampleData {
    static final Schema SCHEMA = Schema.of(
            "events",
            Column.of("id", Type.INTEGER),
            Column.of("account_id", Type.INTEGER),
            Column.of("quantity", Type.INTEGER),
            Column.of("amount", Type.decimal(12, 2)),
            Column.of("score", Type.DOUBLE),
            Column.of("active", Type.BOOLEAN),
            Column.of("updated_at", Type.TIMESTAMP),
            Column.of("status", Type.TEXT),
            Column.of("email", Type.TEXT),
            Column.of("note", Type.TEXT));

    private static final List<String> WORDS = List.of("new", "paid", "shipped", "returned", "fragile,", "café");

    private final Path folder;
    private final int size;
    private final UnaryOperator<Row> change;
    private final Fingerprint fingerprint = new Fingerprint();

    SampleData(Path folder, int size) {
        this(folder, size, row -> row);
    }

    SampleData(Path folder, int size, UnaryOperator<Row> change) {
        this.change = change;
        this.folder = folder;
        this.size = size;
        rows().forEach(row -> fingerprint.add(row::get));
    }

    int size() {
        return size;
    }

    Fingerprint fingerprint() {
        return fingerprint;
    }

    Iterable<Row> rows() {
        return () -> {
            Random random = new Random(1);
            return IntStream.rangeClosed(1, size)
                    .mapToObj(id -> change.apply(row(id, random)))
                    .iterator();
        };
    }

    /** Returns a file of Singer lines. */
    Path singer() {
        Path file = folder.resolve("events.singer");
        try (OutputStream lines = Files.newOutputStream(file)) {
            Sync.from(Taps.of(SCHEMA, rows())).to(Targets.singer(lines)).run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file;
    }

    /** Returns a folder with the rows in so many CSV files, named {@code 0.csv} and up. */
    Path csv(int files) {
        return csv(folder.resolve("csv-" + size + "-" + files), files, ',', 1, (column, value) -> Values.text(value));
    }

    /**
     * Writes the rows to a folder, unless it exists.
     *
     * @param abreast how many rows share a line. The second has the columns {@code id_1} and so on.
     * @param spelling gives the text of a column's value
     */
    Path csv(Path csv, int files, char delimiter, int abreast, BiFunction<String, Object, String> spelling) {
        if (Files.exists(csv)) {
            return csv;
        }
        CSVFormat format = CSVFormat.DEFAULT.builder().setDelimiter(delimiter).get();
        List<String> names = SCHEMA.names();
        Iterator<Row> rows = rows().iterator();
        for (int file = 0; file < files; file++) {
            try (CSVPrinter out = new CSVPrinter(
                    Files.newBufferedWriter(Files.createDirectories(csv).resolve(file + ".csv")), format)) {
                out.printRecord(IntStream.range(0, abreast)
                        .boxed()
                        .flatMap(place -> names.stream().map(name -> column(name, place))));
                for (int i = 1; i <= (size + files - 1) / files && rows.hasNext(); i++) {
                    Row row = rows.next();
                    for (int column = 0; column < names.size(); column++) {
                        Object value = row.get(column);
                        out.print(value == null ? null : spelling.apply(names.get(column), value));
                    }
                    if (i % abreast == 0) {
                        out.println();
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return csv;
    }

    /** Names a column of the row at this place in its line. */
    static String column(String name, int place) {
        return place == 0 ? name : name + "_" + place;
    }

    private static Row row(int id, Random random) {
        return Row.of(
                SCHEMA,
                id,
                random.nextInt(1_000_000),
                random.nextInt(10) == 0 ? null : random.nextInt(100),
                BigDecimal.valueOf(random.nextInt(10_000_000), 2),
                random.nextInt(1_000, 1_000_000) / 1_000.0,
                random.nextBoolean(),
                Instant.ofEpochSecond(1_700_000_000L + id, random.nextInt(1_000_000) * 1_000L),
                word(random),
                "user" + random.nextInt(1_000_000) + "@example.com",
                random.nextInt(5) == 0 ? null : word(random) + " " + word(random) + " " + word(random));
    }

    private static String word(Random random) {
        return WORDS.get(random.nextInt(WORDS.size()));
    }
}
