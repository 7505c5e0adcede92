package dev.tapline.redshift;

import static dev.tapline.redshift.Warehouse.REDSHIFT;
import static dev.tapline.redshift.Warehouse.S3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.internal.sql.Statements;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Load;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.testkit.contract.ForwardingTarget;
import dev.tapline.testkit.s3.S3Call;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How the target and COPY reach Redshift and S3, and who may read the result. */
@StandInOnly
class TargetAccessTest extends TargetFixture {
    private static final Row NOTE = Row.of(NOTES, 1, "a");

    @Test
    void takesAPostgresqlUrl() {
        String url = "jdbc:postgresql://" + REDSHIFT.host() + ":" + REDSHIFT.port() + "/" + REDSHIFT.database()
                + "?sslmode=disable";

        run(builder().jdbcUrl(url).user(REDSHIFT.user()).password(REDSHIFT.password()));

        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("1|a");
    }

    @Test
    void aCallersPoolOfOneLoadsAndStaysOpenWithItsSettings() throws SQLException {
        try (Connection only = REDSHIFT.connect();
                HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(REDSHIFT.jdbcUrl());
            pool.setUsername(REDSHIFT.user());
            pool.setPassword(REDSHIFT.password());
            pool.setMaximumPoolSize(1);
            pool.setAutoCommit(false);
            try (RedshiftTarget target =
                    Targets.redshift(builder().dataSource(pool).build())) {
                Sync.from(Taps.of(NOTES, List.of(NOTE))).to(target).run();
                assertThat(target.recipe()).isEmpty();
            }

            try (Connection after = pool.getConnection()) {
                assertThat(zone(after)).isEqualTo(zone(only)).isNotEqualTo("UTC");
                assertThat(after.getNetworkTimeout()).isZero();
            }
        }
        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("1|a");
    }

    @Test
    void aResultThatACallersPoolCutsShortIsNoUnknownOutcome() {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(REDSHIFT.jdbcUrl());
            pool.setUsername(REDSHIFT.user());
            pool.setPassword(REDSHIFT.password());
            pool.setMinimumIdle(1);
            TwoPhaseTarget target = new ForwardingTarget(
                    warehouse.open(builder().dataSource(pool).build())) {
                @Override
                public void prepare(Load load) {
                    super.prepare(load);
                    REDSHIFT.faults().cutAfterRows("SELECT \\* FROM .*tapline_loads", 0);
                }
            };

            Sync.from(Taps.of(NOTES, List.of(NOTE)))
                    .to(target)
                    .withRetry(Warehouse.QUICK_RETRY)
                    .run();
        }
        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("1|a");
    }

    @Test
    void anIamLoginNeedsNoPassword() {
        RedshiftTargetConfig config = builder()
                .iamWorkgroup("sales")
                .host(REDSHIFT.host())
                .database("dev")
                .build();

        assertThat(config.connection.driverParameters())
                .containsEntry("serverlessworkgroup", "sales")
                .containsEntry("accesskeyid", S3.accessKeyId())
                .doesNotContainKey("password");
    }

    @Test
    void selectPermissionsGoToUsersAndGroupsAndSurviveAReplace() {
        String user = warehouse.schema + "_user";
        String member = warehouse.schema + "_member";
        String group = warehouse.schema + "_group";
        warehouse.execute("CREATE USER " + user + " PASSWORD DISABLE; CREATE USER " + member
                + " PASSWORD DISABLE; CREATE GROUP " + group + " WITH USER " + member);
        sync(
                        Map.of(
                                "default_target_schema_select_permissions",
                                Map.of("users", List.of(user), "groups", List.of(group))),
                        NOTE)
                .run();

        sync(Map.of("mode", "replace"), Row.of(NOTES, 2, "b")).run();

        for (String reader : List.of(user, member)) {
            assertThat(warehouse.query("SELECT has_schema_privilege('" + reader + "', '" + warehouse.schema
                            + "', 'USAGE')," + " has_table_privilege('" + reader
                            + "', 'notes', 'SELECT'), has_table_privilege('" + reader + "', 'notes', 'INSERT')"))
                    .containsExactly("t|t|f");
        }
        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("2|b");
    }

    @Test
    void aUserWhoMayOnlyCreateInTheSchemaCanLoad() {
        String user = warehouse.schema + "_loader";
        warehouse.execute("CREATE USER " + user + " PASSWORD 'Secret123'; GRANT USAGE, CREATE ON SCHEMA "
                + warehouse.schema + " TO " + user);
        Map<String, ?> login = Map.of("user", user, "password", "Secret123");
        Schema keyed = NOTES.withKey("id");

        sync(login, Row.of(keyed, 1, "a")).run();
        sync(login, Row.of(keyed, 1, "x".repeat(500))).run();

        assertThat(warehouse.query("SELECT id, LEN(text) FROM notes")).containsExactly("1|500");
    }

    @Test
    void aSecondUserLoadsIntoASchemaOnceGrantedTaplinesTables() {
        load(NOTE);
        String user = warehouse.schema + "_second";
        warehouse.execute("CREATE USER " + user + " PASSWORD 'Secret123'; GRANT USAGE, CREATE ON SCHEMA "
                + warehouse.schema + " TO " + user);
        Sync second = sync(Map.of("user", user, "password", "Secret123"), single("own", Type.INTEGER, 1));
        assertThatThrownBy(second::run).hasMessageContainingAll("tapline_loads", "Grant");

        warehouse.execute("GRANT ALL ON tapline_loads, tapline_tables, tapline_columns, tapline_notes TO " + user);
        second.run();

        assertThat(warehouse.query("SELECT c FROM own")).containsExactly("1");
    }

    @Test
    void aBucketInAnotherRegionThanTheLoginNeedsItsOwn() {
        assertThatThrownBy(sync(Map.of("aws_region", "eu-west-1"), NOTE)::run)
                .hasMessageContainingAll("another region", "s3_region");

        sync(Map.of("aws_region", "eu-west-1", "s3_region", S3.region()), NOTE).run();

        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("1|a");
    }

    @Test
    void aSessionTokenGoesToCopy() {
        sync(Map.of("aws_session_token", "dummy-session-token"), NOTE).run();

        assertThat(copy()).contains("SESSION_TOKEN 'dummy-session-token'");
    }

    @Test
    void withARoleNoKeyIsSentToRedshift() {
        sync(Map.of("aws_redshift_copy_role_arn", REDSHIFT.iamRole()), NOTE).run();

        assertThat(copy()).contains("IAM_ROLE").doesNotContain(S3.secretAccessKey());
    }

    @Test
    void aCallersS3ClientServesTheTargetAndTheTapAndStaysOpen() {
        String url = REDSHIFT.jdbcUrl() + "&user=" + REDSHIFT.user() + "&password=" + REDSHIFT.password();
        String place = "s3://" + warehouse.bucket;
        try (RedshiftTarget target = Targets.redshift(RedshiftTargetConfig.builder()
                        .jdbcUrl(url)
                        .schema(warehouse.schema)
                        .staging(place)
                        .awsClient(S3.client())
                        .build());
                RedshiftTap tap = Taps.redshift(RedshiftConfig.builder()
                        .jdbcUrl(url)
                        .schemas(warehouse.schema)
                        .unloadTo(place)
                        .unloadMinRows(0)
                        .awsClient(S3.client())
                        .build())) {
            MemoryTarget copy = Targets.memory();

            Sync.from(Taps.of(NOTES, List.of(NOTE))).to(target).run();
            Sync.from(tap).to(copy).withCatalog(tap.discover().select("notes")).run();

            assertThat(copy.rows("notes")).containsExactly(NOTE);
            assertThat(target.recipe()).isEmpty();
            assertThat(tap.recipe()).isEmpty();
        }
        assertThat(S3.keys(warehouse.bucket, "")).isEmpty();
    }

    @Test
    void aFileIsStagedEncryptedOrNotAtAll() {
        // LocalS3 encrypts nothing, and says so.
        assertThatThrownBy(sync(Map.of("s3_kms_key_id", "alias/staging"), NOTE)::run)
                .hasMessageContaining("encryption");

        assertThat(S3.calls())
                .filteredOn(call ->
                        call.action() == S3Call.Action.PUT && call.bucket().equals(warehouse.bucket))
                .isNotEmpty()
                .allSatisfy(put -> assertThat(put.headers())
                        .containsEntry("x-amz-server-side-encryption", "aws:kms")
                        .containsEntry("x-amz-server-side-encryption-aws-kms-key-id", "alias/staging"));
    }

    @Test
    void everyStagedFileGetsTheAcl() {
        sync(Map.of("s3_acl", "private"), NOTE).run();

        assertThat(S3.calls())
                .filteredOn(call ->
                        call.action() == S3Call.Action.PUT && call.bucket().equals(warehouse.bucket))
                .hasSize(2)
                .allSatisfy(put -> assertThat(put.headers()).containsEntry("x-amz-acl", "private"));
    }

    @Test
    void stagesZstdOnRequest() {
        sync(Map.of("compression", "zstd"), NOTE).run();

        assertThat(copy()).contains(" ZSTD ");
        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("1|a");
    }

    private RedshiftTargetConfig.Builder builder() {
        return RedshiftTargetConfig.builder()
                .schema(warehouse.schema)
                .staging("s3://" + warehouse.bucket)
                .awsEndpoint(S3.endpoint())
                .awsRegion(S3.region())
                .awsKeys(S3.accessKeyId(), S3.secretAccessKey());
    }

    private void run(RedshiftTargetConfig.Builder config) {
        Sync.from(Taps.of(NOTES, List.of(NOTE)))
                .to(warehouse.open(config.build()))
                .run();
    }

    private String copy() {
        return REDSHIFT.statements().stream()
                .filter(sql -> sql.startsWith("COPY \"" + warehouse.schema + "\""))
                .findFirst()
                .orElseThrow();
    }

    private static String zone(Connection connection) throws SQLException {
        try (Statements session = new Statements(connection, Duration.ofMinutes(1))) {
            return session.query("SHOW timezone", row -> row.getString(1)).get(0);
        }
    }
}
