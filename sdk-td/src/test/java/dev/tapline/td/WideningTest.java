package dev.tapline.td;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Delivery;
import dev.tapline.Taps;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.files.FilesConfig;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Tap;
import dev.tapline.spi.TwoPhaseTarget;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A column's stored values all have its declared type, whatever the stream's types do during a load. */
class WideningTest extends TdFixture {
    private static final String AS_STRING = "'column_options':{'c':{'type':'string'}}";
    private static final Map<String, Class<?>> CLASSES =
            Map.of("long", Long.class, "double", Double.class, "string", String.class);
    private static final List<Row> ONE_OF_EACH_TYPE = List.of(
            row("c", true),
            row("c", 1L),
            row("c", new BigDecimal("1.5")),
            Row.of(Schema.of("orders", Column.of("c", Type.decimal(5, 2))), new BigDecimal("2.25")),
            row("c", 2.5),
            row("c", "true"),
            row("c", LocalDate.EPOCH),
            row("c", LocalTime.NOON),
            row("c", Instant.EPOCH),
            row("c", new byte[] {1}),
            row("c", json("[1]")));

    @ParameterizedTest
    @ValueSource(strings = {"new", "long", "double", "string"})
    void everyPairOfTypesIsStoredAsDeclaredOrRefused(String column) {
        td.setPollsAJob(0);
        // A target for each writer, as on a cluster.
        try (TwoPhaseTarget one = target("");
                TwoPhaseTarget other = target("")) {
            int loads = 0;
            for (int i = 0; i < ONE_OF_EACH_TYPE.size(); i++) {
                for (Row second : ONE_OF_EACH_TYPE.subList(0, i)) {
                    td.createTable(DB, "orders", column.equals("new") ? List.of() : List.of(List.of("c", column)));
                    RunId run = new RunId("p", "r" + loads++);
                    Load load = new Load(
                            run,
                            "1",
                            "orders",
                            List.of(stage(one, run, 0, ONE_OF_EACH_TYPE.get(i)), stage(other, run, 1, second)));
                    try {
                        one.prepare(load);
                        one.commit(load);
                        assertThat(values("c"))
                                .hasSize((int) load.rows())
                                .hasOnlyElementsOfType(CLASSES.get(
                                        td.schema(DB, "orders").get(0).get(1)));
                    } catch (DataException e) {
                        assertThat(column).isEqualTo("new");
                        assertThat(e).hasMessageContaining("column_options");
                        assertThat(values("c")).isEmpty();
                        assertThat(columns()).isEmpty();
                    }
                    td.deleteTable(DB, "orders");
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "replace", "truncate"})
    void anOutsideTapsChangeOfTypeIsRefusedWithTheSettingThatLoadsIt(String mode) {
        String settings = "'mode':'" + mode + "'";

        assertThatThrownBy(() -> sync(settings, changing("boolean", "true", "string", "'true'")))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("shop.orders", "c as long and string", "{\"c\": {\"type\": \"string\"}}");
        assertNothingLeftOver();
        sync(settings + "," + AS_STRING, changing("boolean", "true", "string", "'true'"));

        assertThat(columns()).containsExactly("c string");
        assertThat(values("c")).containsExactly("true", "true");
    }

    @Test
    void aTypeUnderWhichOnlyNullsWereSentDoesNotCount() {
        sync("", changing("string", "null", "integer", "1"));

        assertThat(columns()).containsExactly("c long");
        assertThat(values("c")).containsExactly(null, 1L);
    }

    @Test
    void typesThatAreStoredAlikeNeedNoSetting() {
        sync("", changing("string", "'x'", "number", "1.5"));

        assertThat(values("c")).containsExactly("x", "1.5");
    }

    @Test
    void aFileWhoseIntegersGainFractionsLoadsOnceItsTypeIsChosen(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("a.csv"), "c,d\n" + "1,x\n".repeat(3_000) + "2.5,x\n");
        FilesConfig files = FilesConfig.builder().table("orders", folder).build();

        assertThatThrownBy(() -> sync("", files.create())).hasMessageContaining("c as double and long");
        sync("'column_options':{'c':{'type':'double'}}", files.create());

        assertThat(values("c")).hasSize(3_001).containsOnly(1.0, 2.5);
    }

    @Test
    void aColumnThatAnotherLoadAddsMeanwhileIsNotFilledWithAnotherType() {
        Row number = row("c", 1L);
        try (TwoPhaseTarget target = target("")) {
            Delivery delivery = Delivery.begin(target, number.schema(), RetryPolicy.exponential());
            List<Json> receipts = new ArrayList<>();
            try (Delivery.Writer writer = delivery.ticket().open(target, 0)) {
                writer.write(number);
                receipts.add(writer.finish());
            }
            load("", row("c", "x"));

            assertThatThrownBy(() -> delivery.commit(receipts))
                    .hasMessageContainingAll("column c has become string", "run again");
        }

        assertThat(values("c")).containsExactly("x");
    }

    private static Load.Part stage(TwoPhaseTarget target, RunId run, int split, Row row) {
        List<Object> rejected = new ArrayList<>();
        Attempt attempt = new Attempt(run, "1-" + split + "-0", split, OptionalLong.empty());
        try (PartWriter writer = target.open(attempt, row.schema(), rejected::add)) {
            writer.write(Batch.of(row.schema(), List.of(row)));
            return new Load.Part(row.schema(), OptionalLong.empty(), 1 - rejected.size(), writer.finish());
        }
    }

    private static Tap changing(String firstType, String first, String secondType, String second) {
        String lines = announceAndSend(firstType, first) + announceAndSend(secondType, second);
        return Taps.singer(new ByteArrayInputStream(lines.replace('\'', '"').getBytes(UTF_8)));
    }

    private static String announceAndSend(String type, String value) {
        return "{'type':'SCHEMA','stream':'orders','schema':{'properties':{'c':{'type':['null','" + type + "']}}}}\n"
                + "{'type':'RECORD','stream':'orders','record':{'c':" + value + "}}\n";
    }
}
