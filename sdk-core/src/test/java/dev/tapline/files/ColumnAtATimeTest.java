package dev.tapline.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Type;
import dev.tapline.memory.MemoryTarget;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** UTF-8 is typed a column at a time, and any other encoding a row at a time. Both give the same. */
class ColumnAtATimeTest extends FolderFixture {
    private static final List<List<String>> USUAL = List.of(
            List.of("1", "-20", "123456789012", "", "NA"),
            List.of("1.5", "-0.25", "7", "", " 2.5 "),
            List.of("2024-01-31", "2024-02-29", "", "null"),
            List.of("word", "é", "", "\"\"", "\"a,\n\"\"b\"", "x".repeat(300)));
    private static final List<String> ODD = List.of("oops", "2.75", "2024-01-31T10:00:00Z", "31/01/2024", "1,2", "007");
    private static final List<String> BETWEEN =
            List.of("\n", ",,,\n", "n,d,day,t\n", "1,2\n", "Total,5,,\n", "\"open\n");
    private static final List<String> BOTTOMS = List.of("", "Total,5,,\n", "Total,5,,\n,,,\n", "\u001a");
    private static final List<UnaryOperator<FileTable.Builder>> OPTIONS = List.of(
            table -> table,
            table -> table.footerLines(2),
            table -> table.footerLines(80),
            table -> table.columnType("n", Type.INT32)
                    .columnType("d", Type.DOUBLE)
                    .columnType("day", Type.DATE),
            table -> table.padShortRows().nullValues("-20"));

    @Test
    void rowsBadRecordsAndWarningsAreTheSame() {
        for (int seed = 0; seed < 24; seed++) {
            Random random = new Random(seed);
            String text = "n,d,day,t\n" + rows(random, 1_000 + random.nextInt(3_000)) + any(BOTTOMS, random);
            UnaryOperator<FileTable.Builder> options = OPTIONS.get(seed % OPTIONS.size());

            assertThat(outcome(text, UTF_8, options))
                    .as("seed %d", seed)
                    .hasSizeGreaterThan(900)
                    .isEqualTo(outcome(text, UTF_16, options));
        }
    }

    @Test
    void aFileThatGrowsInAnotherEncodingIsKnownByItsRows() {
        String text = "n,d,day,t\n" + rows(new Random(1), 4_000) + "1,1.5,,last\n";
        Sync sync = sync().onBadRecord(bad -> {});
        write("a.csv", text);
        assertThat(sync.run().rowsWritten()).isGreaterThan(3_000);

        write("a.csv", (text + "2,2.5,,late\n").getBytes(UTF_16));

        assertThat(sync.run().rowsWritten()).isOne();
    }

    private List<String> outcome(String text, Charset charset, UnaryOperator<FileTable.Builder> options) {
        write("a.csv", text.getBytes(charset));
        MemoryTarget loaded = Targets.memory();
        List<String> outcome = new ArrayList<>();
        SyncReport report = Sync.from(Taps.files(
                        FilesConfig.builder().table("t", folder, options).build()))
                .to(loaded)
                .withState(StateStores.memory())
                .withParallelism(1)
                .onBadRecord(bad -> outcome.add(bad.toString()))
                .run();
        loaded.rows("t").forEach(row -> outcome.add(row.toString()));
        outcome.addAll(report.warnings());
        outcome.add(report.stream("t").readAsNull() + " " + report.stream("t").skipped());
        return outcome;
    }

    private static String rows(Random random, int count) {
        StringBuilder text = new StringBuilder();
        int oddOneIn = 20 + random.nextInt(2_000);
        for (int row = 0; row < count; row++) {
            boolean mayBeOdd = row > 200;
            List<String> cells = new ArrayList<>();
            for (List<String> usual : USUAL) {
                cells.add(any(mayBeOdd && random.nextInt(oddOneIn) == 0 ? ODD : usual, random));
            }
            text.append(String.join(",", cells)).append(random.nextBoolean() ? "\n" : "\r\n");
            text.append(mayBeOdd && random.nextInt(oddOneIn) == 0 ? any(BETWEEN, random) : "");
        }
        return text.toString();
    }

    private static String any(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
