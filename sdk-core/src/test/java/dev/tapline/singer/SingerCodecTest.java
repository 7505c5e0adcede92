package dev.tapline.singer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Limits;
import dev.tapline.singer.internal.Message;
import dev.tapline.singer.internal.SingerReader;
import dev.tapline.singer.internal.SingerWriter;
import dev.tapline.state.State;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SingerCodecTest {
    private static final String SCHEMA = """
            {"type":"SCHEMA","stream":"s","key_properties":[],"schema":{"required":["id"],"properties":{\
            "id":{"type":"integer"},"n":{"type":["null","number"]},"at":{"type":"string","format":"date-time"}}}}
            """;

    private final List<BadRecord> rejected = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    @Test
    void roundTripsRandomMessages() {
        Random random = new Random(7);
        for (int round = 0; round < 200; round++) {
            List<Column> columns = IntStream.range(0, random.nextInt(1, 8))
                    .mapToObj(i -> Column.of(i + text(random), type(random)))
                    .toList();
            Schema schema = new Schema("s" + text(random), columns, List.of());
            List<Message> messages = new ArrayList<>(List.of(new Message.SchemaMessage(schema)));
            for (int i = 0; i < 5; i++) {
                messages.add(new Message.RecordMessage(
                        row(schema, random), OptionalLong.of(random.nextLong()), Optional.of(Instant.EPOCH)));
            }
            messages.add(new Message.ActivateVersionMessage(schema.stream(), random.nextLong()));
            messages.add(new Message.StateMessage(new State(Json.object().with("k", text(random)))));

            // An infinity repeats the SCHEMA, which reads back as the same one.
            List<Message> read = new ArrayList<>(read(write(messages)));
            read.subList(1, read.size()).removeIf(messages.get(0)::equals);
            assertThat(read).isEqualTo(messages);
        }
    }

    @Test
    void aDoubleIsDeclaredANumberUntilItIsNotFinite() {
        Schema schema = Schema.of("s", Column.of("d", Type.DOUBLE), Column.of("e", Type.DOUBLE));
        List<Message> records = Stream.of(1.5, Double.NaN, Double.POSITIVE_INFINITY, 2.5)
                .<Message>map(value ->
                        new Message.RecordMessage(Row.of(schema, value, 0.5), OptionalLong.empty(), Optional.empty()))
                .toList();

        String lines = new String(write(records), UTF_8);

        assertThat(lines).isEqualTo("""
                {"type":"SCHEMA","stream":"s","schema":{"type":"object","properties":\
                {"d":{"type":["null","number"],"format":"double"},\
                "e":{"type":["null","number"],"format":"double"}}},"key_properties":[]}
                {"type":"RECORD","stream":"s","record":{"d":1.5,"e":0.5}}
                {"type":"SCHEMA","stream":"s","schema":{"type":"object","properties":\
                {"d":{"type":["null","number","string"],"format":"double"},\
                "e":{"type":["null","number"],"format":"double"}}},"key_properties":[]}
                {"type":"RECORD","stream":"s","record":{"d":"NaN","e":0.5}}
                {"type":"RECORD","stream":"s","record":{"d":"Infinity","e":0.5}}
                {"type":"RECORD","stream":"s","record":{"d":2.5,"e":0.5}}
                """);
    }

    @Test
    void readsWhatTapsReallyWrite() {
        List<Row> rows = rows("\ufeff" + SCHEMA + """
                \r
                {"record":{"at":"2019-02-01 15:12:45","id":1.0,"n":0E-10},"schema":"hello","stream":"s","type":"record"}\r
                {"type":"METRIC","value":1}
                {"type":"RECORD","stream":"s","record":{"id":123456789012345678901234567890,"at":null,"more":{"a":[1]}}}
                {"type":"RECORD","stream":"s","record":{"id":3,"n":NaN}}""");

        assertThat(rows)
                .map(Row::toString)
                .containsExactly(
                        "{\"id\":1,\"n\":0E-10,\"at\":\"2019-02-01T15:12:45Z\"}",
                        "{\"id\":123456789012345678901234567890,\"at\":null,\"more\":{\"a\":[1]}}",
                        "{\"id\":3,\"n\":\"NaN\"}");
        assertThat(warnings).singleElement().asString().contains("METRIC");
    }

    @Test
    void anUndeclaredFieldNeverTurnsTextIntoANumber() {
        List<Row> rows = rows(SCHEMA + record("\"id\":1,\"x\":1.5") + record("\"id\":2,\"x\":\"007\""));

        assertThat(rows.get(1).get("x")).isEqualTo("007");
    }

    @Test
    void aRecordThatBreaksItsSchemaIsRejectedAndTheNextIsRead() {
        List<Row> rows = rows(SCHEMA + record("\"id\":1.5,\"n\":2") + record("\"n\":1") + record("\"id\":3"));

        assertThat(rows).map(Row::toString).containsExactly("{\"id\":3}");
        assertThat(rejected)
                .map(BadRecord::toString)
                .containsExactly(
                        "stream s, input, line 2, column id = 1.5: the value is not a valid integer, as the tap's schema says it is.",
                        "stream s, input, line 3, column id: the schema requires this field, and the record lacks it.");
    }

    @Test
    void inputCutAtAnyByteOfAMessageIsAFailure() {
        String record = record("\"id\":12,\"n\":3.5").strip();
        for (int length = 1; length < record.length(); length++) {
            String cut = SCHEMA + record.substring(0, length);

            assertThatThrownBy(() -> rows(cut))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("line 2 of input");
        }
    }

    @Test
    void aLineIsJudgedByItselfWhateverSurroundsIt() {
        String good = record("\"id\":1");
        for (int length = 1; length < good.length() - 1; length++) {
            String broken = good.substring(0, length) + "\n" + good.substring(length);

            assertThatThrownBy(() -> rows(SCHEMA + good + broken + good)).hasMessageContaining("line 3 of input");
        }
        assertThatThrownBy(() -> rows(SCHEMA + good + good.strip() + good)).hasMessageContaining("line 3 of input");
        String late = "{\"record\":{\"id\":1},\"type\":\"RECORD\",\"stream\":\"s\"}\n";
        String padded = good.strip() + " ".repeat(20_000) + "\r\n";
        assertThat(rows(SCHEMA
                        + (good + late + good + "\n\ufeff" + good + padded + good.replace(",", " , ")).repeat(5)))
                .map(Row::toString)
                .hasSize(30)
                .containsOnly("{\"id\":1}");
    }

    @Test
    void readsTextWhereverItsEscapesFall() {
        Random random = new Random(5);
        List<String> texts =
                Stream.generate(() -> text(random) + text(random)).limit(30_000).toList();

        List<Row> rows = rows(SCHEMA.replace("\"at\":", "\"t\":{\"type\":\"string\"},\"at\":")
                + texts.stream()
                        .map(text -> record("\"t\":" + Json.of(text) + ",\"id\":1"))
                        .collect(Collectors.joining()));

        assertThat(rows.stream().map(row -> row.get("t")).toList()).isEqualTo(texts);
    }

    @Test
    void readsNumbersAsTheJdkDoes() {
        Random random = new Random(3);
        List<String> numbers = Stream.concat(
                        Stream.of("0", "-0.0", "0.00", "1e3"),
                        Stream.generate(
                                () -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20))
                                        .toPlainString()))
                .limit(5_000)
                .toList();

        List<Row> rows = rows(SCHEMA.replace("\"at\":", "\"d\":{\"type\":\"number\",\"format\":\"double\"},\"at\":")
                + numbers.stream()
                        .map(number -> record("\"id\":1,\"n\":#,\"d\":#,\"j\":[#]".replace("#", number)))
                        .collect(Collectors.joining()));

        assertThat(rows)
                .map(row -> Arrays.asList(row.get("n"), row.get("d"), row.get("j")))
                .isEqualTo(numbers.stream()
                        .map(text -> List.of(new BigDecimal(text), Double.valueOf(text), Json.parse("[" + text + "]")))
                        .toList());
    }

    @Test
    void namesTheLineOfWhatIsNotSinger() {
        assertThatThrownBy(() -> rows(record(""))).hasMessageContainingAll("line 1", "before its SCHEMA");
        assertThatThrownBy(() -> rows(SCHEMA + "INFO token=hunter2\n"))
                .hasMessageContainingAll("line 2", "log to stdout")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> rows(" ".repeat(Limits.RECORD_SIZE + 1))).hasMessageContaining("past the limit");
    }

    private static String record(String members) {
        return "{\"type\":\"RECORD\",\"stream\":\"s\",\"record\":{" + members + "}}\n";
    }

    private List<Row> rows(String lines) {
        return read(lines.getBytes(UTF_8)).stream()
                .flatMap(message -> message instanceof Message.RecordMessage r ? Stream.of(r.row()) : Stream.empty())
                .toList();
    }

    private List<Message> read(byte[] lines) {
        SingerReader reader = new SingerReader(new ByteArrayInputStream(lines), "input", rejected::add, warnings::add);
        return Stream.generate(reader::next)
                .takeWhile(Optional::isPresent)
                .map(Optional::get)
                .map(message -> message instanceof Message.RecordMessage r
                        ? new Message.RecordMessage(r.row(), r.version(), r.timeExtracted())
                        : message)
                .toList();
    }

    private static byte[] write(List<Message> messages) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        SingerWriter writer = new SingerWriter(lines);
        for (Message message : messages) {
            if (message instanceof Message.RecordMessage record) {
                writer.write(
                        new Batch(record.row().schema(), List.of(record.row()), "", record.version()),
                        record.timeExtracted());
            } else if (message instanceof Message.SchemaMessage schema) {
                writer.write(Batch.of(schema.schema(), List.of()));
            } else if (message instanceof Message.StateMessage state) {
                writer.state(state.state());
            } else if (message instanceof Message.ActivateVersionMessage activate) {
                writer.activate(activate.stream(), activate.version());
            }
        }
        writer.flush();
        return lines.toByteArray();
    }

    private static Type type(Random random) {
        Type.Kind[] kinds = Type.Kind.values();
        return random.nextInt(10) == 0 ? Type.decimal(38, 10) : Type.of(kinds[random.nextInt(kinds.length)]);
    }

    private static Row row(Schema schema, Random random) {
        Row.Builder row = Row.builder(schema);
        for (int i = 0; i < schema.columns().size(); i++) {
            int dice = random.nextInt(8);
            if (dice > 0) {
                row.set(i, dice == 1 ? null : value(schema.columns().get(i).type(), random));
            }
        }
        return row.build(0);
    }

    private static Object value(Type type, Random random) {
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case INTEGER -> random.nextLong();
            case DECIMAL -> new BigDecimal(new BigInteger(120, random), 10);
            case DOUBLE -> random.nextInt(5) == 0 ? Double.NEGATIVE_INFINITY : random.nextGaussian() * 1e200;
            case TEXT -> text(random);
            case DATE -> LocalDate.ofEpochDay(random.nextInt(-700_000, 2_000_000));
            case TIME -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L));
            case TIMESTAMP -> Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000));
            case BINARY -> text(random).getBytes(UTF_8);
            case JSON -> Json.of(random.nextBoolean() ? text(random) : List.of(Map.of(text(random), random.nextInt())));
        };
    }

    private static String text(Random random) {
        List<String> pieces = List.of("a", " ", "\"", "\\", "\n", "\0", "é", "😀", "NaN", "}");
        return random.ints(random.nextInt(5), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }
}
