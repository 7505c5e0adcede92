package dev.tapline.internal.engine.job;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Cluster;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.Transform;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.StateStore;
import java.io.Serializable;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a run is asked to do.
 *
 * @param select names and patterns that have yet to be applied to the catalog, or else to what the tap discovers
 * @param badRecords gives each run its own handler
 */
public record Job(
        Tap tap,
        Target target,
        Optional<Catalog> catalog,
        Map<String, UnaryOperator<CatalogStream>> select,
        Optional<StateStore> store,
        RetryPolicy retry,
        List<Mapping> mappings,
        Function<Job, BadRecords> badRecords,
        Cadence cadence,
        Host host,
        Optional<Restart> restart) {

    /** A transform of one stream, by its name at the tap, or of all if that is null. */
    public record Mapping(@Nullable String stream, Transform transform) implements Serializable {}

    /** How the run shares its JVM, and its state with other replicas. */
    public record Host(
            int parallelism,
            Optional<Executor> executor,
            Optional<Cluster> cluster,
            Clock clock,
            Optional<Duration> lease,
            Optional<Duration> follow) {}

    /** How often to checkpoint: after so many rows or so much time, whichever comes first. */
    public record Cadence(long rows, Duration interval) implements Serializable {
        public boolean isDue(long waitingRows, long sinceNanos) {
            return waitingRows >= rows
                    || Duration.ofNanos(System.nanoTime() - sinceNanos).compareTo(interval) >= 0;
        }
    }

    /** Returns the catalog with {@code select} applied. That may ask the tap each time, so a run first {@linkplain #pinned pins} it. */
    @Override
    public Optional<Catalog> catalog() {
        return select.isEmpty()
                ? catalog
                : Optional.of(catalog.orElseGet(tap::discover).select(select));
    }

    /** Returns this job with the streams that {@code select} stands for now. */
    public Job pinned() {
        return new Job(tap, target, catalog(), Map.of(), store, retry, mappings, badRecords, cadence, host, restart);
    }

    public TwoPhaseTarget.Loading loading() {
        return target instanceof TwoPhaseTarget twoPhase ? twoPhase.loading() : TwoPhaseTarget.Loading.AT_CHECKPOINTS;
    }

    /** Returns the transforms of a stream that goes by any of these names. */
    public Optional<Transform> transform(Set<String> names) {
        return mappings.stream()
                .filter(mapping -> mapping.stream() == null || names.contains(mapping.stream()))
                .map(Mapping::transform)
                .reduce(Transform::andThen);
    }

    public List<String> mappedStreams() {
        return mappings.stream()
                .flatMap(mapping -> Stream.ofNullable(mapping.stream()))
                .toList();
    }

    public boolean replaces() {
        return loading() == TwoPhaseTarget.Loading.REPLACING;
    }

    public boolean canRemove(Scope.Kind kind) {
        return target instanceof TwoPhaseTarget twoPhase && twoPhase.removable().contains(kind);
    }

    public boolean rebuilds() {
        return restart.filter(Restart::rebuild).isPresent();
    }

    public boolean hasOutsideTap() {
        return tap instanceof OutsideTap;
    }
}
