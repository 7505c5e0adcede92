package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends rows from S3 through Redshift to Treasure Data and a folder, with one awkward name for everything on the way. */
class AwkwardNamesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a'b\"c`d\\",
                "x\"; drop table canary; --",
                "../../up",
                "two\r\n\tlines",
                "注文 заказ 😀",
                "%2f?a=$1&b#{0}+*"
            })
    void aNameIsOnlyANameAsStreamColumnKeyAndPrefix(String name) {
        String schema = Servers.newName() + name;
        String bucket = Servers.S3.createBucket();
        // The stand-in keeps its objects as files, so it cannot hold a key with a ".." in its path.
        String prefix = name.replace("../", "..") + "/";
        String key = "k" + name;
        Servers.REDSHIFT.execute("CREATE TABLE IF NOT EXISTS canary (id INTEGER)");
        Servers.S3.put(
                bucket,
                "in/" + prefix + "rows.jsonl",
                Json.object().with(key, 1).with(name, "old") + "\n"
                        + Json.object().with(key, 1).with(name, name) + "\n");
        Json table = Json.object()
                .with("bucket_name", bucket)
                .with("search_prefix", "in/" + prefix)
                .with("column_names", "keep")
                .with("primary_key", List.of(key));
        Connector warehouse = new Connector("redshift", Servers.redshiftAndS3())
                .with("s3_bucket", bucket)
                .with("s3_key_prefix", prefix);
        Connector unloading = warehouse.with("schema", schema).with("unload_min_rows", 1);
        String database = Servers.newName();

        syncTwice(
                new Connector("s3", Servers.s3().with("tables", Map.of(name, table))),
                stream -> stream,
                warehouse.with("default_target_schema", schema),
                new Connector("jdbc", Servers.redshift().with("name", "(" + schema + ")")));
        syncTwice(
                warehouse.with("schema", schema),
                stream -> stream.incremental(key),
                new Connector("td", Servers.treasureData().with("database", database)),
                new Connector("s3", Servers.s3().with("path", "s3://" + bucket + "/state/" + prefix + "state.json")));
        syncTwice(
                unloading,
                stream -> stream.incremental(key),
                new FolderDestination(folder.resolve("a/b/out")).target(),
                Store.FILE.newState(folder));

        assertThat(Servers.TD.tables(database))
                .singleElement()
                .satisfies(loaded -> assertThat(Servers.TD.rows(database, loaded))
                        .singleElement()
                        .satisfies(row -> assertThat(row).containsEntry(key, 1L).containsEntry(name, name)));
        assertThat(Disk.files(folder))
                .filteredOn(file -> file.toString().endsWith(".jsonl"))
                .singleElement()
                .satisfies(file -> {
                    assertThat(file.getParent().getParent()).isEqualTo(folder.resolve("a/b/out"));
                    assertThat(Json.parse(Disk.read(file)))
                            .isEqualTo(Json.object().with(key, 1).with(name, name));
                });
        assertThat(Servers.S3.keys(bucket, ""))
                .containsExactly(
                        "in/" + prefix + "rows.jsonl",
                        "state/" + prefix + "state.json",
                        "state/" + prefix + "state.json.history");
        assertThat(Servers.REDSHIFT.query("SELECT COUNT(*) FROM canary")).containsExactly(List.of("0"));
    }

    /** The second run finds the name in the state, and must add nothing. */
    private static void syncTwice(Connector from, UnaryOperator<CatalogStream> choice, Connector to, Connector state) {
        try (Connectors open = new Connectors(from.tap(), to.target(), state.store(), Optional.empty())) {
            Catalog catalog = new Catalog(open.tap().discover().streams().stream()
                    .filter(stream -> !stream.name().startsWith("tapline_"))
                    .map(stream -> choice.apply(stream.selected(true)))
                    .toList());
            Sync sync =
                    Sync.from(open.tap()).to(open.target()).withCatalog(catalog).withState(open.store());
            assertThat(sync.run().rowsWritten()).isPositive();
            assertThat(sync.run().rowsWritten()).isZero();
        }
    }
}
