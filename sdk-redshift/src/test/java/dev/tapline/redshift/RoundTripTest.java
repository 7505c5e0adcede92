package dev.tapline.redshift;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.Type.Kind;
import dev.tapline.data.internal.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated schemas and awkward values go in through the target and come back equal through both of the tap's paths. */
class RoundTripTest extends TapFixture {
    private static final List<String> NAMES = List.of(
            "select",
            "two words",
            "名前",
            "a.b",
            "quo\"te",
            "it's",
            "back\\slash",
            "?",
            "{fn x}",
            "$1",
            "1st",
            "é",
            "%_",
            "t",
            "user");
    private static final List<String> PIECES = List.of(
            "",
            " ",
            "\\",
            "\\N",
            "NULL",
            "\"",
            "\"\"",
            "'",
            ",",
            "|",
            "\t",
            ";",
            "\n",
            "\r",
            "\r\n",
            "?",
            "😀",
            "é",
            "\ufeff",
            "\ufffd",
            "\uffff",
            "\u0001",
            "\u2028",
            "\\.",
            "007",
            "x".repeat(300));
    private static final List<Long> WHOLES = List.of(0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE, (1L << 53) + 1);
    private static final List<Double> DOUBLES = List.of(
            0.0,
            -0.0,
            0.1 + 0.2,
            1e22,
            Double.MAX_VALUE,
            Double.MIN_NORMAL,
            Double.NaN,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY);
    private static final List<Instant> INSTANTS = Stream.of(
                    "0001-01-01T00:00:00Z",
                    "1582-10-10T12:00:00.5Z",
                    "1969-12-31T23:59:59.999999Z",
                    "2024-03-10T02:30:00Z",
                    "9999-12-31T23:59:59.999999Z")
            .map(Instant::parse)
            .toList();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void whatGoesInComesOut(long seed) {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        Schema schema = schema(random);
        RedshiftTarget target = warehouse.target(Map.of(
                "compression",
                pick(random, List.of("gzip", "zstd")),
                "field_delimiter",
                pick(random, List.of(",", "|", "\t", ";"))));
        Map<Object, Row> expected = new HashMap<>();
        for (int load = 0; load < 2; load++) {
            List<Row> rows =
                    Stream.generate(() -> row(random, schema)).limit(30).toList();
            Sync.from(Taps.of(schema, rows)).to(target).run();
            rows.forEach(
                    row -> expected.put(schema.key().isEmpty() ? expected.size() : requireNonNull(row.get("id")), row));
        }

        for (boolean unload : List.of(false, true)) {
            assertThat(read(tap(unload, Map.of()), stream -> stream))
                    .map(row -> comparable(row, schema))
                    .containsExactlyInAnyOrderElementsOf(expected.values().stream()
                            .map(row -> comparable(row, schema))
                            .toList());
        }
        assertThat(warehouse.files()).isEmpty();
    }

    private static Schema schema(Random random) {
        List<String> names = new ArrayList<>(NAMES);
        Collections.shuffle(names, random);
        List<Column> columns = new ArrayList<>(List.of(Column.of("id", Type.TEXT)));
        for (String name : names.subList(0, 3 + random.nextInt(10))) {
            Kind kind = pick(random, List.of(Kind.values()));
            int precision = pick(random, List.of(0, 1, 19, 38));
            columns.add(Column.of(
                    name,
                    kind == Kind.DECIMAL && precision > 0
                            ? Type.decimal(precision, random.nextInt(precision))
                            : Type.of(kind)));
        }
        Collections.shuffle(columns, random);
        return new Schema("t", columns, random.nextBoolean() ? List.of("id") : List.of());
    }

    private static Row row(Random random, Schema schema) {
        return Row.of(
                schema,
                schema.columns().stream()
                        .map(column -> column.name().equals("id")
                                ? pick(random, PIECES) + " ".repeat(random.nextInt(2))
                                : random.nextInt(6) == 0 ? null : value(random, column.type()))
                        .toArray());
    }

    private static Object value(Random random, Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case INTEGER -> random.nextBoolean() ? pick(random, WHOLES) : Long.valueOf(random.nextLong());
            case DECIMAL ->
                type.precision() == 0
                        ? decimal(random, 1 + random.nextInt(18), random.nextInt(21))
                        : decimal(random, type.precision(), type.scale());
            case DOUBLE ->
                random.nextBoolean()
                        ? pick(random, DOUBLES)
                        : Double.valueOf(Math.scalb(random.nextGaussian(), random.nextInt(600) - 300));
            case TEXT -> text(random);
            case DATE -> LocalDate.ofInstant(pick(random, INSTANTS), ZoneOffset.UTC);
            case TIME -> LocalTime.ofInstant(pick(random, INSTANTS), ZoneOffset.UTC);
            case TIMESTAMP -> pick(random, INSTANTS);
            case BINARY -> new BigInteger(random.nextInt(400), random).toByteArray();
            case JSON -> json(random, 2);
        };
    }

    private static BigDecimal decimal(Random random, int digits, int scale) {
        BigInteger limit = BigInteger.TEN.pow(digits);
        BigInteger unscaled =
                random.nextBoolean() ? limit.subtract(BigInteger.ONE) : new BigInteger(130, random).mod(limit);
        return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), scale);
    }

    private static String text(Random random) {
        return Stream.generate(() -> pick(random, PIECES))
                .limit(random.nextInt(5))
                .collect(Collectors.joining());
    }

    private static Json json(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0 -> Json.of(text(random));
            case 1 -> Json.of(decimal(random, 38, random.nextInt(10)));
            case 2 -> Json.of(random.nextBoolean());
            case 3 -> Json.of(List.of(json(random, depth - 1), Json.Null.INSTANCE, Json.object()));
            default -> Json.object().with(text(random), json(random, depth - 1));
        };
    }

    /** Returns a row's values by class and exact text. A column's scale pads a decimal with zeros. */
    private static List<String> comparable(Row row, Schema schema) {
        return schema.names().stream()
                .map(row::get)
                .map(value -> value instanceof BigDecimal number ? number.stripTrailingZeros() : value)
                .map(value ->
                        value == null ? "null" : value.getClass().getSimpleName() + " " + Json.of(Values.text(value)))
                .toList();
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
