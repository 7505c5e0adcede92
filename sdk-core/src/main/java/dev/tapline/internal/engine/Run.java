package dev.tapline.internal.engine;

import dev.tapline.data.Schema;
import dev.tapline.internal.engine.commit.Journal;
import dev.tapline.internal.engine.commit.Retrier;
import dev.tapline.internal.engine.job.BadRecords;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.State;

/** What every part of one run shares. */
record Run(Job job, Journal journal, Retrier retrier, RunStatistics statistics, Streams streams, Sources sources) {
    /** Reads the catalog, and refuses what it shows cannot work. */
    static Run prepare(Job asked, Journal journal, Retrier retrier, BadRecords badRecords) {
        Job job = retrier.askTap(asked::pinned);
        RunStatistics statistics = retrier.statistics();
        job.tap().warnings().forEach(statistics::warn);
        job.target().warnings().forEach(statistics::warn);
        job.store().ifPresent(store -> store.warnings().forEach(statistics::warn));
        Streams streams = new Streams(job, badRecords, retrier);
        Sources sources = new Sources(job, streams, journal);
        sources.checkScopes();
        streams.digestWith(retrier.call(sources::salts));
        return new Run(job, journal, retrier, statistics, streams, sources);
    }

    /** Only for a run whose target has two phases. */
    TwoPhaseTarget target() {
        return (TwoPhaseTarget) job.target();
    }

    /** Returns the state that the run starts from, which is the saved one unless it starts over. */
    State start() {
        // There is no telling whether an outside tap would resume, and a replacement needs all its rows.
        return job.replaces() && job.hasOutsideTap()
                ? State.EMPTY
                : job.restart()
                        .map(restart -> restart.apply(job, streams.catalog(), journal.state()))
                        .orElseGet(journal::state);
    }

    /** Describes a stream to the target, by the schema in which it arrives there. */
    TwoPhaseTarget.Feed feed(Schema output, State from) {
        String source = streams.source(output.stream());
        return new TwoPhaseTarget.Feed(
                output, streams.isSentWhole(source), sources.describe(source, from), sources.removes(source));
    }
}
