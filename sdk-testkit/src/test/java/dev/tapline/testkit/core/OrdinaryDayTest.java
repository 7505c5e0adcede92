package dev.tapline.testkit.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.DeadLetters;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.TransientException;
import dev.tapline.data.Type;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.singer.MetadataColumns;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.CountingTap;
import dev.tapline.testkit.contract.Crash;
import dev.tapline.testkit.contract.ForwardingTarget;
import dev.tapline.transform.Transforms;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the engine does when it is run again, refused, or given something that it must not pass on. */
class OrdinaryDayTest extends EngineFixture {
    private static final String PEOPLE =
            "{'type':'SCHEMA','stream':'people','schema':{'properties':{'id':{'type':'integer'},'%s':{'type':'string'}}}}";

    private final CountingTap tap = new CountingTap(20, "a");
    private final List<BadRecord> bad = new ArrayList<>();

    @Test
    void aRefreshThatIsRefusedLeavesTheState() {
        sync(tap).run();
        State before = store.load().state();

        assertThatThrownBy(sync(tap).map("a", Transforms.mask("missing")).fullRefresh()::run)
                .isInstanceOf(ConfigException.class);
        assertThatThrownBy(sync(tap, failing("a", new DataException("no"))).fullRefresh("a")::run)
                .hasMessage("no");
        assertThatThrownBy(sync(tap).fullRefresh("b")::run).hasMessageContaining("no stream \"b\"");

        assertThat(store.load().state()).isEqualTo(before);
        assertThat(sync(tap).run().rowsRead()).isZero();
    }

    @Test
    void aRebuildCommitsOnceAndLeavesOtherStreamsAlone() {
        sync(new CountingTap(20, "a", "b")).run();

        SyncReport report = sync(new CountingTap(12, "a", "b"))
                .withCheckpoints(1, NEVER)
                .rebuild("a")
                .run();

        assertAllOnce(new CountingTap(12, "a"), "a");
        assertThat(count("b")).isEqualTo(20);
        assertThat(report.commits()).isEqualTo(1);
        assertThat(report.stream("a").table()).contains(new TableChanges(12, 0, 20, 0));
    }

    @Test
    void aRebuildIsExactlyOnceUnderACrashAtAnyStep() {
        for (int step = 1; ; step++) {
            MemoryTarget target = Targets.memory();
            StateStore state = StateStores.memory();
            Sync.from(tap).to(target).withState(state).run();
            Crash crash = Crash.atStep(step);

            boolean crashed = crash.run(Sync.from(tap)
                            .to(crash.of(target))
                            .withState(crash.of(state))
                            .rebuild())
                    .isPresent();
            Sync.from(tap).to(target).withState(state).run();

            assertThat(target.rows("a")).isEqualTo(tap.rows("a"));
            if (!crashed) {
                assertThat(step).isGreaterThan(8);
                return;
            }
        }
    }

    @Test
    void aTargetThatCannotRemoveRowsRefusesARebuild() {
        assertThatThrownBy(sync(tap, Targets.singer(OutputStream.nullOutputStream()))
                        .rebuild()::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("this target cannot remove them");
    }

    @Test
    void aCommitGivesARunItsRetriesBack() {
        Set<Long> failed = new HashSet<>();
        CountingTap many = new CountingTap(60, "a");

        SyncReport report = sync(many)
                .withParallelism(1)
                .withCheckpoints(1, NEVER)
                .map(Transform.rows(row -> {
                    long n = row.get("n", Long.class);
                    if (n % 10 == 7 && failed.add(n)) {
                        while (count("a") < n - 2) {
                            Thread.onSpinWait();
                        }
                        throw new TransientException("busy");
                    }
                    return row;
                }))
                .run();

        assertAllOnce(many, "a");
        assertThat(report.retries()).isEqualTo(6);
    }

    @Test
    void anExceptionFromAFormulaIsABadRecordThatQuotesNoHiddenValue() {
        Transform number = Transforms.compute(
                "number",
                Type.INTEGER,
                row -> Long.valueOf(row.get("email", String.class).strip()));
        String[] lines = {
            PEOPLE.formatted("email"),
            person("'email':null"),
            person("'email':'ada@example.com'"),
            person("'email':'7'")
        };

        assertThatThrownBy(sync(singer(lines)).map(number)::run)
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("stream people", "line 2", "NullPointerException", "OrdinaryDayTest.java");
        sync(singer(lines))
                .map(number)
                .map(Transforms.drop("email"))
                .onBadRecord(bad::add)
                .run();

        assertThat(count("people")).isEqualTo(1);
        assertThat(bad).extracting(BadRecord::line).containsExactly(2L, 3L);
        assertThat(bad.get(1).reason()).contains("NumberFormatException").doesNotContain("ada");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'E-mail':'ada@example.com'", "'E-mail':'ada@example.com','id':'bad'"})
    void aFieldThatComesAsAHiddenOneGoesMissingStopsTheRun(String renamed) {
        String[] lines = {PEOPLE.formatted("email"), person("'email':'bo@example.com'"), person(renamed)};
        Transform hidden = Transforms.rename("email", "contact")
                .andThen(Transforms.hash("secret", "contact"))
                .andThen(MetadataColumns.transform());

        assertThatThrownBy(sync(singer(lines)).map(hidden).onBadRecord(bad::add)::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("hides the column email", "line 3", "E-mail", "Transforms.allow")
                .hasMessageNotContaining("ada@");
        assertThat(memory.streams()).isEmpty();
        assertThat(bad).isEmpty();

        sync(singer(lines))
                .map(hidden)
                .map(Transforms.allow("E-mail"))
                .onBadRecord(bad::add)
                .run();
        assertThat(count("people") + bad.size()).isEqualTo(2);
    }

    @Test
    void aNewFieldBesideTheHiddenOneIsLoaded() {
        sync(singer(PEOPLE.formatted("email"), person("'email':'a','city':'Oslo'"), person("'city':'Rome'")))
                .map(Transforms.mask("email"))
                .run();

        assertThat(memory.rows("people")).extracting(row -> row.get("city")).containsExactly("Oslo", "Rome");
    }

    @Test
    void anExcludedColumnThatIsRenamedInTheSchemaStopsTheRun() {
        Schema listed = Schema.of("people", Column.of("id", Type.INTEGER), Column.of("email", Type.TEXT));
        Schema renamed = Schema.of("people", Column.of("id", Type.INTEGER), Column.of("mail", Type.TEXT));
        Catalog catalog = Catalog.of(CatalogStream.of(listed).exclude("email"));

        for (Tap source : List.of(
                singer(PEOPLE.formatted("mail"), person("'mail':'a'")),
                Taps.of(renamed, List.of(Row.of(renamed, 1, "a"))))) {
            assertThatThrownBy(sync(source).withCatalog(catalog)::run)
                    .hasMessageContainingAll("hides the column email", "mail");
        }
        assertThat(memory.streams()).isEmpty();
    }

    @Test
    void aLaterRunClearsTheDeadLettersThatAKilledOneStaged() {
        MemoryTarget letters = Targets.memory();
        memory.rejecting(row -> row.get("n").equals(3L));
        Crash crash = Crash.atStep(2);
        TwoPhaseTarget dying = new ForwardingTarget(crash.of(letters)) {
            @Override
            public PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects) {
                runs.add(attempt.run());
                return super.open(attempt, schema, rejects);
            }
        };
        assertThat(crash.run(sync(tap, memory).onBadRecord(DeadLetters.to(dying))))
                .contains("after prepare");
        String pipeline = runs.iterator().next().pipeline();
        assertThat(letters.leftovers(pipeline)).hasSize(1);

        sync(tap, memory).onBadRecord(DeadLetters.to(letters)).run();

        assertThat(letters.leftovers(pipeline)).isEmpty();
        assertThat(letters.rows("dead_letters")).hasSize(1);
    }

    @Test
    void aTapsOutputThatIsCutAfterAnyLineIsAFailure() {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        sync(new CountingTap(10, "a", "b"), Targets.singer(output))
                .withCheckpoints(1, NEVER)
                .run();
        List<String> lines = output.toString(UTF_8).lines().toList();

        for (int kept = 1; kept < lines.size(); kept++) {
            Tap cut = singer(lines.subList(0, kept).toArray(String[]::new));
            assertThatThrownBy(Sync.from(cut).to(memory)::run).hasMessageContaining("it was cut");
        }
        Sync.from(singer(lines.toArray(String[]::new))).to(memory).run();

        assertAllOnce(new CountingTap(10, "b"), "b");
    }

    private static String person(String fields) {
        return "{'type':'RECORD','stream':'people','record':{'id':1," + fields + "}}";
    }
}
