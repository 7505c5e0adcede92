package dev.tapline.internal.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RecordJsonTest {
    private sealed interface Step {}

    private record Wait(Instant until) implements Step {}

    private record Stop() implements Step {}

    private record Plan(
            String tableName,
            int place,
            OptionalLong version,
            Optional<Step> first,
            List<Step> steps,
            Map<String, Type> types,
            Set<TimeUnit> units,
            Json more) {}

    private final Plan plan = new Plan(
            "t",
            1,
            OptionalLong.empty(),
            Optional.of(new Stop()),
            List.of(new Wait(Instant.EPOCH)),
            Map.of("a", Type.decimal(5, 2)),
            Set.of(TimeUnit.DAYS),
            Json.Null.INSTANCE);

    @Test
    void readsBackWhatItWrote() {
        Json written = Json.parse(RecordJson.write(plan).toString());

        assertThat(written.asObject().textAt("table_name")).contains("t");
        assertThat(RecordJson.read(written, Plan.class)).isEqualTo(plan);
    }

    @Test
    void namesAMemberThatIsMissing() {
        assertThatThrownBy(() -> RecordJson.read(RecordJson.write(plan).without("place"), Plan.class))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("place");
    }
}
