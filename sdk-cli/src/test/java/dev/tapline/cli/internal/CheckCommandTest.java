package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import dev.tapline.testkit.s3.S3Call;
import dev.tapline.testkit.s3.S3Fault;
import dev.tapline.testkit.td.Fault;
import dev.tapline.testkit.td.LocalTreasureData;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code tapline check} on the stand-ins. */
class CheckCommandTest extends CommandFixture {
    private static final String FILES =
            "tap: { type: files, config: { tables: { people: { path: in, primary_key: id } } } }\n";
    private static final String REDSHIFT = "target: { type: redshift, config: redshift.json }\n";
    private static final String TO_FILES = "target: { type: files, config: { path: out } }\n";

    @RegisterExtension
    static final LocalS3 s3 = LocalS3.start();

    @RegisterExtension
    static final LocalRedshift redshift = LocalRedshift.start(s3);

    private final String bucket = s3.createBucket();

    @AfterEach
    void clearFaults() {
        s3.clearFaults();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ",'mode':'append'", ",'schema_changes':'fail'"})
    void aFirstCheckLeavesNoSchemaLedgerOrStateTable(String more) {
        people();
        redshift("'default_target_schema':'fresh'" + more);
        List<?> before = objects();

        String out = check(0, FILES + REDSHIFT + "state: { type: jdbc, name: p, config: redshift.json }");

        assertThat(out).contains("fresh.tapline_check_", "read them back", "replace its rows", "save a scratch state");
        assertThat(objects()).isEqualTo(before);
        assertThat(s3.keys(bucket, "")).isEmpty();
    }

    @Test
    void aPipelineThatHasRunKeepsItsRowsAndStateAndASecondUserIsToldWhatToGrant() {
        people();
        redshift("'default_target_schema':'used'");
        config("s3.json", s3.settings(), "");
        String pipeline =
                FILES + REDSHIFT + "state: { type: s3, path: 's3://" + bucket + "/state.json', config: s3.json }";
        sync(pipeline).succeeded();
        byte[] state = s3.get(bucket, "state.json");
        List<?> before = List.of(objects(), contents("used"));

        assertThat(check(0, pipeline)).contains("upsert and delete rows", "DELETE on used.people");

        redshift.execute("CREATE USER second PASSWORD 'Secret123'; GRANT USAGE, CREATE ON SCHEMA used TO second");
        redshift("'default_target_schema':'used','user':'second','password':'Secret123'");
        assertThat(check(1, pipeline))
                .contains("GRANT ALL ON \"used\".\"tapline_loads\"")
                .doesNotContain("Secret123");

        redshift.execute(
                "GRANT ALL ON used.tapline_loads, used.tapline_tables, used.tapline_columns, used.tapline_notes TO second;"
                        + " GRANT SELECT ON used.people TO second");
        assertThat(check(1, pipeline)).contains("lacks INSERT, UPDATE, DELETE", "OWNER TO \"second\"", " 1 failed");

        assertThat(List.of(objects(), contents("used"))).isEqualTo(before);
        assertThat(s3.keys(bucket, "")).containsExactly("state.json", "state.json.history");
        assertThat(s3.get(bucket, "state.json")).isEqualTo(state);
    }

    @Test
    void aSchemaOfTheFirstReleaseGainsNoTable() {
        people();
        redshift("'default_target_schema':'older'");
        sync(FILES + REDSHIFT).succeeded();
        redshift.execute("DROP TABLE older.tapline_notes");
        List<?> before = objects();

        check(0, FILES + REDSHIFT);

        assertThat(objects()).isEqualTo(before);
    }

    @Test
    void namesAMissingPrivilegeOnTheSchema() {
        people();
        redshift.execute("CREATE SCHEMA closed; CREATE USER outsider PASSWORD 'Secret123'");
        redshift("'default_target_schema':'closed','user':'outsider','password':'Secret123'");

        assertThat(check(1, FILES + REDSHIFT)).contains("GRANT USAGE, CREATE ON SCHEMA \"closed\" TO \"outsider\"");
        assertThat(s3.keys(bucket, "")).isEmpty();
    }

    @Test
    void clearsUpAfterACopyThatMayNotRead() {
        people();
        redshift(
                "'default_target_schema':'denied','aws_redshift_copy_role_arn':'arn:aws:iam::123456789012:role/other'");
        List<?> before = objects();

        assertThat(check(1, FILES + REDSHIFT)).contains("s3:GetObject for COPY", " 1 failed");
        assertThat(objects()).isEqualTo(before);
        assertThat(s3.keys(bucket, "")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"replace", "recreate"})
    void aReplacingTargetKeepsItsTableAndGrantsNothingThatLasts(String mode) {
        people();
        String schema = "by_" + mode;
        redshift.execute("CREATE SCHEMA " + schema + "; CREATE USER " + schema + " PASSWORD DISABLE; CREATE TABLE "
                + schema + ".people (id bigint); INSERT INTO " + schema + ".people VALUES (7)");
        redshift("'default_target_schema':'" + schema + "','default_target_schema_select_permissions':'" + schema
                + "','mode':'" + mode + "'");
        List<?> before = objects();

        assertThat(check(0, "tap: { type: files, config: { tables: { people: { path: in } } } }\n" + REDSHIFT))
                .contains("without a key", "grant SELECT on it");
        assertThat(objects()).isEqualTo(before);
        assertThat(redshift.query("SELECT id FROM " + schema + ".people")).containsExactly(List.of("7"));
        assertThat(redshift.query("SELECT 1 WHERE has_schema_privilege('" + schema + "', '" + schema + "', 'USAGE')"))
                .isEmpty();
    }

    @Test
    void clearsUpAfterAnInterrupt() {
        people();
        redshift("'default_target_schema':'stopped'");
        List<?> before = objects();
        Thread checking = Thread.currentThread();
        // The first load writes a file and a manifest, so this falls in the second.
        s3.inject(S3Fault.first(checking::interrupt).on(S3Call.Action.PUT).after(2));

        Result result = run("check", write("pipeline.yml", FILES + REDSHIFT));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(result.failedWith(1)).contains("Stopped");
        assertThat(objects()).isEqualTo(before);
        assertThat(s3.keys(bucket, "")).isEmpty();
    }

    @Test
    void failsIfStagedFilesCannotBeDeleted() {
        people();
        redshift("'default_target_schema':'kept'");
        s3.inject(S3Fault.error(403, "AccessDenied").on(S3Call.Action.DELETE).always());

        assertThat(check(1, FILES + REDSHIFT))
                .containsPattern("FAILED +target: remove what the loads staged")
                .contains("s3:DeleteObject");
    }

    @Test
    void triesTheRedshiftTapItsUnloadAndTheS3Target() {
        redshift.execute("CREATE TABLE source (id int); INSERT INTO source VALUES (1)");
        redshift("");
        config("s3.json", s3.settings(), "'s3_bucket':'" + bucket + "'");

        String out = check(
                0,
                "tap: { type: redshift, config: redshift.json }\nselect: [source]\ntarget: { type: s3, config: s3.json }");

        assertThat(out).contains("select a row of", "UNLOAD a row", "load awkward values into s3://");
        assertThat(s3.keys(bucket, "")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "replace"})
    void triesTreasureDataBesideTheUsersTable(String mode) {
        people();
        try (LocalTreasureData td = LocalTreasureData.start()) {
            config(
                    "td.json",
                    td.settings(),
                    "'database':'shop','table':'people','time_column':'id','mode':'" + mode + "'");
            String pipeline = FILES + "target: { type: td, config: td.json }";
            assertThat(check(0, pipeline)).contains("there is no database shop");
            sync(pipeline).succeeded();

            assertThat(check(0, pipeline)).contains("load awkward values into shop.tapline_check_");
            td.inject(Fault.status(403).on("bulk_import/perform").always());
            assertThat(check(1, pipeline)).contains("Needs: a master key");

            assertThat(td.tables("shop")).containsExactly("people");
            assertThat(td.rows("shop", "people")).hasSize(2);
            assertThat(td.sessions()).isEmpty();
        }
    }

    @Test
    void leavesNoFileOrFolder() {
        people();

        assertThat(check(0, FILES + TO_FILES + "state: { type: file, path: deep/er/state.json }"))
                .contains("a.csv", " 0 failed");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in", "pipeline.yml");
        assertThat(Json.parse(run("check", folder.resolve("pipeline.yml"), "--json")
                                .succeeded())
                        .asObject()
                        .get("passed")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void triesTheTargetThoughTheTapFails() {
        redshift("'password':'wrong'");

        assertThat(check(1, "tap: { type: redshift, config: redshift.json }\n" + TO_FILES))
                .containsPattern("FAILED +tap")
                .containsPattern("ok +target: load awkward");
    }

    @Test
    void triesTheDeadLettersTargetAndLeavesNothingThere() {
        people();
        String pipeline = FILES + TO_FILES + "on_bad_record: { target: { type: files, config: { path: %s } } }";

        assertThat(check(0, pipeline.formatted("bad"))).containsPattern("ok +dead letters: load awkward");
        assertThat(folder.resolve("bad")).doesNotExist();

        write("taken", "a file");
        assertThat(check(1, pipeline.formatted("taken/bad")))
                .containsPattern("FAILED +dead letters")
                .containsPattern("ok +target: load awkward");
    }

    @Test
    void saysThatItDidNotRunOutsidePrograms() {
        assertThat(
                        check(
                                0,
                                "tap: { type: process, command: [no-such-tap] }\ntarget: { type: process, command: [no-such-target] }"))
                .containsPattern("not checked +tap")
                .containsPattern("not checked +target")
                .contains("an outside program");
    }

    private String check(int status, String pipeline) {
        Result result = run("check", write("pipeline.yml", pipeline));
        assertThat(result.status()).as(result.out() + result.err()).isEqualTo(status);
        return result.out();
    }

    private void redshift(String more) {
        Map<String, Object> settings = redshift.settings();
        settings.putAll(s3.settings());
        settings.put("s3_bucket", bucket);
        config("redshift.json", settings, more);
    }

    private static List<?> objects() {
        return List.of(
                redshift.query("SELECT nspname FROM pg_namespace WHERE nspname NOT LIKE 'pg%' ORDER BY 1"),
                redshift.query(
                        "SELECT schemaname, tablename FROM pg_tables WHERE schemaname NOT LIKE 'pg%' ORDER BY 1, 2"));
    }

    private static List<?> contents(String schema) {
        return List.of("people", "tapline_loads", "tapline_tables", "tapline_columns", "tapline_notes").stream()
                .map(table -> redshift.query("SELECT * FROM " + schema + "." + table + " ORDER BY 1, 2"))
                .toList();
    }
}
