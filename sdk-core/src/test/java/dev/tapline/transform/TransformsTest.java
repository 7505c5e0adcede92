package dev.tapline.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Rows;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Transform;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformsTest {
    record Order(long id, String status, String amount, String card) {}

    private static final List<Order> ORDERS =
            List.of(new Order(1, "paid", "10.50", "4111"), new Order(2, "void", "9", null));

    private static Rows through(Transform... transforms) {
        MemoryTarget target = Targets.memory();
        Sync.from(Taps.of("orders", Order.class, ORDERS).withKey("id"))
                .to(target)
                .map("orders", transforms)
                .run();
        return target.rows(target.streams().get(0));
    }

    private static Rows declared(String steps) {
        return through(Transforms.fromJson(Json.parse(steps.replace('\'', '"'))));
    }

    @Test
    void theSchemaFollowsEachStep() {
        Rows rows = through(
                Transforms.filter(row -> "paid".equals(row.get("status"))),
                Transforms.rename("id", "order_id"),
                Transforms.cast("amount", Type.decimal(6, 2)),
                Transforms.compute(
                        "twice",
                        Type.DECIMAL,
                        row -> row.get("amount", BigDecimal.class).multiply(BigDecimal.valueOf(2))),
                Transforms.drop("status"),
                Transforms.mask("card"),
                Transforms.renameStream("sales"));

        assertThat(rows).hasToString("""
                order_id  amount  card  twice
                --------  ------  ----  -----
                       1   10.50  ****  21.00""");
        assertThat(rows.get(0).schema()).hasToString("""
                sales     type          notes
                --------  ------------  -----
                order_id  integer       key
                amount    decimal(6,2)
                card      text
                twice     decimal""");
    }

    @Test
    void aHashIsTheHmacOfTheTextAndNullStaysNull() {
        // From RFC 4231, test case 2.
        assertThat(Transforms.keyedHash("Jefe").apply("what do ya want for nothing?"))
                .isEqualTo("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
        assertThat(Transforms.keyedHash("k").apply(500L))
                .isEqualTo(Transforms.keyedHash("k").apply(new BigDecimal("500.00")));
        assertThat(through(Transforms.hash("k", "id", "card")))
                .extracting(row -> row.get("card"))
                .containsExactly(Transforms.keyedHash("k").apply("4111"), null);
    }

    @Test
    void aMistypedColumnFailsTheRun() {
        for (Transform transform : List.of(
                Transforms.mask("crad"),
                Transforms.drop("crad"),
                Transforms.hash("k", "crad"),
                Transforms.keepOnly("id", "crad"))) {
            assertThatExceptionOfType(ConfigException.class)
                    .isThrownBy(() -> through(transform))
                    .withMessageContaining("Did you mean \"card\"?");
        }
    }

    @Test
    void partOfAColumnsNameIsEnoughForASuggestion() {
        assertThatThrownBy(() -> through(Transforms.rename("card", "card_number"), Transforms.mask("nmber")))
                .hasMessageContaining("Did you mean \"card_number\"?");
    }

    @Test
    void rowsAndColumnsAreNeverMerged() {
        assertThatThrownBy(() -> through(Transforms.mask("id"))).hasMessageContaining("Hash it instead");
        assertThatThrownBy(() -> through(Transforms.keepOnly("card"))).hasMessageContaining("in the key");
        assertThatThrownBy(() -> through(Transforms.rename("card", "status"))).hasMessageContaining("already has");
        assertThat(through(Transforms.key(), Transforms.mask("id"))).hasSize(2);
    }

    @Test
    void aCastThatWouldRoundIsABadRecord() {
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> through(Transforms.cast("amount", Type.INTEGER)))
                .withMessageContainingAll("id = 1", "column amount", "cannot be cast to integer");
    }

    @ParameterizedTest
    @CsvSource({
        "integer, ' 12.0 ', 12",
        "integer, 1e400,",
        "integer, 1e999999999,",
        "'decimal(3,1)', 1.25,",
        "boolean, TRUE, true",
        "boolean, 2,",
        "date, 2024-02-29T00:00:00Z, 2024-02-29",
        "date, 2024-02-29T00:00:01Z,",
        "timestamp, 2024-02-29 01:00+01:00, 2024-02-29T00:00:00Z",
        "double, NaN, NaN",
        "double, 1e400,",
        "double, 1f,",
        "json, '[1, 2]', '[1,2]'",
        "json, nope,",
        "binary, 0aFF, 0aff",
        "time, 09:30, 09:30:00"
    })
    void castsAreExactOrRefused(String type, String text, String expected) {
        assertThat(Optional.ofNullable(Casts.to(Type.parse(type), text)).map(Values::text))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void declaredStepsApplyInOrder() {
        assertThat(declared("""
                [{'cast': {'amount': 'decimal'}}, {'filter': {'amount': {'at_least': 10, 'below': 11}}}, {'rename': {'card': 'pan'}},
                 {'mask': 'pan'}, {'keep_only': ['id', 'pan']}, {'add': {'region': 'eu', 'shard': 3}}]"""))
                .extracting(Row::toString)
                .containsExactly("{\"id\":1,\"pan\":\"****\",\"region\":\"eu\",\"shard\":3}");
        assertThat(declared("[{'filter': {'card': {'is': null}}}]"))
                .extracting(row -> row.get("id"))
                .containsExactly(2L);
        assertThat(declared("[{'filter': {'status': {'is_not': ['void', 'new']}}}]"))
                .extracting(row -> row.get("id"))
                .containsExactly(1L);
    }

    @Test
    void timesAreCutAndNeverRounded() {
        Schema schema = Schema.of("s", Column.of("at", Type.LOCAL_TIMESTAMP), Column.of("time", Type.TIME));
        Row row = Row.of(schema, Instant.parse("1969-12-31T23:59:59.9999999Z"), LocalTime.parse("01:02:03.4567891"));
        Transform all = Transforms.fromJson(Json.parse("[{\"truncate_times\": 2}]"));
        Transform one =
                Transforms.fromJson(Json.parse("[{\"truncate_times\": {\"digits\": 0, \"columns\": \"time\"}}]"));

        assertThat(all.bind(schema).function().apply(row))
                .isEqualTo(Row.of(schema, Instant.parse("1969-12-31T23:59:59.99Z"), LocalTime.parse("01:02:03.45")));
        assertThat(one.bind(schema).function().apply(row)).isEqualTo(row.with("time", LocalTime.parse("01:02:03")));
        assertThatThrownBy(() -> all.bind(schema.withKey("at"))).hasMessageContaining("in the key");
        assertThatThrownBy(() -> through(Transforms.truncateTimes(6, "card"))).hasMessageContaining("Cast it");
        assertThatThrownBy(() -> declared("[{'truncate_times': 10}]")).hasMessageContaining("0 to 9");
        assertThatThrownBy(() -> declared("[{'truncate_times': 'ms'}]")).hasMessageContaining("truncate_times: DIGITS");
    }

    @Test
    void aMalformedStepSaysHowToWriteIt() {
        assertThatThrownBy(() -> declared("[{'maks': ['card']}]")).hasMessageContaining("Did you mean \"mask\"?");
        assertThatThrownBy(() -> declared("[{'hash': ['card']}]")).hasMessageContaining("hash: {secret: TEXT");
        assertThatThrownBy(() -> declared("[{'filter': {'id': {'is': 'x'}}}]"))
                .hasMessageContaining("not of that type");
    }

    @Test
    void aTransformSurvivesSerialization() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(Transforms.fromJson(Json.parse("""
                    [{"hash": {"secret": "k", "columns": "card"}}, {"alias": {"card": "pan"}}, {"truncate_times": 6},
                     {"add": {"on": true}}, {"filter": {"id": {"is": 1}}}, {"rename": {"on": "off"}}]""")));
        }
        Transform copy = (Transform) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();

        assertThat(through(copy)).extracting(row -> row.get("off")).containsExactly(true);
    }
}
