package dev.tapline.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.BadRecord;
import dev.tapline.data.ConfigException;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FilesTargetConfig;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No row is dropped or shifted on a guess: a line that could be data is data, a bad record or a refusal. */
class OrdinaryCsvTest extends FolderFixture {
    private static final String FIRMS = "company,revenue,refineries\nBP,200,1\nShell,300,2\n";

    private static final String CODES = "zip,sku,price\n10115,1.10,19.99\n20095,2.5,5.00\n";

    private final List<BadRecord> bad = new ArrayList<>();

    static Stream<Arguments> shifted() {
        return Stream.of(
                Arguments.of("id,amount,qty,discount\n1,950,2,\n2,1,250,3,\n3,400,1,5\n", "5 cells"),
                Arguments.of("id,amount,note,\n1,950,,\n2,1,250,,\n3,400,,\n", "5 cells"),
                Arguments.of("id,amount,qty,\n1,950,2,\n2,9502,\n3,400,1,\n", "pad_short_rows"),
                Arguments.of("id,amount,qty\n1,950,2\n2,9502\n3,400,1\n", "pad_short_rows"),
                Arguments.of(
                        "id,price,item,note\n1,5,\"Lock, steel\",x\n2,6\"Mug, blue\",y\n3,7,Pen,z\n", "separator"));
    }

    @ParameterizedTest
    @MethodSource("shifted")
    void aRowWhoseCellsHaveShiftedIsABadRecord(String content, String reason) {
        load(content);

        assertThat(bad).map(BadRecord::line).containsExactly(3L);
        assertThat(bad.get(0).reason()).contains(reason);
        assertThat(column("id")).containsExactly(1L, 3L);
    }

    @Test
    void inchesAndDoubledQuotesAreNoMissingSeparator() {
        load("a,b\n5\" disk,3\"\n5\",7\"\n\"6\"\"Mug\",\" blue\"\"\"\n");

        assertThat(column("a")).containsExactly("5\" disk", "5\"", "6\"Mug");
    }

    @Test
    void aSeparatorAtTheEndOfEveryRowIsAHabitAndIsReported() {
        SyncReport report = load("name,age,note\n1,Ida,30,\n2,Ole,41,\n");

        assertThat(column("note")).containsExactly(30L, 41L);
        assertThat(report.warnings())
                .singleElement()
                .asString()
                .contains("every row has one more cell than the header");
    }

    static Stream<Arguments> allData() {
        return Stream.of(
                Arguments.of(FIRMS + "Total,184,3\n", "company", List.of("BP", "Shell", "Total")),
                Arguments.of(
                        "campaign,zip\n(direct),(not set)\nspring,10115\nfall,20095\n",
                        "campaign",
                        List.of("(direct)", "spring", "fall")),
                Arguments.of("size,stock\nM,-\nL,4\nXL,5\nS,6\nXS,7\n", "size", List.of("M", "L", "XL", "S", "XS")),
                Arguments.of(
                        ",name,score\nr1,Ann,absent\nr2,Bob,7\nr3,Cy,8\nr4,Di,9\n",
                        "name",
                        List.of("Ann", "Bob", "Cy", "Di")),
                Arguments.of(",0,1,2\n0,1.5,2.5,3.5\n1,4.5,5.5,6.5\n", "column_1", List.of(0L, 1L)),
                Arguments.of(
                        "id,age_band\n1,18 - 24 years\n2,2019 - 2020\n3,1 / 2 price\n",
                        "age_band",
                        List.of("18 - 24 years", "2019 - 2020", "1 / 2 price")),
                Arguments.of("region,18 - 24 years\nNorth,5\n", "18_24_years", List.of(5L)),
                Arguments.of(CODES, "zip", List.of("10115", "20095")),
                Arguments.of(CODES, "sku", List.of("1.10", "2.5")),
                Arguments.of(CODES, "price", List.of(new BigDecimal("19.99"), new BigDecimal("5.00"))),
                Arguments.of("country,2019,2020\nNO,5,6\n", "2019", List.of(5L)),
                Arguments.of("word,kind\nword,kind\nrun,verb\n", "word", List.of("word", "run")),
                Arguments.of("a,b\n\"\",\"\"\nx,y\n", "a", List.of("", "x")),
                Arguments.of("code\nx\n\"\"\ny\n", "code", List.of("x", "", "y")));
    }

    @ParameterizedTest
    @MethodSource("allData")
    void aLineThatCouldBeDataIsLoaded(String content, String name, List<Object> values) {
        assertThat(load(content).stream("t").skipped()).isZero();
        assertThat(column(name)).isEqualTo(values);
    }

    @Test
    void aRangeInAJsonStringIsText() {
        write("a.jsonl", "{\"id\":1,\"season\":\"2019 - 2020\"}\n");

        sync().run();

        assertThat(column("season")).containsExactly("2019 - 2020");
    }

    static Stream<Arguments> inDoubt() {
        return Stream.of(
                Arguments.of("name\nIda\nBerg, Ole\nLund, Kai\nMoe, Liv\n", "line 3", "delimiter"),
                Arguments.of("name\nBerg,Ole\nLund,Kai\n", "line 2", "delimiter"),
                Arguments.of("name,score\nr1,Ann,absent\nr2,Bob,7\nr3,Cy,8\n", "line 2", "header_line"),
                Arguments.of("Person,,Measure\nid,name,n\n1,Zoë,2.5\n2,Bo,\n", "line 1", "header_line to 1 or 2"),
                Arguments.of("Staff,\nfirst,last\nIda,Berg\n", "line 1", "header_line to 1 or 2"),
                Arguments.of("2019,Ada\n2020,Bo\n", "line 1", "field_names"),
                Arguments.of("firm,city,n\nBP,Hull,1\nEni,Rome,2\nTotal,,4\n", "line 4", "footer_lines"),
                Arguments.of("id,name\n1,'Berg, Ida'\n", "line 2", "set quote"),
                Arguments.of("id,note\n1,\"a \\\"big\\\" box\"\n", "line 2", "set escape"),
                Arguments.of("# exported nightly\nid,name\n1,Ida\n# page 2\n2,Ole\n", "line 4", "comment"));
    }

    @ParameterizedTest
    @MethodSource("inDoubt")
    void aDoubtStopsTheRunAndNamesTheSetting(String content, String line, String setting) {
        write("a.csv", content);

        assertThatThrownBy(sync()::run).hasMessageContainingAll("a.csv, " + line, setting);
    }

    static Stream<Arguments> noData() {
        return Stream.of(
                Arguments.of(FIRMS + "Total,500,3\n", 1, "a.csv, line 4: skipped a row of totals"),
                Arguments.of("firm,n\nTotal,1\nBP,2\nSum,3\n", 1, "a.csv, line 4: skipped a row of totals"),
                Arguments.of("id,mass\n,(kg)\n1,2\n2,3\n", 1, "a.csv, line 2: skipped a row of units"),
                Arguments.of("id,n\n1,2\nid,n\n2,3\nid,n\n", 2, "Likewise line(s) 5"),
                Arguments.of("id,n\n\n1,2\n,\n\n2,3\n", 1, "a.csv, line 4: skipped a row of nothing but"),
                Arguments.of(
                        "Seller;Acme\nFrom;06/13/2024\nTo;06/29/2024\nSold;Paid;Ref\n06/19/2024;06/22/2024;551;\t\t\n06/14/2024;06/14/2024;552;\t\n",
                        3,
                        "Likewise line(s) 2, 3"));
    }

    @ParameterizedTest
    @MethodSource("noData")
    void aSkippedLineIsCountedAndNamed(String content, long skipped, String warning) {
        SyncReport report = load(content);

        assertThat(report.stream("t"))
                .extracting(s -> s.read(), s -> s.written(), s -> s.skipped())
                .containsExactly(2 + skipped, 2L, skipped);
        assertThat(report.warnings()).anyMatch(text -> text.contains(warning));
    }

    @Test
    void linesThatSettingsLeaveOutAreCountedWithoutAWarning() {
        SyncReport report = load(
                "Report\n\nid,n\n1,2\nThe end\n", table -> table.headerLine(3).footerLines(1));

        assertThat(report.stream("t"))
                .extracting(s -> s.read(), s -> s.skipped())
                .containsExactly(3L, 2L);
        assertThat(report.warnings()).isEmpty();
    }

    @Test
    void oneColumnWithCommasIsReadWithAnotherDelimiter() {
        load("name\nIda\nBerg, Ole\nLund, Kai\nMoe, Liv\n", table -> table.delimiter('\t'));

        assertThat(column("name")).containsExactly("Ida", "Berg, Ole", "Lund, Kai", "Moe, Liv");
    }

    @Test
    void nullsOfOneColumnComeBackFromTheFileTarget(@TempDir Path out) {
        write("a.jsonl", "{\"v\":null}\n{\"v\":\"x\"}\n{\"v\":\"\"}\n{\"v\":\" \"}\n{\"v\":null}\n");
        Sync.from(Taps.files(FilesConfig.builder().table("t", folder).build()))
                .to(Targets.files(FilesTargetConfig.builder()
                        .path(out)
                        .format(FileFormat.csv())
                        .build()))
                .run();

        Sync.from(Taps.files(FilesConfig.builder()
                        .table("t", out, table -> table.glob("*.csv"))
                        .build()))
                .to(target)
                .withState(store)
                .run();

        assertThat(column("v")).containsExactly(null, "x", "", " ", null);
    }

    @Test
    void readsEscapedQuotes() {
        load(
                "id,note,city\n1,\"a \\\"big\\\" box\",Oslo\n2,\"said \\\"no\\\", then left\",Rome\n",
                table -> table.escape('\\'));

        assertThat(column("note")).containsExactly("a \"big\" box", "said \"no\", then left");
    }

    @Test
    void readsAnotherQuote() {
        load("id,name\n1,'Berg, Ida'\n2,'O'Neil'\n3,\"Bo\n", table -> table.quote('\''));

        assertThat(column("name")).containsExactly("Berg, Ida", "O'Neil", "\"Bo");
    }

    @Test
    void readsQuotesAsText() {
        load("a,b\n\"x,y\"\n6\"z,7\"\n", FileTable.Builder::noQuotes);

        assertThat(column("b")).containsExactly("y\"", "7\"");
    }

    @Test
    void commentsAreNoRowsAndKeepLineNumbersTrue() {
        SyncReport report = load(
                "# exported nightly\nid,name\n1,\"Ida\n# kept\"\n# page \"2\n#\n2,Ole,x\n# page 3\n3,\"open\n4,Bo\n# end",
                table -> table.comment('#'));

        assertThat(column("name")).containsExactly("Ida\n# kept", "Bo");
        assertThat(bad).map(BadRecord::line).containsExactly(7L, 9L);
        assertThat(report.stream("t").read()).isEqualTo(4);
    }

    @Test
    void aCharacterCannotHaveTwoUses() {
        assertThatThrownBy(() -> sync(table -> table.delimiter(';').comment(';')))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("comment");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 40_000})
    void aByteOfAnotherEncodingIsNamedByItsLine(int rowsAbove) {
        write("a.csv", ("id,name\r\n" + "1,Ida Berg\r\n".repeat(rowsAbove) + "2,René\r\n").getBytes(ISO_8859_1));
        write("b.jsonl", ("{\"n\":\"Ida\"}\n".repeat(rowsAbove) + "{\"n\":\"é\"}\n").getBytes(ISO_8859_1));

        assertThatThrownBy(sync(table -> table.glob("a.csv"))::run)
                .hasMessageContainingAll("a.csv, line " + (rowsAbove + 2) + ":", "encoding");
        assertThatThrownBy(sync(table -> table.glob("b.jsonl"))::run)
                .hasMessageContainingAll("b.jsonl, line " + (rowsAbove + 1) + ":", "encoding");
    }

    private SyncReport load(String content) {
        return load(content, UnaryOperator.identity());
    }

    private SyncReport load(String content, UnaryOperator<FileTable.Builder> options) {
        write("a.csv", content);
        return sync(options).onBadRecord(bad::add).run();
    }
}
