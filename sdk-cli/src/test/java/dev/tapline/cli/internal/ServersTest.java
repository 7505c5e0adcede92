package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.catalog.Catalog;
import dev.tapline.data.Json;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import dev.tapline.testkit.td.LocalTreasureData;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The executables and pipeline files on the stand-ins. */
class ServersTest extends CommandFixture {
    @RegisterExtension
    static final LocalS3 s3 = LocalS3.start();

    @RegisterExtension
    static final LocalRedshift redshift = LocalRedshift.start(s3);

    private final String bucket = s3.createBucket();

    @Test
    void aPipeFromS3ToRedshiftAndOneFromThereToTreasureData() {
        s3.put(bucket, "a.csv", "id,name\n1,Ada\n2,Grace\n");
        pipe(run("tap-s3", "-c", s3Tap("piped")).succeeded(), "target-redshift", "-c", redshiftTarget(""))
                .succeeded();

        Path tap = config("tap-redshift.json", redshift.settings(), "");
        Catalog catalog = Catalog.fromJson(
                Json.parse(run("tap-redshift", "-c", tap, "--discover").succeeded()));
        Path chosen = write(
                "catalog.json",
                catalog.select("piped", s -> s.incremental("id")).toJson().toString());
        try (LocalTreasureData td = LocalTreasureData.start()) {
            Path embulk = write(
                    "embulk.yml",
                    "out: "
                            + Json.of(td.settings())
                                    .asObject()
                                    .with("type", "td")
                                    .with("database", "shop"));

            String state = pipe(
                            run("tap-redshift", "-c", tap, "--catalog", chosen).succeeded(), "target-td", "-c", embulk)
                    .succeeded();
            pipe(
                            run("tap-redshift", "-c", tap, "--catalog", chosen, "-s", write("state.json", state))
                                    .succeeded(),
                            "target-td",
                            "-c",
                            embulk)
                    .succeeded();

            assertThat(td.rows("shop", "piped"))
                    .extracting(row -> row.get("name"))
                    .containsExactlyInAnyOrder("Ada", "Grace");
        }
    }

    @Test
    void aPipeReplacesATableOnlyWithAllThatItsTapHas() {
        Path target = redshiftTarget("'mode': 'replace'");
        Path tap = config(
                "tap.json",
                Map.of("tables", Map.of("whole", Map.of("path", folder.resolve("in"), "on_bad_file", "quarantine"))),
                "");
        people();
        write("in/b.csv", "id,name,card\n3,Alan,4333\n");
        String output = run("tap-files", "-c", tap).succeeded();
        Path state = write(
                "state.json", pipe(output, "target-redshift", "-c", target).succeeded());

        for (int end = output.indexOf('\n') + 1; end < output.length(); end = output.indexOf('\n', end) + 1) {
            assertThat(pipe(output.substring(0, end), "target-redshift", "-c", target)
                            .failedWith(1))
                    .contains("it was cut");
        }
        assertThat(pipe(run("tap-files", "-c", tap, "-s", state).succeeded(), "target-redshift", "-c", target)
                        .failedWith(2))
                .contains("would erase the rows of earlier runs");
        write("in/b.csv", "\0\0");
        pipe(run("tap-files", "-c", tap).succeeded(), "target-redshift", "-c", target)
                .succeeded();

        assertThat(redshift.query("SELECT id FROM whole")).hasSize(3);
    }

    @Test
    void aRefreshKeepsRowsAndTypesAndARebuildIsAskedForByName() {
        redshiftTarget("");
        Path pipeline = write("pipeline.yml", """
                tap: { type: files, config: { tables: { money: { path: in, primary_key: id } } } }
                target: { type: redshift, config: target-redshift.json }
                state: { type: file, path: state.json }
                on_bad_record: { stream: money_rejects }
                """);
        write("in/a.csv", "id,amount\n1,1.50\n2,2.50\n");
        run("sync", pipeline).succeeded();
        write("in/a.csv", "id,amount\n2,2.50\n3,ask\n");

        assertThat(run("sync", pipeline, "--full-refresh", "--dry-run").succeeded())
                .contains("would delete no row");
        run("sync", pipeline, "--full-refresh").succeeded();
        assertThat(redshift.query("SELECT id FROM money WHERE amount > 1")).hasSize(2);
        assertThat(run("sync", "--rebuild", pipeline, "--dry-run").succeeded()).contains("could delete", "rebuilt");

        assertThat(run("sync", pipeline, "--rebuild", "money", "--json").succeeded())
                .contains(
                        json(
                                "'read':2,'written':1,'rejected':1,'filtered':0,'skipped':0,'inserted':1,'updated':0,'deleted':2"));
        assertThat(redshift.query("SELECT id FROM money")).containsExactly(List.of("2"));
    }

    @Test
    void aCommittedTypeOutranksTheSampleAlsoWhenNoRowIsSent() {
        redshiftTarget("");
        String pipeline = """
                tap: { type: files, config: { tables: { zips: { path: in%s } } } }
                target: { type: redshift, config: target-redshift.json }
                state: { type: file, path: state.json }
                """;
        write("in/a.csv", "zip\n10115\n");
        sync(pipeline.formatted(", column_types: { zip: integer }")).succeeded();
        write("in/b.csv", "zip\n20095\n");

        sync(pipeline.formatted("")).succeeded();

        assertThat(redshift.query("SELECT SUM(zip) FROM zips")).containsExactly(List.of("30210"));
        Path tap = config("tap.json", Map.of("tables", Map.of("zips", Map.of("path", folder.resolve("in")))), "");
        assertThat(run("tap-files", "-c", tap, "-s", folder.resolve("state.json"))
                        .succeeded())
                .contains(json("'zip':{'type':['null','integer']}"))
                .doesNotContain("RECORD");
    }

    @Test
    void targetRedshiftTakesPipelinewisesInputSettings() {
        String input = json("""
                {'type':'SCHEMA','stream':'nested','key_properties':['id'],'schema':{'properties':{'id':{'type':'integer'},'home':{'type':'object','properties':{'city':{'type':'string'}}}}}}
                {'type':'RECORD','stream':'nested','record':{'id':1,'home':{'city':'Oslo'}}}
                {'type':'RECORD','stream':'nested','record':{'id':2,'home':{'city':'Rome'}}}
                {'type':'RECORD','stream':'nested','record':{'id':2,'_sdc_deleted_at':'2024-01-31T00:00:00Z'}}
                """);
        Path config = redshiftTarget(
                "'add_metadata_columns':true,'data_flattening_max_level':1,'validate_records':true,'batch_size_rows':10,'hard_delete':true");

        pipe(input, "target-redshift", "-c", config).succeeded();

        assertThat(redshift.query("SELECT home__city FROM nested WHERE _sdc_batched_at IS NOT NULL"))
                .containsExactly(List.of("Oslo"));
    }

    @Test
    void aTargetOnS3ReadsBatchFilesWithItsOwnAccess() {
        s3.put(bucket, "batch.jsonl", json("{'n':1}\n"));
        String batch = json("{'type':'BATCH','stream':'s','encoding':{'format':'jsonl'},'manifest':['s3://" + bucket
                + "/batch.jsonl']}\n");

        pipe(SCHEMA + batch, "target-s3", "-c", config("target-s3.json", s3.settings(), "'s3_bucket':'" + bucket + "'"))
                .succeeded();

        assertThat(s3.keys(bucket, "s/"))
                .singleElement()
                .satisfies(
                        key -> assertThat(s3.get(bucket, key)).asString(UTF_8).isEqualTo(json("{'n':1}\n")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in_jdbc | { type: jdbc, name: orders, config: target-redshift.json }
            in_s3   | { type: s3, path: s3://${BUCKET}/state.json, config: tap-s3.json }
            """)
    void keepsStateOnAServer(String table, String state) {
        s3.put(bucket, "a.csv", "id,name\n1,Ada\n");
        environment.put("BUCKET", bucket);
        String pipeline = "tap: { type: s3, config: " + s3Tap(table).getFileName() + " }\n"
                + "target: { type: redshift, config: " + redshiftTarget("").getFileName() + " }\nstate: " + state;

        sync(pipeline).succeeded();
        sync(pipeline).succeeded();

        assertThat(redshift.query("SELECT name FROM " + table)).containsExactly(List.of("Ada"));
    }

    @Test
    void aDryRunPrintsTheDdlAndRunsNone() {
        s3.put(bucket, "a.csv", "id,name\n1,Ada\n");
        Path pipeline = write(
                "pipeline.yml",
                "tap: { type: s3, config: " + s3Tap("planned").getFileName() + " }\ntarget: { type: redshift, config: "
                        + redshiftTarget("").getFileName() + " }");

        assertThat(run("sync", pipeline, "--dry-run").succeeded()).containsPattern("CREATE TABLE.*planned");
        assertThat(redshift.query("SELECT 1 FROM svv_columns WHERE table_name = 'planned'"))
                .isEmpty();

        redshiftTarget("'password':'wrong'");
        assertThat(run("sync", pipeline, "--dry-run").failedWith(2)).contains("password");
    }

    @Test
    void aWrongPasswordIsNamedAndNotShown() {
        Path config = config("tap-redshift.json", redshift.settings(), "'password':'hunter2'");

        Result result = run("tap-redshift", "-c", config, "-d", "--verbose");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("password").doesNotContain("hunter2");
    }

    private Path s3Tap(String table) {
        return config(
                "tap-s3.json",
                s3.settings(),
                "'tables':{'" + table + "':{'bucket_name':'" + bucket
                        + "','search_pattern':'.csv','search_prefix':'a'}}");
    }

    private Path redshiftTarget(String more) {
        Map<String, Object> settings = redshift.settings();
        settings.putAll(s3.settings());
        settings.putAll(Map.of("s3_bucket", bucket, "s3_key_prefix", "staging/"));
        return config("target-redshift.json", settings, more);
    }
}
