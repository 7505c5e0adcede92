package dev.tapline.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.files.FilesConfig;
import dev.tapline.memory.MemoryTap;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.singer.MetadataColumns;
import dev.tapline.spi.Transform;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.transform.Transforms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Verify, repair and backfill from files and from memory. The databases' are among the proofs. */
class ReconcileTest {

    private static final Schema ITEMS = Schema.of(
            "items", Column.of("id", Type.INTEGER), Column.of("tick", Type.INTEGER), Column.of("email", Type.TEXT));

    private final MemoryTarget target = Targets.memory();
    private final StateStore store = StateStores.memory();
    private final List<Row> items = new ArrayList<>();
    private int clock;

    @TempDir
    Path folder;

    @Test
    void theManualsExample() {
        fill(20);
        Sync sync = fromMemory(true).withState(store);
        sync.run();
        items.remove(3);

        // snippet: verify
        VerifyReport report = sync.verify();
        if (!report.isEqual()) {
            System.out.println(report);
            sync.repair();
        }
        // end snippet

        assertThat(report.toString()).contains("items: extra {\"id\":3}", "would add 0 row(s), update 0 and remove 1");
        assertThat(target.rows("items")).hasSize(19);
    }

    @Test
    void showsNoValueThatATransformHides() {
        fill(3);
        fromMemory(false).run();
        Sync masked = fromMemory(false).map(Transforms.mask("email"));

        VerifyReport report = masked.verify();

        assertThat(report.stream("items").extra()).isEqualTo(3);
        assertThat(report + " " + report.toJson()).doesNotContain("@example");
    }

    @Test
    void showsNoValueOfAHiddenColumnWhoseNameAnotherHasTaken() {
        fill(3);
        fromMemory(false).run();

        for (Sync hiding : List.of(
                fromMemory(false).map(Transforms.drop("email")),
                fromMemory(false).select("items", stream -> stream.exclude("email")))) {
            VerifyReport report = hiding.map(Transforms.rename("tick", "email")).verify();

            assertThat(report.stream("items").extra()).isEqualTo(3);
            assertThat(report.toJson().toString()).doesNotContain("@example");
        }
    }

    @Test
    void aColumnThatDiffersInEveryRunCanBeLeftOut() {
        fill(3);
        AtomicLong counter = new AtomicLong();
        Sync sync = fromMemory(true)
                .map(Transform.rows(row -> row.with("tick", counter.incrementAndGet())))
                .map(MetadataColumns.transform());
        sync.run();

        assertThat(sync.verify().stream("items").columns()).isEqualTo(Map.of("tick", 3L));
        assertThat(sync.withUnverifiedColumns("tick").verify().isEqual()).isTrue();
    }

    @Test
    void valuesThatHaveChangedRowsAreFound() {
        fill(2_000);
        Sync sync = fromMemory(true);
        sync.run();
        items.replaceAll(row -> row.with("tick", 1_999 - (Long) row.get("id")));

        assertThat(sync.verify().stream("items").different()).isEqualTo(2_000);
        sync.repair();
        assertThat(target.rows("items"))
                .containsExactlyElementsOf(
                        items.stream().map(row -> row.as(ITEMS.withKey("id"))).toList());
    }

    @Test
    void aRangeIsOfTheValuesThatTheTableHas() {
        fill(10);
        Sync sync = fromMemory(false).withState(store).map(Transforms.rename("tick", "n"));
        sync.withCatalog(incremental(false)).run();
        items.replaceAll(row -> row.with("email", "new"));

        sync.withCatalog(incremental(false)).backfill("items", 2, "4");

        assertThat(target.rows("items"))
                .hasSize(10)
                .filteredOn(row -> "new".equals(row.get("email")))
                .extracting(row -> row.get("n"))
                .containsExactly(2L, 3L);
        assertThatThrownBy(() -> sync.backfill("items", 2, 4)).hasMessageContaining("no replication key");
        assertThatThrownBy(() -> sync.withCatalog(incremental(false)).backfill("items", 4, 4))
                .hasMessageContaining("is empty");
        assertThatThrownBy(() -> sync.withCatalog(incremental(false)).backfill("items", "May", 4))
                .hasMessageContaining("May is no integer");
    }

    @Test
    void theLastLoadedFileWinsAndNewFilesArePending() throws IOException {
        write("a.csv", "id,v,note\n1,a,kept\n");
        write("b.csv", "id,v\n1,b\n");
        Sync sync = fromFiles(Map.of("primary_key", "id"));
        sync.run();
        write("a.csv", "id,v,note\n1,a,kept\n");
        write("c.csv", "id,v\n2,c\n");

        assertThat(sync.verify().isEqual()).isTrue();
        assertThat(sync.verify().stream("items").pending()).isOne();
    }

    @Test
    void aRepairKeepsTheRowsOfAFileUnderItsTag() throws IOException {
        write("a.csv", "id,v\n1,a\n2,a\n");
        Sync sync = fromFiles(Map.of("on_changed_file", "replace"));
        sync.map(Transforms.filter(row -> row.get("id").equals(1L))).run();

        assertThat(sync.repair().stream("items").missing()).isOne();
        write("a.csv", "id,v\n3,b\n");
        assertThat(sync.verify().isEqual()).isTrue();
        sync.run();
        assertThat(column("id")).containsExactly(3L);
    }

    @Test
    void aRepairRefusesWhereTheDifferencesMayNotBeReal() throws IOException {
        write("a.csv", "id\n" + IntStream.range(0, 50).mapToObj(n -> n + "\n").collect(Collectors.joining()));
        write("b.csv", "id\n77\n");
        Sync sync = fromFiles(Map.of());
        assertThatThrownBy(sync::repair).hasMessageContaining("no bookmark");
        sync.run();

        write("b.csv", "id\n78\n");
        assertThat(sync.verify().stream("items").warnings())
                .singleElement()
                .asString()
                .contains("on_changed_file");
        assertThatThrownBy(sync::forceRepair).hasMessageContaining("on_changed_file");
        write("b.csv", "");
        assertThatThrownBy(sync::forceRepair).hasMessageContaining("not whole");
        Files.delete(folder.resolve("b.csv"));
        assertThatThrownBy(sync::repair).hasMessageContaining("only archived");
        assertThat(column("id")).hasSize(51);
        sync.forceRepair();
        assertThat(column("id")).hasSize(50);
    }

    @Test
    void deadLettersAreReplayedFromTheFilesThatHadThem() throws IOException {
        write("a.csv", "id,v\n1,fine\n2,odd\n");
        write("b.csv", "id,v\n3,fine\n");
        write("c.csv", "id,v\n4,late\n");
        Sync sync = fromFiles(Map.of());
        AtomicBoolean strict = new AtomicBoolean(true);
        target.rejecting(row -> strict.get() && !"fine".equals(row.get("v")));
        sync.onBadRecord(bad -> {}).run();
        strict.set(false);

        // snippet: backfill
        Backfill rejected = new Backfill.Rejected("items");
        System.out.println(sync.dryRun(rejected));
        SyncReport report = sync.backfill(rejected);
        // end snippet

        assertThat(report.rowsRead()).isEqualTo(3);
        assertThat(column("id")).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
        assertThat(sync.backfill(rejected).warnings())
                .singleElement()
                .asString()
                .contains("Nothing was loaded");
        assertThat(sync.run().rowsRead()).isZero();
    }

    @Test
    void aFileIsLoadedAgainAsItIsNow() throws IOException {
        write("a.csv", "id\n1\n2\n");
        write("b.csv", "id\n3\n");
        Sync sync = fromFiles(Map.of());
        sync.run();
        State before = store.load().state();
        sync.backfill(new Backfill.File("items", "a.csv"));
        assertThat(store.load().state()).isEqualTo(before);

        write("a.csv", "id\n5\n");
        assertThat(sync.dryRun(new Backfill.File("items", "a.csv")).deletions())
                .singleElement()
                .asString()
                .endsWith("a.csv");
        sync.backfill(new Backfill.File("items", folder.resolve("a.csv").toString()));
        sync.run();
        assertThat(column("id")).containsExactly(3L, 5L);
        assertThatThrownBy(() -> sync.backfill(new Backfill.File("items", "a.cvs")))
                .hasMessageContaining("a.csv");
    }

    @Test
    void loadingMondayAgainDoesNotUndoTuesday() throws IOException {
        write("monday.csv", "id,v\n1,monday\n2,monday\n");
        write("tuesday.csv", "id,v\n1,tuesday\n3,tuesday\n");
        Sync sync = fromFiles(Map.of("primary_key", "id"));
        sync.run();
        Backfill monday = new Backfill.File("items", "monday.csv");

        sync.map(Transform.rows(row -> row.with("v", row.get("v") + "!"))).backfill(monday);

        assertThat(column("v")).containsExactly("tuesday!", "monday!", "tuesday");
        Files.delete(folder.resolve("tuesday.csv"));
        assertThatThrownBy(() -> sync.backfill(monday)).hasMessageContaining("might undo their updates");
    }

    @Test
    void aBackfillUpdatesARowThatHasLeftItsRangeAndRemovesOneThatHasGone() {
        fill(10);
        Sync sync = fromMemory(true).withState(store).withCatalog(incremental(true));
        sync.run();
        items.set(5, items.get(5).with("tick", -5_000L));
        items.remove(6);

        sync.backfill("items", 4, 8);

        assertThat(column("tick")).containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L, -5_000L, 7L, 8L, 9L);
    }

    @Test
    void aBackfillDoesNotEmptyARangeThatTheSourceHasPurged() {
        fill(10);
        Sync sync = fromMemory(false).withState(store).withCatalog(incremental(false));
        sync.run();
        assertThat(sync.dryRun(new Backfill.Range("items", 0, 5)).deletions().get(0))
                .endsWith("there are 5");
        items.subList(0, 5).clear();

        assertThatThrownBy(() -> sync.backfill("items", 0, 5)).hasMessageContaining("the table has 5");
        assertThatThrownBy(() -> sync.dryRun(new Backfill.Range("items", 0, 5)))
                .hasMessageContaining("no rows in that range");
        assertThat(column("id")).hasSize(10);
    }

    @Test
    void aBackfillDoesNotRepeatRowsThatWereLoadedWithoutItsColumn() {
        fill(10);
        items.add(Row.of(ITEMS, 10L, null, "none"));
        Sync sync = fromMemory(false).withState(store).withCatalog(incremental(false));
        sync.run();
        sync.backfill("items", 0, 5);

        assertThatThrownBy(() -> sync.map(Transforms.rename("tick", "n")).backfill("items", 0, 5))
                .hasMessageContaining("11 of its rows have no n");
        assertThat(column("id")).hasSize(11);
    }

    @Test
    void aBookmarkOnAnotherKeyIsNone() {
        fill(20);
        Sync sync = fromMemory(false).withState(store);
        sync.select("items", stream -> stream.incremental("id").exclude("tick")).run();
        Sync changed = sync.select("items", stream -> stream.incremental("tick"));

        assertThatThrownBy(changed::forceRepair).hasMessageContaining("no bookmark");
        assertThat(column("id")).hasSize(20);
    }

    @Test
    void aFileThatWasOverwrittenCountsAsGoneUnlessItIsACorrection() throws IOException {
        write(
                "all.csv",
                "id,v\n" + IntStream.range(0, 50).mapToObj(n -> n + ",all\n").collect(Collectors.joining()));
        write("delta.csv", "id,v\n1,monday\n50,monday\n");
        Sync sync = fromFiles(Map.of("primary_key", "id"));
        sync.run();
        write("delta.csv", "id,v\n2,tuesday\n");

        for (int runs = 0; runs < 2; runs++) {
            assertThatThrownBy(sync::repair).hasMessageContaining("were overwritten");
            assertThatThrownBy(() -> sync.backfill(new Backfill.File("items", "all.csv")))
                    .hasMessageContaining("might undo their updates");
            sync.run();
        }
        assertThat(column("v")).filteredOn("monday"::equals).hasSize(2);

        fromFiles(Map.of("primary_key", "id", "on_changed_file", "replace")).repair();
        assertThat(column("v")).hasSize(50).doesNotContain("monday");
    }

    @Test
    void aRepairKeepsTheDeliveryThatAnAppendedOneIsAboutToFollow() throws IOException {
        write("a.csv", "id\n" + IntStream.range(0, 50).mapToObj(n -> n + "\n").collect(Collectors.joining()));
        write("b.csv", "id\n77\n");
        Sync sync = fromFiles(Map.of("on_changed_file", "append"));
        sync.run();
        write("b.csv", "id\n78\n");

        assertThatThrownBy(sync::repair).hasMessageContaining("were overwritten");
    }

    @Test
    void theEarlierRowsOfAFileThatGrewDoNotUndoALaterFile() throws IOException {
        write("a.csv", "id,v\n1,a\n2,a\n");
        write("b.csv", "id,v\n1,b\n2,b\n");
        Sync sync = fromFiles(Map.of("primary_key", "id"));
        sync.run();
        write("b.csv", "id,v\n1,b\n2,b\n3,b\n");
        sync.run();
        sync.backfill(new Backfill.File("items", "a.csv"));
        write("a.csv", "id,v\n1,a\n2,a\n2,again\n");
        sync.run();

        assertThat(sync.repair().stream("items").isEqual()).isTrue();
        assertThatThrownBy(() -> sync.backfill(new Backfill.File("items", "a.csv")))
                .hasMessageContaining("grew after later files");
        assertThat(column("v")).containsExactlyInAnyOrder("b", "again", "b");
        assertThat(sync.map(Transforms.mask("v")).verify().stream("items").different())
                .isEqualTo(3);
    }

    @Test
    void aRepairKeepsTheRowOfARecordThatHasBecomeBad() {
        fill(20);
        fromMemory(true).run();
        Sync strict = fromMemory(true)
                .map(Transform.rows(row -> {
                    if (row.get("id").equals(5L)) {
                        throw new DataException("it is five");
                    }
                    return row;
                }))
                .onBadRecord(bad -> {});

        assertThatThrownBy(strict::repair).hasMessageContaining("Mend the records");
        assertThat(strict.forceRepair().stream("items").extra()).isOne();
    }

    private void fill(int rows) {
        LongStream.range(0, rows).forEach(n -> items.add(Row.of(ITEMS, n, n, "user" + n + "@example.com")));
    }

    private MemoryTap tap(boolean keyed) {
        return keyed ? Taps.of(ITEMS, items).withKey("id") : Taps.of(ITEMS, items);
    }

    private Catalog incremental(boolean keyed) {
        return tap(keyed).discover().select("items", stream -> stream.incremental("tick"));
    }

    private Sync fromMemory(boolean keyed) {
        return Sync.from(tap(keyed)).to(target);
    }

    private Sync fromFiles(Map<String, ?> options) {
        Map<String, Object> table = new HashMap<>(options);
        table.put("path", folder.toString());
        return Sync.from(Taps.files(FilesConfig.fromMap(Map.of("tables", Map.of("items", table)))))
                .to(target)
                .withState(store);
    }

    private void write(String name, String text) throws IOException {
        Files.setLastModifiedTime(Files.writeString(folder.resolve(name), text), FileTime.fromMillis(++clock * 1_000L));
    }

    private List<Object> column(String name) {
        return target.rows("items").stream().map(row -> row.get(name)).toList();
    }
}
