package dev.tapline.transform;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Transform;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeletesTest {
    private static final Schema T = Schema.of(
                    "t", Column.of("id", Type.INTEGER), Column.of("v", Type.TEXT), Column.of("w", Type.TEXT))
            .withKey("id");
    private static final Row LIVE = Row.of(T, 1, "7", "7");
    private static final Row KEY_ONLY = Row.builder(T).set(0, 1).build(0).asDelete();
    private static final Transform LENGTH = Transforms.compute(
            "n", Type.INTEGER, row -> requireNonNull(row.get("v", String.class)).length());
    private static final Transform SEVENS = Transforms.filter(row -> "7".equals(row.get("v")));

    @Test
    void aDeleteWithoutValuesSurvivesEveryStep() {
        List<Transform> steps = List.of(
                LENGTH,
                SEVENS,
                declared("{'filter':{'v':{'is':'7'}}}"),
                LENGTH.andThen(declared("{'filter':{'n':{'at_least':1}}}")),
                declared("{'add':{'region':'eu'}}").andThen(SEVENS),
                declared("{'hash':{'secret':'s','columns':['id']}},{'mask':['v']},{'drop':['w']}"),
                Transforms.compute("k", Type.TEXT, row -> "k" + row.get("id")).andThen(Transforms.key("k")));

        for (Transform step : steps) {
            assertThat(load(step, LIVE)).hasSize(1);
            assertThat(load(step, LIVE, KEY_ONLY)).isEmpty();
            assertThat(load(step, LIVE, Row.of(T, 1, null, null).asDelete())).isEmpty();
        }
    }

    @Test
    void aDeleteSurvivesValuesThatItDoesNotNeed() {
        Transform cast = Transforms.cast("v", Type.INTEGER);

        for (Transform step : List.of(cast, cast.andThen(Transforms.filter(row -> true)), Transforms.alias("v", "w"))) {
            assertThat(load(step, LIVE, Row.of(T, 1, "x", "y").asDelete())).isEmpty();
        }
    }

    @Test
    void aDeleteWithItsValuesIsFilteredByThem() {
        assertThat(load(SEVENS, LIVE, Row.of(T, 1, "8", null).asDelete())).hasSize(1);
    }

    @Test
    void aDeleteWhoseKeyCannotBeComputedIsABadRecord() {
        assertThatThrownBy(() -> load(LENGTH.andThen(Transforms.key("n")), LIVE, KEY_ONLY))
                .hasMessageContaining("the key has no value");
    }

    private static Transform declared(String steps) {
        return Transforms.fromJson(Json.parse("[" + steps.replace('\'', '"') + "]"));
    }

    private static List<Row> load(Transform step, Row... rows) {
        MemoryTarget target = Targets.memory();
        Sync.from(Taps.of(T, List.of(rows))).to(target).map("t", step).run();
        return target.rows("t");
    }
}
