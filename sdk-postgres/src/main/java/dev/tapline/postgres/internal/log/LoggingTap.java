package dev.tapline.postgres.internal.log;

import static java.util.Objects.requireNonNull;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Digests;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.read.JdbcTap;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.ReadOptions;
import dev.tapline.postgres.internal.dialect.Server;
import dev.tapline.postgres.internal.read.RangeReader;
import dev.tapline.postgres.internal.read.SharedSnapshot;
import dev.tapline.spi.Checklist;
import dev.tapline.spi.Output;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.state.State;
import java.sql.ResultSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds log-based streams to the tap that reads PostgreSQL's tables. */
public class LoggingTap extends JdbcTap implements LogTap {
    private static final Logger LOG = LoggerFactory.getLogger(LoggingTap.class);
    private static final int OWNER_LENGTH = 16;

    private final Server server;
    private final ReadDialect dialect;
    private final RangeReader ranges;
    private final LogOptions named;
    private final Map<String, LogRun> runsBySlot = new ConcurrentHashMap<>();
    private final Map<String, AtomicInteger> processesBySlot = new ConcurrentHashMap<>();

    protected LoggingTap(
            Server server, ReadDialect dialect, ReadOptions options, RangeReader ranges, LogOptions named) {
        super(server, dialect, options, Optional.of(ranges));
        this.server = server;
        this.dialect = dialect;
        this.ranges = ranges;
        this.named = named;
    }

    @Override
    public State claim(State saved, List<Subscription> streams, String pipeline) {
        Endpoint unused = server.replication();
        if (server.hasOneConnection()) {
            throw new ConfigException("A first load needs two of the pool's connections, and it has one");
        }
        Claim claim = Claim.in(saved)
                .filter(earlier -> earlier.suits(named) || !isUnused(earlier, saved))
                .map(earlier -> new Claim(earlier.owner(), pipeline, earlier.slot(), earlier.publication()))
                .orElseGet(() -> Claim.of(newOwner(streams, pipeline), pipeline, named));
        if (!claim.suits(named)) {
            throw new ConfigException("The state is of slot " + claim.slot() + " and publication " + claim.publication()
                    + ", and the config names others. Change it back." + Slot.START_OVER);
        }
        LogSource source = new LogSource(database(), this::sources, claim, streams);
        source.requireServer(!LogBookmark.anyIn(saved));
        source.streams();
        return claim.into(saved);
    }

    @Override
    public Reading open(State saved, List<Subscription> streams, long rowsAMark) {
        Claim claim = Claim.in(saved).orElseThrow();
        LogRun run = new LogRun(
                new LogRun.Connections(
                        database(),
                        server,
                        server.replication(),
                        ranges,
                        processesBySlot.computeIfAbsent(claim.slot(), slot -> new AtomicInteger())),
                claim,
                new LogSource(database(), this::sources, claim, streams),
                streams.stream().map(each -> each.stream().id()).toList(),
                saved,
                rowsAMark,
                () -> runsBySlot.remove(claim.slot()));
        if (runsBySlot.putIfAbsent(claim.slot(), run) != null) {
            throw new ConfigException("Replication slot " + claim.slot() + " is in use by another run of this tap");
        }
        return run;
    }

    @Override
    public void acknowledge(State saved) {
        Claim.in(saved).map(claim -> runsBySlot.get(claim.slot())).ifPresent(run -> run.acknowledge(saved));
    }

    @Override
    public State free(State state, String pipeline) {
        Optional<Claim> unused = Claim.in(state).filter(claim -> !LogBookmark.anyIn(state));
        if (unused.isEmpty()) {
            return state;
        }
        Claim claim = unused.get();
        if (!List.of("", pipeline).contains(claim.pipeline())) {
            LOG.warn(
                    "This state is a copy, or has moved since it last ran, so replication slot {} stays. If nothing"
                            + " reads it, drop it with pg_drop_replication_slot, or it will fill the server's disk.",
                    claim.slot());
            return state;
        }
        return database().autocommit("drop replication slot " + claim.slot(), session -> {
            Optional<Slot> slot = Slot.awaitIdle(session, claim.slot()).filter(Slot::suitable);
            if (slot.isPresent()) {
                slot.get().drop(session);
            }
            new Publication(claim).dropIfOwn(session);
            return Claim.outOf(state);
        });
    }

    @Override
    public Optional<String> unread(State state) {
        return Claim.in(state)
                .flatMap(claim ->
                        database().autocommit("look for the slot", session -> Slot.find(session, claim.slot())))
                .map(
                        slot -> "This run read no log-based stream, and the server keeps its log for replication slot "
                                + slot.name()
                                + " until one does. If none will, reset those streams, or the slot will fill the server's disk.");
    }

    @Override
    public State forget(State from, String streamId) {
        return LogBookmark.forget(from, streamId).orElseGet(() -> super.forget(from, streamId));
    }

    @Override
    public List<Split> plan(Catalog selected, State from) {
        return super.plan(
                new Catalog(selected.streams().stream()
                        .map(stream -> isLogged(stream) ? stream.fullTable() : stream)
                        .toList()),
                from);
    }

    @Override
    public void read(Split split, Output out) {
        Optional<String> slot = split.work().textAt(LogRun.KEY);
        if (slot.isPresent()) {
            requireNonNull(runsBySlot.get(slot.get())).read(out);
        } else {
            FirstLoad.of(split)
                    .ifPresentOrElse(load -> load.read(database(), dialect, out), () -> super.read(split, out));
        }
    }

    @Override
    public State advance(State from, List<Json> marks) {
        Map<Boolean, List<Json>> ofLog = marks.stream().collect(Collectors.partitioningBy(LogBookmark::isMark));
        return LogBookmark.advance(
                super.advance(from, requireNonNull(ofLog.get(false))), requireNonNull(ofLog.get(true)));
    }

    /** A first load and a TRUNCATE take the place of all the source's rows. */
    @Override
    public Optional<Scope.Kind> removes(CatalogStream stream) {
        return isLogged(stream) ? Optional.of(Scope.Kind.WHOLE_SOURCE) : super.removes(stream);
    }

    @Override
    public boolean mayResend(CatalogStream stream) {
        return !isLogged(stream);
    }

    @Override
    public void release(List<Split> plan) {
        plan.stream()
                .flatMap(split -> FirstLoad.of(split).stream())
                .findFirst()
                .ifPresent(load -> SharedSnapshot.release(load.snapshot()));
        super.release(plan.stream()
                .filter(split -> Stream.of(FirstLoad.KEY, LogRun.KEY)
                        .noneMatch(split.work().members()::containsKey))
                .toList());
    }

    @Override
    public void tryOut(Checklist checklist, Catalog selected) {
        super.tryOut(checklist, selected);
        if (selected.streams().stream().anyMatch(LoggingTap::isLogged)) {
            checklist.attempt(
                    "open a replication connection", "ALTER ROLE ... REPLICATION, and max_wal_senders above 0", () -> {
                        try (Database replication = new Database(server.replication())) {
                            replication.autocommit(
                                    "identify the server",
                                    session -> session.inspect("IDENTIFY_SYSTEM", ResultSet::next));
                        }
                    });
        }
    }

    private static boolean isLogged(CatalogStream stream) {
        return stream.replication() == Replication.LOG_BASED;
    }

    /** A state that is not kept here may never come back, so its next attempt must arrive at the same slot. */
    private String newOwner(List<Subscription> streams, String pipeline) {
        return Digests.hex(
                OWNER_LENGTH,
                pipeline.isEmpty()
                        ? streams.stream()
                                .map(each -> each.stream().id())
                                .sorted()
                                .toList()
                                .toString()
                        : UUID.randomUUID().toString());
    }

    private boolean isUnused(Claim claim, State saved) {
        return !LogBookmark.anyIn(saved)
                && database()
                        .autocommit("look for the slot", session -> Slot.find(session, claim.slot()))
                        .isEmpty();
    }
}
