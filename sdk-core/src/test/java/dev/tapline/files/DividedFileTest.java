package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.config.Settings;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.files.internal.format.ContentDigest;
import dev.tapline.files.internal.format.Line;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.FolderStore;
import dev.tapline.files.internal.table.StoredFile;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.files.internal.table.TextPart;
import dev.tapline.transform.Transforms;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;

/** A large CSV file is read in parts on several threads, with the results of one reader. */
class DividedFileTest extends FolderFixture {
    private static final int ROWS = 8_000;
    private static final String NOTE = "\"" + "x".repeat(1_000) + "\n9,\"\"y\"\",z\"";

    private static final List<String> CELLS = List.of(
            "",
            "word",
            "é",
            "\ufeff",
            "\"\"",
            "\"a,\"",
            "\"a\n1,b,c\n\"",
            "\"\"\"\r\n\"\"\r\"",
            "\"\ra\n\"",
            "5\"pipe",
            "a\"\"b");
    private static final List<String> BROKEN = List.of("\"open", "\"a\"b\"", "\"a\" ", "x,y");
    private static final List<String> ENDS = List.of("\n", "\n", "\r\n", "\r\n", "\r", "\n\n", "\n,,\n", "\nid,a,b\n");
    private static final List<String> TOPS = List.of("", "\ufeff", "sep=,\n", "Report of 5\" pipes\n\n");
    private static final List<String> BOTTOMS =
            List.of("", "\u001a", "Total,,\n", "Total,,\n" + ",,\n".repeat(20_000), "9,\"never closed\n");

    private final Set<Thread> readers = ConcurrentHashMap.newKeySet();

    private static final class Reading implements StoredFile.Visitor {
        final List<String> records = new ArrayList<>();
        long skipped;

        @Override
        public boolean visit(String key, RecordFile file) throws IOException {
            for (Line line = file.next(); line != null; line = file.next()) {
                records.add(line.number + line.fault + line.width() + line.cell(0) + line.cell(1) + line.cell(2));
            }
            skipped += file.skipped();
            return true;
        }
    }

    @Test
    void thePartsHaveTheRecordsLinesAndDigestsOfTheWhole() {
        int cuts = 0;
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            write("a.csv", randomCsv(random));
            Json settings = Json.of(Map.of(
                    "tables",
                    Map.of("t", seed % 5 == 0 ? Map.of("path", ".", "footer_lines", 2) : Map.of("path", "."))));
            TableConfig table = Settings.read("config", settings, all -> TableConfig.readAll(all, "path"))
                    .get(0);
            FileStore files = new FolderStore(folder);
            FileStore.Entry entry = files.list("", key -> true).get(0);
            StoredFile file = new StoredFile(table, files, entry, () -> files.open(entry));
            Reading whole = new Reading();
            file.read(whole);
            ContentDigest expected = file.content();

            Reading divided = new Reading();
            List<TextPart> parts = TextPart.divide(table, files, entry, 2 + random.nextInt(12));
            ContentDigest joined = null;
            for (TextPart part : parts) {
                file.read(part, divided);
                joined = joined == null
                        ? file.content()
                        : joined.and(file.content(), file.digest().size());
            }

            assertThat(divided.records).as("seed %d", seed).isEqualTo(whole.records);
            assertThat(divided.skipped).as("seed %d", seed).isEqualTo(whole.skipped);
            assertThat(joined).as("seed %d", seed).isEqualTo(expected);
            cuts += parts.size() - 1;
        }
        assertThat(cuts).isGreaterThan(100);
    }

    private static String randomCsv(Random random) {
        StringBuilder text = new StringBuilder(any(TOPS, random)).append("id,a,b\n");
        int brokenOneIn = 500 + random.nextInt(20_000);
        for (int row = 1; row < 3_000; row++) {
            text.append(row);
            for (int cell = 0; cell < 2; cell++) {
                boolean broken = row > 200 && random.nextInt(brokenOneIn) == 0;
                text.append(',').append(any(broken ? BROKEN : CELLS, random));
            }
            text.append(any(ENDS, random));
        }
        return text.append(any(BOTTOMS, random)).toString();
    }

    private static String any(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Writes 8 MB, with two lines to a row. */
    private Path writeLarge(IntFunction<String> value) {
        return write(
                "a.csv",
                IntStream.range(0, ROWS)
                        .mapToObj(id -> id + "," + value.apply(id) + "," + NOTE + "\n")
                        .collect(Collectors.joining("", "id,value,note\n", "")));
    }

    private Sync onTwoThreads(Sync sync) {
        return sync.withParallelism(2).withCheckpoints(1, Duration.ofMillis(1)).map("t", Transforms.filter(row -> {
            readers.add(Thread.currentThread());
            return true;
        }));
    }

    @Test
    void namesTheLineOfABadRecordAndKnowsTheFileWhenItGrows() throws IOException {
        Path file = writeLarge(id -> id == 7_000 ? "1,2" : "1");
        List<BadRecord> bad = new CopyOnWriteArrayList<>();
        Sync sync = onTwoThreads(sync()).onBadRecord(bad::add);

        assertThat(sync.run().rowsWritten()).isEqualTo(ROWS - 1);
        assertThat(readers).hasSize(2);
        assertThat(bad).extracting(BadRecord::line).containsExactly(14_002L);
        assertThat(sync.run().rowsRead()).isZero();
        move("a.csv", "b.csv");
        assertThat(sync.run().rowsRead()).isZero();
        move("b.csv", "a.csv");
        write("a.csv", Files.readString(file) + ROWS + ",1,late\n");
        assertThat(sync.run().rowsRead()).isOne();
        assertThat(column("id")).hasSize(ROWS).isSortedAccordingTo((a, b) -> Long.compare((Long) a, (Long) b));
    }

    @Test
    void aLaterPartKeepsToTheNotationOfAnEarlierOne() {
        writeLarge(id -> id == 2_000 ? "31/01/2024" : id == 7_000 ? "02/03/2024" : id == 7_001 ? "01/31/2024" : "");
        List<BadRecord> bad = new CopyOnWriteArrayList<>();

        onTwoThreads(sync(table -> table.columnType("value", Type.DATE)))
                .onBadRecord(bad::add)
                .run();

        assertThat(readers).hasSize(2);
        assertThat(column("value").get(7_000)).isEqualTo(LocalDate.of(2024, 3, 2));
        assertThat(bad).extracting(BadRecord::line).containsExactly(14_004L);
    }

    @Test
    void aPartGoesOnAfterABadRecordInAColumnThatAnEarlierPartHasWidened() {
        write("first.csv", "id,value,note\n-1,7,x\n");
        sync().run();
        writeLarge(id -> id == 2_000 ? "1.5" : id == 6_999 ? "\"1.234,5\"" : id == 7_000 ? "2.25" : "7");
        List<BadRecord> bad = new CopyOnWriteArrayList<>();

        onTwoThreads(sync()).onBadRecord(bad::add).run();

        assertThat(readers).hasSize(2);
        assertThat(bad).extracting(BadRecord::line).containsExactly(14_000L);
        assertThat(column("value").get(7_000)).isEqualTo(new BigDecimal("2.25"));
    }

    @Test
    void aRejectedRowOfAnEarlierPartShowsNoNotation() {
        Path file = writeLarge(
                id -> id == 2_000 ? "31/01/2024" : id == 3_000 ? "01/31/2024" : id == 7_000 ? "02/03/2024" : "");
        write("a.csv", Uncheck.get(() -> Files.readString(file)).replace("\n2000,", "\nword,"));
        List<BadRecord> bad = new CopyOnWriteArrayList<>();

        onTwoThreads(sync(table -> table.columnType("id", Type.INTEGER).columnType("value", Type.DATE)))
                .onBadRecord(bad::add)
                .run();

        assertThat(readers).hasSize(2);
        assertThat(bad).extracting(BadRecord::line).containsExactly(4_002L);
        assertThat(column("value").get(6_999)).isEqualTo(LocalDate.of(2024, 2, 3));
    }

    @Test
    void aLongNumberIsNoCodeInAColumnThatAnEarlierPartHasMadeDecimal() {
        writeLarge(id -> id == 2_000 ? "1.5" : id == 7_000 ? "9".repeat(23) : "7");

        onTwoThreads(sync()).run();

        assertThat(column("value").get(7_000)).isEqualTo(new BigDecimal("9".repeat(23)));
    }

    @Test
    void aWordInTheLastPartMakesTextOfTheWholeColumn() {
        writeLarge(id -> id == ROWS - 1 ? "word" : "1.50");

        onTwoThreads(sync()).run();

        assertThat(column("value")).hasSize(ROWS).containsOnly("1.50", "word");
    }

    @Test
    void noPartOfADamagedFileIsCommitted() throws IOException {
        String text = Files.readString(writeLarge(id -> "1")) + "1,1,café\n";
        write("a.csv", text.getBytes(StandardCharsets.ISO_8859_1));

        assertThatThrownBy(onTwoThreads(sync())::run).hasMessageContaining("line 16002: it is not UTF-8");
        write("a.csv", text.replaceFirst("0,1,", "0,2,"));

        assertThat(onTwoThreads(sync()).run().rowsWritten()).isEqualTo(ROWS + 1);
        assertThat(column("id")).hasSize(ROWS + 1);
    }

    @Test
    void aFileThatGrowsUnderItsPartsLandsOnce() {
        Path file = writeLarge(id -> "1");
        AtomicBoolean grown = new AtomicBoolean();

        SyncReport report = onTwoThreads(sync())
                .map("t", Transforms.filter(row -> {
                    if (!grown.getAndSet(true)) {
                        Uncheck.run(() -> Files.writeString(file, ROWS + ",1,late\n", StandardOpenOption.APPEND));
                    }
                    return true;
                }))
                .run();

        assertThat(report.rowsWritten()).isEqualTo(ROWS + 1);
        assertThat(column("id")).hasSize(ROWS + 1).doesNotHaveDuplicates();
    }
}
