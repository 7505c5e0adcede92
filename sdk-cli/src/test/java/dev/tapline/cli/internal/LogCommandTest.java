package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.catalog.Catalog;
import dev.tapline.data.Json;
import dev.tapline.testkit.postgres.LocalPostgres;
import dev.tapline.testkit.td.LocalTreasureData;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LogCommandTest extends CommandFixture {
    @RegisterExtension
    static final LocalPostgres POSTGRES = LocalPostgres.start();

    @RegisterExtension
    static final LocalTreasureData TD = LocalTreasureData.start();

    @BeforeEach
    void createTable() {
        POSTGRES.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2);"
                + " SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
        config("tap.json", POSTGRES.settings(), "'default_replication_method':'LOG_BASED'");
    }

    @Test
    void aSingerTapAcknowledgesOnlyTheStateThatItIsGiven() {
        Path tap = folder.resolve("tap.json");
        Path target = config("target.json", POSTGRES.settings(), "'default_target_schema':'copy'");
        Catalog offered = Catalog.fromJson(
                Json.parse(run("tap-postgres", "-c", tap, "--discover").succeeded()));
        Path catalog = write("catalog.json", offered.select("t").toJson().toString());
        // The output of the first run, and later of the third, is lost.
        run("tap-postgres", "-c", tap, "--catalog", catalog).succeeded();
        String lines = run("tap-postgres", "-c", tap, "--catalog", catalog).succeeded();
        List<String> states =
                pipe(lines, "target-postgres", "-c", target).succeeded().lines().toList();
        Path state = write("state.json", states.get(states.size() - 1));
        POSTGRES.execute("DELETE FROM t WHERE id = 1");

        run("tap-postgres", "-c", tap, "--catalog", catalog, "-s", state).succeeded();
        lines = run("tap-postgres", "-c", tap, "--catalog", catalog, "-s", state)
                .succeeded();
        pipe(lines, "target-postgres", "-c", target).succeeded();

        assertThat(POSTGRES.query("SELECT id FROM copy.t")).containsExactly(List.of("2"));
        assertThat(POSTGRES.query("TABLE pg_replication_slots")).hasSize(1);
    }

    @Test
    void treasureDataGetsChangesAsRecordsAndAResetDropsTheSlot() {
        config("td.json", TD.settings(), "'database':'shop'");
        String pipeline = """
                tap: { type: postgres, config: tap.json }
                target: { type: td, config: td.json }
                state: { type: file, path: state.json }
                select: { t: { log_based: true } }
                """;
        Path file = write("pipeline.yml", pipeline);
        run("preview", file, "t").succeeded();
        assertThat(POSTGRES.query("TABLE pg_replication_slots")).isEmpty();
        sync(pipeline).succeeded();
        POSTGRES.execute("DELETE FROM t WHERE id = 1; TRUNCATE t; INSERT INTO t VALUES (3)");

        assertThat(sync(pipeline).succeeded()).contains("bytes retained");

        assertThat(TD.rows("shop", "t__")).hasSize(5).allMatch(row -> row.get("_sdc_lsn") != null);
        assertThat(TD.rows("shop", "t__"))
                .filteredOn(row -> row.get("_sdc_deleted_at") != null)
                .hasSize(2);
        run("state", "reset", file, "--all").succeeded();
        assertThat(POSTGRES.query("TABLE pg_replication_slots")).isEmpty();
    }
}
