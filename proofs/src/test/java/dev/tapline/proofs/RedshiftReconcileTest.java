package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.reconcile.Backfill;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RedshiftReconcileTest extends ReconcileContract {

    @Override
    void execute(String sql) {
        Servers.REDSHIFT.execute(sql);
    }

    @Override
    List<List<String>> query(String sql) {
        return Servers.REDSHIFT.query(sql);
    }

    @Override
    Connector tap(String schema) {
        return new Connector("redshift", Servers.redshift().with("schema", schema));
    }

    @Override
    Connector target(String schema) {
        return new Connector(
                "redshift",
                Servers.redshiftAndS3()
                        .with("default_target_schema", schema)
                        .with("s3_bucket", Servers.S3.createBucket()));
    }

    @Override
    List<String> ownTypes() {
        return List.of("s SUPER, v VARBYTE(4)", "JSON_PARSE('{\"b\":1.50,\"a\":[null]}'), FROM_HEX('00ff')");
    }

    @Test
    void whatTheUserHasAskedCopyToChangeIsNoDifference() {
        execute("CREATE SCHEMA " + into + "; CREATE TABLE " + into
                + ".orders (id BIGINT, price DECIMAL(6,1), brief VARCHAR(3), note VARCHAR(9))");
        write("in/a.jsonl", """
{"id":1,"price":1.25,"brief":"abcdef","note":"x  "}
{"id":2,"price":2,"brief":"","note":"a\\u0000"}
""");
        Json.Obj config = target(into)
                .config()
                .with("copy_options", "ROUNDEC TRUNCATECOLUMNS TRIMBLANKS EMPTYASNULL")
                .with("invalid_characters", "replace")
                .with("schema_changes", "fail");
        Sync sync = files(Map.of(), open(new Connector("redshift", config).target()));
        sync.run();

        assertThat(sync.verify().isEqual()).as(() -> sync.verify().toString()).isTrue();
    }

    @Test
    void aRepairInTheModeReplaceLoadsTheWholeTable() {
        write("in/a.csv", "id\n1\n2\n");
        Sync sync = files(
                Map.of("replication_method", "FULL_TABLE"),
                open(new Connector("redshift", target(into).config().with("mode", "replace")).target()));
        sync.run();
        execute("DELETE FROM " + into + ".orders WHERE id = 1");

        assertThat(sync.repair().stream("orders").missing()).isOne();
        assertThat(query("SELECT id FROM " + into + ".orders ORDER BY 1")).containsExactly(List.of("1"), List.of("2"));
        assertThatThrownBy(() -> sync.backfill(new Backfill.File("orders", "a.csv")))
                .hasMessageContaining("replaces the whole table");
    }

    @Test
    void treasureDataSaysThatItCannot() {
        write("in/a.csv", "id\n1\n");
        Sync sync =
                files(Map.of(), open(new Connector("td", Servers.treasureData().with("database", into)).target()));

        assertThatThrownBy(sync::verify)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("cannot be read back");
    }
}
