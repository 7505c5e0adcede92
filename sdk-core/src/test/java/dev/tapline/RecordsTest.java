package dev.tapline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.spi.Tap;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecordsTest {
    enum Status {
        NEW,
        PAID
    }

    record Line(String sku, BigDecimal price, List<Line> parts) {}

    record Everything(
            short small,
            float ratio,
            BigInteger huge,
            UUID id,
            Status status,
            LocalDateTime local,
            OffsetDateTime offset,
            Optional<LocalDate> due,
            List<Line> lines,
            Map<String, Instant> stamps) {}

    record Item(long id) {}

    private final AtomicLong made = new AtomicLong();
    private final Tap endless = Taps.of(
            "items",
            Item.class,
            () -> Stream.generate(() -> new Item(made.incrementAndGet())).iterator());

    @Test
    void recordsComeBackEqual() {
        List<Everything> records = List.of(
                new Everything(
                        (short) 7,
                        0.1f,
                        BigInteger.TEN.pow(37),
                        UUID.randomUUID(),
                        Status.PAID,
                        LocalDateTime.parse("2024-03-31T02:30:00.000001"),
                        OffsetDateTime.parse("2024-01-01T00:00Z"),
                        Optional.of(LocalDate.EPOCH),
                        List.of(new Line("007", new BigDecimal("1.10"), List.of(new Line(null, null, null)))),
                        Map.of("seen", Instant.EPOCH)),
                new Everything((short) 0, 0, null, null, null, null, null, Optional.empty(), List.of(), null));

        try (Stream<Everything> read =
                Taps.records(Taps.of("all", Everything.class, records), "all", Everything.class)) {
            assertThat(read).containsExactlyElementsOf(records);
        }
    }

    @Test
    void componentsFindTheirColumnsAndConvertExactly() {
        record Sale(int orderId, double amount) {}
        record Whole(long amount) {}
        Schema schema = Schema.of("sales", Column.of("order_id", Type.INTEGER), Column.of("AMOUNT", Type.DECIMAL));
        Tap tap = Taps.of(schema, List.of(Row.of(schema, 1, new BigDecimal("2.5"))));

        assertThat(Taps.records(tap, "sales", Sale.class)).containsExactly(new Sale(1, 2.5));
        try (Stream<Whole> wholes = Taps.records(tap, "sales", Whole.class)) {
            assertThatThrownBy(wholes::toList)
                    .hasMessage("Cannot fill Whole.amount: a value has no exact form as long");
        }
    }

    @Test
    void aNumberPastANarrowComponentsRangeIsRefused() {
        record Narrow(byte tiny, short small, int medium) {}
        Schema schema = Schema.of(
                "n",
                Column.of("tiny", Type.INTEGER),
                Column.of("small", Type.INTEGER),
                Column.of("medium", Type.INTEGER));
        Function<Row, List<Narrow>> read = row -> {
            try (Stream<Narrow> records = Taps.records(Taps.of(schema, List.of(row)), "n", Narrow.class)) {
                return records.toList();
            }
        };

        assertThat(read.apply(Row.of(schema, -128, 32_767, Integer.MIN_VALUE)))
                .containsExactly(new Narrow(Byte.MIN_VALUE, Short.MAX_VALUE, Integer.MIN_VALUE));
        assertThatThrownBy(() -> read.apply(Row.of(schema, 128, 0, 0))).hasMessageEndingWith("no exact form as byte");
        assertThatThrownBy(() -> read.apply(Row.of(schema, 0, -32_769, 0)))
                .hasMessageEndingWith("no exact form as short");
        assertThatThrownBy(() -> read.apply(Row.of(schema, 0, 0, 1L << 31)))
                .hasMessageEndingWith("no exact form as int");
    }

    @Test
    void aStreamIsLazyAndClosingItStopsTheRead() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (Stream<Item> items = Taps.records(endless, "items", Item.class)) {
            assertThat(made).hasValue(0);
            assertThat(items.limit(2).toList()).containsExactly(new Item(1), new Item(2));
        }

        assertThat(made).hasValueLessThan(10_000);
        assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);
    }

    @Test
    void aTapThatFailsIsNeverAnEndOfData() {
        Tap broken = Taps.singer(new ByteArrayInputStream("{\"type\":\"REC".getBytes(UTF_8)));

        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> Taps.rows(broken, "items").toList());
    }

    @Test
    void aPreviewPrintsAsATable() {
        assertThat(Taps.preview(endless, "items", 2)).hasToString("id\n--\n 1\n 2");
        assertThatThrownBy(() -> Taps.preview(endless, "itmes", 2)).hasMessageContaining("Did you mean \"items\"?");
    }
}
