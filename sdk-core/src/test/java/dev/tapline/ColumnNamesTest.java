package dev.tapline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.memory.MemoryTarget;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ColumnNamesTest {
    record Order(long orderId, Instant updatedAt) {}

    private final List<Order> orders = List.of(new Order(1, Instant.EPOCH), new Order(1, Instant.ofEpochSecond(5)));
    private final MemoryTarget target = Targets.memory();

    @Test
    void columnsHaveThePropertiesNamesByDefault() {
        assertThat(Taps.of("orders", Order.class, orders).discover().stream("orders")
                        .schema()
                        .names())
                .containsExactly("orderId", "updatedAt");
    }

    @Test
    void snakeCaseColumnsServeASyncThatWasWrittenForADatabase() {
        Sync sync = Sync.from(Taps.of("orders", Order.class, orders)
                        .withKey("order_id")
                        .withSnakeCaseColumns())
                .to(target)
                .select("orders", stream -> stream.incremental("updated_at"))
                .withState(StateStores.memory());

        sync.run();

        assertThat(target.rows("orders").get(0).schema().names()).containsExactly("order_id", "updated_at");
        assertThat(target.rows("orders", Order.class)).containsExactly(orders.get(1));
        assertThat(sync.run().rowsRead()).isZero();
    }

    @Test
    void aSchemaMaySpellAFieldEitherWayButNeverTakesTwoFieldsInOneColumn() {
        Schema schema =
                Schema.of("orders", Column.of("order_id", Type.INTEGER), Column.of("updated_at", Type.TIMESTAMP));

        assertThat(Taps.preview(Taps.of(schema, Order.class, orders), "orders", 1))
                .containsExactly(Row.of(schema, 1, Instant.EPOCH));
        assertThatThrownBy(() -> Taps.preview(
                        Taps.of(schema, Map.class, List.of(Map.of("orderId", 1, "order_id", 2))), "orders", 1))
                .hasMessageContaining("no column for the field \"orderId\"");
    }
}
