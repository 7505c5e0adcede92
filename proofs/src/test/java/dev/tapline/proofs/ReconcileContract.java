package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.data.ConfigException;
import dev.tapline.files.FilesConfig;
import dev.tapline.reconcile.Backfill;
import dev.tapline.reconcile.VerifyReport;
import dev.tapline.reconcile.VerifyReport.Comparison;
import dev.tapline.reconcile.VerifyReport.Kind;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.ProtocolSteps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verify, repair and backfill between two schemas of a database. */
abstract class ReconcileContract {

    final String from = Servers.newName();
    final String into = Servers.newName();
    final StateStore store = StateStores.memory();
    private final List<AutoCloseable> opened = new ArrayList<>();

    @TempDir
    Path folder;

    abstract void execute(String sql);

    abstract List<List<String>> query(String sql);

    abstract Connector tap(String schema);

    abstract Connector target(String schema);

    /** Returns definitions and values for columns of the types that only this database has. */
    abstract List<String> ownTypes();

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable connector : opened) {
            connector.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void findsAndRepairsAChangedCellAMissingRowAndADuplicate(boolean keyed) {
        Sync sync = incremental(keyed, target());
        sync.run();
        assertThat(sync.verify().isEqual()).isTrue();
        execute("UPDATE " + into + ".orders SET note = 'wrong' WHERE id = 7; DELETE FROM " + into
                + ".orders WHERE id = 8");
        allowDuplicates();
        execute("INSERT INTO " + into + ".orders (id, at, note) SELECT id, at, note FROM " + into
                + ".orders WHERE id = 9");
        State before = store.load().state();

        Comparison found = sync.verify().stream("orders");
        assertThat(found.examples())
                .extracting(
                        VerifyReport.Example::kind,
                        example -> example.key().get("id").asLong(),
                        VerifyReport.Example::columns)
                .containsExactlyInAnyOrderElementsOf(
                        keyed
                                ? List.of(
                                        tuple(Kind.DIFFERENT, 7L, List.of("note")),
                                        tuple(Kind.MISSING, 8L, List.of()),
                                        tuple(Kind.EXTRA, 9L, List.of()))
                                : List.of(
                                        tuple(Kind.MISSING, 7L, List.of()),
                                        tuple(Kind.EXTRA, 7L, List.of()),
                                        tuple(Kind.MISSING, 8L, List.of()),
                                        tuple(Kind.EXTRA, 9L, List.of())));

        assertThat(sync.repair().stream("orders")).isEqualTo(found);
        assertThat(rows(into)).isEqualTo(rows(from));
        assertThat(store.load().state()).isEqualTo(before);
        sync.fullRefresh().run();
        assertThat(rows(into)).isEqualTo(rows(from));
    }

    @Test
    void valuesOfEveryTypeCompareAsTheTableHoldsThemAndCanBeRemoved() {
        execute("CREATE SCHEMA " + from + "; CREATE TABLE " + from
                + ".orders (id SMALLINT, \"Odd name\" CHAR(5), d DECIMAL(38,10), r REAL, f FLOAT8, b BOOLEAN,"
                + " day DATE, t TIME, ts TIMESTAMP, tz TIMESTAMPTZ, empty VARCHAR(4), "
                + ownTypes().get(0) + "); INSERT INTO " + from
                + ".orders VALUES (1, 'a', 1234567890123456789012345678.5, 0.1, 0.30000000000000004, true, '2024-02-29', '01:02:03.000004',"
                + " '2024-01-01 00:00:00.5', '2024-01-01 00:00:00+05', '', "
                + ownTypes().get(1) + "); INSERT INTO " + from + ".orders (id) VALUES (2)");
        Tap tap = open(tap(from).tap());
        Sync sync = Sync.from(tap).to(target()).withCatalog(tap.discover().select("orders"));
        sync.run();
        assertThat(sync.verify().isEqual()).as(() -> sync.verify().toString()).isTrue();

        execute("UPDATE " + into + ".orders SET empty = NULL");
        assertThat(sync.forceRepair().stream("orders").extra()).isOne();
        assertThat(sync.verify().isEqual()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rowsPastTheBookmarkAreNoDifferencesAndDeletesAreCarriedOver(boolean keyed) {
        Sync sync = incremental(keyed, target());
        sync.run();
        execute("INSERT INTO " + from
                + ".orders VALUES (100, '2024-06-01', 'new'), (101, '2024-03-01', 'tie'), (102, NULL, 'no key')");
        assertThat(sync.verify().isEqual()).isTrue();
        assertThat(sync.verify().stream("orders").pending()).isEqualTo(3);

        execute("DELETE FROM " + from + ".orders WHERE id <= 7");
        assertThatThrownBy(sync::repair)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("remove 7 of its 60 rows");
        assertThat(rows(into)).hasSize(60);
        sync.forceRepair();
        assertThat(rows(into)).hasSize(53);
        sync.run();
        assertThat(rows(into)).isEqualTo(rows(from));
    }

    @Test
    void rowsOfAnotherSourceAreNeitherExtraNorRemoved() {
        Sync first = incremental(false, target());
        first.run();
        write("in/a.csv", "id,at,note\n500,2024-02-05T00:00:00Z,other\n");
        Sync second = files(Map.of(), target());
        second.run();
        assertThat(List.of(first.verify(), second.verify())).allMatch(VerifyReport::isEqual);

        execute("DELETE FROM " + from + ".orders WHERE id = 1");
        first.repair();
        first.backfill("orders", "2024-02-01", "2024-03-01");
        assertThat(rows(into)).hasSize(60);
        assertThat(List.of(first.verify(), second.verify())).allMatch(VerifyReport::isEqual);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBackfillReplacesJustItsRange(boolean keyed) {
        Sync sync = incremental(keyed, target());
        sync.run();
        State before = store.load().state();
        execute("UPDATE " + from + ".orders SET note = 'mended'; DELETE FROM " + from + ".orders WHERE id = 40");

        assertThat(sync.dryRun(new Backfill.Range("orders", "2024-02-01", "2024-03-01"))
                        .deletions())
                .singleElement()
                .asString()
                .contains("at from 2024-02-01T00:00:00Z to before 2024-03-01T00:00:00Z");
        SyncReport report = sync.backfill("orders", LocalDate.of(2024, 2, 1), Instant.parse("2024-03-01T00:00:00Z"));

        assertThat(report.stream("orders").table().orElseThrow()).isEqualTo(new TableChanges(28, 0, 29, 0));
        // A key that has left the range is looked for in the rest of the table.
        assertThat(report.rowsRead()).isEqualTo(keyed ? 59 : 28);
        assertThat(query("SELECT MIN(id), MAX(id), COUNT(*) FROM " + into + ".orders WHERE note = 'mended'"))
                .containsExactly(List.of("31", "59", "28"));
        assertThat(store.load().state()).isEqualTo(before);

        execute("INSERT INTO " + from + ".orders VALUES (100, '2024-06-01', 'new')");
        sync.backfill("orders", "2024-04-01", "2024-05-01");
        if (keyed) {
            sync.backfill("orders", "2024-06-01", "2024-07-01");
        } else {
            assertThatThrownBy(() -> sync.backfill("orders", "2024-06-01", "2024-07-01"))
                    .hasMessageContaining("Sync first");
        }
        sync.run();
        assertThat(query("SELECT COUNT(*) FROM " + into + ".orders WHERE id = 100"))
                .containsExactly(List.of("1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"after save pending", "after commit"})
    void aRepairOrBackfillThatDiesIsFinishedOnce(String step) {
        TwoPhaseTarget target = target();
        Sync sync = incremental(false, target);
        sync.run();
        AtomicBoolean dead = new AtomicBoolean();
        ProtocolSteps steps = new ProtocolSteps(now -> {
            if (dead.get() || now.equals(step)) {
                dead.set(true);
                throw new IllegalStateException("killed");
            }
        });
        Sync dying = orders(steps.of(target)).withState(steps.of(store));

        for (Consumer<Sync> work :
                List.<Consumer<Sync>>of(Sync::repair, it -> it.backfill("orders", "2024-01-01", "2024-02-01"))) {
            dead.set(false);
            execute("UPDATE " + into + ".orders SET note = 'wrong' WHERE id = 7");
            assertThatThrownBy(() -> work.accept(dying)).hasMessageContaining("killed");
            assertThatThrownBy(sync::verify).hasMessageContaining("pending commit");
            sync.run();
            assertThat(rows(into)).isEqualTo(rows(from));
        }
    }

    @Test
    void aRepairRemovesNothingFromATableThatHasChangedSinceItWasCompared() {
        TwoPhaseTarget target = target();
        incremental(false, target).run();
        execute("DELETE FROM " + from + ".orders WHERE id = 7");
        ProtocolSteps steps = new ProtocolSteps(now -> {
            if (now.equals("before commit")) {
                execute("INSERT INTO " + into + ".orders SELECT * FROM " + into + ".orders WHERE id = 7");
            }
        });

        assertThatThrownBy(orders(steps.of(target)).withState(store)::repair)
                .hasMessageContaining("changed since it was compared");
        assertThat(rows(into)).hasSize(61);
    }

    @Test
    void textFromFilesComparesInTheTypesOfATableThatWasThereBefore() {
        execute(
                "CREATE SCHEMA " + into + "; CREATE TABLE " + into
                        + ".orders (id VARCHAR(9), price DECIMAL(9,3), ok BOOLEAN, at TIMESTAMP, code CHAR(4), more INTEGER DEFAULT 5)");
        write("in/a.csv", "id,price,ok,at,code\n1,1.50,yes,2024-01-02,ab\n2,3,no,2024-01-03,\n");
        Sync sync = files(Map.of("column_types", Map.of("price", "text", "ok", "text")), target());
        sync.run();

        assertThat(sync.verify().isEqual()).as(() -> sync.verify().toString()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"jsonl", "csv", "parquet"})
    void filesOnS3HoldWhatATableHad(String format) {
        Sync sync = incremental(
                true,
                open(new Connector(
                                "s3",
                                Servers.s3()
                                        .with("s3_bucket", Servers.S3.createBucket())
                                        .with("format", format))
                        .target()));
        sync.run();
        execute("UPDATE " + from + ".orders SET note = 'new', at = '2024-06-01' WHERE id = 1");
        sync.run();
        assertThat(sync.verify().isEqual()).isTrue();

        execute("UPDATE " + from + ".orders SET note = 'unseen' WHERE id = 2");
        assertThat(sync.repair().stream("orders").columns()).isEqualTo(Map.of("note", 1L));
        assertThat(sync.verify().isEqual()).isTrue();
    }

    /** Lets the destination have a key twice. */
    void allowDuplicates() {}

    <T extends AutoCloseable> T open(T connector) {
        opened.add(connector);
        return connector;
    }

    void write(String name, String text) {
        Disk.unchecked(() -> {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.setLastModifiedTime(Files.writeString(folder.resolve(name), text), FileTime.fromMillis(1));
        });
    }

    Sync files(Map<String, ?> options, Target target) {
        Map<String, Object> table = new HashMap<>(options);
        table.put("path", folder.resolve("in").toString());
        return Sync.from(Taps.files(FilesConfig.fromMap(Map.of("tables", Map.of("orders", table)))))
                .to(target)
                .withState(StateStores.memory());
    }

    private TwoPhaseTarget target() {
        return open(target(into).target());
    }

    /** Row n is of the nth day after New Year's Day, so that February has 31 to 59. */
    Sync incremental(boolean keyed, Target target) {
        execute("CREATE SCHEMA " + from + "; CREATE TABLE " + from + ".orders (id BIGINT"
                + (keyed ? " PRIMARY KEY" : "") + ", at TIMESTAMP, note VARCHAR(20));"
                + " INSERT INTO " + from + ".orders VALUES "
                + IntStream.rangeClosed(1, 60)
                        .mapToObj(
                                n -> "(" + n + ", '" + LocalDate.of(2024, 1, 1).plusDays(n) + "', 'n" + n + "')")
                        .collect(Collectors.joining(", ")));
        return orders(target).withState(store);
    }

    private Sync orders(Target target) {
        Tap tap = open(tap(from).tap());
        return Sync.from(tap)
                .to(target)
                .withCatalog(tap.discover().select("orders", orders -> orders.incremental("at")));
    }

    private List<List<String>> rows(String schema) {
        return query("SELECT id, CAST(at AS DATE), note FROM " + schema + ".orders ORDER BY 1, 2, 3");
    }
}
