package dev.tapline.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.Target;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Writes files, which DuckDB and Tapline read back. */
class WritingTest extends ParquetFixture {
    private static final Schema AMOUNTS = Schema.of("t", Column.of("v", Type.DECIMAL));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        boolean         | true                                  | BOOLEAN        | true
        int16           | -32768                                | SMALLINT       | -32768
        int32           | -2147483648                           | INTEGER        | -2147483648
        integer         | 9223372036854775807                   | BIGINT         | 9223372036854775807
        float           | 0.1                                   | FLOAT          | 0.1
        double          | 0.30000000000000004                   | DOUBLE         | 0.30000000000000004
        double          | -Infinity                             | DOUBLE         | -inf
        decimal(9,2)    | -9999999.99                           | DECIMAL(9,2)   | -9999999.99
        decimal(18,18)  | 0.999999999999999999                  | DECIMAL(18,18) | .999999999999999999
        decimal(38,2)   | -12345678901234567890123456789.50     | DECIMAL(38,2)  | -12345678901234567890123456789.50
        decimal         | -19.99                                | DECIMAL(38,18) | -19.990000000000000000
        decimal         | 1234567890123.25                      | DECIMAL(38,18) | 1234567890123.250000000000000000
        decimal         | 0.00000000000000000000001             | DECIMAL(38,28) | 0.0000000000000000000000100000
        decimal         | 1000000000000000000000000000000000000000.1 | VARCHAR   | 1000000000000000000000000000000000000000.1
        text            | é😀                                   | VARCHAR        | é😀
        uuid            | f0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11  | UUID           | f0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
        date            | 0001-01-01                            | DATE           | 0001-01-01
        time            | 23:59:59.999999                       | TIME           | 23:59:59.999999
        time            | 23:59:59.999999999                    | TIME_NS        | 23:59:59.999999999
        timestamp       | 1969-12-31T23:59:59.000001Z           | TIMESTAMP WITH TIME ZONE | 1969-12-31 23:59:59.000001+00
        local_timestamp | 9999-12-31T23:59:59.999999Z           | TIMESTAMP      | 9999-12-31 23:59:59.999999
        local_timestamp | 2024-01-31T10:00:00.123456789Z        | TIMESTAMP_NS   | 2024-01-31 10:00:00.123456789
        local_timestamp | 9999-12-31T23:59:59.999999999Z        | VARCHAR        | 9999-12-31T23:59:59.999999999Z
        binary          | 41ff                                  | BLOB           | A\\xFF
        json            | {"a":[1.10,null]}                     | JSON           | {"a":[1.10,null]}
        """)
    void eachTypeKeepsItsMeaning(String name, String text, String duckType, String duckText) {
        Type type = Type.parse(name);
        Schema schema = Schema.of("t", Column.of("v", type));
        Object value = Casts.to(type, text);

        export(
                schema,
                Stream.of(
                        Row.of(schema, value),
                        Row.of(schema, (Object) null),
                        Row.builder(schema).build(0)));
        sync().run();

        assertThat(firsts("SELECT typeof(v) FROM " + all())).containsOnly(duckType);
        assertThat(firsts("SELECT v::TEXT FROM " + all())).containsExactly(duckText, null, null);
        assertThat(texts("v")).containsExactly(text, null, null);
        assertThat(type("v")).isEqualTo(duckType.equals("VARCHAR") ? Type.TEXT : type);
    }

    @Test
    void manyRowsComeBackValueForValueWithStatistics() {
        String query = "SELECT i, CASE WHEN i % 7 > 0 THEN 'text ' || hash(i) END s, 'kind ' || i % 5 k,"
                + " (i * 1.001 - 9000)::DECIMAL(30,3) d, md5(i::TEXT)::UUID u, i / 3 r, i % 2 = 0 b,"
                + " CASE WHEN i > 30000 AND i % 3 = 0 THEN -i END late, NULL::INT never FROM range(45000) r(i)";
        Path source = scratch.resolve("source.parquet");
        duck("COPY (" + query + ") TO '" + source + "'");

        Sync.from(Taps.files(FilesConfig.builder().table("t", source).build()))
                .to(files(Map.of()))
                .run();

        assertThat(firsts("SELECT count(*) FROM (FROM " + all() + " INTERSECT ALL (" + query + "))"))
                .containsExactly("45000");
        assertThat(firsts("SELECT count(*) FROM " + all())).containsExactly("45000");
        assertThat(duck("SELECT compression, stats_min_value, stats_max_value, stats_null_count FROM parquet_metadata("
                        + all() + ") WHERE path_in_schema IN ('i', 'k', 'd', 'late')"))
                .containsExactly(
                        List.of("ZSTD", "0", "44999", "0"),
                        List.of("ZSTD", "kind 0", "kind 4", "0"),
                        List.of("ZSTD", "-9000.000", "36043.999", "0"),
                        List.of("ZSTD", "-44997", "-30003", "40001"));
        assertThat(firsts("SELECT path_in_schema FROM parquet_metadata(" + all()
                        + ") WHERE encodings LIKE '%DICTIONARY%'"))
                .contains("k")
                .doesNotContain("i", "s", "r");
    }

    /** The values go from one, through a few and runs of each, to all different, so that a dictionary starts and fills up. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        n % 3 = 0
        n::INT
        n * 4000000000
        (n / 4)::FLOAT
        n / 7
        (n / 100)::DECIMAL(9,2)
        (n / 100)::DECIMAL(18,3)
        (n::HUGEINT * 10000000000000000000)::DECIMAL(38,2)
        DATE '1970-01-01' + n::INT
        md5(n::TEXT)::UUID
        concat('the same first bytes ', repeat('é', abs(n) % 20), n)
        concat(chr(abs(n)::INT % 200), repeat(chr(0), abs(n) % 7))
        encode(repeat(chr(abs(n)::INT % 200), abs(n) % 11))
        """)
    void pagesOfEveryKindKeepTheirValuesAndBounds(String value) {
        String query = "SELECT i, CASE WHEN i NOT BETWEEN 3000 AND 26000 AND (i < 900 OR hash(i) % 9 > 0) THEN " + value
                + " END v FROM (SELECT i, CASE WHEN i < 1500 THEN 1 WHEN i < 30000 THEN i // 700 % 5 - 2"
                + " WHEN i < 50000 THEN (hash(i) % 300)::BIGINT - 150 ELSE (hash(i) % 1000000)::BIGINT - 500000 END n"
                + " FROM range(130003) r(i))";
        Path source = scratch.resolve("source.parquet");
        duck("COPY (" + query + ") TO '" + source + "' (ROW_GROUP_SIZE 200000)");

        Sync.from(Taps.files(FilesConfig.builder().table("t", source).build()))
                .to(files(Map.of()))
                .run();

        assertThat(firsts("SELECT count(*) FROM " + all() + " a FULL JOIN '" + source
                        + "' b USING (i) WHERE a.v IS NOT DISTINCT FROM b.v AND a.i = b.i"))
                .containsExactly("130003");
        String bounds = "SELECT stats_min_value, stats_max_value, stats_null_count FROM parquet_metadata";
        assertThat(duck(bounds + "(" + all() + ")")).isEqualTo(duck(bounds + "('" + source + "')"));
    }

    @Test
    void aFilterFindsNaN() {
        Path source = scratch.resolve("source.parquet");
        duck("COPY (SELECT if(i = 5000, 'NaN'::DOUBLE, i) d, if(i = 1, 'NaN'::FLOAT, i) f FROM range(30000) r(i)) TO '"
                + source + "'");

        Sync.from(Taps.files(FilesConfig.builder().table("t", source).build()))
                .to(files(Map.of()))
                .run();

        for (String filter : List.of("d = 'NaN'", "d > 30000", "f = 'NaN'", "f > 30000")) {
            assertThat(firsts("SELECT count(*) FROM " + all() + " WHERE " + filter))
                    .as(filter)
                    .containsExactly("1");
        }
    }

    @Test
    void runsWithOtherDigitsKeepOneSchema() {
        List<String> amounts = List.of("1", "19.99", "0.30000000000000004", "-18446744073709551615");
        amounts.forEach(amount -> export(AMOUNTS, Stream.of(Row.of(AMOUNTS, new BigDecimal(amount)))));

        assertThat(files()).hasSize(4);
        assertThat(firsts("SELECT v FROM " + all()).stream()
                        .map(text -> new BigDecimal(text).stripTrailingZeros().toPlainString()))
                .containsExactlyInAnyOrderElementsOf(amounts);
    }

    @Test
    void aLateValueGivesTheWholeLoadAndLaterOnesASchemaThatHoldsIt() {
        String third = "0.33333333333333333333";
        export(
                AMOUNTS,
                IntStream.range(0, 5_000)
                        .mapToObj(i -> Row.of(AMOUNTS, new BigDecimal(i == 3_500 ? third : "123456789012.5"))));
        export(AMOUNTS, Stream.of(Row.of(AMOUNTS, 7)));
        sync().run();

        assertThat(firsts("SELECT scale FROM parquet_schema(" + all() + ") WHERE name = 'v'"))
                .containsExactly("20", "20", "20");
        assertThat(firsts("SELECT v::TEXT FROM " + all())).hasSize(5_001).containsOnlyOnce(third);
        assertThat(texts("v")).hasSize(5_001).containsOnly("123456789012.5", third, "7");
    }

    @Test
    void columnsThatComeOrWidenWithinALoadAreInAllItsFiles() {
        String lines = """
                {'type':'SCHEMA','stream':'t','schema':{'properties':{'n':{'type':'integer'},'j':{},\
                'at':{'type':'string','format':'date'}}}}
                {'type':'RECORD','stream':'t','record':{'n':1,'j':'x','at':'2024-01-31'}}
                {'type':'SCHEMA','stream':'t','schema':{'properties':{'s':{'type':'string'},'n':{'type':'number'},\
                'at':{'type':'string','format':'date-time'}}}}
                {'type':'RECORD','stream':'t','record':{'n':2.5,'s':'é','at':'2024-01-31T10:00:00.123456789Z'}}
                """;

        Sync.from(Taps.singer(new ByteArrayInputStream(lines.replace('\'', '"').getBytes(UTF_8))))
                .to(files(Map.of()))
                .run();
        ageAll();
        sync().run();

        assertThat(duck("SELECT n::DOUBLE, j, s FROM " + all()))
                .containsExactly(Arrays.asList("1.0", "\"x\"", null), Arrays.asList("2.5", null, "é"));
        assertThat(firsts("SELECT DISTINCT logical_type FROM parquet_schema(" + all() + ") WHERE name = 'at'"))
                .hasSize(1);
        assertThat(texts("at")).containsExactly("2024-01-31T00:00:00Z", "2024-01-31T10:00:00.123456789Z");
    }

    @Test
    void valuesThatNoSchemaHoldsTogetherStayExactInFilesOfTheirOwn() {
        Random random = new Random(1);
        List<BigDecimal> amounts = IntStream.range(0, 5_000)
                .mapToObj(i -> i == 3_500
                        ? new BigDecimal("1e-25")
                        : BigDecimal.valueOf(
                                random.nextLong() >> (i < 3_000 ? random.nextInt(64) : 40), random.nextInt(19)))
                .toList();

        export(AMOUNTS, amounts.stream().map(amount -> Row.of(AMOUNTS, amount)));
        sync().run();

        assertThat(files()).hasSize(2);
        assertThat(texts("v"))
                .containsExactlyElementsOf(amounts.stream()
                        .map(amount -> amount.stripTrailingZeros().toPlainString())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"none,UNCOMPRESSED", "gzip,GZIP", "snappy,SNAPPY", "zstd,ZSTD"})
    void compressionIsInsideTheFile(String setting, String codec) {
        Sync.from(Taps.of(AMOUNTS, List.of(Row.of(AMOUNTS, 7))))
                .to(files(Map.of("compression", setting)))
                .run();

        assertThat(firsts("SELECT compression FROM parquet_metadata(" + all() + ")"))
                .containsExactly(codec);
        assertThat(firsts("SELECT v::INT FROM " + all())).containsExactly("7");
        assertThatThrownBy(() -> FilesTargetConfig.fromMap(Map.of("path", "out", "compression", "zstd")))
                .hasMessageContaining("unless format is parquet");
    }

    @Test
    void textThatIsNotUnicodeIsABadRecord() {
        Schema schema = Schema.of("t", Column.of("v", Type.TEXT));
        List<BadRecord> bad = new ArrayList<>();

        Sync.from(Taps.of(schema, List.of(Row.of(schema, "a\ud83d"), Row.of(schema, "é".repeat(20_000)))))
                .to(files(Map.of()))
                .onBadRecord(bad::add)
                .run();

        assertThat(bad).singleElement().extracting(BadRecord::column).isEqualTo("v");
        assertThat(firsts("SELECT v FROM " + all())).containsExactly("é".repeat(20_000));
    }

    @Test
    void jsonThatIsNotUnicodeIsABadRecordAndSpoilsNoQuery() {
        Schema schema = Schema.of("t", Column.of("v", Type.JSON));
        List<BadRecord> bad = new ArrayList<>();
        List<Row> rows = Stream.of("{\"a\":[\"\\ud83d\"]}", "\"\\ude00\"", "[\"\\ud83d\\ude00\"]")
                .map(text -> Row.of(schema, Json.parse(text)))
                .toList();

        Sync.from(Taps.of(schema, rows))
                .to(files(Map.of()))
                .onBadRecord(bad::add)
                .run();

        assertThat(bad).hasSize(2);
        assertThat(firsts("SELECT v->>0 FROM " + all())).containsExactly("😀");
    }

    @Test
    void partitionsReadBackHereAndInDuckDb() {
        Schema schema = Schema.of("t", Column.of("place", Type.TEXT), Column.of("at", Type.TIMESTAMP));
        List<Row> rows =
                List.of(Row.of(schema, "a/b=é 5%", Instant.parse("2024-01-31T10:00:00Z")), Row.of(schema, null, null));

        Sync.from(Taps.of(schema, rows))
                .to(files(Map.of("partition_by", List.of("place", "day(at)"))))
                .run();
        ageAll();
        sync().run();

        assertThat(column("place")).containsExactlyInAnyOrder("a/b=é 5%", null);
        assertThat(column("at_day")).containsExactlyInAnyOrder(LocalDate.of(2024, 1, 31), null);
        assertThat(duck("SELECT place, at_day FROM " + all() + " ORDER BY 1"))
                .containsExactly(List.of("a/b=é 5%", "2024-01-31"), Arrays.asList(null, null));
    }

    @Test
    void aPartitionOfTheWordNullIsNotNull() {
        Schema schema = Schema.of("t", Column.of("name", Type.TEXT));

        Sync.from(Taps.of(schema, List.of(Row.of(schema, "NULL"), Row.of(schema, "Null"))))
                .to(files(Map.of("partition_by", "name")))
                .run();

        assertThat(firsts("SELECT name FROM " + all())).containsExactlyInAnyOrder("NULL", "Null");
    }

    @Test
    void theManualsExampleRuns() {
        write("a.csv", "n\n1\n".getBytes(UTF_8));
        Path lake = scratch;

        // snippet: parquet
        var drops = FilesConfig.builder().table("orders", folder).build();
        var files = FilesTargetConfig.builder().path(lake).format(FileFormat.parquet());
        Sync.from(Taps.files(drops)).to(Targets.files(files.build())).run();
        // end snippet

        assertThat(firsts("FROM '" + lake + "/orders/*.parquet'")).containsExactly("1");
    }

    @Test
    void moreStreamsAtOnceThanThereAreCoresEachGetOneRowGroup() {
        int streams = Runtime.getRuntime().availableProcessors() + 3;
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < streams * 2_501; i++) {
            lines.append(
                    i < streams
                            ? "{'type':'SCHEMA','stream':'s" + i
                                    + "','schema':{'properties':{'n':{'type':'number'},'s':{'type':'string'}}}}\n"
                            : "{'type':'RECORD','stream':'s" + i % streams + "','record':{'n':" + i + ".5,'s':'é" + i
                                    + "'}}\n");
        }

        Sync.from(Taps.singer(new ByteArrayInputStream(
                        lines.toString().replace('\'', '"').getBytes(UTF_8))))
                .to(files(Map.of()))
                .run();

        String all = "'" + folder + "/s*/*.parquet'";
        assertThat(firsts("SELECT num_row_groups FROM parquet_file_metadata(" + all + ")"))
                .hasSize(streams)
                .containsOnly("1");
        assertThat(firsts("SELECT count(DISTINCT n) FROM " + all + " WHERE s = 'é' || (n - 0.5)::INT"))
                .containsExactly(String.valueOf(streams * 2_500));
    }

    private void export(Schema schema, Stream<Row> rows) {
        Sync.from(Taps.of(schema, rows.toList())).to(files(Map.of())).run();
        ageAll();
    }

    private Target files(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.putAll(Map.of("path", folder.toString(), "format", "parquet"));
        return Targets.files(FilesTargetConfig.fromMap(settings));
    }

    private String all() {
        return "'" + folder + "/t/**/*.parquet'";
    }
}
