package dev.tapline.internal.engine.commit;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.TwoPhaseTarget.Outcome;
import dev.tapline.state.State;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Brings each load of a pending commit to a known end: committed, or dropped so that it never can be. */
final class Settlement {
    /** A load that has reached no known end, so that the commit stays pending. */
    static final class Unsettled extends RuntimeException {
        private final String stream;
        private final String advice;

        Unsettled(Pending.Entry entry, String problem, String advice, @Nullable Throwable cause) {
            super("The load of stream " + entry.source() + " " + problem, cause);
            this.stream = entry.source();
            this.advice = advice;
        }

        UnknownOutcomeException explain(String location) {
            return new UnknownOutcomeException(
                    getMessage() + "\nIt stays pending in " + location + ". " + advice + " call resolve(\"" + stream
                            + "\", Resolution.LOADED) on this Sync to go on after its rows, or"
                            + " Resolution.NOT_LOADED to read them again.",
                    getCause());
        }

        UnknownOutcomeException explainWithoutStore() {
            return new UnknownOutcomeException(
                    getMessage()
                            + "\nLook in the destination before you run again, and delete what is left staged there. With Sync.withState(...), the next"
                            + " run would have settled this by itself.",
                    getCause());
        }
    }

    private final Pending pending;
    private final TwoPhaseTarget target;
    private final Retrier retrier;
    private final boolean userGaveUp;
    private final List<Pending.Entry> committed = new ArrayList<>();
    private Optional<TaplineException> refusal = Optional.empty();

    /** Settles each load in turn, or throws {@link Unsettled}. */
    Settlement(Pending pending, TwoPhaseTarget target, Retrier retrier) {
        this.pending = pending;
        this.target = target;
        this.retrier = retrier;
        this.userGaveUp =
                pending.entries().stream().anyMatch(entry -> !entry.loaded().orElse(true));
        pending.entries().forEach(this::settle);
    }

    /** Returns the state that accounts for the committed loads and no others. */
    State stateAfter(State before) {
        if (committed.size() == pending.entries().size()) {
            return pending.next();
        }
        Map<String, Json.Obj> advanced = new LinkedHashMap<>();
        committed.forEach(entry -> advanced.put(entry.bookmark(), pending.next().bookmark(entry.bookmark())));
        return pending.opaque() ? before : before.withBookmarks(advanced);
    }

    List<Pending.Entry> committed() {
        return committed;
    }

    long rows() {
        return committed.stream().mapToLong(entry -> entry.load().rows()).sum();
    }

    /** Returns why the destination refused the first load that was dropped. */
    Optional<TaplineException> refusal() {
        return refusal;
    }

    private void settle(Pending.Entry entry) {
        try {
            if (entry.loaded().isPresent()) {
                entry.loaded().filter(loaded -> loaded).ifPresent(loaded -> committed.add(entry));
            } else if (pending.opaque() && userGaveUp) {
                // The whole checkpoint will be read again, and clean-up stops what has not been committed.
                return;
            } else if (pending.opaque() && refusal.isPresent()) {
                dropWithTheOthers(entry, refusal.get());
            } else {
                commit(entry);
            }
        } catch (Retrier.Exhausted e) {
            throw new Unsettled(
                    entry,
                    "got no answer: " + e.getMessage(),
                    "Run again, which asks the destination and finishes the load. If it is gone for good, point the sync at"
                            + " its successor and",
                    e.fault());
        } catch (UnknownOutcomeException e) {
            throw new Unsettled(
                    entry, "may or may not have landed: " + e.getMessage(), "Look in the destination, then", e);
        }
    }

    private void commit(Pending.Entry entry) {
        try {
            retrier.call(() -> target.commit(entry.load())).forEach(retrier.statistics()::schemaChanged);
            committed.add(entry);
        } catch (DataException | ConfigException refused) {
            if (pending.opaque() && !committed.isEmpty()) {
                throw halfApplied(entry, refused);
            }
            switch (abort(entry, refused)) {
                case COMMITTED -> committed.add(entry);
                case ABORTED -> refusal = refusal.or(() -> Optional.of(refused));
                case STILL_OPEN ->
                    throw new Unsettled(
                            entry,
                            "was refused, and this target cannot withdraw it: " + refused.getMessage(),
                            "Mend the cause and run again, or",
                            refused);
            }
        }
    }

    private void dropWithTheOthers(Pending.Entry entry, TaplineException refused) {
        if (abort(entry, refused) != Outcome.ABORTED) {
            throw halfApplied(entry, refused);
        }
    }

    private Outcome abort(Pending.Entry entry, TaplineException refused) {
        try {
            return retrier.call(() -> target.abort(entry.load()));
        } catch (ConfigException e) {
            // The same wrong password or missing privilege, most likely. The load waits until that is mended.
            refused.addSuppressed(e);
            throw refused;
        } catch (DataException e) {
            throw new Unsettled(
                    entry,
                    "can be neither committed nor withdrawn: " + e.getMessage(),
                    "If the target has been changed since, change it back for one run. Or",
                    e);
        }
    }

    private static Unsettled halfApplied(Pending.Entry entry, TaplineException refused) {
        return new Unsettled(
                entry,
                "is part of a checkpoint that is half committed, under a state that cannot be divided by stream: "
                        + refused.getMessage(),
                "Mend the cause and run again. Or, accepting that the other streams' rows may repeat,",
                refused);
    }
}
