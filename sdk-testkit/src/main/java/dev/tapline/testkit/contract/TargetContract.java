package dev.tapline.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.spi.Target;
import dev.tapline.state.StateStore;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every {@link Target} must do. A two-phase one inherits {@link TwoPhaseTargetContract}, which asks more. */
public abstract class TargetContract {
    private static final Schema EVERY_TYPE = new Schema(
            "every_type",
            Stream.of(Type.Kind.values())
                    .map(kind -> Column.of("a_" + Type.of(kind), Type.of(kind)))
                    .toList(),
            List.of());

    /** Returns this test's target, whose destination starts empty. The subclass closes it. */
    protected abstract Target target();

    /** Reads the stream's rows back from the destination under this schema, in any order; none if it has no table. */
    protected abstract List<Row> stored(Schema schema);

    /** Says whether the target has a recipe. */
    protected boolean canLeaveTheJvm() {
        return true;
    }

    @Test
    void keepsEveryKindOfValue() {
        List<Row> rows = List.of(
                Row.of(
                        EVERY_TYPE,
                        true,
                        Long.MIN_VALUE,
                        new BigDecimal("-1234567890123456789012345678.0123456789"),
                        0.1 + 0.2,
                        "text",
                        LocalDate.of(1582, 10, 10),
                        LocalTime.of(23, 59, 59, 999_999_000),
                        Instant.parse("2024-03-10T02:30:00.000001Z"),
                        new byte[] {0, -1, '"', '\n'},
                        Json.parse("{\"list\":[1,null,\"a \\\"b\\\" \\\\ \\n 😀\"]}")),
                Row.of(EVERY_TYPE, new Object[EVERY_TYPE.columns().size()]),
                Row.of(EVERY_TYPE, new Object[EVERY_TYPE.columns().size()]).with("a_double", Double.NaN),
                Row.of(EVERY_TYPE, new Object[EVERY_TYPE.columns().size()]).with("a_double", Double.NEGATIVE_INFINITY));

        Sync.from(Taps.of(EVERY_TYPE, rows)).to(target()).run();

        assertStored(EVERY_TYPE, rows);
    }

    @Test
    void keepsValuesOfNarrowTypes() {
        Schema schema = Schema.of(
                "narrow",
                Column.of("small", Type.INT16),
                Column.of("medium", Type.INT32),
                Column.of("single", Type.FLOAT),
                Column.of("code", Type.text(2)),
                Column.of("uid", Type.UUID),
                Column.of("wall", Type.LOCAL_TIMESTAMP));
        List<Row> rows = List.of(
                Row.of(
                        schema,
                        Short.MIN_VALUE,
                        Integer.MAX_VALUE,
                        0.15625f,
                        "😀😀",
                        new UUID(-1, 1),
                        LocalDateTime.parse("2024-03-10T02:30:00.000001")),
                Row.of(schema, new Object[schema.columns().size()]));

        Sync.from(Taps.of(schema, rows)).to(target()).run();

        assertStored(schema, rows);
    }

    @Test
    void keepsAwkwardText() {
        Schema schema = Schema.of("texts", Column.of("text", Type.TEXT), Column.of("after", Type.INTEGER));
        List<Row> rows = Stream.of(
                        "",
                        null,
                        " both ends ",
                        "a,b|c\td",
                        "\"",
                        "it's",
                        "ends in \\",
                        "\\N",
                        "NULL",
                        "a\nb\r\nc\r",
                        "😀 阿富汗 ?",
                        "'); DROP TABLE texts; --",
                        "x".repeat(5_000))
                .map(text -> Row.of(schema, text, 1))
                .toList();

        Sync.from(Taps.of(schema, rows)).to(target()).run();

        assertStored(schema, rows);
    }

    @Test
    void aLaterRunAddsOnlyWhatIsNew() {
        StateStore store = StateStores.memory();
        Sync.from(new CountingTap(12, "a")).to(target()).withState(store).run();
        CountingTap more = new CountingTap(25, "a");

        SyncReport report = Sync.from(more).to(target()).withState(store).run();

        assertThat(report.rowsWritten()).isEqualTo(13);
        assertStored(CountingTap.schema("a"), more.rows("a"));
    }

    @Test
    void aCopyBuiltFromItsRecipeLoadsTheSameDestination() {
        assertThat(target().recipe().isPresent()).isEqualTo(canLeaveTheJvm());
        target().recipe().ifPresent(recipe -> {
            CountingTap tap = new CountingTap(3, "a");
            try (Target copy = (Target) Recipes.rebuild(recipe)) {
                Sync.from(tap).to(copy).run();
            }
            assertStored(CountingTap.schema("a"), tap.rows("a"));
        });
    }

    /** Asserts that the destination has exactly these rows, in any order and whatever the decimals' trailing zeros. */
    protected final void assertStored(Schema schema, List<Row> expected) {
        assertThat(comparable(stored(schema))).containsExactlyInAnyOrderElementsOf(comparable(expected));
    }

    private static List<List<Json>> comparable(List<Row> rows) {
        return rows.stream()
                .map(row -> row.schema().names().stream()
                        .map(row::get)
                        .map(value -> Values.json(value instanceof BigDecimal n ? n.stripTrailingZeros() : value))
                        .toList())
                .toList();
    }
}
