package dev.tapline.redshift;

import static dev.tapline.redshift.Warehouse.REDSHIFT;
import static dev.tapline.redshift.Warehouse.S3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.TableName;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TargetOptionsTest extends TargetFixture {
    @TempDir
    Path folder;

    @Test
    @StandInOnly
    void takesTheTwoPropertiesFilesOfCascadingRedshift() throws IOException {
        Path protocol = Files.writeString(
                folder.resolve("protocol.properties"),
                String.join(
                        "\r\n",
                        "\ufeffs3OutputPath=s3n://" + warehouse.bucket + "/path/ ",
                        "jdbcUser=" + REDSHIFT.user(),
                        "jdbcPassword=" + REDSHIFT.password(),
                        "awsAccesKey=" + S3.accessKeyId(),
                        "awsSecretKey=" + S3.secretAccessKey(),
                        "copyTimeout=5"));
        Path format = Files.writeString(
                folder.resolve("format.properties"), "tableName=" + warehouse.schema + ".\"Word_Counts\"\n" + """
                columnNames=cnt:"word"
                columnDefs=smallint:varchar(100) NOT NULL
                distributionKey=word
                sortKeys=cnt:word
                copyOptions=TRIMBLANKS:STATUPDATE ON
                fieldDelimiter=\\t
                """);
        RedshiftTargetConfig config = RedshiftTargetConfig.builder()
                .host(REDSHIFT.host())
                .port(REDSHIFT.port())
                .database(REDSHIFT.database())
                .ssl(false)
                .awsEndpoint(S3.endpoint())
                .awsRegion(S3.region())
                .cascadingProtocol(protocol)
                .cascadingFormat("notes", format)
                .build();

        Sync.from(Taps.of(NOTES, List.of(Row.of(NOTES, 3, "a\tb  "))))
                .to(warehouse.open(config))
                .run();

        assertThat(warehouse.columns("word_counts")).containsExactly("cnt smallint", "word character varying(100)");
        assertThat(warehouse.query("SELECT * FROM word_counts")).containsExactly("3|a\tb");
        assertThat(statement("CREATE TABLE", "word_counts"))
                .endsWith("DISTSTYLE KEY DISTKEY (\"word\") SORTKEY (\"cnt\", \"word\")");
        assertThat(statement("COPY", "word_counts"))
                .contains("s3://" + warehouse.bucket + "/path/", "DELIMITER '\t'", "STATUPDATE ON")
                .doesNotContain("STATUPDATE OFF");
        assertThat(REDSHIFT.statements()).contains("SET LOCAL statement_timeout TO 300000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "ISO-8859-1"})
    void readsPropertiesInEitherEncoding(String charset) throws IOException {
        Path format =
                Files.writeString(folder.resolve("format.properties"), "tableName=cafés", Charset.forName(charset));

        assertThat(CascadingProperties.format(format, warning -> {}).textAt("table_name"))
                .contains("cafés");
    }

    @Test
    void aDefinedColumnIsNeverChangedAndCutsOnlyWhenAsked() {
        Map<String, Object> table = new HashMap<>(Map.of(
                "column_names", Map.of("text", "body"),
                "column_definitions", Map.of("body", "VARCHAR(3)", "source", "VARCHAR(8) DEFAULT 'tapline'"),
                "distribution_style", "all"));
        assertThatThrownBy(sync(Map.of("tables", Map.of("notes", table)), Row.of(NOTES, 1, "long"))::run)
                .hasMessageContainingAll("column body is VARCHAR(3)", "column_definitions");
        table.put("copy_options", "truncatecolumns");

        sync(Map.of("tables", Map.of("notes", table)), Row.of(NOTES, 1, "long")).run();

        assertThat(warehouse.query("SELECT id, body, source FROM notes")).containsExactly("1|lon|tapline");
    }

    @Test
    void aColumnInAListOfNamesKeepsItsOwnWhereverItStands() {
        Map<String, ?> settings = Map.of("tables", Map.of("notes", Map.of("column_names", List.of("body", "id"))));

        sync(settings, Row.of(NOTES, 1, "a")).run();

        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("a|1");
    }

    @Test
    void refusesOptionsThatCouldChangeTheSqlOrDropRows() {
        Map<String, ?> table = Map.of(
                "column_definitions", Map.of("id", "INT); DROP TABLE x; --"),
                "copy_options", "TRIMBLANKS MAXERROR 10",
                "field_delimiter", "-",
                "distribution_style", "key");

        assertThatThrownBy(() -> warehouse.target(Map.of("tables", Map.of("notes", table))))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(
                        "tables.notes.column_definitions",
                        "cannot have MAXERROR",
                        "field_delimiter must",
                        "distribution_style must");
    }

    @Test
    void warnsOfOptionsUnderAMisspeltStream() {
        SyncReport report = sync(Map.of("tables", Map.of("note", Map.of("table_name", "x"))), Row.of(NOTES, 1, "a"))
                .run();

        assertThat(report.warnings()).singleElement().asString().contains("\"note\"", "\"notes\"");
    }

    @Test
    void takesPipelinewisesOtherSpellingOfBzip2() {
        sync(Map.of("compression", Json.of("bz2")), single("packed", Type.TEXT, "a"))
                .run();

        assertThat(warehouse.query("SELECT c FROM " + warehouse.schema + ".packed"))
                .containsExactly("a");
    }

    @Test
    void takesTheKeysOfPipelinewise() {
        String mapped = warehouse.schema + "_shop";
        Map<String, Json> settings =
                Json.parse("""
                {"copy_options": "EMPTYASNULL BLANKSASNULL TRIMBLANKS TRUNCATECOLUMNS TIMEFORMAT 'auto' COMPUPDATE OFF STATUPDATE OFF",
                 "batch_size_rows": 100000, "parallelism": 0, "slices": 2, "compression": "bzip2",
                 "add_metadata_columns": false, "data_flattening_max_level": 0,
                 "schema_mapping": {"shop": {"target_schema": "MAPPED"}}}""".replace("MAPPED", mapped)).asObject().members();

        sync(settings, single("db-shop-order-lines", Type.TEXT, " ")).run();

        assertThat(warehouse.query("SELECT c FROM " + mapped + ".order_lines")).containsExactly("null");
        assertThat(warehouse.query("SELECT * FROM " + mapped + ".tapline_loads"))
                .isEmpty();
    }

    @Test
    void asksWhichTableIsMeantWherePipelinewiseWouldHaveLoadedAnother() {
        warehouse.execute("CREATE TABLE orders (c BIGINT)");
        Row row = single("public-orders", Type.INTEGER, 1);
        assertThatThrownBy(() -> load(row)).hasMessageContaining("table_names");

        sync(Map.of("table_names", "pipelinewise"), row).run();

        assertThat(warehouse.query("SELECT c FROM orders")).containsExactly("1");
    }

    @Test
    @StandInOnly
    void takesKeysFromTheVariablesOfCascadingRedshift() {
        Map<String, Object> settings = REDSHIFT.settings();
        settings.putAll(Map.of(
                "aws_endpoint_url",
                S3.endpoint().toString(),
                "aws_region",
                S3.region(),
                "s3_path",
                "s3a://" + warehouse.bucket,
                "default_target_schema",
                warehouse.schema));
        Map<String, String> environment =
                Map.of("AWS_ACCESS_KEY", S3.accessKeyId(), "AWS_SECRET_KEY", S3.secretAccessKey());
        RedshiftTargetConfig config =
                RedshiftTargetConfig.of(Json.of(settings), environment, Borrowed.NOTHING, List.of());

        Sync.from(Taps.of(NOTES, List.of(Row.of(NOTES, 1, "a"))))
                .to(warehouse.open(config))
                .run();

        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("1|a");
        assertThat(config.toString()).doesNotContain(S3.secretAccessKey(), REDSHIFT.password());
    }

    @Test
    @StandInOnly
    void sendsFilesOfEvenSizeWhileRowsStillArrive() {
        Random random = new Random(3);
        List<Integer> sizes = new ArrayList<>();
        Iterable<Row> rows = () -> IntStream.rangeClosed(1, 12_000)
                .mapToObj(id -> {
                    if (id == 12_000) {
                        S3.keys(warehouse.bucket, "").forEach(key -> sizes.add(S3.get(warehouse.bucket, key).length));
                    }
                    return Row.of(NOTES, id, new BigInteger(2_000, random).toString(16));
                })
                .iterator();

        Sync.from(Taps.of(NOTES, rows))
                .to(warehouse.target(Map.of("file_size_mb", 1, "temp_dir", folder)))
                .run();

        assertThat(sizes)
                .hasSizeGreaterThan(1)
                .allSatisfy(size -> assertThat(size).isBetween(1 << 20, 3 << 19));
        assertThat(warehouse.query("SELECT COUNT(DISTINCT id) FROM notes")).containsExactly("12000");
        assertThat(folder).isEmptyDirectory();
    }

    private String statement(String verb, String table) {
        return REDSHIFT.statements().stream()
                .filter(sql -> sql.startsWith(verb + " " + new TableName(warehouse.schema, table).sql()))
                .findFirst()
                .orElseThrow();
    }
}
