package dev.tapline.td;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.td.internal.encode.TimeOptions;
import dev.tapline.td.internal.encode.TimestampFormat;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.embulk.util.timestamp.TimestampFormatter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest extends TdFixture {
    private static final Instant AT = Instant.parse("2023-11-14T22:13:20.267891Z");

    @Test
    void declaredTypesMatchTheValuesAndOrderIsKept() {
        load("", row("z", true, "a", AT, "m", 1.5, "j", json("'1'"), "User ID", 7L));

        assertThat(columns()).containsExactly("z long", "a string", "m double", "j string", "User ID long");
        assertThat(onlyRow())
                .containsAllEntriesOf(
                        Map.of("z", 1L, "a", "2023-11-14 22:13:20.267891", "m", 1.5, "j", "\"1\"", "User ID", 7L));
    }

    @Test
    void theDefaultConversionsChangeTypeAndValueTogether() {
        load(
                "'default_timestamp_type_convert_to':'sec','default_boolean_type_convert_to':'string'",
                row("at", AT, "ok", false));

        assertThat(columns()).containsExactly("at long", "ok string");
        assertThat(onlyRow()).containsEntry("at", 1_700_000_000L).containsEntry("ok", "false");
    }

    @Test
    void formatsTimestampsByColumnOrByDefault() {
        load("""
                'default_timezone':'Asia/Tokyo','default_timestamp_format':'%F %T.%3N',
                'column_options':{'b':{'timezone':'-0700','timestamp_format':'%H:%M %z'},'c':{'format':'%Y/%m/%d'}}""", row("a", AT, "b", AT, "c", AT));

        assertThat(onlyRow())
                .containsAllEntriesOf(Map.of("a", "2023-11-15 07:13:20.267", "b", "15:13 -0700", "c", "2023/11/15"));
    }

    @Test
    void nanosecondsAreCutOnlyByAFormatThatWasAskedFor() {
        Instant fine = AT.plusNanos(1);
        load(
                "'column_options':{'b':{'timezone':'JST'},'c':{'format':'%Y-%m-%d %H:%M:%S.%6N'}}",
                row("a", fine, "b", fine, "c", fine));

        assertThat(onlyRow())
                .containsEntry("a", "2023-11-14 22:13:20.267891001")
                .containsEntry("b", "2023-11-15 07:13:20.267891001")
                .containsEntry("c", "2023-11-14 22:13:20.267891");
    }

    @Test
    void theFastDefaultFormatAgreesWithEmbulks() {
        String pattern = "%Y-%m-%d %H:%M:%S.%6N";
        TimestampFormatter embulk = TimestampFormatter.builder(pattern, true).build();
        Function<Instant, String> ours = new TimestampFormat(Optional.of(pattern), "UTC").formatter();
        Random random = new Random(1);
        for (int unit : List.of(1, 1_000, 1_000_000, 1_000_000_000)) {
            for (int i = 0; i < 200; i++) {
                Instant at = Instant.ofEpochSecond(
                        random.nextLong(-TimeOptions.LATEST / 4, TimeOptions.LATEST),
                        random.nextInt(1_000_000_000) / unit * (long) unit);
                assertThat(ours.apply(at)).isEqualTo(embulk.format(at));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            decimal(18,0) | 999999999999999999     | long   | 999999999999999999
            decimal(19,0) | 9999999999999999999    | string | 9999999999999999999
            decimal(15,2) | 9999999999999.99       | double | 9.99999999999999E12
            decimal(16,2) | 99999999999999.99      | string | 99999999999999.99
            decimal       | 1E+25                  | double | 1.0E25
            decimal       | 10000000000000000001   | string | 10000000000000000001
            """)
    void aDecimalIsANumberOnlyIfItFits(String type, String value, String declared, String sent) {
        load("", Row.of(Schema.of("orders", Column.of("d", Type.parse(type))), new BigDecimal(value)));

        assertThat(columns()).containsExactly("d " + declared);
        assertThat(onlyRow().get("d"))
                .hasToString(sent)
                .extracting(v -> v.getClass().getSimpleName())
                .asString()
                .isEqualToIgnoringCase(declared);
    }

    static Stream<Arguments> conversions() {
        return Stream.of(
                Arguments.of("'value_type':'long'", true, "long", 1L),
                Arguments.of("'value_type':'long'", -2.9, "long", -2L),
                Arguments.of("'value_type':'long'", "42", "long", 42L),
                Arguments.of("'value_type':'long'", AT, "long", 1_700_000_000L),
                Arguments.of("'value_type':'long','type':'string'", 2.9, "string", 2L),
                Arguments.of("'value_type':'double'", "1.5", "double", 1.5),
                Arguments.of("'value_type':'double'", new BigDecimal("0.1000000000000000000001"), "double", 0.1),
                Arguments.of("'value_type':'boolean'", "false", "long", false),
                Arguments.of("'value_type':'boolean'", 0.5, "long", false),
                Arguments.of("'value_type':'boolean'", 2L, "long", true),
                Arguments.of("'value_type':'string'", 5L, "string", "5"),
                Arguments.of("'value_type':'timestamp','format':'%Y'", AT, "string", "2023"),
                Arguments.of("'value_type':'array'", json("[1,'a',1.5]"), "array<string>", List.of(1L, "a", 1.5)),
                Arguments.of(
                        "'value_type':'map'", json("{'k':[true]}"), "map<string,string>", Map.of("k", List.of(true))),
                Arguments.of(
                        "'type':'array<array<double>>'", json("[[1]]"), "array<array<double>>", List.of(List.of(1.0))),
                Arguments.of("'type':'int'", 5L, "int", 5L),
                Arguments.of("'type':'long'", "-12", "long", -12L),
                Arguments.of("'type':'double'", "1.50", "double", 1.5),
                Arguments.of("'type':'double'", "NaN", "double", Double.NaN),
                Arguments.of("'value_type':'long'", "007", "long", 7L),
                Arguments.of("'type':'float'", 0.1, "float", 0.1),
                Arguments.of("'type':'double'", new BigDecimal("0.30000000000000004"), "double", 0.1 + 0.2));
    }

    @ParameterizedTest
    @MethodSource("conversions")
    void convertsAsTheColumnOptionsSay(String options, Object value, String declared, Object sent) {
        load("'column_options':{'c':{" + options + "}}", row("c", value));

        assertThat(columns()).containsExactly("c " + declared);
        assertThat(values("c")).containsExactly(sent);
    }

    static Stream<Arguments> misfits() {
        return Stream.of(
                Arguments.of("long", "abc"),
                Arguments.of("long", 1.5),
                Arguments.of("long", "01067"),
                Arguments.of("long", "12E3"),
                Arguments.of("double", "+81"),
                Arguments.of("array<long>", json("['007']")),
                Arguments.of("long", new BigDecimal("9223372036854775808")),
                Arguments.of("int", 1L << 31),
                Arguments.of("float", 0.123456789012),
                Arguments.of("double", (1L << 53) + 1),
                Arguments.of("double", new BigDecimal("1E-400")),
                Arguments.of("double", new BigDecimal("0.1000000000000000000001")),
                Arguments.of("array<long>", json("[1,'x']")),
                Arguments.of("string", "half \ud83d"));
    }

    @ParameterizedTest(name = "{index} {0}")
    @MethodSource("misfits")
    void aValueThatTheColumnCannotHoldIsABadRecord(String type, Object value) {
        td.createTable(DB, "orders", List.of(List.of("c", type)));

        assertThatThrownBy(() -> load("", row("c", value)))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("Bad record in stream orders, column c");
        assertThat(values("c")).isEmpty();
        assertNothingLeftOver();
    }

    @Test
    void badRecordsCanBeSetAside() {
        List<BadRecord> bad = new ArrayList<>();
        List<Row> rows = List.of(row("c", "1"), row("c", "x"), row("c", "3"));
        try (TwoPhaseTarget target = target("'column_options':{'c':{'value_type':'long'}}")) {
            Sync.from(Taps.of(rows.get(0).schema(), rows))
                    .to(target)
                    .onBadRecord(bad::add)
                    .run();
        }

        assertThat(values("c")).containsExactly(1L, 3L);
        assertThat(bad).singleElement().asString().contains("value_type, long");
    }

    @Test
    void anExistingColumnKeepsItsTypeAndAlias() {
        td.createTable(DB, "orders", List.of(List.of("userID", "string", "userid")));

        SyncReport report = load("", row("userID", 7L, "more", 1L));

        assertThat(td.schema(DB, "orders"))
                .containsExactly(List.of("userID", "string", "userid"), List.of("more", "long", "more"));
        assertThat(values("userID")).containsExactly("7");
        assertThat(report.schemaChanges()).containsExactly("Added column more long to shop.orders");
    }

    @Test
    void aMissingFieldIsNull() {
        load("", Row.builder(row("n", 1L, "note", "").schema()).set(0, 1L).build(0));

        assertThat(onlyRow()).containsEntry("note", null);
    }

    @Test
    void vIsKeptUnderAnotherName() {
        load("", row("v", 1L, "v_", 2L));
        load("", row("v", 3L, "v_", 4L));

        assertThat(values("v__")).containsExactly(1L, 3L);
        assertThat(values("v_")).containsExactly(2L, 4L);
    }

    @Test
    void aMovedColumnIsNeverMergedWithALaterOneOfItsName() {
        load("", row("v", 1L));

        assertThatThrownBy(() -> load("", row("v", 2L, "v_", 3L))).hasMessageContaining("cannot be told apart");
        assertThat(values("v_")).containsExactly(1L);
    }

    @Test
    void aMovedColumnNeverTakesThePlaceOfOneThatHasGone() {
        load("", row("v", 1L, "v_", 2L));

        assertThatThrownBy(() -> load("", row("v", 3L))).hasMessageContaining("cannot be told apart");
        assertThat(values("v_")).containsExactly(2L);
    }

    @Test
    void optionsForAStreamThatIsAbsentDoNotStopTheOthers() {
        SyncReport report = load("'column_options':{'discount':{'type':'double'}}", row("n", 1L));

        assertThat(values("n")).containsExactly(1L);
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("\"discount\", which no stream has"));
    }

    @Test
    void refusesWrongColumnsBeforeAnyRequest() {
        Schema wide = new Schema(
                "orders",
                IntStream.range(0, 512)
                        .mapToObj(i -> Column.of("c" + i, Type.TEXT))
                        .toList(),
                List.of());

        assertThatThrownBy(() -> sync("", Taps.of(wide, List.of()))).hasMessageContaining("takes 511");
        assertThatThrownBy(() -> load("", row("", 1L))).hasMessageContaining("column without a name");
        assertThatThrownBy(() -> load("'table':'orders','column_options':{'prise':{'type':'long'}}", row("price", 1L)))
                .hasMessageContaining("Did you mean \"price\"?");
        assertThat(td.calls()).isEmpty();
    }
}
