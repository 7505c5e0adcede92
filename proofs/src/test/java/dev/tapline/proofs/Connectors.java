package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.catalog.Catalog;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.s3.S3StateStore;
import dev.tapline.spi.Tap;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.ProtocolSteps;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** A trial's tap, target and store, open in this JVM. */
record Connectors(Tap tap, TwoPhaseTarget target, StateStore store, Optional<String> bookmarkColumn)
        implements AutoCloseable {
    Sync sync() {
        return sync(target, store);
    }

    Sync sync(ProtocolSteps steps) {
        return sync(steps.of(target), steps.of(store));
    }

    /** Also tells of each part that is staged. */
    Sync syncWithStaging(ProtocolSteps steps) {
        return sync(Watched.withStaging(steps, target), steps.of(store));
    }

    /** Runs a sync that dies at a step, and so leaves what a kill there would. */
    void dieAt(String fatalStep) {
        assertThatThrownBy(sync(dyingAt(fatalStep))::run).hasMessage("dead");
    }

    /** Returns steps of which this one and all later ones fail. */
    static ProtocolSteps dyingAt(String fatalStep) {
        AtomicBoolean dead = new AtomicBoolean();
        return new ProtocolSteps(step -> {
            if (step.equals(fatalStep) || dead.get()) {
                dead.set(true);
                throw new IllegalStateException("dead");
            }
        });
    }

    private Sync sync(TwoPhaseTarget through, StateStore into) {
        RetryPolicy retry = RetryPolicy.immediate().maxAttempts(3);
        Catalog catalog = retry.call(tap::discover, fault -> {}).selectAll();
        for (String stream : Source.STREAMS) {
            catalog = catalog.select(
                    stream, entry -> bookmarkColumn.map(entry::incremental).orElse(entry));
        }
        return Sync.from(tap)
                .to(through)
                .withCatalog(catalog)
                .withState(into)
                .withRetry(retry)
                .withCheckpoints(Trial.CHECKPOINT_ROWS, Duration.ofMinutes(5));
    }

    @Override
    public void close() {
        try (tap;
                target) {
            if (store instanceof S3StateStore onS3) {
                onS3.close();
            }
        }
    }
}
