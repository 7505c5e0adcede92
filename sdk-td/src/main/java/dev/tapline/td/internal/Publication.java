package dev.tapline.td.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.spi.Load;
import dev.tapline.spi.TwoPhaseTarget.Outcome;
import dev.tapline.td.internal.client.Api;
import dev.tapline.td.internal.client.Poller;
import dev.tapline.td.internal.client.Session;
import dev.tapline.td.internal.client.Table;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Makes one prepared load visible, from wherever an earlier attempt left it. */
record Publication(Api api, Poller poller, Load load, Destination to) {

    void commit() {
        if (to.staging().isEmpty()) {
            commitSession();
        } else if (api.table(to.database(), to.loaded()).isPresent()) {
            commitSession();
            if (!api.renameOver(to.database(), to.loaded(), to.table())) {
                requireRenamed();
            }
        } else {
            requireRenamed();
        }
    }

    Outcome abort() {
        if (to.staging().isPresent()) {
            // Of a rename and a deletion only one can succeed.
            api.deleteTable(to.database(), to.loaded());
            return isRenamed() ? Outcome.COMMITTED : Outcome.ABORTED;
        } else if (load.rows() == 0) {
            return Outcome.COMMITTED;
        }
        Session session = api.session(to.session()).orElseThrow(this::noTrace);
        if (session.status() == Session.Status.COMMITTING || session.status() == Session.Status.UNREPORTED) {
            session = settledSession();
        }
        if (session.status() == Session.Status.COMMITTED) {
            return Outcome.COMMITTED;
        }
        // Deleting a sound session would race with a commit on its way, and destroy the only record of that commit.
        boolean hopeless =
                !session.hasBegunCommit() && to.reasonToRefuse(session).isPresent();
        return hopeless ? Outcome.ABORTED : Outcome.STILL_OPEN;
    }

    private void commitSession() {
        if (load.rows() == 0) {
            return;
        }
        Session session = settledSession();
        // A perform request that was delayed can run the job again, which leaves the session ready a second time.
        for (int tries = 0;
                tries < 2
                        && session.status() == Session.Status.READY
                        && to.reasonToRefuse(session).isEmpty();
                tries++) {
            api.commit(to.session());
            session = settledSession();
        }
        if (session.status() != Session.Status.COMMITTED) {
            String status = session.status().name().toLowerCase(Locale.ROOT);
            throw new DataException("Cannot load " + to + ": "
                    + to.reasonToRefuse(session)
                            .orElse("session " + to.session() + " is " + status + ", and did not commit"));
        }
    }

    private Session settledSession() {
        return poller.await(to.session()).orElseThrow(this::noTrace);
    }

    /** Reading again can do a replacement no harm, so one that is not in place counts as refused. */
    private void requireRenamed() {
        if (!isRenamed()) {
            if (api.session(to.session()).isEmpty()) {
                throw noTrace();
            }
            throw new DataException("Cannot replace " + to + ": the staging table " + to.loaded()
                    + " is gone, and has not taken its place. Run again.");
        }
    }

    /**
     * A load without parts has no receipt to give the staging table's id, so its session must show the new name. The
     * table's count of rows lags by minutes, and proves nothing.
     */
    private boolean isRenamed() {
        List<Receipt> receipts = Receipt.of(load);
        return receipts.isEmpty()
                ? api.session(to.session()).map(Session::table).equals(Optional.of(to.table()))
                : api.table(to.database(), to.table())
                        .map(Table::id)
                        .equals(Optional.of(receipts.get(0).tableId()));
    }

    private UnknownOutcomeException noTrace() {
        return new UnknownOutcomeException(
                "Treasure Data no longer has session " + to.session() + ", which was to load " + to + ".");
    }
}
