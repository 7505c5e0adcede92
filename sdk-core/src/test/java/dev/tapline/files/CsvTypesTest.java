package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.SyncReport;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.files.internal.format.RecordFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
        Path first = write("a.csv", "zip\n01234\n");
        sync().run();
        Files.delete(first);
        write("b.csv", "zip\n98765\n");

        SyncReport report = sync().run();

        assertThat(report.state().json().pretty()).contains("\"zip\": \"text\"");
        assertThat(column("zip")).containsExactly("01234", "98765");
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
