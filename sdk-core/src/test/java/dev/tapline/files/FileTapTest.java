package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.SyncReport;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.files.internal.TableFiles;
import dev.tapline.files.internal.TablePlanner;
import dev.tapline.files.internal.format.ContentDigest;
import dev.tapline.files.internal.infer.ColumnSets;
import dev.tapline.files.internal.ledger.FileLedger;
import dev.tapline.files.internal.ledger.FileMark;
import dev.tapline.files.internal.ledger.ListingDigest;
import dev.tapline.files.internal.ledger.LoadedFile;
import dev.tapline.files.internal.ledger.NewestFile;
import dev.tapline.files.internal.ledger.PackedFiles;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.FolderStore;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.spi.Split;
import dev.tapline.spi.Transform;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileTapTest extends FolderFixture {
    @Test
    void readsLateAndOverwrittenFilesOnceInOrderOfTime() throws IOException {
        dated("b.csv", 1, 2_000);
        dated("a.csv", 2, 3_000);
        sync().run();
        dated("late.csv", 3, 1_000);
        dated("a.csv", 4, 3_000);
        dated("b.csv", 1, 9_000);

        SyncReport report = sync(FileTable.Builder::appendChangedFiles).run();
        sync().run();

        assertThat(column("n")).containsExactly(1L, 2L, 3L, 4L);
        assertThat(report.stream("t").sources()).hasSize(2);
    }

    @Test
    void matchesColumnsByNameAndPassesOverEmptyAndHiddenFiles() {
        write("a.csv", "id,name\n1,Ada\n");
        write("sub/b.csv", "extra,id\nx,2\n");
        write("empty.csv", "");
        write("sub/_SUCCESS", "{\"committer\": \"magic\"}");
        write("header.csv", "id,name\n");
        write(".DS_Store", new byte[] {0, -1});
        write(".git/config", "[core]\nx\n");

        sync().run();

        assertThat(rows()).containsExactly("{\"id\":1,\"name\":\"Ada\"}", "{\"id\":2,\"extra\":\"x\"}");
    }

    @Test
    void narrowingAPatternAndWideningItAgainRepeatsNothing() {
        write("a1.csv", "n\n1\n");
        write("b1.csv", "n\n2\n");
        sync().run();
        write("a2.csv", "n\n3\n");

        sync(table -> table.pattern("a")).run();
        sync().run();

        assertThat(column("n")).containsExactlyInAnyOrder(1L, 2L, 3L);
    }

    @Test
    void aFileThatChangesInMidRunIsReadAgainFromAFreshPlan() {
        write("a.csv", "n\n1\n");
        write("b.csv", "n\n2\n");
        AtomicBoolean first = new AtomicBoolean(true);

        SyncReport report = sync().map("t", Transform.rows(row -> {
                    if (first.getAndSet(false)) {
                        write("b.csv", "n\n3\n");
                    }
                    return row;
                }))
                .run();

        assertThat(column("n")).containsExactly(1L, 3L);
        assertThat(report.retries()).isOne();
        assertThat(report.stream("t").read()).isEqualTo(2);
    }

    @Test
    void fullTableReplacesTheRowsInEveryRun() throws IOException {
        Path first = write("a.csv", "n\n1\n");
        write("b.csv", "n\n2\n");
        sync(FileTable.Builder::fullTable).run();
        Files.delete(first);

        sync(FileTable.Builder::fullTable).run();

        assertThat(column("n")).containsExactly(2L);
    }

    @Test
    void carriesOnFromTheBookmarkOfTapS3() throws IOException {
        dated("old.csv", 1, 1_000);
        dated("new.csv", 2, 3_000);
        StateStore imported = StateStores.memory(
                State.EMPTY.withBookmark("t", Json.object().with("last_modified", "1970-01-01T00:33:20+00:00")));
        assertThatThrownBy(sync(FileTable.Builder::fullTable).withState(imported)::run)
                .hasMessageContainingAll("FULL_TABLE", "INCREMENTAL");

        sync().withState(imported).run();
        sync().withState(imported).run();

        assertThat(column("n")).containsExactly(2L);
    }

    @Test
    void aPatternThatHasNeverMatchedIsAnErrorAndAnEmptiedFolderIsNot() throws IOException {
        Path file = write("a.csv", "n\n1\n");
        assertThatThrownBy(sync(table -> table.pattern("orders"))::run)
                .hasMessageContainingAll("no files", "\"orders\"");
        sync().run();
        Files.delete(file);

        assertThat(sync().run().warnings()).singleElement().asString().contains("no files");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        *.csv            |              | 1 2 3
        2024/*.csv       |              | 2
        **/{a,c}.[ct]sv  |              | 1 3 4
                         | ^2024/.*v$   | 2 3
        """)
    void choosesFilesByGlobOrRegularExpression(String glob, String regex, String numbers) {
        write("a.csv", "n\n1\n");
        write("2024/b.csv", "n\n2\n");
        write("2024/01/c.csv", "n\n3\n");
        write("c.tsv", "n\n4\n");

        sync(table -> glob == null ? table.regex(regex) : table.glob(glob)).run();

        assertThat(column("n")).map(String::valueOf).containsExactlyInAnyOrder(numbers.split(" ", -1));
    }

    @Test
    void aLedgerOf100000FilesIsCompactAndTheyFillFewSplits() {
        // Planning opens only the first file.
        write("drops/2024/orders-0.csv", "n\n" + "1\n".repeat(49));
        FileStore.Entry first = new FolderStore(folder).list("", key -> true).get(0);
        List<FileStore.Entry> files = IntStream.range(0, 100_000)
                .mapToObj(i -> i == 0
                        ? first
                        : new FileStore.Entry("drops/2024/orders-" + i + ".csv", 100, Instant.EPOCH, "0-" + i))
                .toList();
        TableFiles table = new TableFiles(
                Settings.read(
                                "config",
                                FilesConfig.builder().table("t", folder).toJson(),
                                s -> TableConfig.readAll(s, "path"))
                        .get(0),
                new FolderStore(folder));
        CatalogStream stream = table.describe(new FileStore.Listing(List.of(first), Map.of()));
        FileLedger ledger = new FileLedger(table.table(), Json.object());

        FileStore.Listing listing = new FileStore.Listing(files, Map.of());

        List<Split> splits = new TablePlanner(table, stream, listing, ledger).plan();
        assertThat(splits).hasSizeBetween(8, 50);
        assertThat(splits.stream().mapToLong(Split::weight).sum()).isEqualTo(10_000_000);
        for (FileStore.Entry file : files) {
            ContentDigest content =
                    new ContentDigest(FolderStore.checksum(file).orElseThrow(), 5, 0, 0, true, false, new BitSet());
            LoadedFile entry = LoadedFile.fresh(ListingDigest.of(table.store(), file), Optional.of(content));
            ledger.apply(new FileMark.Read(
                    PackedFiles.of(List.of(entry)), true, ColumnSets.NONE, Map.of(), false, NewestFile.of(file)));
        }

        assertThat(ledger.toBookmark().toString().length()).isLessThan(7_400_000);
        assertThat(new TablePlanner(table, stream, listing, new FileLedger(table.table(), ledger.toBookmark())).plan())
                .isEmpty();
        List<FileStore.Entry> moved = files.stream()
                .map(file -> new FileStore.Entry("done/" + file.key(), file.size(), file.modified(), file.etag()))
                .toList();
        assertThat(new TablePlanner(table, stream, new FileStore.Listing(moved, Map.of()), ledger).plan())
                .map(Split::weight)
                .containsExactly(0L);
    }

    @Test
    void aMistypedKeyIsRefusedWithTheNearestColumn() {
        write("a.csv", "Order ID,n\n1,2\n");

        assertThatThrownBy(sync(table -> table.key("orderid"))::run).hasMessageContaining("Did you mean \"order_id\"?");
    }

    private void dated(String name, int n, long seconds) throws IOException {
        Files.setLastModifiedTime(write(name, "n\n" + n + "\n"), FileTime.from(Instant.ofEpochSecond(seconds)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'ledger':7}",
                "{'ledger':{'format':'x'}}",
                "{'ledger':{'format':1,'columns':{}}}",
                "{'ledger':{'format':1,'columns':{},'files':{'a':'short'}}}",
                "{'ledger':{'format':1,'columns':{'n':'integr'},'files':{}}}",
                "{'ledger':{'format':1,'columns':{'n':'integer odd'},'files':{}}}",
                "{'ledger':{'format':2,'columns':{},'files':['AAAA']}}",
                "{'ledger':{'format':2,'columns':{},'files':[],'column_sets':{'columns':[],'sets':['AQ']}}}",
                "{'last_modified':'yesterday'}"
            })
    void aDamagedBookmarkNamesItsStreamAndAWayOutThatWorks(String bookmark) {
        write("a.csv", "n\n1\n");
        State damaged = State.EMPTY.withBookmark(
                "t", Json.parse(bookmark.replace('\'', '"')).asObject());
        store.compareAndSet(store.load().next("editor", damaged, Optional.empty()));

        assertThatThrownBy(sync()::run).hasMessageContainingAll("stream t is damaged", "backup", "Sync.reset");
        sync().reset("t");
        assertThat(sync().run().rowsWritten()).isOne();
    }

    @Test
    void aFolderThatCannotBeListedMattersOnlyIfItMayHoldTheTablesFiles() throws IOException {
        write("daily/2024/a.csv", "n\n1\n");
        write("daily/lost+found/b.csv", "n\n2\n");
        Files.createSymbolicLink(folder.resolve("other"), folder);
        Files.createSymbolicLink(folder.resolve("daily/.snapshot"), folder);

        sync(table -> table.prefix("daily/")).run();

        assertThat(column("n")).containsExactly(1L);
        assertThatThrownBy(sync()::run).hasMessageContainingAll("Cannot list", "other");
    }
}
