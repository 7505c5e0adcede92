package dev.tapline.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.SyncReport;
import dev.tapline.data.BadRecord;
import dev.tapline.data.internal.Limits;
import dev.tapline.files.internal.format.RecordFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLayoutTest extends FolderFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,Full Name,n\n1,Zoë,2.5\n2,Bo,\nTotal,,2.5\n",
                "id,Full Name,n\n-,-,kg\n1,Zoë,2.5\n2,Bo,\n",
                "id,Full Name,n\n1,Zoë,2.5,\n2,Bo,,\n",
                "id,Full Name,n,\n1,Zoë,2.5\n2,Bo,\n",
                "```csv\nid,Full Name,n\n1,Zoë,2.5\n2,Bo,\n```\n",
                "id,Full Name,n\n1,Zoë,2.5\nid,Full Name,n\n2,Bo,\n",
                "id;Full Name;n\n1;Zoë;2,5\n2;Bo;\n",
                "id, Full Name, n\n1,Zoë,2.5\n2,Bo,\n",
                "\ufeffid,Full Name,n\r\n1,Zoë,2.5\r\n2,Bo,",
                "id,Full Name,n\r1,Zoë,2.5\r2,Bo,\r",
                "id;Full Name;n\n1;Zoë;2.5\n2;Bo;\n",
                "id\tFull Name\tn\n1\tZoë\t2.5\n2\tBo\t\n",
                "sep=|\nid|Full Name|n\n1|Zoë|2.5\n2|Bo|\n",
                "Sales report\n\nid,Full Name,n\n1,Zoë,2.5\n2,Bo,\n",
                "Sales report,,\n,,\nid,Full Name,n\n1,Zoë,2.5\n2,Bo,\n",
                "\n\nid,Full Name,n\n\n1,Zoë,2.5\n,,\n2,Bo,\n\n",
                "id,Full Name,n,\n1,Zoë,2.5,\n2,Bo,,\n",
                "id, Full Name, n\n1, \"Zoë\", 2.5\n2, Bo, \n",
                "\"id\",\"Full Name\",\"n\"\n\"1\",\"Zoë\",\"2.5\"\n\"2\",\"Bo\",\"\"\n"
            })
    void readsTheSameRowsHoweverTheFileWasSaved(String content) {
        write("a.csv", content);

        sync().run();

        assertThat(rows())
                .containsExactly(
                        "{\"id\":1,\"full_name\":\"Zoë\",\"n\":2.5}", "{\"id\":2,\"full_name\":\"Bo\",\"n\":null}");
    }

    @Test
    void namesColumnsAsTapS3DoesAndKeepsThemAllApart() {
        write("a.csv", "Body Mass (g),Größe é,名前,,a,A,a_2\nx,x,x,x,x,x,x\n");

        sync().run();

        assertThat(target.rows("t").get(0).schema().names())
                .containsExactly("body_mass_g_", "große_e", "名前", "column_4", "a", "a_3", "a_2");
    }

    @Test
    void decodesByTheByteOrderMarkOrElseTheSetting() {
        write("a.csv", "name\nZoë\n".getBytes(UTF_16));
        write("b.csv", "name\nZoë\n".getBytes(Charset.forName("windows-1252")));
        assertThatThrownBy(sync()::run).hasMessageContainingAll("b.csv", "not UTF-8", "encoding");

        sync(table -> table.encoding(Charset.forName("windows-1252"))).run();

        assertThat(column("name")).containsExactly("Zoë", "Zoë");
    }

    @Test
    void aFileWithoutAHeaderIsRefusedUntilItsColumnsAreNamed() {
        write("a.csv", "1,Ada\n2,Bo\n");
        assertThatThrownBy(sync()::run).hasMessageContainingAll("a.csv", "looks like data", "field_names");

        sync(table -> table.fieldNames("id", "name")).run();

        assertThat(column("name")).containsExactly("Ada", "Bo");
    }

    @Test
    void aRowOfTheWrongWidthIsABadRecordWithItsLine() {
        write("a.csv", "id,note\n1,\"two\nlines\"\n\n2,a,b\n3\n4,fine\n");
        List<BadRecord> bad = new ArrayList<>();

        sync().onBadRecord(bad::add).run();

        assertThat(bad).map(BadRecord::line).containsExactly(5L, 6L);
        assertThat(column("id")).containsExactly(1L, 4L);
    }

    @Test
    void anUnclosedQuoteIsAnErrorAndNeverSwallowsRows() {
        write("a.csv", "id,note\n1,fine\n2,\"open\n3,lost\n");

        assertThatThrownBy(sync()::run).hasMessageContainingAll("a.csv, line 3", "quote");
    }

    @Test
    void keepsLineEndsInsideQuotesAndStrayQuotesAsText() {
        write("a.csv", "id,note\r\n1,\"two\r\nlines\"\r\n2,5\" disk\r\n3,\"say \"hi\" now\"\r\n4,\"\"\r\n5,\r\n");

        sync().run();

        assertThat(column("note")).containsExactly("two\r\nlines", "5\" disk", "say \"hi\" now", "", null);
    }

    @Test
    void rowsBelowAnUnclosedQuoteAreKept() {
        write("a.csv", "id,note\n1,\"open\n2,fine\n3,\"quoted\"\n");
        List<BadRecord> bad = new ArrayList<>();

        sync().onBadRecord(bad::add).run();

        assertThat(bad).map(BadRecord::line).containsExactly(2L);
        assertThat(column("note")).containsExactly("fine", "quoted");
    }

    @Test
    void aLastRowCalledTotalIsSkippedOnlyIfItAddsUp() {
        write("a.csv", "firm,n\nShell,1\nEni,2\nTotal,3\n");
        write("b.csv", "firm,n\nShell,4\nEni,5\nTotal,6\n");

        SyncReport report = sync().run();

        assertThat(column("n")).containsExactly(1L, 2L, 4L, 5L, 6L);
        assertThat(report.warnings())
                .satisfiesExactly(
                        skipped -> assertThat(skipped).contains("a.csv, line 4", "skipped", "footer_lines"),
                        loaded -> assertThat(loaded).contains("b.csv, line 4", "loaded", "footer_lines"));
    }

    @Test
    void totalsBelowALongFileAreSkippedOnlyIfTheirWordStandsAmongNumbers() {
        String rows = "id,city,n\n" + "7,Rome,1\n".repeat(RecordFile.SAMPLE_ROWS + 10);
        write("a.csv", rows + "Total,,1010\n");
        write("b.csv", rows + "Total,,1010\n\n");
        assertThat(sync().run().warnings()).hasSize(2).last().asString().contains("1 more file", "b.csv");
        assertThat(column("id")).containsOnly(7L);

        write("c.csv", "city,id,n\n" + "Rome,7,1\n".repeat(RecordFile.SAMPLE_ROWS + 10) + "Total,,7\n");
        assertThatThrownBy(sync()::run).hasMessageContainingAll("c.csv", "footer_lines");
    }

    @Test
    void settingsOverruleWhatTheContentSuggests() {
        write("a.csv", "x^y\nfirm^n\nShell^1\nEni\nTotal^1\nEnd of report\n");

        sync(table -> table.delimiter('^')
                        .headerLine(2)
                        .footerLines(1)
                        .padShortRows()
                        .allText())
                .run();

        assertThat(column("n")).containsExactly("1", null, "1");
    }

    /** Whatever a correct writer writes must come back as it was, whichever separator and line end it uses. */
    @Test
    void readsBackRandomTables() throws IOException {
        Random random = new Random(7);
        String[] pieces = {"a", "Zoë", ",", ";", "\t", "|", "\"", "\n", "\r\n", " ", "1", "2.5", "😀"};
        for (int round = 0; round < 150; round++) {
            List<List<String>> table = new ArrayList<>(List.of(List.of("id", "b", "c")));
            for (int row = random.nextInt(6); row >= 0; row--) {
                List<String> cells = new ArrayList<>(List.of("r" + row));
                while (cells.size() < 3) {
                    cells.add(random.ints(1 + random.nextInt(4), 0, pieces.length)
                            .mapToObj(i -> pieces[i])
                            .collect(Collectors.joining()));
                }
                table.add(cells);
            }
            StringBuilder text = new StringBuilder();
            CSVFormat.RFC4180
                    .builder()
                    .setDelimiter(",;\t|".charAt(round % 4))
                    .setRecordSeparator(List.of("\n", "\r\n", "\r").get(round % 3))
                    .get()
                    .print(text)
                    .printRecords(table);
            write("a.csv", text.toString());

            sync(options -> options.allText().fullTable()).run();

            assertThat(target.rows("t"))
                    .as(text.toString())
                    .map(row -> Stream.of("id", "b", "c")
                            .map(name -> row.get(name, String.class))
                            .toList())
                    .isEqualTo(table.subList(1, table.size()));
        }
    }

    @Test
    void refusesARowPastTheLimitAndAFileOfAnotherFormat() {
        write("a.csv", "id,note\n1,\"" + "x".repeat(Limits.RECORD_SIZE + 100_000));
        write("b.xml", "<a>1</a>\n");

        assertThatThrownBy(sync(table -> table.pattern(".csv"))::run)
                .hasMessageContainingAll("line 2", "past the limit");
        assertThatThrownBy(sync(table -> table.pattern(".xml"))::run)
                .hasMessageContainingAll("b.xml", "search_pattern");
    }
}
