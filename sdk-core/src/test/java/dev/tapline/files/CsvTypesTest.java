package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.SyncReport;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.state.State;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvTypesTest extends FolderFixture {
    private static final String PAST_THE_SAMPLE = "n\n" + "1\n".repeat(RecordFile.SAMPLE_ROWS);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    1 -2 NA                          | integer   | [1,-2,null]
                    1 2.50 1e-05                     | decimal   | [1,2.50,0.00001]
                    1 007                            | text      | ["1","007"]
                    1 12345678901234567890           | text      | ["1","12345678901234567890"]
                    1 +4930123                       | text      | ["1","+4930123"]
                    1 12E3                           | text      | ["1","12E3"]
                    DE NA                            | text      | ["DE","NA"]
                    NA NA                            | text      | ["NA","NA"]
                    TRUE false                       | boolean   | [true,false]
                    2024-01-31 N/A                   | date      | ["2024-01-31",null]
                    2024-01-31 2024-02-01T12:00+02   | timestamp | ["2024-01-31T00:00:00Z","2024-02-01T10:00:00Z"]
                    03/04/2024                       | text      | ["03/04/2024"]
                    """)
    void infersTheNarrowestTypeThatLosesNothing(String cells, String type, String values) {
        write("a.csv", "c\n" + cells.replace(' ', '\n'));

        sync().run();

        assertThat(target.rows("t").get(0).schema().column("c").type()).hasToString(type);
        assertThat(Json.of(column("c").stream().map(Values::json).toList())).hasToString(values);
    }

    @Test
    void phoneNumbersOfBareDigitsAreKnownByTheirColumn() {
        write("a.csv", "Phone Number,mobile,hotel\n4155551234,1,4155551234\n");

        sync().run();

        assertThat(rows()).containsExactly("{\"phone_number\":\"4155551234\",\"mobile\":1,\"hotel\":4155551234}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    zip,ZIP Code,billingZip,zip5,PostalCode,post_code,PLZ         | 10115      | text
                    sku,SKU No.,product_sku,version,appVersion,OS Version         | 1.10       | text
                    sku,version                                                   | 1,234      | text
                    api_version                                                   | 2024-01-31 | text
                    conversion,gzip,zip_count,sku_price,sales_by_zip,num_sku,post | 12         | integer
                    has_zip                                                       | true       | boolean
                    """)
    void codesAreKnownByTheirColumn(String names, String cell, String type) {
        write("a.csv", names + "\n" + names.replaceAll("[^,]+", '"' + cell + '"') + "\n");

        assertThat(sync().run().warnings()).isEmpty();
        assertThat(target.rows("t").get(0).schema().columns())
                .allSatisfy(column -> assertThat(column.type()).hasToString(type));
    }

    @Test
    void aLaterPostalCodeKeepsItsZero() {
        write("a.csv", "zip\n10115\n");
        sync().run();
        write("b.csv", "zip\n02134\n");

        sync().run();

        assertThat(column("zip")).containsExactly("10115", "02134");
    }

    @Test
    void codesThatTheReleaseCommittedAsNumbersStayNumbers() {
        Json.Obj bookmark = Json.parse("""
                        {"ledger": {"format": 1, "columns": {"zip": "integer", "sku": "decimal decimal_point"},
                         "files": {"abfcbabf": "WweT8QWS5vikhaW0l7w5K1"}}}""").asObject();
        store.compareAndSet(store.load().next("release", State.EMPTY.withBookmark("t", bookmark), Optional.empty()));
        write("b.csv", "zip,sku\n20095,2.5\n");

        assertThat(sync().dryRun().streams().get(0).column("zip").type()).isEqualTo(Type.INTEGER);
        sync().run();
        sync().run();

        assertThat(rows()).containsExactly("{\"zip\":20095,\"sku\":2.5}");
    }

    @Test
    void aDeclaredTypeAndAJsonNumberWinOverTheName() {
        write("a.jsonl", "{\"zip\":\"10115\",\"version\":3}\n");

        sync(table -> table.columnType("zip", Type.INTEGER)).run();

        assertThat(rows()).containsExactly("{\"zip\":10115,\"version\":3}");
    }

    @Test
    void theReportCountsWordsThatWereReadAsNull() {
        write("a.csv", "n,m,country\nNA,1,NA\n,2,DE\n3,,NO\n");
        write(
                "b.csv",
                "n,m,country\n" + "1,1,DE\n".repeat(RecordFile.SAMPLE_ROWS) + "n/a,1.5,DE\n2,null,DE\nNA,1,tbd\n");

        SyncReport report = sync().run();

        assertThat(report.stream("t").readAsNull()).isEqualTo(Map.of("n", 3L, "m", 1L));
        assertThat(report.toString()).contains("read as null in t: ", "m (1)", "n (3)");
    }

    @Test
    void wordsInAColumnThatTurnsToTextAreNotCountedAsNull() {
        write("a.csv", PAST_THE_SAMPLE + "NA\ntbd\n");

        assertThat(sync().run().stream("t").readAsNull()).isEmpty();
    }

    @Test
    void aPointThatMayGroupThousandsIsNotGuessed() {
        write("a.csv", "id;amount\n1;1.234\n2;12\n");

        SyncReport report = sync().run();

        assertThat(column("amount")).containsExactly("1.234", "12");
        assertThat(report.warnings()).singleElement().asString().contains("amount", "decimal_mark");
    }

    @Test
    void aValuePastTheSampleWidensItsColumn() {
        write("a.csv", PAST_THE_SAMPLE + "1.5\ntbd\n");

        SyncReport report = sync().run();

        assertThat(column("n")).endsWith("1", "1.5", "tbd");
        assertThat(report.warnings()).hasSize(2).first().asString().contains("a.csv, line 1002");
    }

    @Test
    void rowsBeforeAColumnTurnsToTextKeepTheirSpelling() {
        write("a.csv", "n\n" + "1.0e+1\n".repeat(RecordFile.SAMPLE_ROWS + 1) + "tbd\n");

        sync().run();

        assertThat(column("n")).containsOnly("1.0e+1", "tbd");
    }

    @Test
    void widenToTextLetsACommittedColumnBecomeText() {
        write("a.csv", "n\n1\n");
        sync().run();
        write("b.csv", "n\ntbd\n");

        SyncReport report = sync(FileTable.Builder::widenToText).run();

        assertThat(column("n")).containsExactly("1", "tbd");
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("b.csv, line 2"));
    }

    @Test
    void aCommittedColumnWidensWithinItsFamilyButNotToText() {
        write("a.csv", "n\n1\n");
        sync().run();
        write("b.csv", "n\n1.5\n");
        sync().run();
        write("c.csv", "n\ntbd\n");

        assertThatThrownBy(sync()::run).hasMessageContainingAll("c.csv, line 2, column n = \"tbd\"", "column_types");
        assertThat(column("n")).containsExactly(new BigDecimal("1"), new BigDecimal("1.5"));

        sync(table -> table.columnType("n", Type.TEXT)).run();
        assertThat(column("n")).containsExactly("1", "1.5", "tbd");
    }

    @Test
    void aColumnThatWasTextStaysTextWhenOnlyNumbersAreLeft() throws IOException {
        Path first = write("a.csv", "room\n01234\n");
        sync().run();
        Files.delete(first);
        write("b.csv", "room\n98765\n");

        SyncReport report = sync().run();

        assertThat(report.state().json().pretty()).contains("\"room\": \"text\"");
        assertThat(column("room")).containsExactly("01234", "98765");
    }

    @Test
    void aDeclaredColumnNeverWidens() {
        write("a.csv", "n\n007\n1.5\n");
        List<BadRecord> bad = new ArrayList<>();

        sync(table -> table.columnType("N", Type.INTEGER)).onBadRecord(bad::add).run();

        assertThat(column("n")).containsExactly(7L);
        assertThat(bad).map(BadRecord::line).containsExactly(3L);
    }

    @Test
    void aValuePastADeclaredWidthIsABadRecord() {
        write("a.csv", "code,n\nab,1\nab,40000\nabc,2\nc,3\n");
        List<BadRecord> bad = new ArrayList<>();

        sync(table -> table.columnType("n", Type.INT16).columnType("code", Type.text(2)))
                .onBadRecord(bad::add)
                .run();

        assertThat(column("code")).containsExactly("ab", "c");
        assertThat(bad).map(BadRecord::column).containsExactly("n", "code");
    }
}
