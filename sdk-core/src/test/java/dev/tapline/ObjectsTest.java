package dev.tapline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Tap;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ObjectsTest {
    record Sku(@JsonValue long number) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Sku {}
    }

    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    record Sale(
            int orderId,
            @JsonProperty("total") BigDecimal amount,
            Sku sku,
            @JsonIgnore String password) {
        public boolean isFree() {
            return amount.signum() == 0;
        }
    }

    static final class Customer {
        public final long id;
        private Instant seenAt;

        @JsonCreator
        Customer(@JsonProperty("id") long id) {
            this.id = id;
        }

        public Instant getSeenAt() {
            return seenAt;
        }

        public void setSeenAt(Instant seenAt) {
            this.seenAt = seenAt;
        }
    }

    private static final BigDecimal PRICE = new BigDecimal("12345678901234567890.1000");
    private static final BigInteger HUGE = BigInteger.TEN.pow(30).add(BigInteger.ONE);

    private final MemoryTarget target = Targets.memory();

    @Test
    void aCollectionThatFetchesItsPagesLazilyIsNeverAskedForItsSize() {
        record Item(long id) {}
        Schema rows = Schema.of("rows", Column.of("id", Type.INTEGER));

        Sync.from(Taps.of(rows, paged(Row.of(rows, 1L), Row.of(rows, 2L)))
                        .and(Taps.of("items", Item.class, paged(new Item(3), new Item(4)))))
                .to(target)
                .run();

        assertThat(target.rows("rows")).extracting(row -> row.get(0)).containsExactly(1L, 2L);
        assertThat(target.rows("items")).extracting(row -> row.get(0)).containsExactly(3L, 4L);
    }

    private static <T> Iterable<T> paged(T first, T second) {
        return new AbstractCollection<>() {
            @Override
            public Iterator<T> iterator() {
                return List.of(first, second).iterator();
            }

            @Override
            public int size() {
                throw new UnsupportedOperationException("It would fetch every page");
            }
        };
    }

    @Test
    void annotationsShapeTheColumnsBothWays() {
        load(Taps.of("s", Sale.class, List.of(new Sale(0, PRICE, new Sku(7), "hunter2"))));

        assertThat(first().toJson()).hasToString("{\"order_id\":0,\"total\":" + PRICE + ",\"sku\":7}");
        assertThat(first().get("sku")).isEqualTo(7L);
        assertThat(target.rows("s", Sale.class)).containsExactly(new Sale(0, PRICE, new Sku(7), null));
    }

    @Test
    void aPlainClassComesBackEqual() {
        Customer customer = new Customer(Long.MAX_VALUE);
        customer.setSeenAt(Instant.parse("2024-01-01T00:00:00.123456789Z"));

        load(Taps.of("s", Customer.class, List.of(customer)));

        assertThat(first().get("seenAt")).isEqualTo(customer.getSeenAt());
        assertThat(target.rows("s", Customer.class))
                .singleElement()
                .usingRecursiveComparison()
                .isEqualTo(customer);
    }

    @Test
    void mapsKeepEveryFieldAndDigit() {
        Map<String, Object> early = Map.of("id", Long.MAX_VALUE, "n", 1, "day", LocalDate.EPOCH);
        Map<String, Object> late = Map.of("n", 0.1, "huge", HUGE, "tags", List.of(Map.of("price", PRICE)));

        load(Taps.of("s", Map.class, List.of(early, late)));

        assertThat(target.rows("s", Map.class))
                .isEqualTo(List.of(
                        Map.of("id", Long.MAX_VALUE, "n", BigDecimal.ONE, "day", LocalDate.EPOCH),
                        Map.of("n", new BigDecimal("0.1"), "huge", new BigDecimal(HUGE), "tags", late.get("tags"))));
    }

    @Test
    void treesKeepEveryFieldAndDigit() {
        ObjectNode tree = JsonNodeFactory.instance
                .objectNode()
                .put("id", 1)
                .put("price", PRICE)
                .put("huge", HUGE)
                .put("text", "[1]")
                .putNull("none");
        tree.putArray("list").add(PRICE).add(Long.MIN_VALUE).add(HUGE);

        load(Taps.of("s", JsonNode.class, List.of(tree)));

        assertThat(first().get("id")).isEqualTo(1L);
        assertThat(target.rows("s", JsonNode.class)).singleElement().hasToString(tree.toString());
    }

    @Test
    void aGivenSchemaDropsAndCutsNothing() {
        Schema schema = Schema.of("s", Column.of("id", Type.INTEGER), Column.of("day", Type.DATE));
        load(Taps.of(schema, Map.class, List.of(Map.of("id", 1, "day", "1970-01-01"))));

        assertThat(first()).isEqualTo(Row.of(schema, 1, LocalDate.EPOCH));
        assertThatThrownBy(() -> load(Taps.of(schema, Map.class, List.of(Map.of("other", 1)))))
                .hasMessageContaining("no column for the field \"other\"");
        assertThatThrownBy(() -> load(Taps.of(schema, Map.class, List.of(Map.of("id", 1.5)))))
                .hasMessageContaining("not of type integer");
    }

    @Test
    void inferenceSeesFieldsAddedSinceTheLastRunAndRefusesAnIteratorThatItWouldUseUp() {
        List<Map<String, Object>> maps = new ArrayList<>(List.of(Map.of("a", 1)));
        Tap tap = Taps.of("s", Map.class, maps);
        load(tap);
        maps.set(0, Map.of("b", 2));
        Iterator<Map<String, Object>> once = maps.iterator();
        Iterable<Map<String, Object>> spent = () -> once;

        assertThat(Taps.preview(tap, "s", 1).get(0).get("b")).isEqualTo(2L);
        assertThatThrownBy(() -> load(Taps.of("s", Map.class, spent))).hasMessageContaining("only once");
    }

    @Test
    void nestedNamesAreLooseTooAndTextIsReadAsJson() {
        record Line(int itemCount) {}
        @SuppressWarnings("ArrayRecordComponent") // Users' records have them.
        record Order(List<Line> orderLines, Optional<Line> firstLine, byte[] raw) {}
        load(Taps.of(
                "s",
                Map.class,
                List.of(Map.of(
                        "ORDER_LINES",
                        "[{\"item_count\":2}]",
                        "first line",
                        Map.of("Item-Count", 3),
                        "raw",
                        new byte[] {1, -1}))));

        assertThat(target.rows("s", Order.class))
                .singleElement()
                .usingRecursiveComparison()
                .isEqualTo(new Order(List.of(new Line(2)), Optional.of(new Line(3)), new byte[] {1, -1}));
    }

    @Test
    void aMisfitIsNamedWithoutItsValue() {
        record Day(java.time.DayOfWeek word) {}
        record Small(int big) {}
        record Whole(List<Long> parts) {}
        record Needed(long none) {}
        record Typo(String wrod) {}
        record Timed(java.time.Duration time) {}
        load(Taps.of(
                "s",
                Map.class,
                List.of(Map.of("word", "hunter2", "big", 1L << 40, "parts", List.of(1.5)), Map.of("none", 1))));

        assertThatThrownBy(() -> target.rows("s", Day.class))
                .hasMessage("Cannot fill Day.word: a value has no exact form as DayOfWeek")
                .hasNoCause();
        assertThatThrownBy(() -> target.rows("s", Small.class))
                .hasMessage("Cannot fill Small.big: a value has no exact form as int");
        assertThatThrownBy(() -> target.rows("s", Whole.class))
                .hasMessage("Cannot fill Whole.parts: a value has no exact form as Long");
        assertThatThrownBy(() -> target.rows("s", Needed.class))
                .hasMessageStartingWith("Cannot fill Needed.none: a primitive cannot be null");
        assertThatThrownBy(() -> target.rows("s", Typo.class))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("wrod");
        assertThatThrownBy(() -> Taps.of("t", Timed.class, List.of()))
                .hasMessageContaining("Cannot make a column of Timed.time");
    }

    private void load(Tap tap) {
        Sync.from(tap).to(target).run();
    }

    private Row first() {
        return target.rows("s").get(0);
    }
}
