package dev.tapline.proofs;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.Provider;
import dev.tapline.lookup.StateStoreProvider;
import dev.tapline.lookup.TargetProvider;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.SavedState;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.ForwardingStore;
import dev.tapline.testkit.contract.ForwardingTarget;
import dev.tapline.testkit.contract.ProtocolSteps;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The connector type {@code watched}, for a child process. It wraps a real target or store, prints each step of the
 * commit protocol on stderr, and goes on only when a byte arrives on stdin.
 */
public final class Watched {
    static final String STEP = "STEP ";

    private static final String TYPE = "watched";
    private static final String WITHOUT_PENDING = "without_pending";
    private static final ProtocolSteps STEPS = new ProtocolSteps(Watched::askToGoOn);

    private Watched() {}

    static Json target(Connector real) {
        return new Connector(TYPE, Json.object().with("real", real.toJson())).toJson();
    }

    /** With {@code withoutPending}, the store drops the pending commit from every save, which breaks the protocol. */
    static Json store(Connector real, boolean withoutPending) {
        return Json.object().with("type", TYPE).with("real", real.toJson()).with(WITHOUT_PENDING, withoutPending);
    }

    /** Adds the steps around finishing a staged part. */
    static TwoPhaseTarget withStaging(ProtocolSteps steps, TwoPhaseTarget target) {
        return new ForwardingTarget(steps.of(target)) {
            @Override
            public PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects) {
                PartWriter writer = super.open(attempt, schema, rejects);
                return new PartWriter() {
                    @Override
                    public void write(Batch batch) {
                        writer.write(batch);
                    }

                    @Override
                    public Json finish() {
                        return steps.call("stage", writer::finish);
                    }

                    @Override
                    public void close() {
                        writer.close();
                    }
                };
            }
        };
    }

    private static synchronized void askToGoOn(String step) {
        System.err.println(STEP + step);
        if (Disk.unchecked(System.in::read) < 0) {
            // The harness has gone.
            Runtime.getRuntime().halt(1);
        }
    }

    private abstract static class Wrapper<T> implements Provider<T> {
        @Override
        public String name() {
            return TYPE;
        }

        @Override
        public String description() {
            return "Waits at each step of the commit protocol.";
        }

        @Override
        public Json.Obj settingsSchema() {
            return Json.object();
        }

        static Connector real(ConnectorConfig config) {
            return Connector.fromJson(config.settings().get("real"));
        }
    }

    /** Provides the watched target. */
    public static final class Targets extends Wrapper<Target> implements TargetProvider {
        @Override
        public Target create(ConnectorConfig config) {
            return withStaging(STEPS, real(config).target());
        }
    }

    /** Provides the watched store. */
    public static final class Stores extends Wrapper<StateStore> implements StateStoreProvider {
        @Override
        public StateStore create(ConnectorConfig config) {
            boolean withoutPending = config.settings().get(WITHOUT_PENDING).asBoolean();
            return STEPS.of(new ForwardingStore(real(config).store()) {
                @Override
                public SavedState load() {
                    return STEPS.call("load state", super::load);
                }

                @Override
                public boolean compareAndSet(SavedState next) {
                    return super.compareAndSet(withoutPending ? withoutPending(next) : next);
                }
            });
        }

        private static SavedState withoutPending(SavedState saved) {
            return new SavedState(
                    saved.state(),
                    saved.id(),
                    saved.revision(),
                    saved.savedBy(),
                    Optional.empty(),
                    saved.leasedUntil(),
                    saved.sources());
        }
    }
}
