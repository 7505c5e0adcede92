package dev.tapline.internal.engine;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.progress.Counts;
import dev.tapline.internal.engine.progress.Counts.Count;
import dev.tapline.internal.text.Digests;
import dev.tapline.spi.Load;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Scope;
import dev.tapline.state.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** What is staged but not committed, and whether a state could account for exactly that. */
final class Backlog {
    /**
     * What to commit together: each stream's steps, by its name at the tap, and the marks that account for them.
     *
     * @param withheld the streams that are not loaded because their reads were not whole, with the reasons
     */
    record Checkpoint(
            Map<String, List<Load.Step>> steps, List<Json> marks, Counts counts, Map<String, String> withheld) {
        Checkpoint() {
            this(new LinkedHashMap<>(), new ArrayList<>(), new Counts(), new LinkedHashMap<>());
        }

        private List<Load.Step> stepsOf(String source) {
            return steps.computeIfAbsent(source, stream -> new ArrayList<>());
        }

        private void add(String source, List<Load.Step> more) {
            if (!more.isEmpty()) {
                stepsOf(source).addAll(more);
            }
        }
    }

    private final Run run;
    private final Job job;
    private final Streams streams;
    private final Sources sources;
    private final State from;
    private final Map<String, String> digests = new HashMap<>();
    private final Map<String, Activations> activations = new LinkedHashMap<>();
    private final Map<String, String> incomplete = new LinkedHashMap<>();
    private final Set<String> pastTheirMark = new HashSet<>();
    // Streams that no bookmark can resume wait for the end, or a rerun would add their rows a second time.
    private final Checkpoint held = new Checkpoint();
    private Checkpoint ready = new Checkpoint();
    private State latest;
    private long since = System.nanoTime();

    Backlog(Run run, State from, List<Json> hints) {
        ready.marks().addAll(hints);
        this.run = run;
        this.job = run.job();
        this.streams = run.streams();
        this.sources = run.sources();
        this.from = from;
        this.latest = from;
    }

    void add(Segment segment) {
        boolean resumable = streams.isResumable(segment.stream());
        Checkpoint into = resumable ? ready : held;
        for (Segment.Entry entry : segment.entries()) {
            into.add(entry.source(), activations(entry.source()).admit(entry.step()));
        }
        segment.counts().incomplete().forEach(incomplete::putIfAbsent);
        if (job.hasOutsideTap() && !segment.marks().isEmpty()) {
            latest = job.tap().advance(latest, segment.marks());
        }
        if (job.replaces() && !job.hasOutsideTap() && !segment.marks().isEmpty()) {
            // A source that was read and had no rows replaces the table with none.
            into.stepsOf(segment.stream());
        }
        if (!segment.digest().isEmpty()) {
            digests.merge(segment.stream(), segment.digest(), (earlier, later) -> Digests.hex(32, earlier, later));
        }
        into.marks().addAll(segment.marks());
        into.counts().addAll(segment.counts());
        if (segment.endsAtMark()) {
            pastTheirMark.remove(segment.stream());
        } else if (resumable && !segment.entries().isEmpty()) {
            pastTheirMark.add(segment.stream());
        }
    }

    boolean isDue() {
        return !ready.marks().isEmpty()
                && pastTheirMark.isEmpty()
                && streams.awaitedByMap().isEmpty()
                && job.cadence().isDue(ready.counts().total(Count.WRITTEN), since)
                && ready.steps().keySet().stream()
                        .noneMatch(source ->
                                activations(source).arriving().stream().anyMatch(version -> replaces(source, version)));
    }

    /** Returns a digest of all the rows of a stream without a bookmark, or else an empty text. */
    String digest(String source) {
        return digests.getOrDefault(source, "");
    }

    Checkpoint takeCheckpoint() {
        Checkpoint taken = ready;
        ready = new Checkpoint();
        since = System.nanoTime();
        settleActivations(taken);
        return taken;
    }

    /** Returns everything as it was staged, for a plan after the run's first, to which a rebuild does not apply. */
    Checkpoint drain() {
        Checkpoint all = ready;
        held.steps().forEach((source, steps) -> all.stepsOf(source).addAll(steps));
        all.marks().addAll(held.marks());
        all.counts().addAll(held.counts());
        activations.forEach((source, stream) -> all.add(source, stream.release()));
        return all;
    }

    /** Returns everything, once the tap has ended without a failure. */
    Checkpoint takeAll() {
        Checkpoint all = drain();
        streams.selectedNames().stream()
                .filter(source -> streams.isRebuilt(source) || sources.isUnrecorded(source))
                .forEach(all::stepsOf);
        if (streams.mayBeCut()) {
            all.steps().forEach(this::refuseDoubtfulReplacement);
        }
        incomplete.forEach((source, reason) -> withhold(all, source, reason));
        settleActivations(all);
        if (!job.replaces()) {
            all.steps().forEach((source, steps) -> {
                if (streams.isRebuilt(source)) {
                    steps.add(0, new Scope.WholeSource());
                }
            });
        }
        return all;
    }

    /** Says whether any of a stream's steps activates a version that would remove rows. */
    boolean replaces(String source, List<Load.Step> steps) {
        return steps.stream()
                .anyMatch(step -> step instanceof Load.Activate activation && replaces(source, activation.version()));
    }

    private Activations activations(String source) {
        LongPredicate wouldReplace =
                version -> run.retrier().call(() -> run.target().wouldReplace(streams.destination(source), version));
        return activations.computeIfAbsent(
                source, same -> new Activations(sources.isResumed(source, from), wouldReplace));
    }

    /** Says whether a version's rows are to take the place of others, which must happen all at once. */
    private boolean replaces(String source, long version) {
        return !isIncremental(source, version) && activations(source).wouldReplace(version);
    }

    private boolean isIncremental(String source, long version) {
        return sources.isIncremental(source, version, activations(source).followedItsRows(version), latest);
    }

    /** An incremental stream never deletes. A whole read that found no rows removes those without a version too. */
    private void settleActivations(Checkpoint checkpoint) {
        checkpoint.steps().forEach((source, steps) -> {
            steps.removeIf(step -> step instanceof Load.Activate activation
                    && (incomplete.containsKey(source) || isIncremental(source, activation.version())));
            if (sources.removes(source).contains(Scope.Kind.OTHER_VERSIONS) || isWholeByItsTap(source)) {
                steps.replaceAll(step -> step instanceof Load.Activate activation
                        ? new Load.Activate(activation.version(), true)
                        : step);
            }
        });
    }

    private boolean isWholeByItsTap(String source) {
        OutsideTap.Notice notice = streams.notice(source);
        return !notice.origin().isEmpty() && !notice.incremental();
    }

    private void refuseDoubtfulReplacement(String source, List<Load.Step> steps) {
        boolean doubtful = job.replaces()
                || streams.isRebuilt(source)
                || steps.stream()
                        .anyMatch(step -> step instanceof Load.Activate activation
                                && !activations(source).followedItsRows(activation.version())
                                && replaces(source, activation.version()));
        if (doubtful) {
            throw new DataException(
                    "The rows of stream " + source + " were to replace its table, but the input may have"
                            + " been cut: it does not end with a STATE, or with an ACTIVATE_VERSION after the rows. Nothing was"
                            + " replaced. Run again; a tap that really ends so must be made to send a last STATE.");
        }
    }

    /** Adding a part of the rows beside the old ones would repeat them, so a read that is not whole loads none. */
    private void withhold(Checkpoint all, String source, String reason) {
        if (streams.isRebuilt(source)) {
            throw new DataException(
                    "Cannot rebuild stream " + source + ", so nothing was changed. The read was not whole: " + reason);
        }
        List<Load.Part> parts = all.steps().getOrDefault(source, List.of()).stream()
                .flatMap(step -> step instanceof Load.Part part ? Stream.of(part) : Stream.empty())
                .toList();
        boolean hasRowsToReplace = job.replaces()
                ? !job.canRemove(Scope.Kind.OTHER_VERSIONS)
                        || activations(source).wouldReplace(Long.MIN_VALUE)
                : parts.stream()
                                .flatMapToLong(part -> part.version().stream())
                                .anyMatch(version -> replaces(source, version))
                        || (sources.removes(source).contains(Scope.Kind.OTHER_VERSIONS)
                                && activations(source).wouldReplace(Long.MIN_VALUE));
        if (hasRowsToReplace) {
            all.steps().remove(source);
            all.counts()
                    .skipped(source, parts.stream().mapToLong(Load.Part::rows).sum());
            all.withheld().put(source, reason);
        }
    }
}
