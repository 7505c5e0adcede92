package dev.tapline;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.engine.Engine;
import dev.tapline.internal.engine.job.BadRecords;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.text.Digests;
import dev.tapline.internal.threads.Threads;
import dev.tapline.singer.ProcessTarget;
import dev.tapline.spi.Checklist;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** One {@link Sync#check}. A part is tried whatever became of the others, so that one report names all that is missing. */
final class Check {
    private final Job job;
    private final String scratchName =
            "tapline_check_" + Digests.hex(12, UUID.randomUUID().toString());
    private final List<CheckReport.Finding> findings = new ArrayList<>();
    private final List<Schema> streams = new ArrayList<>();

    Check(Job job) {
        this.job = job;
    }

    CheckReport run() {
        tryPart("pipeline", this::tryPlan);
        tryPart("tap", this::tryTap);
        tryPart("target", part -> tryTarget(part, job.target()));
        tryPart("dead letters", this::tryDeadLetters);
        job.store().ifPresent(store -> tryPart("state", part -> tryStore(part, store)));
        return new CheckReport(findings);
    }

    private void tryPart(String name, Consumer<Checklist> steps) {
        Part part = new Part(name);
        part.survives("reach it", "", () -> steps.accept(part));
    }

    private void tryPlan(Checklist part) {
        Runnable plan = () -> streams.addAll(Engine.rehearse(job).schemas());
        part.attempt("plan a run, as a dry run does", "", plan);
        if (job.host().cluster().isPresent()) {
            part.skip("the cluster's access", "every step ran in this JVM");
        }
    }

    private void tryTap(Checklist part) {
        if (job.hasOutsideTap()) {
            part.skip("read rows", "an outside program cannot be tried without running it in full");
            return;
        }
        List<CatalogStream> offered = new ArrayList<>();
        Runnable list = () -> offered.addAll(job.tap().discover().streams());
        if (part.attempt("list the streams", "", list)) {
            Catalog catalog = job.catalog().orElseGet(() -> new Catalog(offered));
            job.tap().tryOut(part, catalog.selected());
        }
    }

    private void tryTarget(Checklist part, Target target) {
        if (target instanceof ProcessTarget) {
            part.skip("write rows", "an outside program cannot be tried without loading its real destination");
        } else {
            target.tryOut(part, List.copyOf(streams));
        }
    }

    private void tryDeadLetters(Checklist part) {
        BadRecords handler = job.badRecords().apply(job);
        if (handler.target().isPresent()) {
            handler.target()
                    .filter(target -> !target.equals(job.target()))
                    .ifPresent(target -> target.tryOut(part, List.of(Schema.of(scratchName))));
        } else if (!handler.equals(BadRecords.FAIL)) {
            part.skip("keep bad records", "they go to a handler or an outside program");
        }
    }

    private void tryStore(Checklist part, StateStore store) {
        Optional<StateStore.Scratch> beside = store.scratch(scratchName);
        String needs = beside.map(StateStore.Scratch::needs).orElse("");
        try {
            part.attempt("read " + store.location(), needs, store::load);
            beside.ifPresentOrElse(
                    scratch -> part.attempt(
                            "save a scratch state, replace it and refuse a stale save",
                            needs,
                            () -> save(scratch.store())),
                    () -> part.skip("save a state", "this store has no scratch place to save to"));
        } finally {
            beside.ifPresent(scratch -> part.remove(scratch.store().location(), needs, scratch.removal()));
        }
    }

    private static void save(StateStore scratch) {
        State state = State.EMPTY.withBookmark("check", Json.object().with("text", TrialLoads.AWKWARD_TEXT));
        SavedState first = scratch.load().next("check", State.EMPTY, Optional.empty());
        SavedState second = first.next("check", state, Optional.empty());
        if (!scratch.compareAndSet(first) || !scratch.compareAndSet(second)) {
            throw new TaplineException(scratch.location() + " refused a save that no other run competed with");
        } else if (scratch.compareAndSet(first) || !scratch.load().state().equals(state)) {
            throw new TaplineException(scratch.location() + " did not keep the latest save");
        }
    }

    private final class Part implements Checklist {
        private final String name;

        Part(String name) {
            this.name = name;
        }

        @Override
        public String scratchName() {
            return scratchName;
        }

        @Override
        public boolean attempt(String step, String needs, Runnable work) {
            boolean passed = survives(step, needs, work);
            if (passed) {
                report(step, CheckReport.Status.PASSED, "", "");
            }
            return passed;
        }

        @Override
        public boolean load(TwoPhaseTarget target, Trial trial) {
            return new TrialLoads(this, target, trial, job.retry()).run();
        }

        @Override
        public void remove(String what, String needs, Runnable removal) {
            Threads.despiteInterrupt(() -> attempt("remove " + what, needs, removal));
        }

        @Override
        public void skip(String step, String reason) {
            report(step, CheckReport.Status.NOT_CHECKED, reason, "");
        }

        boolean survives(String step, String needs, Runnable work) {
            try {
                if (!Thread.currentThread().isInterrupted()) {
                    work.run();
                    return true;
                }
            } catch (RuntimeException e) {
                if (!(e instanceof CancellationException)
                        && !Thread.currentThread().isInterrupted()) {
                    String reason = e instanceof TaplineException ? String.valueOf(e.getMessage()) : e.toString();
                    report(step, CheckReport.Status.FAILED, reason, needs);
                    return false;
                }
            }
            throw Threads.cancellation();
        }

        private void report(String step, CheckReport.Status status, String reason, String needs) {
            findings.add(new CheckReport.Finding(name, step, status, reason, needs));
        }
    }
}
