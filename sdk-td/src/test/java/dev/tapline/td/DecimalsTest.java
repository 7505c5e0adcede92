package dev.tapline.td;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.TwoPhaseTarget;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Decimals of undeclared or large size, whose first values choose a new column's type. */
class DecimalsTest extends TdFixture {
    private static final Schema PRICES = Schema.of("orders", Column.of("price", Type.DECIMAL));
    private static final String LONG = "0.1000000000000000000001";
    private static final RunId RUN = new RunId("p", "r");

    private final List<BadRecord> rejected = new ArrayList<>();

    @Test
    void moneyIsANumber() {
        Schema wide = Schema.of("orders", Column.of("price", Type.decimal(38, 9)));

        load("", Row.of(wide, new BigDecimal("19.990000000")));

        assertThat(columns()).containsExactly("price double");
        assertThat(values("price")).containsExactly(19.99);
    }

    @Test
    void oneLongValueAmongTheFirstMakesText() {
        load("", price("1.5"), price(LONG));

        assertThat(columns()).containsExactly("price string");
        assertThat(values("price")).containsExactly("1.5", LONG);
    }

    @Test
    void nullsChooseNothingAndLaterWritersFollowTheFirst() {
        try (TwoPhaseTarget target = target("")) {
            commit(target, stage(target, 0, price(null), price(LONG)), stage(target, 1, price("1.5")));
        }

        assertThat(columns()).containsExactly("price string");
        assertThat(values("price")).containsExactly(null, LONG, "1.5");
    }

    @Test
    void aLaterValueThatADoubleWouldChangeIsABadRecord() {
        try (TwoPhaseTarget target = target("")) {
            commit(target, stage(target, 0, price("1.5"), price(LONG)));
        }

        assertThat(values("price")).containsExactly(1.5);
        assertThat(rejected)
                .singleElement()
                .extracting(BadRecord::reason)
                .asString()
                .contains("column_options", "{\"price\": {\"type\": \"string\"}}");
        assertThatThrownBy(() -> load("", price(LONG))).hasMessageContaining("column_options");
    }

    @Test
    void machinesThatChooseDifferentlyLoadNothing() {
        try (TwoPhaseTarget one = target("");
                TwoPhaseTarget other = target("")) {
            assertThatThrownBy(() -> commit(one, stage(one, 0, price("1.5")), stage(other, 1, price(LONG))))
                    .hasMessageContainingAll("price as double and string", "column_options");
        }
        assertThat(values("price")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "replace", "truncate"})
    void anExistingColumnKeepsItsType(String mode) {
        td.createTable(DB, "orders", List.of(List.of("price", "string")));

        load("'mode':'" + mode + "'", price(null));
        load("'mode':'" + mode + "'", price("1.5"));

        assertThat(columns()).containsExactly("price string");
        assertThat(values("price")).endsWith("1.5");
    }

    private static Row price(String text) {
        return Row.of(PRICES, new Object[] {text == null ? null : new BigDecimal(text)});
    }

    /** Writes each row as a batch of its own. */
    private Load.Part stage(TwoPhaseTarget target, int order, Row... rows) {
        Attempt attempt = new Attempt(RUN, "a" + order, order, OptionalLong.empty());
        try (PartWriter writer = target.open(attempt, PRICES, rejected::add)) {
            List.of(rows).forEach(row -> writer.write(Batch.of(PRICES, List.of(row))));
            return new Load.Part(PRICES, OptionalLong.empty(), rows.length - rejected.size(), writer.finish());
        }
    }

    private static void commit(TwoPhaseTarget target, Load.Step... parts) {
        Load load = new Load(RUN, "1", "orders", List.of(parts));
        target.prepare(load);
        target.commit(load);
    }
}
