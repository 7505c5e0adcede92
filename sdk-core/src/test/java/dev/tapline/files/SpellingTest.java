package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Numbers and dates as people write them. */
class SpellingTest extends FolderFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1,5 ~ 1.234,50 ~ 1,234              | [1.5,1234.50,1.234]
            1,234.50 ~ 1,234 ~ −2               | [1234.50,1234,-2]
            1,234,567 ~ 1,234                   | [1234567,1234]
            1 234,50 ~ 1'000                    | [1234.50,1000]
            1.50 ~ (2.25) ~ 3.10-               | [1.50,-2.25,-3.10]
            １２．５ ~ －３                      | [12.5,-3]
            $1,234.50 ~ -$2 ~ ($3.00) ~ 0 ~ N/A | [1234.50,-2,-3.00,0,null]
            1.234,50 € ~ -2,00 €                | [1234.50,-2.00]
            31/01/2024 ~ 03/04/2024             | ["2024-01-31","2024-04-03"]
            1/31/2024 ~ 03/04/2024              | ["2024-01-31","2024-03-04"]
            31.01.2024 ~ 2024/2/1               | ["2024-01-31","2024-02-01"]
            3-Apr-2024 ~ March 4, 2024          | ["2024-04-03","2024-03-04"]
            1/31/2024 9:30 PM ~ 2/1/2024        | ["2024-01-31T21:30:00Z","2024-02-01T00:00:00Z"]
            """)
    void understandsAColumnThatLeavesNoDoubt(String cells, String values) {
        writeColumn("a.csv", cells);

        sync().run();

        assertThat(values()).isEqualTo(values);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1,234 ~ 5                | decimal_mark
            €1.234 ~ €5              | decimal_mark
            03/04/2024 ~ 05/06/2024  | date_format
            31/01/24 ~ 01/02/24      | date_format
            31/01/2024 ~ 01/31/2024  | column_types
            $1.50 ~ €2.50            | column_types
            12% ~ 5%                 | column_types
            1 ~ 2 ~ #DIV/0!          | line 4
            1 ~ 2 ~ (3)              | line 4
            (0.05) ~ (0.12)          |
            10² ~ 5³                 |
            555 123 456 ~ 555 987 654|
            192.168.100.200 ~ 10.100.200.100 |
            $HOME ~ $true            |
            """)
    void keepsTheTextOfAColumnInDoubtAndNamesTheSetting(String cells, String setting) {
        writeColumn("a.csv", cells);

        SyncReport report = sync().run();

        assertThat(column("c")).containsExactly((Object[]) cells.split(" ~ ", -1));
        if (setting != null) {
            assertThat(report.warnings()).singleElement().asString().contains("kept as text", setting);
        }
    }

    @Test
    void settingsDecideWhatIsInDoubt() {
        write("a.csv", "a;b;c;d\n1,234;03/04/2024;03/04/24 17:00;-\n1.234;5/6/2024;;7\n");

        sync(table -> table.decimalMark(',')
                        .dateFormat("DD/MM/YYYY")
                        .nullValues("-")
                        .columnType("c", Type.TIMESTAMP, "%m/%d/%y %H:%M"))
                .run();

        assertThat(rows())
                .containsExactly(
                        "{\"a\":1.234,\"b\":\"2024-04-03\",\"c\":\"2024-03-04T17:00:00Z\",\"d\":null}",
                        "{\"a\":1234,\"b\":\"2024-06-05\",\"c\":null,\"d\":7}");
    }

    @Test
    void aNullValueIsNullEvenIfItCouldBeRead() {
        write("a.csv", "n,x,day,declared,word\n-999,-999,1900-01-01,-999,-999\n5,1.5,2024-01-31,5,five\n");

        sync(table -> table.nullValues("-999", "1900-01-01").columnType("declared", Type.DOUBLE))
                .run();

        assertThat(rows())
                .containsExactly(
                        "{\"n\":null,\"x\":null,\"day\":null,\"declared\":null,\"word\":\"-999\"}",
                        "{\"n\":5,\"x\":1.5,\"day\":\"2024-01-31\",\"declared\":5.0,\"word\":\"five\"}");
    }

    @Test
    void nullValuesAndDeclaredSizesHoldFarIntoAFile() {
        write(
                "a.csv",
                "n,x,s\n" + "1,1.5,ab\n".repeat(20_000) + "-9,-9,éé\n1,-9.0,ab\n40000,1.5,ab\n1,10.5,ab\n1,1.5,abc\n");

        var report = sync(table -> table.nullValues("-9")
                        .columnType("n", Type.INT16)
                        .columnType("x", Type.decimal(2, 1))
                        .columnType("s", Type.text(2)))
                .onBadRecord(bad -> {})
                .run();

        assertThat(report.rowsRejected()).isEqualTo(3);
        assertThat(rows().subList(20_000, rows().size()))
                .containsExactly("{\"n\":null,\"x\":null,\"s\":\"éé\"}", "{\"n\":1,\"x\":-9.0,\"s\":\"ab\"}");
    }

    @Test
    void aNullValueMayBeAJsonNumber() {
        write("a.jsonl", "{\"n\": -999}\n{\"n\": 5}\n");

        sync(table -> table.nullValues("-999")).run();

        assertThat(column("n")).containsExactly(null, 5L);
    }

    @ParameterizedTest
    @CsvSource({"a.csv, 'n\n-999\n-999'", "a.jsonl, '{\"n\": -999}\n{\"n\": -999}'"})
    void aColumnOfNothingButNullValuesTakesTheirType(String name, String content) {
        write(name, content);
        sync(table -> table.nullValues("-999")).run();
        write("b" + name, content.replace("-999", "5"));
        sync(table -> table.nullValues("-999")).run();

        assertThat(column("n")).containsExactly(null, null, 5L, 5L);
    }

    @Test
    void nullValuesLeaveJsonBooleansAndNestedColumnsAlone() {
        write("a.jsonl", "{\"flag\":false,\"any\":[]}\n{\"flag\":true,\"any\":\"-\"}\n");

        sync(table -> table.nullValues("false", "[]", "-")).run();

        assertThat(rows()).containsExactly("{\"flag\":false,\"any\":[]}", "{\"flag\":true,\"any\":\"-\"}");
    }

    @Test
    void aLaterFileInDoubtIsReadAsEarlierOnesWere() throws IOException {
        Path first = writeColumn("a.csv", "31/01/2024");
        sync().run();
        Files.delete(first);
        writeColumn("b.csv", "03/04/2024");

        sync().run();

        assertThat(values()).isEqualTo("[\"2024-01-31\",\"2024-04-03\"]");
    }

    @Test
    void aFileInDoubtBetweenFilesThatDisagreeIsABadRecord() {
        writeColumn("a.csv", "31/01/2024");
        writeColumn("b.csv", "01/31/2024");
        sync().run();
        writeColumn("c.csv", "03/04/2024");

        assertThatThrownBy(sync()::run).hasMessageContainingAll("c.csv, line 2", "date_format");
    }

    @Test
    void anOddQuotedPairAmongWholeNumbersIsNotTakenForADecimal() {
        writeColumn("a.csv", "2 ~ 0 ~ 2,2");
        assertThat(sync().run().warnings()).singleElement().asString().contains("list", "decimal_mark");
        assertThat(column("c")).containsExactly("2", "0", "2,2");
    }

    @Test
    void norIsOneThatComesLater() {
        writeColumn("a.csv", "2");
        sync().run();
        writeColumn("b.csv", "2 ~ 0 ~ 2,2");

        assertThatThrownBy(sync()::run).hasMessageContainingAll("b.csv, line 4", "decimal_mark");
    }

    @Test
    void aColumnKeepsToItsOneCurrency() throws IOException {
        Path first = writeColumn("a.csv", "$5");
        assertThat(sync().run().warnings()).singleElement().asString().contains("without their sign $");
        Files.delete(first);
        writeColumn("b.csv", "€6 ~ $7.50");
        writeColumn("c.csv", "€8");
        List<BadRecord> bad = new ArrayList<>();

        sync().onBadRecord(bad::add).run();

        assertThat(values()).isEqualTo("[5,7.50]");
        assertThat(bad).hasSize(2);
    }

    @Test
    void filesInDifferentCurrenciesMakeText() {
        writeColumn("a.csv", "$5");
        writeColumn("b.csv", "€6");

        sync().run();

        assertThat(column("c")).containsExactly("$5", "€6");
    }

    @Test
    void serialDatesArePointedOutAndReadOnRequest() {
        write("a.csv", "id,Order Date,shipped_at\n45306,45306,45307.39583\n");
        assertThat(Sync.from(Taps.files(FilesConfig.builder().table("t", folder).build()))
                        .to(Targets.memory())
                        .run()
                        .warnings())
                .hasSize(2)
                .allMatch(warning -> warning.contains("date_format serial"));

        sync(table -> table.columnType("order_date", Type.DATE, "serial")
                        .columnType("shipped_at", Type.TIMESTAMP, "serial"))
                .run();

        assertThat(rows())
                .containsExactly(
                        "{\"id\":45306,\"order_date\":\"2024-01-15\",\"shipped_at\":\"2024-01-16T09:30:00Z\"}");
    }

    @Test
    void aDeclaredNumberMayHaveZerosAPlusOrAnySign() {
        writeColumn("a.csv", "007 ~ +4 ~ £5 ~ (6) ~ ($7)");

        sync(table -> table.columnType("c", Type.INTEGER)).run();

        assertThat(values()).isEqualTo("[7,4,5,-6,-7]");
    }

    private Path writeColumn(String name, String cells) {
        return write(name, "c\n\"" + cells.replace(" ~ ", "\"\n\"") + "\"\n");
    }

    private String values() {
        return Json.of(column("c").stream().map(Values::json).toList()).toString();
    }
}
