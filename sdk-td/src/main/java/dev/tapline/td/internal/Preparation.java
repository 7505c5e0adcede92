package dev.tapline.td.internal;

import dev.tapline.data.DataException;
import dev.tapline.spi.Load;
import dev.tapline.td.internal.client.Api;
import dev.tapline.td.internal.client.Poller;
import dev.tapline.td.internal.client.Session;
import dev.tapline.td.internal.client.Table;
import dev.tapline.td.internal.encode.TdType;
import dev.tapline.td.internal.encode.ValueOptions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a load as far as it goes unseen: opens its session, declares its columns, and has Treasure Data check its parts.
 * The load is not yet pending, so a refusal here costs nothing.
 */
record Preparation(Api api, Poller poller, LoadOptions options, ValueOptions values) {
    private static final Logger LOG = LoggerFactory.getLogger(Preparation.class);
    private static final int SHOWN_RECORD_LENGTH = 500;

    /**
     * A session that takes parts.
     *
     * @param existing the types of the columns that the table has and keeps
     * @param chosen the types that the table has, and those in which this JVM's writers first sent the other columns
     */
    record Opened(
            Destination destination,
            String tableId,
            Map<String, TdType> existing,
            ConcurrentMap<String, TdType> chosen,
            Instant at) {}

    /** Creates the table and the session, unless another writer has. */
    Opened open(Destination to) {
        Optional<Table> current = api.table(to.database(), to.table());
        if (current.isEmpty()) {
            options.requireCreatable(to.table());
        }
        Table loaded = current.filter(table -> !options.replaces())
                .orElseGet(() -> api.createTable(to.database(), to.loaded()));
        requireSound(api.createSession(to.session(), to.database(), to.loaded()), to);
        return new Opened(
                to,
                loaded.id(),
                options.keptTypes(current),
                new ConcurrentHashMap<>(Table.typesOf(current)),
                Instant.now());
    }

    /** Returns a sentence for each column that it added to a table that had some. */
    List<String> prepare(Load load, Destination to) {
        Optional<Session> found = api.session(to.session());
        if (found.isEmpty() && load.parts().isEmpty()) {
            open(to);
        } else {
            Session session = found.orElseThrow(() -> vanished(to));
            // Once a staging table has been renamed, its session may name the destination.
            boolean renamed = to.staging().isPresent()
                    && load.rows() == 0
                    && session.table().equals(to.table());
            if (session.hasBegunCommit() || renamed) {
                return List.of();
            }
            requireSound(session, to);
        }
        List<String> changes = declareColumns(load, to);
        if (load.rows() > 0) {
            if (found.orElseThrow().status() == Session.Status.UPLOADING) {
                keepOnlyListedParts(load, to, found.get().frozen());
                api.perform(to.session(), options.poolName());
            }
            checkOutcome(load, to, poller.await(to.session()).orElseThrow(() -> vanished(to)));
        }
        return changes;
    }

    // This comes before the perform job, or Treasure Data would guess the new columns' types.
    private List<String> declareColumns(Load load, Destination to) {
        Optional<Table> current = api.table(to.database(), to.table());
        // A load without parts names no columns, and a table without any would break the queries on it.
        Map<String, TdType> existing = load.parts().isEmpty() ? Table.typesOf(current) : options.keptTypes(current);
        Map<String, TdType> added = NewColumns.of(load, to, existing, Table.typesOf(current), values);
        if (to.staging().isPresent() && current.isPresent()) {
            current.get().expireDays().ifPresent(days -> api.setExpireDays(to.database(), to.loaded(), days));
            if (!existing.isEmpty()) {
                api.setColumns(to.database(), to.loaded(), current.get().columns());
            }
        }
        if (!added.isEmpty()) {
            api.addColumns(to.database(), to.loaded(), added);
        }
        List<String> news = existing.isEmpty() ? List.of() : NewColumns.listed(added);
        return news.stream()
                .map(column -> "Added column " + column + " to " + to)
                .toList();
    }

    /** Treasure Data commits every part, also those of a read that was given up. Only a frozen list is final. */
    private void keepOnlyListedParts(Load load, Destination to, boolean frozen) {
        Set<String> listed =
                Receipt.of(load).stream().flatMap(Receipt::partNames).collect(Collectors.toSet());
        if (!frozen) {
            api.freeze(to.session());
        }
        List<String> strays = api.parts(to.session()).stream()
                .filter(part -> !listed.contains(part))
                .toList();
        if (!strays.isEmpty()) {
            api.unfreeze(to.session());
            strays.forEach(part -> api.deletePart(to.session(), part));
            api.freeze(to.session());
        }
    }

    private void checkOutcome(Load load, Destination to, Session session) {
        if (session.hasBegunCommit()) {
            return;
        }
        requireSound(session, to);
        if (session.status() != Session.Status.READY) {
            throw refusal(to, "job " + session.jobId() + " ended without making the session ready. See its log");
        }
        long counted = session.validRecords() + session.errorRecords();
        if (counted != load.rows()) {
            throw refusal(to, "Treasure Data counted " + counted + " records where " + load.rows() + " were sent");
        }
        if (session.errorRecords() == 0) {
            return;
        }
        String invalid = session.errorRecords() + " of " + load.rows() + " records";
        if (options.stopOnInvalidRecord()) {
            throw new DataException("Cannot load " + to + ": Treasure Data found " + invalid + " invalid (job "
                    + session.jobId() + "). No row was loaded. To load the others, set stop_on_invalid_record to false."
                    + examples(session));
        }
        LOG.warn("Dropping {} for {}, which Treasure Data found invalid.{}", invalid, to, examples(session));
    }

    private String examples(Session session) {
        int limit = options.displayedErrorRecords();
        return limit == 0
                ? ""
                : api.errorRecords(session.name(), limit).stream()
                        .map(text -> "\n  " + text.substring(0, Math.min(text.length(), SHOWN_RECORD_LENGTH)))
                        .collect(Collectors.joining());
    }

    private static void requireSound(Session session, Destination to) {
        to.reasonToRefuse(session).ifPresent(reason -> {
            throw refusal(to, reason);
        });
    }

    private static DataException vanished(Destination to) {
        return refusal(to, "session " + to.session() + " was deleted, perhaps by another run on the same state");
    }

    private static DataException refusal(Destination to, String why) {
        return new DataException("Cannot load " + to + ": " + why + ". No row was loaded; run again.");
    }
}
