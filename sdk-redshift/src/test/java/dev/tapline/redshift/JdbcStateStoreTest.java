package dev.tapline.redshift;

import static dev.tapline.redshift.Warehouse.REDSHIFT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Targets;
import dev.tapline.data.Json;
import dev.tapline.data.TransientException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Load;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.CountingTap;
import dev.tapline.testkit.contract.ForwardingStore;
import dev.tapline.testkit.contract.ForwardingTarget;
import dev.tapline.testkit.contract.StateStoreContract;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@StandInOnly
class JdbcStateStoreTest {
    @Nested
    class OnRedshift extends StateStoreContract {
        @RegisterExtension
        final Warehouse warehouse = new Warehouse();

        private final HikariDataSource pool = new HikariDataSource();

        @BeforeEach
        void connectWithTheDriversDefaults() {
            warehouse.execute("SELECT 1");
            pool.setJdbcUrl(REDSHIFT.jdbcUrl());
            pool.setUsername(REDSHIFT.user());
            pool.setPassword(REDSHIFT.password());
            pool.setMinimumIdle(1);
            pool.setConnectionInitSql("SET search_path TO " + warehouse.schema);
        }

        @AfterEach
        void disconnect() {
            pool.close();
        }

        @Override
        protected StateStore store() {
            return StateStores.jdbc(pool, "it's ours");
        }

        @Test
        void aResultThatIsCutShortIsNeverAFirstRun() {
            store().compareAndSet(SavedState.NONE.next("run", State.EMPTY, Optional.empty()));
            REDSHIFT.faults().cutAfterRows("SELECT total", 0);

            assertThatThrownBy(store()::load).isInstanceOf(TransientException.class);

            assertThat(StateStores.jdbc(pool, "another").load()).isEqualTo(SavedState.NONE);
        }

        @Test
        void damagedRowsAreAnErrorThatNamesTheWayOut() {
            store().compareAndSet(SavedState.NONE.next("run", State.EMPTY, Optional.empty()));
            warehouse.execute("UPDATE tapline_state SET content = LEFT(content, 20)");

            assertThatThrownBy(store()::load).hasMessageContainingAll("it's ours", "delete them to start over");
        }

        @Test
        void theLocationNamesServerDatabaseAndSchemaWithoutTheLogin() {
            pool.setJdbcUrl(
                    REDSHIFT.jdbcUrl() + (REDSHIFT.jdbcUrl().contains("?") ? "&" : "?") + "ApplicationName=a@b");
            StateStore beforeTheTable = store();
            beforeTheTable.load();
            StateStore saving = store();
            saving.compareAndSet(SavedState.NONE.next("run", State.EMPTY, Optional.empty()));
            StateStore loading = store();
            loading.load();
            pool.close();

            Map<String, Object> server = REDSHIFT.settings();
            assertThat(loading.location())
                    .isEqualTo(saving.location())
                    .isEqualTo(beforeTheTable.location())
                    .isEqualTo("\"it's ours\" of table tapline_state in schema " + warehouse.schema + " of database "
                            + server.get("dbname") + " at " + server.get("host") + ":" + server.get("port"));
            assertThat(store().location()).isEqualTo("\"it's ours\" of table tapline_state");
        }

        @Test
        void aSyncSurvivesALostReplyToASave() {
            MemoryTarget target = Targets.memory();
            Sync sync = Sync.from(new CountingTap(10, "a"))
                    .to(target)
                    .withState(store())
                    .withRetry(Warehouse.QUICK_RETRY);
            TwoPhaseTarget losing = new ForwardingTarget(target) {
                @Override
                public void prepare(Load load) {
                    super.prepare(load);
                    REDSHIFT.faults().loseReplyTo("COMMIT");
                }
            };

            Sync.from(new CountingTap(10, "a"))
                    .to(losing)
                    .withState(store())
                    .withRetry(Warehouse.QUICK_RETRY)
                    .run();
            sync.run();

            assertThat(target.rows("a")).hasSize(10);
        }
    }

    @Nested
    class OnPostgres extends StateStoreContract {
        private static EmbeddedPostgres postgres;

        private final String name = UUID.randomUUID().toString();

        @BeforeAll
        static void start() throws IOException {
            postgres = EmbeddedPostgres.builder().setLocaleConfig("locale", "C").start();
        }

        @AfterAll
        static void stop() throws IOException {
            postgres.close();
        }

        @Override
        protected StateStore store() {
            return StateStores.jdbc(postgres.getPostgresDatabase(), name);
        }

        @Test
        void aCopyInAnotherDatabaseOrSchemaSweepsNothingOfTheOriginals(@TempDir Path out) throws Exception {
            try (Connection connection = postgres.getPostgresDatabase().getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE DATABASE other");
                statement.execute("CREATE SCHEMA copy");
            }
            Target target = Targets.files(FilesTargetConfig.builder().path(out).build());
            Sync sync = Sync.from(new CountingTap(1, "a")).to(target);
            TwoPhaseTarget neverClearing = new ForwardingTarget((TwoPhaseTarget) target) {
                @Override
                public void discard(RunId run) {}
            };
            Sync.from(new CountingTap(1, "a"))
                    .to(neverClearing)
                    .withState(store())
                    .run();
            Json.Obj saved = store().load().toJson();
            SavedState copied = SavedState.fromJson(
                    saved.with("tapline", saved.objectAt("tapline").with("revision", 1)));

            for (DataSource elsewhere : List.of(
                    postgres.getDatabase("postgres", "other"),
                    postgres.getPostgresDatabase(Map.of("currentSchema", "copy")))) {
                assertThat(StateStores.jdbc(elsewhere, name).compareAndSet(copied))
                        .isTrue();
                sync.withState(StateStores.jdbc(elsewhere, name)).run();
                assertThat(out.resolve(".tapline")).isNotEmptyDirectory();
            }

            sync.withState(store()).run();
            assertThat(out.resolve(".tapline")).isEmptyDirectory();
        }

        @Test
        void aCommitThatWasLeftPendingUnderTheEarlierLocationIsFinished() {
            MemoryTarget target = Targets.memory();
            StateStore asReleased = new ForwardingStore(store()) {
                @Override
                public String location() {
                    return "\"" + name + "\" of table tapline_state";
                }
            };
            TwoPhaseTarget dying = new ForwardingTarget(target) {
                @Override
                public List<String> commit(Load load) {
                    throw new UnknownOutcomeException("killed");
                }
            };
            Sync first = Sync.from(new CountingTap(10, "a")).to(dying).withState(asReleased);
            assertThatThrownBy(first::run).hasMessageContaining("stays pending");

            SyncReport report = Sync.from(new CountingTap(10, "a"))
                    .to(target)
                    .withState(store())
                    .run();

            assertThat(report.recoveredRows()).isEqualTo(10);
            assertThat(target.rows("a")).hasSize(10);
        }
    }
}
