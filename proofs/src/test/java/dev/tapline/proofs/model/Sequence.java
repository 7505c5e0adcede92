package dev.tapline.proofs.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport.StreamReport;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.proofs.model.Source.Method;
import dev.tapline.proofs.model.Source.Progress;
import dev.tapline.proofs.model.TableModel.Intent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Three pipelines into one table: {@code eu} and {@code us} with a source each, and {@code eu2} with eu's source and a
 * state of its own. Each step is done to them and to the model, and the two are compared.
 */
final class Sequence implements AutoCloseable {

    enum Operation {
        CHANGE(12),
        SYNC(10),
        RESET(1),
        FULL_REFRESH(1),
        REBUILD(1),
        RESTORE_STATE(2),
        SYNC_WITHOUT_STATE(1),
        SWITCH_METHOD(2);

        final int weight;

        Operation(int weight) {
            this.weight = weight;
        }
    }

    /** A step has a seed of its own, so that it keeps most of its meaning when others are left out. */
    record Step(Operation operation, int pipeline, long seed) {}

    private final boolean keyed;
    private final Destination destination;
    private final TableModel model;
    private final Source eu;
    private final Source us;
    private final List<Pipeline> pipelines;
    private final List<String> log = new ArrayList<>();

    Sequence(Scenario scenario, Random random, Path folder) {
        keyed = scenario.keyed();
        destination = scenario.destinations().open(random);
        model = new TableModel(keyed, destination.isShared());
        eu = scenario.sources().open("eu", folder, keyed);
        us = scenario.sources().open("us", folder, keyed);
        Method method = new Method(false, Draw.from(random, eu.options()));
        pipelines = List.of(
                new Pipeline("eu", "eu", eu, method, folder),
                new Pipeline("us", "us", us, method, folder),
                new Pipeline("eu2", "eu", eu, method, folder));
        log.add("all start as " + method + (destination.isShared() ? ", and the table is shared" : ""));
    }

    static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    List<String> log() {
        return List.copyOf(log);
    }

    void perform(Step step) {
        Pipeline pipeline = pipelines.get(step.pipeline());
        Random random = new Random(step.seed());
        log.add((step.operation() == Operation.CHANGE ? pipeline.sourceName : pipeline.name) + ": "
                + words(step.operation()));
        Sync stateless = pipeline.source.syncTo(destination.target(), pipeline.method);
        Sync sync = stateless.withState(pipeline.store());
        Progress start = pipeline.source.start();
        Progress forgotten = pipeline.source.forget(pipeline.progress);
        // A stream that is read in full anyway keeps its state through a refresh or a rebuild.
        Progress restarted = pipeline.method.fullTable() ? pipeline.progress : forgotten;
        Intent usual = pipeline.method.fullTable() ? Intent.REPLACE : Intent.ADD;
        switch (step.operation()) {
            // Without a key the two sources may have equal rows. With one, each keeps to its own ids.
            case CHANGE -> note(pipeline.source.change(keyed && pipeline.source == us ? 1_000_001 : 1, random));
            case SYNC -> {
                if (random.nextInt(3) == 0) {
                    note("with a checkpoint every 2 rows");
                    sync = sync.withCheckpoints(2, Duration.ofMinutes(5));
                }
                run(pipeline, sync, pipeline.progress, usual, Set.of()).ifPresent(pipeline::saved);
            }
            case RESET -> {
                sync.reset();
                pipeline.saved(forgotten);
            }
            case FULL_REFRESH ->
                run(pipeline, sync.fullRefresh(), restarted, usual, Set.of()).ifPresent(pipeline::saved);
            case REBUILD ->
                run(pipeline, sync.rebuild(), restarted, Intent.REBUILD, Set.of())
                        .ifPresent(pipeline::saved);
            case RESTORE_STATE -> {
                int backup = random.nextInt(pipeline.backups.size());
                note(backup == 0 ? "none, so it is lost" : "that of its run or reset number " + backup);
                pipeline.restore(pipeline.backups.get(backup));
            }
            case SYNC_WITHOUT_STATE -> {
                if (random.nextBoolean()) {
                    note("into a store that is thrown away");
                    run(pipeline, stateless.withState(StateStores.memory()), start, usual, Set.of());
                } else {
                    run(pipeline, stateless, start, usual, usual == Intent.ADD ? Set.of(Refusal.NO_STORE) : Set.of());
                }
            }
            case SWITCH_METHOD -> {
                boolean fullTable = !pipeline.method.fullTable() && random.nextBoolean();
                pipeline.method = new Method(fullTable, Draw.from(random, pipeline.source.options()));
                note(pipeline.method.toString());
            }
        }
        if (step.operation() == Operation.RESET) {
            assertTableIsTheModel();
        }
    }

    /** Runs a sync and checks all that it did. Returns the model of its state, or nothing if that has not moved on. */
    private Optional<Progress> run(Pipeline pipeline, Sync sync, Progress from, Intent intent, Set<Refusal> others) {
        Reading reading = from.read(pipeline.method);
        Set<Refusal> refusals = model.refusals(pipeline.sourceName, intent, reading);
        refusals.addAll(others);
        Json stateBefore = pipeline.state();
        StreamReport report;
        try {
            report = sync.run().stream(Item.STREAM);
        } catch (TaplineException failure) {
            if (refusals.stream().noneMatch(refusal -> refusal.explains(failure))) {
                throw failure;
            }
            note("refused: " + failure.getMessage());
            assertTableIsTheModel();
            assertThat(pipeline.state()).as("the state after a refusal").isEqualTo(stateBefore);
            return Optional.empty();
        }
        note("read " + report.read() + ", wrote " + report.written());
        assertThat(refusals).as("reasons to refuse the run").noneMatch(Refusal::isRequired);
        List<Item> before = model.rows();
        boolean skips = model.skips(intent, reading);
        int removed = skips ? 0 : model.load(pipeline.sourceName, intent, reading);
        assertTableIsTheModel();
        ReportCheck.assertRowsAddUp(report, reading, skips);
        ReportCheck.assertChangesAreReal(report, keyed, before, model.rows(), removed);
        if (reading.whole()) {
            VerifyCheck.assertFindsOnlyWhatIsTrue(
                    sync.verify().stream(Item.STREAM),
                    keyed,
                    pipeline.source.records(),
                    model.rowsOf(pipeline.sourceName));
        }
        return skips ? Optional.empty() : Optional.of(reading.next());
    }

    private void assertTableIsTheModel() {
        List<Item> actual = destination.rows();
        List<Item> lost = Item.minus(model.rows(), actual);
        List<Item> surplus = Item.minus(actual, model.rows());
        if (!lost.isEmpty() || !surplus.isEmpty()) {
            throw new AssertionError("The table lacks " + Item.show(lost) + " and should not have " + Item.show(surplus)
                    + ". It holds " + Item.show(actual));
        }
    }

    private void note(String detail) {
        int last = log.size() - 1;
        log.set(last, log.get(last) + "; " + detail);
    }

    @Override
    public void close() {
        try (eu;
                us) {
            destination.close();
        }
    }
}
