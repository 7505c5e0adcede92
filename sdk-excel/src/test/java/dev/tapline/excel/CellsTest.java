package dev.tapline.excel;

import static dev.tapline.excel.Book.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.data.BadRecord;
import dev.tapline.excel.Book.Raw;
import dev.tapline.excel.Book.Styled;
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.Tap;
import java.io.IOException;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellsTest extends WorkbookFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            45322               | 14                    | LocalDate  | 2024-01-31
            45322               | 31                    | LocalDate  | 2024-01-31
            45322               | [$-409]mmmm\\ yy;@    | LocalDate  | 2024-01-31
            45322               | dd"."mm"."yyyy        | LocalDate  | 2024-01-31
            59                  | 14                    | LocalDate  | 1900-02-28
            61                  | 14                    | LocalDate  | 1900-03-01
            45322               | 22                    | Instant    | 2024-01-31T00:00:00Z
            45322.395833333336  | 14                    | Instant    | 2024-01-31T09:30:00Z
            45322.999999999999  | 22                    | Instant    | 2024-02-01T00:00:00Z
            45322.500001423614  | yyyy-mm-dd h:mm:ss.000| Instant    | 2024-01-31T12:00:00.123Z
            0.39583333333333331 | h:mm AM/PM            | String     | 09:30:00
            1.5                 | 46                    | String     | 36:00:00
            45322               | 0 "days"              | Long       | 45322
            45322               | [Red]#,##0\\ \\d    | Long       | 45322
            45322               | General               | Long       | 45322
            0.125               | 10                    | BigDecimal | 0.125
            0.30000000000000004 | 0                     | BigDecimal | 0.3
            19.989999999999998  | 2                     | BigDecimal | 19.99
            0.33333333333333331 | 0                     | BigDecimal | 0.333333333333333
            3.0000000000000004  | 0                     | Long       | 3
            1.2E+3              | 11                    | Long       | 1200
            1E+20               | 0                     | BigDecimal | 100000000000000000000
            1234                | 00000                 | String     | 01234
            """)
    void aNumberIsWhatItsFormatMakesOfIt(String number, String format, String type, String value) throws IOException {
        read(Book.of(row("id", "v"), row(1, new Styled(number, format))));

        assertThat(column("v")).singleElement().satisfies(found -> {
            assertThat(found.getClass().getSimpleName()).isEqualTo(type);
            assertThat(found).hasToString(value);
        });
    }

    @Test
    void datesCountFrom1904IfTheWorkbookSaysSo() throws IOException {
        read(Book.of(row("day"), row(new Styled("43860", "14")), row(new Styled("0", "14")))
                .replacing("<workbookPr/>", "<workbookPr date1904=\"1\"/>"));

        assertThat(column("day")).containsExactly(LocalDate.of(2024, 1, 31), LocalDate.of(1904, 1, 1));
    }

    @Test
    void strictWorkbooksAndTheirIsoDatesAreRead() throws IOException {
        read(Book.of(row("day"), row(new Raw("t=\"d\"", "<v>2024-01-31</v>")))
                .replacing("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"));

        assertThat(column("day")).containsExactly(LocalDate.of(2024, 1, 31));
    }

    @Test
    void aConditionalFormatIsNotACellsFormat() throws IOException {
        read(Book.of(row("n"), row(new Styled("45322", "0.0")))
                .replacing(
                        "</cellXfs>",
                        "</cellXfs><dxfs><dxf><numFmt numFmtId=\"201\" formatCode=\"yyyy\"/></dxf></dxfs>"));

        assertThat(column("n")).containsExactly(45322L);
    }

    @Test
    void aNumberIsNotRespelledByTheDecimalMarkOfTexts() throws IOException {
        read(Book.of(row("id", "n"), row(1, 1.234), row(2, "2,5"), row(3, "1.000")), table -> table.decimalMark(','));

        assertThat(column("n")).map(String::valueOf).containsExactly("1.234", "2.5", "1000");
    }

    @Test
    void textsAreTypedAsInCsvAndKeepEveryCharacter() throws IOException {
        Raw rich =
                new Raw("t=\"inlineStr\"", "<is>\n <r><t>東</t></r>\n <r><t>京 &amp;</t></r><rPh><t>とう</t></rPh></is>");
        read(Book.of(
                row("n", "code", "note", "ok"),
                row("12", "007", " a_x000D_\nb_x005F_x0041_&#13;", true),
                row(13, 8, rich, false)));

        assertThat(column("n")).containsExactly(12L, 13L);
        assertThat(column("code")).containsExactly("007", "8");
        assertThat(column("note")).containsExactly(" a\r\nb_x0041_\r", "東京 &");
        assertThat(column("ok")).containsExactly(true, false);
    }

    @Test
    void aFormulaGivesItsStoredResult() throws IOException {
        read(Book.of(
                row("n", "text", "ok"),
                row(
                        new Raw("", "<f t=\"shared\" ref=\"A2:A3\" si=\"0\">SUM($1:$1)</f><v>3</v>"),
                        new Raw("t=\"str\"", "<f>\"#N/A\"</f><v>#N/A</v>"),
                        new Raw("t=\"b\"", "<f t=\"array\" ref=\"C2:C3\">A2:A3=3</f><v>1</v>")),
                row(
                        new Raw("", "<f t=\"shared\" si=\"0\"/><v>4</v>"),
                        new Raw("t=\"str\"", "<f>\"\"</f><v></v>"),
                        false)));

        assertThat(rejected).isEmpty();
        assertThat(column("n")).containsExactly(3L, 4L);
        assertThat(column("text")).containsExactly("#N/A", null);
        assertThat(column("ok")).containsExactly(true, false);
    }

    @Test
    void errorsAndFormulasWithoutAResultAreBadRecords() throws IOException {
        read(withErrors());

        assertThat(column("v")).containsExactly(10L);
        assertThat(rejected).map(BadRecord::line).containsExactly(3L, 4L, 5L, 6L, 7L);
        assertThat(rejected).map(BadRecord::column).containsOnly("v");
        assertThat(rejected.get(0).reason()).contains("cell B3 has an error");
        assertThat(rejected.get(2).reason()).contains("cell B5 has a formula without a stored result");
        assertThat(rejected.get(4).reason()).contains("cell B7 is formatted as a date");
    }

    @Test
    void anErrorThatIsListedAsNullIsNull() throws IOException {
        read(withErrors(), table -> table.nullValues("#N/A", "#DIV/0!"));

        assertThat(column("v")).containsExactly(10L, null, null);
    }

    @Test
    void anErrorInAColumnThatIsLeftOutRejectsNothing() throws IOException {
        write("a.xlsx", withErrors().bytes());
        Tap tap = Taps.files(
                FilesConfig.builder().table("t", folder, table -> table).build());

        Sync.from(tap)
                .to(target)
                .withCatalog(tap.discover().select("t", t -> t.exclude("v")))
                .run();

        assertThat(column("id")).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    }

    private static Book withErrors() {
        return Book.of(
                row("id", "v"),
                row(1, 10),
                row(2, new Raw("t=\"e\"", "<v>#N/A</v>")),
                row(3, new Raw("t=\"e\"", "<f>1/0</f><v>#DIV/0!</v>")),
                row(4, new Raw("", "<f>1+1</f><v/>")),
                row(5, new Raw("t=\"str\"", "<f>A1</f>")),
                row(6, new Styled("0", "14")));
    }
}
