package dev.tapline.internal.engine.commit;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.internal.text.Digests;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.RunId;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateConflictException;
import dev.tapline.state.StateStore;
import dev.tapline.state.internal.MemoryStateStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run's view of the state store. Each save is a compare-and-set on the revision that this run last saw. */
public final class Journal {
    private static final int ID_LENGTH = 16;

    private final StateStore store;
    private final boolean durable;
    private final Retrier retrier;
    private final String run;
    private Supplier<Optional<Instant>> leaseEnd = Optional::empty;
    private OptionalLong pendingSince = OptionalLong.empty();
    private @Nullable RuntimeException failure;
    private volatile SavedState saved;
    private final String id;
    private Json.Obj sources;
    private Consumer<State> onSaved = state -> {};

    /** Without a store, the state lasts only as long as the run. */
    public Journal(Optional<StateStore> given, RetryPolicy retry, RunStatistics statistics) {
        this.store = given.orElseGet(() -> new MemoryStateStore(State.EMPTY));
        this.durable = given.isPresent();
        this.retrier = new Retrier(retry, statistics);
        this.run = statistics.nextStartId();
        this.saved = retrier.call(store::load);
        this.id = saved.id().isEmpty() ? UUID.randomUUID().toString() : saved.id();
        this.sources = saved.sources();
    }

    /** Returns the run's retrier, which also has its statistics. */
    public Retrier retrier() {
        return retrier;
    }

    boolean isDurable() {
        return durable;
    }

    public State state() {
        return saved.state();
    }

    public long revision() {
        return saved.revision();
    }

    public String location() {
        return store.location();
    }

    public Optional<Pending> pending() {
        return saved.pending().map(this::parse);
    }

    /** Names this run. The pipeline's id is saved first, or a killed first run's leftovers could never be found. */
    public RunId begin() {
        if (saved.id().isEmpty()) {
            save(state());
        }
        return new RunId(pipeline(), run);
    }

    /** Names this state in this place, so that a copy of it is another pipeline. */
    public String pipeline() {
        return Digests.hex(ID_LENGTH, id, store.location());
    }

    /** Returns a random text that stays with the state, and that no reader of the destination can know. */
    public String secret() {
        return id;
    }

    public synchronized Json.Obj sources() {
        return sources;
    }

    /** Has the next save keep these. */
    public synchronized void remember(Json.Obj changed) {
        sources = changed;
    }

    /** Saves a state with no commit pending. */
    public synchronized void save(State state) {
        write(state, Optional.empty());
        pendingSince = OptionalLong.empty();
        onSaved.accept(state);
    }

    /** Saves the state as it is, with a commit pending. */
    public synchronized void savePending(Pending pending) {
        pendingSince = OptionalLong.of(saved.revision() + 1);
        write(state(), Optional.of(pending.toJson()));
    }

    public void saveIfChanged(State state) {
        if (!state.equals(state())) {
            save(state);
        }
    }

    /** Has each state passed on once it is saved with no commit pending. */
    public synchronized void onSaved(Consumer<State> listener) {
        onSaved = listener;
    }

    /** Claims the state, unless another run holds it. Every later save extends the claim by the same term. */
    public synchronized boolean lease(Duration term, Clock clock) {
        if (saved.leasedUntil().filter(clock.instant()::isBefore).isPresent()) {
            return false;
        }
        leaseEnd = () -> Optional.of(clock.instant().plus(term));
        try {
            renewLease();
            return true;
        } catch (StateConflictException e) {
            return false;
        }
    }

    synchronized void renewLease() {
        write(saved.state(), saved.pending());
    }

    synchronized void endLease() {
        leaseEnd = Optional::empty;
        if (failure == null) {
            write(saved.state(), saved.pending());
        }
    }

    /** Says whether another run has saved since this one did. */
    synchronized boolean isStale() {
        return retrier.call(store::load).revision() != saved.revision();
    }

    /** Says whether the store does not name this run as pending, and no late save of this run's still can. */
    synchronized boolean rulesOut(RunId thisRun) {
        if (pendingSince.isEmpty()) {
            return true;
        }
        SavedState now = store.load();
        return now.revision() >= pendingSince.getAsLong()
                && now.pending()
                        .filter(json -> parse(json).run().equals(thisRun))
                        .isEmpty();
    }

    // A failure sticks: another save of the same revision could mistake the unanswered one for itself.
    private void write(State state, Optional<Json> pending) {
        if (failure != null) {
            throw failure;
        }
        SavedState next = new SavedState(state, id, saved.revision() + 1, run, pending, leaseEnd.get(), sources);
        try {
            if (!retrier.call(() -> store.compareAndSet(next) || isOwn(store.load(), next))) {
                throw new StateConflictException(location());
            }
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
        saved = next;
    }

    // An earlier attempt at this very save may have landed although its reply was lost.
    private static boolean isOwn(SavedState stored, SavedState attempted) {
        return stored.revision() == attempted.revision() && stored.savedBy().equals(attempted.savedBy());
    }

    private Pending parse(Json json) {
        try {
            return Pending.fromJson(json);
        } catch (DataException e) {
            throw new DataException(
                    "Cannot read the pending commit in " + location() + ": " + e.getMessage()
                            + ". Restore the state from a backup.",
                    e);
        }
    }
}
