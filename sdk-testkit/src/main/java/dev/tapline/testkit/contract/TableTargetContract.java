package dev.tapline.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.spi.Load;
import dev.tapline.spi.Output;
import dev.tapline.spi.Split;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.transform.Transforms;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a target must also do if it can update and delete rows and retype columns, as a database can. */
public abstract class TableTargetContract extends TwoPhaseTargetContract {
    private static final Schema PEOPLE = Schema.of(
                    "people", Column.of("id", Type.INTEGER), Column.of("name", Type.TEXT))
            .withKey("id");
    private static final Schema NUMBERS = CountingTap.schema("numbers");

    @Test
    void theLastRecordOfAKeyWinsWithinALoadAndAcrossRuns() {
        load(Row.of(PEOPLE, 1, "old"), Row.of(PEOPLE, 2, "old"), Row.of(PEOPLE, 3, "kept"));

        load(Row.of(PEOPLE, 1, "first"), Row.of(PEOPLE, 2, null), Row.of(PEOPLE, 1, "last"), Row.of(PEOPLE, 4, "new"));

        assertStored(
                PEOPLE,
                List.of(
                        Row.of(PEOPLE, 1, "last"),
                        Row.of(PEOPLE, 2, null),
                        Row.of(PEOPLE, 3, "kept"),
                        Row.of(PEOPLE, 4, "new")));
    }

    @Test
    void aDeleteRemovesTheRowOfItsKeyInTheOrderOfTheRecords() {
        load(Row.of(PEOPLE, 1, "gone"), Row.of(PEOPLE, 2, "old"), Row.of(PEOPLE, 3, "kept"));

        load(
                delete(1),
                delete(2),
                Row.builder(PEOPLE).set(0, 2).build(0),
                Row.of(PEOPLE, 4, "brief"),
                delete(4),
                delete(5));

        assertStored(PEOPLE, List.of(Row.of(PEOPLE, 2, null), Row.of(PEOPLE, 3, "kept")));
    }

    @Test
    void theLastSplitInThePlanWinsWhicheverFinishesFirst() {
        CountDownLatch secondIsRead = new CountDownLatch(1);
        Tap tap = new Tap() {
            @Override
            public Catalog discover() {
                return Catalog.of(CatalogStream.of(PEOPLE));
            }

            @Override
            public List<Split> plan(Catalog selected, State from) {
                return Stream.of("first", "second")
                        .map(name -> new Split("people", Json.object().with("name", name)))
                        .toList();
            }

            @Override
            public void read(Split split, Output out) {
                String name = split.work().get("name").asText();
                if (name.equals("first")) {
                    assertThatCode(secondIsRead::await).doesNotThrowAnyException();
                    out.rows(Batch.of(PEOPLE, List.of(Row.of(PEOPLE, 1, "padding"))));
                }
                out.rows(Batch.of(PEOPLE, List.of(Row.of(PEOPLE, 1, name))));
                secondIsRead.countDown();
            }
        };

        Sync.from(tap).to(target()).withParallelism(2).run();

        assertStored(PEOPLE, List.of(Row.of(PEOPLE, 1, "second")));
    }

    @Test
    void keysThatDifferOnlyInCaseOrTrailingSpacesStayApart() {
        Schema schema = PEOPLE.withKey("name");

        load(Row.of(schema, 1, "a"), Row.of(schema, 2, "a "));
        load(Row.of(schema, 3, "A"), Row.of(schema, 4, "a "));

        assertStored(schema, List.of(Row.of(schema, 1, "a"), Row.of(schema, 3, "A"), Row.of(schema, 4, "a ")));
    }

    @Test
    void addsColumnsAndLeavesAloneThoseThatALoadLacks() {
        Schema later = Schema.of("people", Column.of("born", Type.DATE), Column.of("id", Type.INTEGER))
                .withKey("id");
        load(Row.of(PEOPLE, 1, "Ada"), Row.of(PEOPLE, 2, "Bo"));

        SyncReport report = load(Row.of(later, LocalDate.of(1815, 12, 10), 1));

        Schema both = PEOPLE.merge(later);
        assertStored(both, List.of(Row.of(both, 1, "Ada", LocalDate.of(1815, 12, 10)), Row.of(both, 2, "Bo", null)));
        assertThat(report.schemaChanges()).singleElement().asString().contains("born");
    }

    @Test
    void widensAColumnAndKeepsItsValues() {
        Schema whole = Schema.of("wide", Column.of("n", Type.INTEGER), Column.of("day", Type.DATE));
        Schema exact = Schema.of("wide", Column.of("n", Type.DECIMAL), Column.of("day", Type.TIMESTAMP));
        Schema text = exact.with(Column.of("n", Type.TEXT));
        List<Row> rows = List.of(
                Row.of(whole, Long.MAX_VALUE, LocalDate.of(2024, 1, 31)),
                Row.of(exact, new BigDecimal("0.5"), Instant.parse("2024-02-01T10:00:00Z")),
                Row.of(exact, new BigDecimal("0.123456789012345"), null));
        rows.forEach(this::load);
        assertStored(exact, rows.stream().map(row -> row.as(exact)).toList());
        Row words = Row.of(text, "seven", null);

        SyncReport report = load(words);

        assertStored(
                text,
                Stream.concat(rows.stream(), Stream.of(words))
                        .map(row -> row.as(text))
                        .toList());
        assertThat(report.schemaChanges()).singleElement().asString().contains("wide.n");
    }

    @Test
    void anActivationLeavesExactlyTheRowsOfItsVersion() {
        send(record(1, 1), activate(1));

        send(record(2, 2), record(3, 2), state(), record(4, 2), activate(2));

        assertNumbers(2, 3, 4);
    }

    @Test
    void theSameVersionAgainRemovesNothing() {
        send(activate(1), record(1, 1));

        send(activate(1), record(2, 1));
        send(activate(1));

        assertNumbers(1, 2);
    }

    @Test
    void aVersionWithoutRowsEmptiesTheTable() {
        send(record(1, 1), activate(1));

        send(activate(2));

        assertNumbers();
    }

    @Test
    void aLeadingActivationWaitsForACleanEndAndSparesRowsWithoutAVersion() {
        load(Row.of(NUMBERS, 9));
        send(activate(1), record(1, 1), state());
        assertNumbers(9, 1);

        assertThatThrownBy(() -> send(activate(2), state(), "{\"type\": \"REC")).isInstanceOf(DataException.class);
        assertNumbers(9, 1);

        send(activate(2), record(2, 2), state());
        assertNumbers(9, 2);
    }

    @Test
    void aNewVersionsRowsStayOutOfSightUntilItsActivation() {
        send(record(1, 1), activate(1));
        List<Long> commits = new ArrayList<>();
        TwoPhaseTarget watched = new ForwardingTarget(target()) {
            @Override
            public List<String> commit(Load load) {
                commits.add(load.rows());
                return super.commit(load);
            }
        };

        send(watched, activate(2), record(2, 2), state(), record(3, 2), activate(2));
        send(watched, activate(2), record(4, 2), state(), record(5, 2));

        assertThat(commits).containsExactly(2L, 1L, 1L);
        assertNumbers(2, 3, 4, 5);
    }

    @Test
    void theActiveVersionNeverRemovesRowsWithoutAVersionLater() {
        load(Row.of(NUMBERS, 9));
        send(activate(1), record(1, 1), state());

        send(activate(1), record(2, 1), activate(1));

        assertNumbers(9, 1, 2);
    }

    @Test
    void aTrailingActivationRemovesRowsWithoutAVersion() {
        load(Row.of(NUMBERS, 9));

        send(activate(1), record(1, 1), activate(1));

        assertNumbers(1);
    }

    @Test
    void anUpsertLeavesAloneTheValuesThatARecordLacks() {
        Schema wide = PEOPLE.with(Column.of("city", Type.TEXT));
        load(Row.of(wide, 1, "Ada", "London"), Row.of(wide, 2, "Bo", "Oslo"), Row.of(wide, 3, "Cy", "Rome"));

        load(Stream.of(
                        "{'id':1,'name':'Ada L.'}",
                        "{'id':2,'city':null}",
                        "{'id':3,'city':'Bari'}",
                        "{'id':3,'name':'Cyd'}",
                        "{'id':3,'city':'Pisa'}",
                        "{'id':4,'name':'Di','city':'Bern'}",
                        "{'id':4,'name':'Dee'}")
                .map(json ->
                        Row.fromJson(wide, Json.parse(json.replace('\'', '"')).asObject()))
                .toArray(Row[]::new));

        assertStored(
                wide,
                List.of(
                        Row.of(wide, 1, "Ada L.", "London"),
                        Row.of(wide, 2, "Bo", null),
                        Row.of(wide, 3, "Cyd", "Pisa"),
                        Row.of(wide, 4, "Dee", "Bern")));
    }

    @Test
    void anIncrementalStreamNeitherDeletesNorRepeatsWhateverItsState() {
        StateStore eu = StateStores.memory();
        sync(PlaceTap.incremental("eu", 1, 2, 2), eu).run();
        State older = eu.load().state();
        sync(PlaceTap.incremental("us", 2, 7), StateStores.memory()).run();
        sync(PlaceTap.incremental("eu", 2, 2, 3), eu).run();

        sync(PlaceTap.incremental("eu", 3, 4), StateStores.memory(older)).run();
        sync(PlaceTap.incremental("eu", 2, 2, 2, 4), StateStores.memory()).run();
        SyncReport refreshed =
                sync(PlaceTap.incremental("eu", 4, 5), eu).fullRefresh().run();

        assertNumbers(1, 2, 2, 2, 3, 4, 5, 2, 7);
        assertThat(refreshed.stream("numbers"))
                .extracting(s -> s.read(), s -> s.written(), s -> s.skipped(), s -> s.table())
                .containsExactly(2L, 1L, 1L, Optional.of(new TableChanges(1, 0, 0, 1)));
    }

    @Test
    void aWholeReadReplacesOnlyItsOwnRows() {
        sync(PlaceTap.inFull("eu", 1, 2), StateStores.memory()).run();
        StateStore us = StateStores.memory();
        sync(PlaceTap.incremental("us", 7, 8), us).run();

        SyncReport report = sync(PlaceTap.inFull("eu", 3), StateStores.memory()).run();
        assertNumbers(3, 7, 8);
        assertThat(report.stream("numbers").table()).contains(new TableChanges(1, 0, 2, 0));

        sync(PlaceTap.incremental("us", 8, 9), us).rebuild().run();
        assertNumbers(3, 8, 9);

        sync(PlaceTap.inFull("us"), us).run();
        assertNumbers(3);
    }

    @Test
    void aWholeReadOfASourceThatTheTableDoesNotKnowIsRefused() {
        StateStore eu = StateStores.memory();
        sync(PlaceTap.inFull("eu", 1), eu).run();
        StateStore other = StateStores.memory();

        assertThatThrownBy(sync(PlaceTap.inFull("us", 7), other)::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(
                        "the rows of us", "it has rows of eu", "mode set to replace", "a table of its own");
        assertThatThrownBy(sync(PlaceTap.incremental("us", 7), other).rebuild()::run)
                .isInstanceOf(ConfigException.class);
        assertThatThrownBy(() -> send(record(7, 9), activate(9))).isInstanceOf(ConfigException.class);
        assertNumbers(1);
        assertThat(other.load()).isEqualTo(SavedState.NONE);

        sync(PlaceTap.inFull("eu, moved, with its state", 2), eu).run();
        assertNumbers(2);
    }

    @Test
    void aReadThatIsNotWholeReplacesNothing() {
        StateStore store = StateStores.memory();
        Consumer<Output> passOver = out -> out.incomplete("numbers", "a file is damaged");
        sync(PlaceTap.inFull("eu", 1, 2).first(passOver), store).run();
        assertNumbers(1, 2);

        SyncReport report =
                sync(PlaceTap.inFull("eu", 2, 3).first(passOver), store).run();

        assertNumbers(1, 2);
        assertThat(report.stream("numbers").skipped()).isEqualTo(2);
        assertThat(report.warnings()).singleElement().asString().contains("a file is damaged");
        assertThatThrownBy(sync(PlaceTap.incremental("eu", 3).first(passOver), store)
                        .rebuild()::run)
                .hasMessageContainingAll("Cannot rebuild", "a file is damaged");
        assertNumbers(1, 2);
    }

    @Test
    void theRowsOfATagAreRemovedWithTheLoadThatFollows() {
        StateStore store = StateStores.memory();
        sync(PlaceTap.incremental("a.csv", 1, 1).first(out -> out.tag("a")), store)
                .run();
        sync(PlaceTap.incremental("a.csv", 2).first(out -> out.tag("b")), store).run();

        SyncReport report = sync(PlaceTap.incremental("a.csv", 3).first(out -> out.remove("numbers", "a")), store)
                .run();

        assertNumbers(2, 3);
        assertThat(report.stream("numbers").table()).contains(new TableChanges(1, 0, 2, 0));
    }

    @Test
    void aRetiredVersionRemovesNothing() {
        send(record(1, 1), activate(1));
        send(record(2, 2), activate(2));

        send(activate(1), record(3, 1), activate(1));

        assertNumbers(2, 3);
    }

    @Test
    void anOutsideTapsIncrementalStreamNeverDeletes() {
        String state =
                "{\"type\":\"STATE\",\"value\":{\"bookmarks\":{\"dev.numbers\":{\"version\":%s,\"replication_key\":\"n\"}}}}";

        send(activate(1), record(1, 1), state.formatted(1));
        send(activate(2), record(2, 2), state.formatted(2));

        assertNumbers(1, 2);
    }

    @Test
    void inputThatMayHaveBeenCutReplacesNothing() {
        send(record(1, 1), activate(1));

        assertThatThrownBy(() -> send(activate(2), record(2, 2), state(), record(3, 2)))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("may have been cut");
        assertThatThrownBy(() -> send(state(), activate(2))).hasMessageContaining("may have been cut");

        assertNumbers(1);
    }

    @Test
    void theReportCountsWhatBecameOfEveryRow() {
        load(Row.of(PEOPLE, 1, "old"));
        List<Row> rows = List.of(
                Row.of(PEOPLE, 1, "new"),
                Row.of(PEOPLE, 2, "new"),
                Row.of(PEOPLE, 3, "unwanted"),
                Row.of(PEOPLE, 4, null));

        SyncReport report = Sync.from(Taps.of(PEOPLE, rows))
                .to(target())
                .map(Transforms.filter(row -> requireNonNull(row.get("name")).equals("new")))
                .onBadRecord(bad -> {})
                .run();

        assertThat(report.stream("people"))
                .extracting(s -> s.read(), s -> s.written(), s -> s.rejected(), s -> s.filtered(), s -> s.table())
                .containsExactly(4L, 2L, 1L, 1L, Optional.of(new TableChanges(1, 1, 0, 0)));
    }

    @Test
    void aDryRunSaysWhatCouldBeDeleted() {
        assertThat(sync(PlaceTap.inFull("eu", 1), StateStores.memory()).dryRun().deletions())
                .singleElement()
                .asString()
                .contains("no longer has");
        assertThat(Sync.from(Taps.of(PEOPLE, List.of())).to(target()).dryRun().deletions())
                .isEmpty();
        assertThat(Sync.from(Taps.of(PEOPLE, List.of()))
                        .to(target())
                        .rebuild()
                        .dryRun()
                        .deletions())
                .singleElement()
                .asString()
                .contains("rebuilt");
    }

    private Sync sync(PlaceTap tap, StateStore store) {
        return Sync.from(tap).to(target()).withState(store);
    }

    private static Row delete(long id) {
        return Row.builder(PEOPLE).set(0, id).build(0).asDelete();
    }

    private SyncReport load(Row... rows) {
        return Sync.from(Taps.of(rows[0].schema(), List.of(rows))).to(target()).run();
    }

    private void send(String... messages) {
        send(target(), messages);
    }

    private void send(Target target, String... messages) {
        String schema = "{\"type\":\"SCHEMA\",\"stream\":\"numbers\",\"schema\":" + JsonSchema.of(NUMBERS) + "}\n";
        Sync.from(Taps.singer(new ByteArrayInputStream((schema + String.join("\n", messages)).getBytes(UTF_8))))
                .to(target)
                .withState(StateStores.memory())
                .withCheckpoints(1, Duration.ofHours(1))
                .run();
    }

    private void assertNumbers(long... numbers) {
        assertStored(
                NUMBERS,
                LongStream.of(numbers).mapToObj(n -> Row.of(NUMBERS, n)).toList());
    }

    private static String record(long n, long version) {
        return "{\"type\":\"RECORD\",\"stream\":\"numbers\",\"record\":{\"n\":" + n + "},\"version\":" + version + "}";
    }

    private static String activate(long version) {
        return "{\"type\":\"ACTIVATE_VERSION\",\"stream\":\"numbers\",\"version\":" + version + "}";
    }

    private static String state() {
        return "{\"type\":\"STATE\",\"value\":{\"seen\":true}}";
    }
}
