package dev.tapline.proofs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.data.Type;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.testkit.td.LocalTreasureData;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each sample is what a run left when it was killed with a commit pending, and every later release must finish that
 * commit and go on from its bookmarks. When a format changes, add a sample and keep the old one.
 */
class StoredFormatsTest {
    private static final String ORDERS = "id,note\n1,one\n2,\n";
    private static final Pattern VERSION =
            Pattern.compile("(?<=\"format\": )1|(?<=tapline_(loads|tables) VALUES \\()1");

    private final String name = Servers.newName();

    @TempDir
    Path folder;

    private String newer = "";

    @Test
    void aRedshiftLoadWithItsLedgerTablesAndAFileLedger() {
        SyncReport report = finishRedshiftLoad();

        assertFinishedAndNothingNew(report);
        assertThat(Servers.REDSHIFT.query("SELECT id, note FROM " + name + ".orders ORDER BY id"))
                .containsExactly(List.of("1", "one"), Arrays.asList("2", null));
    }

    @Test
    void aFileLoadAndTheRedshiftTapsBookmark() {
        SyncReport report = finishFileLoad();

        assertThat(report.recoveredRows()).isEqualTo(3);
        assertThat(new FolderDestination(folder.resolve("out")).rows("visits"))
                .containsExactlyInAnyOrder(
                        new Item(1L, "a"), new Item(1L, "a"), new Item(null, "b"), new Item(1L, "a late tie"));
    }

    @Test
    void aTreasureDataLoad() {
        try (LocalTreasureData td = LocalTreasureData.start()) {
            assertFinishedAndNothingNew(finishTreasureDataLoad(td));
            assertThat(td.rows("shop", "orders"))
                    .extracting(row -> row.get("note"))
                    .containsExactly("one", null);
        }
    }

    /** A Redshift load with newer receipts can be withdrawn, so it is dropped with a warning and read again. */
    @ParameterizedTest
    @CsvSource({
        "pending-redshift.json 1, saved state",
        "pending-redshift.json 2, pending commit",
        "pending-redshift.json 3, Redshift receipt",
        "pending-redshift.json 4, file ledger",
        "redshift-ledger.sql 1, table tapline_tables",
        "redshift-ledger.sql 2, ledger tapline_loads",
        "pending-files.json 4, receipt of staged files",
        "pending-files.json 5, incremental stream's bookmark",
        "pending-td.json 3, Treasure Data receipt"
    })
    void aNewerFormatIsRefusedByName(String sampleAndPlace, String format) {
        newer = sampleAndPlace;
        String said;

        try (LocalTreasureData td = LocalTreasureData.start()) {
            SyncReport report = newer.contains("redshift")
                    ? finishRedshiftLoad()
                    : newer.contains("files") ? finishFileLoad() : finishTreasureDataLoad(td);
            said = report.warnings().toString();
            assertThat(format).isEqualTo("Redshift receipt");
        } catch (TaplineException e) {
            said = e.getMessage();
        }

        assertThat(said).contains("Cannot read the " + format + ": it has format 99", "Upgrade Tapline");
    }

    private SyncReport finishRedshiftLoad() {
        Connector tap = ordersOnS3(List.of("id"));
        Servers.REDSHIFT.execute(sample("redshift-ledger.sql"));
        Servers.S3.put(
                name,
                ".tapline/b0ab60110e0599d1/9ec63edb52eb7795/1-0-0.0.csv.gz",
                Oversized.gzip("1,\"one\",0,0\n2,N99ca877eebc67,0,1\n"));
        Connector target = new Connector("redshift", Servers.redshiftAndS3())
                .with("default_target_schema", name)
                .with("s3_bucket", name);
        return resume("pending-redshift.json", tap, Catalog::selectAll, target);
    }

    private SyncReport finishFileLoad() {
        Servers.REDSHIFT.execute(
                "CREATE SCHEMA " + name + "; CREATE TABLE " + name + ".visits (id BIGINT, note VARCHAR(40));"
                        + " INSERT INTO " + name + ".visits VALUES (1, 'a'), (1, 'a'), (NULL, 'b'), (1, 'a late tie')");
        Disk.write(folder.resolve("out/.tapline/abcb2fd391b29c58-d2010da17a8ceb5d/1-0-1-0.jsonl"), """
                {"id":1,"note":"a"}
                {"id":1,"note":"a"}
                {"id":null,"note":"b"}
                """);
        return resume(
                "pending-files.json",
                new Connector("redshift", Servers.redshift().with("schema", name)),
                catalog -> catalog.select("visits", stream -> stream.incremental("id")),
                new FolderDestination(folder.resolve("out")).target());
    }

    // A session lives on the server, so the rows are uploaded again under the sample's names.
    private SyncReport finishTreasureDataLoad(LocalTreasureData td) {
        Connector target = new Connector("td", Json.of(td.settings()).asObject()).with("database", "shop");
        Schema schema = Schema.of("orders", Column.of("id", Type.INTEGER), Column.of("note", Type.TEXT));
        Attempt attempt =
                new Attempt(new RunId("f8a9c18d4205f3e9", "dcfae79475b73b23"), "1-0-0", 0, OptionalLong.empty());
        try (TwoPhaseTarget killed = target.target();
                PartWriter writer = killed.open(attempt, schema, bad -> {})) {
            writer.write(Batch.of(schema, List.of(Row.of(schema, 1, "one"), Row.of(schema, 2, null))));
            killed.prepare(new Load(
                    attempt.run(),
                    "1-0",
                    "orders",
                    List.of(new Load.Part(schema, OptionalLong.empty(), 2, writer.finish()))));
        }
        return resume("pending-td.json", ordersOnS3(List.of()), Catalog::selectAll, target);
    }

    private SyncReport resume(String sample, Connector from, UnaryOperator<Catalog> choice, Connector to) {
        try (Tap tap = from.tap();
                Target target = to.target()) {
            return Sync.from(tap)
                    .to(target)
                    .withCatalog(choice.apply(tap.discover()))
                    .withState(StateStores.file(Disk.write(folder.resolve("state.json"), sample(sample))))
                    .run();
        }
    }

    private Connector ordersOnS3(List<String> key) {
        Servers.S3.put(Servers.S3.createBucket(name), "orders/a.csv", ORDERS);
        Json table = Json.object()
                .with("bucket_name", name)
                .with("search_prefix", "orders/")
                .with("primary_key", key);
        return new Connector("s3", Servers.s3().with("tables", Map.of("orders", table)));
    }

    /** Returns a sample with this test's own bucket and schema, and with the version that {@link #newer} names raised. */
    private String sample(String file) {
        String text = Disk.unchecked(() -> {
            try (InputStream in = getClass().getResourceAsStream(file)) {
                return new String(in.readAllBytes(), UTF_8);
            }
        });
        AtomicInteger place = new AtomicInteger();
        return VERSION.matcher(text.replace("sample", name))
                .replaceAll(version -> newer.equals(file + " " + place.incrementAndGet()) ? "99" : "1");
    }

    private static void assertFinishedAndNothingNew(SyncReport report) {
        assertThat(report.recoveredRows()).isEqualTo(2);
        assertThat(report.rowsRead()).isZero();
    }
}
