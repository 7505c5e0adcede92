package dev.tapline.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Columns;
import dev.tapline.internal.text.Digests;
import dev.tapline.spi.Transform;
import dev.tapline.transform.Transforms;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnsTest {
    private static final Schema EVERY_KIND = new Schema(
            "all",
            Stream.of(Type.Kind.values())
                    .map(Type::of)
                    .map(type -> Column.of(type.toString(), type))
                    .toList(),
            List.of());
    private static final List<List<?>> VALUES = List.of(
            List.of(true, false),
            List.of(0L, Long.MIN_VALUE, Long.MAX_VALUE),
            Stream.of("1.50", "0.00", "1E+3", "-999999999999999999", "9999999999999999999", "1E-18")
                    .map(BigDecimal::new)
                    .toList(),
            List.of(-0.0, 0.1, Double.NaN),
            List.of("", "plain", "é😀\n\"", "half \uD83D", "long".repeat(5_000)),
            List.of(LocalDate.MIN, LocalDate.EPOCH),
            List.of(LocalTime.MAX, LocalTime.NOON),
            List.of(Instant.parse("1969-12-31T23:59:59.000000001Z"), Instant.parse("+12345-01-01T00:00:00Z")),
            List.of(new byte[0], new byte[] {1, -1}),
            List.of(Json.of("a"), Json.parse("{\"a\": [1.0]}")));
    private static final Schema PEOPLE = Schema.of(
                    "people", Column.of("id", Type.INTEGER), Column.of("name", Type.TEXT))
            .withKey("id");

    private final List<BadRecord> rejected = new ArrayList<>();

    @Test
    void everyRowComesBackFromItsColumnsAsItWas() {
        List<Row> rows = randomRows();
        Columns given = Columns.of(Batch.of(EVERY_KIND, rows));

        List<Row> back = given.with(EVERY_KIND, given.vectors());

        assertThat(back).isEqualTo(rows).isNotSameAs(given);
        assertThat(back.stream().map(Row::line))
                .isEqualTo(rows.stream().map(Row::line).toList());
    }

    @Test
    void transformsGiveTheSameByColumnsAndByRows() {
        Transform steps = Transforms.fromJson(Json.parse("""
                [{"filter": {"integer": {"is_not": 0}}}, {"rename": {"text": "words"}}, {"drop": ["time"]},
                 {"mask": ["date"]}, {"hash": {"secret": "s", "columns": ["decimal"]}}, {"add": {"region": "eu"}},
                 {"cast": {"timestamp": "text"}}, {"allow": ["json"]}, {"rename_stream": "other"}]"""));
        Batch batch = Batch.of(EVERY_KIND, randomRows());

        Batch byColumns = route(EVERY_KIND, steps).apply(batch, rejected::add);
        Batch byRows =
                route(EVERY_KIND, steps.andThen(Transform.rows(row -> row))).apply(batch, rejected::add);

        assertThat(byColumns).isEqualTo(byRows);
        assertThat(byColumns.tags())
                .hasSameSizeAs(byColumns.rows())
                .hasSizeBetween(1, batch.rows().size() - 1);
        assertThat(rejected).isEmpty();
    }

    @Test
    void aRenameCopiesNoColumn() {
        Batch batch = Batch.of(PEOPLE, List.of(Row.of(PEOPLE, 1, "Ada")));

        Batch renamed = route(PEOPLE, Transforms.rename("name", "called")).apply(batch, rejected::add);

        assertThat(Columns.of(renamed).vector(1)).isSameAs(Columns.of(batch).vector(1));
    }

    @Test
    void aDigestIsOfTheTextThatTablesHaveStored() {
        Row row = Row.of(
                EVERY_KIND,
                true,
                -5,
                new BigDecimal("100.50"),
                1.0,
                "é\"\n\u0001",
                LocalDate.EPOCH,
                LocalTime.NOON,
                Instant.ofEpochMilli(1),
                new byte[] {-1},
                null);
        String text =
                "saltff,true,1970-01-01,100.5,4607182418800017408,-5,;\"é\\\"\\n\\u0001\",12:00:00,1970-01-01T00:00:00.001Z,";

        assertThat(new RowDigests(EVERY_KIND, "salt", false).of(new Columns(EVERY_KIND, List.of(row))))
                .containsExactly(Base64.getUrlEncoder()
                        .encodeToString(Arrays.copyOf(Digests.sha256().digest(text.getBytes(UTF_8)), 15)));
    }

    @Test
    void aDeleteOfAKeyAloneSurvivesFiltersAndRowsThatAreBuiltAnew() {
        Row delete = Row.builder(PEOPLE).set(0, 1).build(0).asDelete();
        Transform declared = Transforms.fromJson(Json.parse("[{\"filter\": {\"name\": {\"is\": \"Ada\"}}}]"));
        Transform filter = Transforms.filter(row -> "Ada".equals(row.get("name")));
        Transform rebuilt =
                Transform.rows(row -> Row.builder(PEOPLE).set(0, row.get(0)).build(0));

        for (Transform transform : List.of(declared, rebuilt, rebuilt.andThen(filter))) {
            assertThat(route(PEOPLE, transform)
                            .apply(Batch.of(PEOPLE, List.of(delete)), rejected::add)
                            .rows())
                    .containsExactly(delete);
        }
    }

    @Test
    void aTargetThatCannotDeleteGetsTheTimeOfADelete() {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();

        Sync.from(Taps.of(
                        PEOPLE,
                        List.of(
                                Row.of(PEOPLE, 1, "Ada"),
                                Row.of(PEOPLE, 2, "Bo").asDelete())))
                .to(Targets.singer(lines))
                .run();

        assertThat(lines.toString(UTF_8))
                .contains("{\"id\":1,\"name\":\"Ada\",\"_sdc_deleted_at\":null}")
                .containsPattern("\"Bo\",\"_sdc_deleted_at\":\"\\d{4}-[^\"]+Z\"");
    }

    private static Route route(Schema schema, Transform transform) {
        return new Route(
                schema,
                new HiddenColumns(Optional.empty(), Optional.of(transform)),
                (selected, output) -> Optional.of(new RowDigests(selected, "salt", false)));
    }

    private static List<Row> randomRows() {
        Random random = new Random(1);
        Row.Builder builder = Row.builder(EVERY_KIND);
        return IntStream.range(0, 200)
                .mapToObj(line -> {
                    for (int i = 0; i < VALUES.size(); i++) {
                        int choice = random.nextInt(-2, VALUES.get(i).size());
                        if (choice > -2) {
                            builder.set(i, choice < 0 ? null : VALUES.get(i).get(choice));
                        }
                    }
                    return line % 7 == 0 ? builder.build(line).asDelete() : builder.build(line);
                })
                .toList();
    }
}
