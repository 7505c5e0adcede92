package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.data.Json;
import dev.tapline.spi.Target;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class PostgresReconcileTest extends ReconcileContract {

    private static final LocalPostgres POSTGRES = LocalPostgres.start();

    @AfterAll
    static void stop() {
        POSTGRES.close();
    }

    @Override
    void execute(String sql) {
        POSTGRES.execute(sql);
    }

    @Override
    List<List<String>> query(String sql) {
        return POSTGRES.query(sql);
    }

    @Override
    Connector tap(String schema) {
        return new Connector("postgres", Json.of(POSTGRES.settings()).asObject().with("schema", schema));
    }

    @Override
    Connector target(String schema) {
        return new Connector("postgres", Json.of(POSTGRES.settings()).asObject().with("default_target_schema", schema));
    }

    @Override
    List<String> ownTypes() {
        return List.of(
                "j JSON, jb JSONB, v BYTEA, u UUID, a INT[], i INTERVAL, n NUMERIC, net INET, nan FLOAT8",
                "'{\"b\":1.50,\"a\":[null]}', 'null', '\\x00ff', gen_random_uuid(), '{1,NULL}', '1 day', 1.500, '10.0.0.1', 'NaN'");
    }

    @Test
    void theTapForAnyDatabaseIsVerifiedAndBackfilled() {
        Target target = open(target(into).target());
        incremental(false, target);
        Sync sync = Sync.from(open(new Connector(
                                "jdbc",
                                Json.object()
                                        .with("jdbc_url", POSTGRES.jdbcUrl())
                                        .with("user", POSTGRES.user())
                                        .with("password", POSTGRES.password())
                                        .with("schema", from))
                        .tap()))
                .to(target)
                .withState(store)
                .select("orders", orders -> orders.incremental("at"));
        sync.run();
        execute("UPDATE " + from + ".orders SET note = 'mended' WHERE id IN (1, 31)");

        assertThat(sync.backfill("orders", "2024-02-01", "2024-03-01").rowsRead())
                .isEqualTo(29);
        assertThat(sync.repair().stream("orders").missing()).isOne();
        assertThat(sync.verify().isEqual()).isTrue();
    }

    @Override
    void allowDuplicates() {
        execute("ALTER TABLE " + into + ".orders DROP CONSTRAINT IF EXISTS orders_pkey; ALTER TABLE " + into
                + ".orders REPLICA IDENTITY FULL");
    }
}
