package dev.tapline.excel;

import static dev.tapline.excel.Book.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.data.BadRecord;
import dev.tapline.data.DataException;
import dev.tapline.excel.Book.Raw;
import dev.tapline.files.FileTable;
import dev.tapline.files.FilesConfig;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class SheetsTest extends WorkbookFixture {
    private static final Object[][] TABLE = {row("Order ID", "Name", "Total"), row(1, "Ada", 2.5), row(2, "Bo")};

    @Test
    void theOnlySheetWithDataIsRead() throws IOException {
        read(new Book()
                .sheet("Empty", row(" ", new Raw("", "")))
                .sheet("Orders", TABLE)
                .sheet("Sheet3"));

        assertClean();
    }

    @Test
    void severalSheetsWithDataNeedTheSetting() throws IOException {
        Book book = new Book().sheet("Notes", row("Read me")).sheet("Orders ", TABLE);
        write(
                "a.xlsx",
                book.replacing("name=\"Notes\"", "name=\"Notes\" state=\"hidden\"")
                        .bytes());

        assertThatThrownBy(sync()::run).hasMessageContainingAll("Set sheet", "\"Notes\" (hidden)", "\"Orders \"");
        assertThatThrownBy(sync(table -> table.sheet("Sales"))::run)
                .hasMessageContainingAll("no sheet \"Sales\"", "Orders");
        // snippet: excel
        var config = FilesConfig.builder()
                .table("orders", folder, table -> table.glob("*.xlsx").sheet("Orders"))
                .build();
        Sync.from(Taps.files(config)).to(target).withState(store).run();
        // end snippet
        assertThat(target.rows("orders")).hasSize(2);
    }

    @Test
    void twoSheetsOfOneWorkbookAreTwoSources() throws IOException {
        write("a.xlsx", new Book().sheet("North", TABLE).sheet("South", TABLE).bytes());
        sync(table -> table.sheet("North").fullTable()).run();

        assertThatThrownBy(sync(table -> table.sheet("South").fullTable()).withState(StateStores.memory())::run)
                .hasMessageContainingAll("Cannot replace", "sheet South");
    }

    @Test
    void titlesMarginsBlankRowsAndTotalsAreLeftOut() throws IOException {
        SyncReport report = read(Book.of(
                row("Orders of January"),
                row(),
                row(null, "Order ID", "Name", "Total"),
                row(null, 1, "Ada", 2.5),
                row(),
                row(null, 2, "Bo"),
                row(null, "Total", null, new Raw("", "<f>SUM(D4:D6)</f><v>2.5</v>")),
                row(new Raw("", ""))));

        assertClean();
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("line 1: skipped a title"));
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("line 7: skipped a row of totals"));
    }

    @Test
    void theSettingsOfCsvSayWhereTheTableIs() throws IOException {
        read(
                Book.of(row("a", "b", "c"), row("x", "y", "z"), TABLE[1], row("# checked"), TABLE[2], row("The end")),
                table -> table.headerLine(2)
                        .fieldNames("order_id", "name", "total")
                        .footerLines(1)
                        .comment('#'));

        assertClean();
    }

    @Test
    void aNoteBelowTheTableIsABadRecordAndChangesNoType() throws IOException {
        read(Book.of(TABLE[0], TABLE[1], TABLE[2], row(), row("Source: our shop"), row("All in euros")));

        assertThat(column("order_id")).containsExactly(1L, 2L);
        assertThat(rejected).hasSize(2).allMatch(bad -> bad.reason().contains("footer_lines"));
    }

    @Test
    void aLateCellOutsideTheTableIsABadRecord() throws IOException {
        Object[][] rows =
                IntStream.range(0, 1_100).mapToObj(i -> row(null, i, "x")).toArray(Object[][]::new);
        rows[0] = row(null, "id", "name");
        rows[1_050] = row("left", 1_050, "x");
        rows[1_060] = row(null, 1_060, "x", "right");

        read(Book.of(rows));

        assertThat(rows()).hasSize(1_097);
        assertThat(rejected).map(BadRecord::line).containsExactly(1_051L, 1_061L);
    }

    @Test
    void aSheetWithoutAHeaderIsRefused() {
        assertThatThrownBy(() -> read(Book.of(row(1.5, "Ada"), row(2.5, "Bo")))).hasMessageContaining("field_names");
    }

    @Test
    void aWorkbookThatIsSavedAgainOrGrowsSendsOnlyItsNewRows() throws IOException {
        read(Book.of(TABLE[0], TABLE[1]));
        read(Book.of(TABLE[0], TABLE[1]).sheet("Sheet2"));
        read(Book.of(TABLE));

        assertClean();
        assertThatThrownBy(() -> read(Book.of(TABLE[0], TABLE[2]))).hasMessageContaining("on_changed_file");
    }

    @Test
    void aWorkbookInAZipArchiveIsRead() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("orders.xlsx"));
            zip.write(Book.of(TABLE).bytes());
        }
        write("a.zip", bytes.toByteArray());

        sync().run();

        assertClean();
    }

    @Test
    void aFileThatIsNoWholeWorkbookIsABadFileWithItsReason() throws IOException {
        byte[] whole = Book.of(TABLE).bytes();
        byte[] wrongChecksum = whole.clone();
        wrongChecksum[new String(whole, StandardCharsets.ISO_8859_1).lastIndexOf("xl/s0.xml") - 30]++;

        assertBad(Arrays.copyOf(whole, whole.length / 2), "cut short or damaged");
        assertBad(wrongChecksum, "checksum");
        assertBad(HexFormat.of().parseHex("d0cf11e0a1b11ae1"), "encrypted");
        assertBad("id,name\n1,Ada\n".getBytes(UTF_8), "not a workbook");
        assertBad(Book.of(TABLE).replacing("</row></sheetData></worksheet>", "").bytes(), "malformed");
        assertBad(Book.of(TABLE).replacing("<v>2.5", "<v>secret").bytes(), "malformed");
        assertBad(Book.of(TABLE).replacing("<v>4<", "<v>2000000000<").bytes(), "a text that the workbook lacks");
        assertBad(Book.of(TABLE).replacing("\"C2\"", "\"ZZZZZZ2\"").bytes(), "outside the sheet");

        write("b.xlsx", whole);
        sync(FileTable.Builder::quarantineBadFiles).run();
        assertClean();
    }

    @Test
    void theLimitsOnSizeApply() throws IOException {
        Object[][] repeating =
                Collections.nCopies(2_000, row("x".repeat(30_000))).toArray(Object[][]::new);

        assertBad(Book.of(repeating).bytes(), "more than 1000 times its size");
        assertBad(Book.of(row("x".repeat(21_000_000))).bytes(), "past the limit of 20000000");
    }

    private void assertBad(byte[] content, String reason) throws IOException {
        write("a.xlsx", content);

        assertThatThrownBy(sync()::run)
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("a.xlsx", reason)
                .hasMessageNotContaining("secret");
    }

    private void assertClean() {
        assertThat(rejected).isEmpty();
        assertThat(target.rows("t").get(0).schema().names()).containsExactly("order_id", "name", "total");
        assertThat(column("order_id")).containsExactly(1L, 2L);
        assertThat(column("name")).containsExactly("Ada", "Bo");
        assertThat(column("total")).containsExactly(new BigDecimal("2.5"), null);
    }
}
