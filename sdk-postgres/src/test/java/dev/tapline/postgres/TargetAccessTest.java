package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.CheckReport;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.CountingTap;
import dev.tapline.testkit.contract.ProtocolSteps;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The target's config, its privileges, and a server that dies. */
class TargetAccessTest {
    private static final LocalPostgres POSTGRES = SharedPostgres.SERVER;
    private static final Schema USERS =
            Schema.of("users", Column.of("id", Type.INTEGER)).withKey("id");

    @RegisterExtension
    final TargetFixture db = new TargetFixture();

    @ParameterizedTest
    @CsvSource({
        "TRUNCATE, upsert, true",
        "TRUNCATE, upsert, false",
        "TRUNCATE, append, false",
        "DROP TABLE, upsert, true",
        "DROP TABLE, append, false"
    })
    void stagedRowsThatVanishAreNoticedAndReadAgain(String loss, String mode, boolean tableExists) {
        if (tableExists) {
            db.sql("CREATE TABLE users (id INT PRIMARY KEY)");
        }
        PostgresTarget target = db.target(Map.of("mode", mode));
        Tap tap = Taps.of(USERS, List.of(Row.of(USERS, 1), Row.of(USERS, 2)));
        StateStore store = StateStores.memory();
        ProtocolSteps losing = new ProtocolSteps(step -> {
            if (step.equals("before commit")) {
                db.tables().stream()
                        .filter(name -> name.startsWith("tapline_staging"))
                        .forEach(name -> db.sql(loss + " " + name));
            }
        });

        assertThatThrownBy(Sync.from(tap).to(losing.of(target)).withState(store)::run)
                .isInstanceOf(DataException.class)
                .hasMessageContaining("reads its rows again");
        Sync.from(tap).to(target).withState(store).run();

        assertThat(db.sql("SELECT COUNT(*) FROM users")).containsExactly("2");
    }

    @Test
    void theTablesOfAKilledRunWithoutAStoreGoAfterAWeek() {
        db.sql(
                "CREATE UNLOGGED TABLE tapline_staging_old (); COMMENT ON TABLE tapline_staging_old IS 'none/a/2020-01-01';"
                        + " CREATE UNLOGGED TABLE tapline_staging_live (); COMMENT ON TABLE tapline_staging_live IS 'none/b/2999-01-01';"
                        + " CREATE UNLOGGED TABLE tapline_staging_pending (); COMMENT ON TABLE tapline_staging_pending IS 'some/c/2020-01-01'");

        db.load(Row.of(USERS, 1));

        assertThat(db.tables())
                .filteredOn(name -> name.startsWith("tapline_staging"))
                .containsExactly("tapline_staging_live", "tapline_staging_pending");
    }

    @Test
    void aCheckLoadsAScratchTableAndLeavesNothing() {
        String schema = db.schema + "_new";

        CheckReport report = db.sync(Map.of("default_target_schema", schema), Row.of(USERS, 1))
                .check();

        assertThat(report.passed()).as("%s", report).isTrue();
        assertThat(db.sql("SELECT 1 FROM pg_namespace WHERE nspname = '" + schema + "'"))
                .isEmpty();
    }

    @Test
    void aUserNeedsOnlyToCreateInTheSchemaAndWriteToTheTable() {
        String user = db.schema + "_loader";
        db.sql("CREATE ROLE " + user + " LOGIN PASSWORD 'secret'; CREATE TABLE users (id SERIAL PRIMARY KEY);"
                + " GRANT USAGE ON SCHEMA " + db.schema + " TO " + user + "; GRANT SELECT, INSERT, UPDATE ON users TO "
                + user);
        Sync sync = db.sync(Map.of("user", user, "password", "secret"), Row.of(USERS, 1));

        assertThatThrownBy(sync::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("permission denied for schema")
                .hasMessageNotContaining("\n");
        assertThat(sync.check().toString()).contains("GRANT USAGE, CREATE ON SCHEMA");

        db.sql("GRANT CREATE ON SCHEMA " + db.schema + " TO " + user);
        sync.run();
        assertThat(db.sql("SELECT * FROM users")).containsExactly("1");
    }

    @Test
    void oneConnectionOfTheCallersServesAnyNumberOfStreams() {
        HikariConfig single = new HikariConfig();
        single.setDataSource(POSTGRES.dataSource());
        single.setMaximumPoolSize(1);
        single.setAutoCommit(false);
        try (HikariDataSource pool = new HikariDataSource(single);
                Target target = Targets.postgres(PostgresTargetConfig.builder()
                        .dataSource(pool)
                        .schema(db.schema)
                        .build())) {
            assertThat(Sync.from(new CountingTap(5, "a", "b", "c"))
                            .to(target)
                            .withState(StateStores.memory())
                            .run()
                            .rowsWritten())
                    .isEqualTo(15);
        }
    }

    @Test
    void takesTheKeysOfTheCommonTargets() {
        Map<String, ?> theirs = Map.of(
                "load_method",
                "overwrite",
                "use_copy",
                true,
                "activate_version",
                true,
                "batch_size_rows",
                100,
                "dialect+driver",
                "postgresql+psycopg",
                "default_target_schema_select_permission",
                POSTGRES.user(),
                "add_record_metadata",
                false);
        db.load(Row.of(USERS, 1));

        assertThat(db.sync(theirs, Row.of(USERS, 2)).run().warnings()).isEmpty();

        assertThat(db.sql("SELECT * FROM users")).containsExactly("2");
        assertThatThrownBy(() -> db.target(Map.of("activate_version", false))).hasMessageContaining("cannot be false");
    }

    @Test
    void theManualsProgramRuns(@TempDir Path folder) {
        DataSource pool = POSTGRES.dataSource();
        String schema = db.schema;
        Tap tap = Taps.of(USERS, List.of(Row.of(USERS, 1)));
        Path stateFile = folder.resolve("state.json");

        // snippet: postgres-target
        var config = PostgresTargetConfig.builder()
                .dataSource(pool)
                .schema(schema)
                .table("users", t -> t.name("customers"))
                .build();
        try (var target = Targets.postgres(config)) {
            Sync.from(tap).to(target).withState(StateStores.file(stateFile)).run();
        }
        // end snippet

        assertThat(db.sql("SELECT * FROM customers")).containsExactly("1");
    }

    @Test
    void theManualsOptionsAreThoseOfItsPipelineFile() {
        var builder = PostgresTargetConfig.builder().dataSource(POSTGRES.dataSource());

        // snippet: table-options
        builder.taplineSchema("tapline")
                .table(
                        "orders",
                        t -> t.newestBy("updated_at")
                                .loadedAtColumn("loaded_at")
                                .afterLoad("REFRESH MATERIALIZED VIEW shop.sales"));
        // end snippet

        assertThat(builder.build().warnings()).isEmpty();
        assertThat(builder.toJson().objectAt("tables").objectAt("orders").members())
                .containsOnlyKeys("newest_by", "loaded_at_column", "after_load");
    }

    @Test
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aConnectionThatIsCutDuringCopyIsNotUsedAgain() {
        db.sql("""
                CREATE SEQUENCE calls;
                CREATE FUNCTION cut_once() RETURNS boolean LANGUAGE sql SET search_path FROM CURRENT AS
                  'SELECT CASE WHEN nextval(''calls'') = 1 THEN pg_terminate_backend(pg_backend_pid()) ELSE true END';
                CREATE FUNCTION arm() RETURNS event_trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
                DECLARE staging text;
                BEGIN
                  FOR staging IN SELECT object_identity FROM pg_event_trigger_ddl_commands()
                      WHERE schema_name = current_schema AND object_identity LIKE '%.tapline_staging_%' LOOP
                    EXECUTE 'ALTER TABLE ' || staging || ' ADD CHECK (cut_once())';
                  END LOOP;
                END $$;
                CREATE EVENT TRIGGER arm ON ddl_command_end WHEN TAG IN ('CREATE TABLE') EXECUTE FUNCTION arm();
                SELECT 1""");
        Schema schema = Schema.of("t", Column.of("n", Type.INTEGER));

        SyncReport report = db.sync(Map.of(), Row.of(schema, 7))
                .withRetry(RetryPolicy.exponential().initialDelay(Duration.ofMillis(1)))
                .run();

        assertThat(report.retries()).isPositive();
        assertThat(db.sql("SELECT n FROM t")).containsExactly("7");
    }
}
