package dev.tapline.postgres.internal.log;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.TransientException;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.spi.internal.LogTap.Subscription;
import dev.tapline.state.State;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A pipeline's log-based tables as the server has them, and whether they can be read. It changes nothing. */
final class LogSource {
    private static final String CANNOT = "Cannot read PostgreSQL's log: ";

    private final Database database;
    private final Function<List<CatalogStream>, List<Source>> resolver;
    private final Claim claim;
    private final List<Subscription> subscriptions;
    private List<LoggedStream> known = List.of();

    LogSource(
            Database database,
            Function<List<CatalogStream>, List<Source>> resolver,
            Claim claim,
            List<Subscription> subscriptions) {
        this.database = database;
        this.resolver = resolver;
        this.claim = claim;
        this.subscriptions = subscriptions;
    }

    /** Returns the streams as they are now, which takes one query unless a table has changed. */
    List<LoggedStream> streams() {
        if (known.isEmpty() || !isCurrent(known)) {
            // Columns are resolved after the tables are described, so that they are never older.
            List<SourceTable> tables = describe(resolve());
            List<Source> sources = resolve();
            if (tables.size() != sources.size()) {
                throw new TransientException(CANNOT + "a table is being dropped or renamed");
            }
            List<LoggedStream> found = IntStream.range(0, tables.size())
                    .mapToObj(i -> new LoggedStream(
                            subscriptions.get(i).stream(), subscriptions.get(i).form(), tables.get(i), sources.get(i)))
                    .toList();
            database.autocommit("check the log-based tables", session -> requireReadable(session, found));
            known = found;
        }
        return known;
    }

    boolean isCurrent(List<LoggedStream> streams) {
        return describe(streams.stream().map(LoggedStream::found).toList())
                .equals(streams.stream().map(LoggedStream::table).toList());
    }

    /** Refuses a server or a user that cannot replicate, and a slot that is not this pipeline's to start on. */
    void requireServer(boolean starts) {
        database.autocommit("check the server's replication", session -> {
            List<String> faults = session.query("""
                    SELECT fault FROM (VALUES
                      (current_setting('wal_level') <> 'logical', 'the server''s wal_level is ' || current_setting('wal_level')
                        || '. Set it to logical (on RDS, rds.logical_replication to 1), and restart the server.'),
                      (pg_is_in_recovery(), 'the server is a standby. Connect to the primary.'),
                      (strpos(current_setting('synchronous_standby_names'), '*') > 0, 'synchronous_standby_names has *, so the'
                        || ' server could take this reader for a standby, and have every commit wait for it. Name the standbys there.'),
                      (NOT EXISTS (SELECT FROM pg_roles WHERE (rolname = current_user AND (rolsuper OR rolreplication))
                          OR (rolname = 'rds_replication' AND pg_has_role(oid, 'MEMBER'))),
                        'the user may not replicate. Run ALTER ROLE ' || quote_ident(current_user)
                        || ' REPLICATION (on RDS, grant it rds_replication).'),
                      ((SELECT count(*) FROM pg_replication_slots WHERE slot_name <> ? AND NOT temporary)
                          >= current_setting('max_replication_slots')::int,
                        'the server has no free replication slot. Drop an unused one, or raise max_replication_slots.'))
                      checks (failed, fault) WHERE failed""", row -> row.getString(1), claim.slot());
            if (!faults.isEmpty()) {
                throw new ConfigException(CANNOT + String.join(" Also, ", faults));
            }
            Optional<Slot> slot = Slot.find(session, claim.slot());
            if (slot.isPresent() && !slot.get().suitable()) {
                throw new ConfigException(
                        CANNOT + "slot " + claim.slot() + " is not a lasting slot of this database with the"
                                + " plug-in pgoutput. Name another in replication_slot, or none.");
            } else if (starts && slot.isPresent() && new Publication(claim).isSlotTaken(session)) {
                throw new ConfigException(
                        CANNOT + "slot " + claim.slot() + " is in use by another pipeline. Name another in"
                                + " replication_slot, or none. If that pipeline has gone, run SELECT pg_drop_replication_slot('"
                                + claim.slot() + "') and drop its publication.");
            }
            return true;
        });
    }

    /** Refuses to go on from a state whose changes the server may not all have. */
    void requireChanges(State from, List<LoggedStream> streams, Optional<Slot> slot) {
        for (LoggedStream each : streams) {
            String name = each.stream().name();
            LogBookmark.in(from, each.stream().id()).ifPresent(bookmark -> {
                slot.orElseThrow(() ->
                                new ConfigException("Replication slot " + claim.slot() + " is not on the server any"
                                        + " more, so the changes since the last run are gone." + Slot.START_OVER))
                        .requireChangesFrom(bookmark.lsn(), name);
                if (!bookmark.layout().membership().equals(each.table().membership())) {
                    throw new ConfigException(
                            "The log lacks changes of stream " + name + ": its table has been replaced, or"
                                    + " has been out of publication " + claim.publication()
                                    + ", or that has been altered. Load it again with Sync.fullRefresh or"
                                    + " Sync.reset.");
                }
            });
        }
    }

    private boolean requireReadable(Session session, List<LoggedStream> streams) throws SQLException {
        boolean generated = Publication.canPublishGenerated(session);
        Set<Long> tables = new HashSet<>();
        for (LoggedStream each : streams) {
            Optional<String> fault = tables.add(each.table().oid())
                    ? each.obstacle(generated)
                    : Optional.of("another stream reads the same table.");
            if (fault.isPresent()) {
                throw refusal(each.stream().name(), fault.get());
            }
        }
        new Publication(claim).obstacle(session, streams).ifPresent(fault -> {
            throw new ConfigException(CANNOT + fault);
        });
        return true;
    }

    /** Takes every column that is there, so that one which the catalog does not list yet flows through. */
    private List<Source> resolve() {
        List<Source> sources = resolver.apply(subscriptions.stream()
                .map(each -> CatalogStream.fromJson(each.stream().toJson().without("schema"))
                        .selected(true))
                .toList());
        sources.stream().filter(source -> source.from().startsWith("(")).forEach(query -> {
            throw refusal(query.stream(), "it is a query. Read it in full or incrementally.");
        });
        return sources;
    }

    private List<SourceTable> describe(List<Source> sources) {
        return database.autocommit(
                "describe the log-based tables",
                session -> SourceTable.describe(
                        session, sources.stream().map(Source::from).toList(), claim.publication()));
    }

    private static ConfigException refusal(String stream, String fault) {
        return new ConfigException("Cannot read stream " + stream + " from the log: " + fault);
    }
}
