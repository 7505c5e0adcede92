package dev.tapline.jdbc.internal.read;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Rows;
import dev.tapline.data.Schema;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.ReadStep.Kind;
import dev.tapline.spi.Checklist;
import dev.tapline.spi.Output;
import dev.tapline.spi.Previewing;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.internal.KeyRanges;
import dev.tapline.state.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a database's tables, views and queries. It connects when first used. Thread-safe. */
public class JdbcTap implements Previewing, KeyRanges {
    private final Endpoint endpoint;
    private final Function<Database, ReadDialect> dialects;
    private final ReadOptions options;
    private final Optional<BulkReader> bulk;
    private final Database database;

    private @Nullable String address;

    public JdbcTap(Endpoint endpoint, ReadDialect dialect, ReadOptions options, Optional<BulkReader> bulk) {
        this(endpoint, database -> dialect, options, bulk);
    }

    /** For a database that must be asked which dialect it speaks. */
    protected JdbcTap(
            Endpoint endpoint,
            Function<Database, ReadDialect> dialects,
            ReadOptions options,
            Optional<BulkReader> bulk) {
        this.endpoint = endpoint;
        this.dialects = dialects;
        this.options = options;
        this.bulk = bulk;
        this.database = new Database(endpoint);
    }

    /** Describes the configured schemas and queries. No stream is selected. */
    @Override
    public Catalog discover() {
        return discovery().catalog();
    }

    /**
     * Returns some rows of a stream, in no particular order, without reading the rest.
     *
     * @param stream a stream's name or id
     * @param rows the most rows to return
     */
    @Override
    public Rows preview(String stream, int rows) {
        if (rows < 0) {
            throw new ConfigException("Cannot preview " + rows + " rows");
        }
        Source source = source(discover().stream(stream).selected(true));
        Schema schema = source.schema();
        List<Row> found = new ArrayList<>();
        RowSink sink = values -> {
            source.fault(values).ifPresent(bad -> {
                throw new DataException("Bad record in " + bad);
            });
            found.add(Row.of(schema, values));
        };
        source.within(database, session -> dialect().readFirst(session, source, rows, sink));
        return new Rows(found);
    }

    /** Starts at the stream that an earlier run stopped in, and goes round to those before it. */
    @Override
    public List<Split> plan(Catalog selected, State from) {
        List<CatalogStream> streams = new ArrayList<>(selected.streams());
        Collections.rotate(
                streams,
                -Math.max(0, streams.stream().map(CatalogStream::id).toList().indexOf(Bookmark.interrupted(from))));
        // Later, a read may be holding the only connection of the caller's pool.
        address();
        List<Source> sources = sources(streams);
        List<ReadPlanner> planners = IntStream.range(0, streams.size())
                .mapToObj(i -> new ReadPlanner(options, dialect(), streams.get(i), sources.get(i), from))
                .toList();
        List<ReadStep> steps = bulk.isPresent()
                ? bulk.get().plan(planners, database)
                : planners.stream()
                        .flatMap(planner -> planner.direct().stream())
                        .toList();
        return ReadStep.toSplits(steps);
    }

    /** Reads the range as if it were a table of its own. */
    @Override
    public List<Split> planRange(CatalogStream stream, Object from, Object to) {
        Source table = source(stream);
        ReplicationKey key = ReplicationKey.of(table, stream.replicationKey().orElseThrow(), dialect());
        String rows = "(" + table.select(SourceColumn::sql, key.is(">=", from) + " AND " + key.is("<", to)) + ")";
        Source range = new Source(table.id(), table.stream(), rows, table.setUp(), table.columns(), table.key());
        return ReadStep.toSplits(
                List.of(new ReadStep(Kind.RANGE, range, Bookmark.ofVersion(range.id(), 0), Json.object())));
    }

    @Override
    public void read(Split split, Output out) {
        ReadStep step = ReadStep.of(split);
        Source source = step.source();
        RowSender sender = new RowSender(source, step.version(), out);
        switch (step.kind()) {
            case PIECE -> bulk.orElseThrow().read(step.details(), source, database, sender);
            case ORDERED_PIECE -> {
                ReplicationKey key = ReplicationKey.of(source, step.bookmark().key(), dialect());
                bulk.orElseThrow()
                        .read(step.details(), source, database, new KeyProgress(sender, key, step.bookmark(), null));
            }
            case ACTIVATE -> {}
            case TABLE, RANGE ->
                source.within(database, session -> scan(source, session).read(Source.EVERY_ROW, "", sender));
            case INCREMENT, CATCH_UP ->
                source.within(database, session -> {
                    new IncrementalRead(scan(source, session), sender, step, out).read();
                    return true;
                });
        }
        if (step.kind() == Kind.TABLE || step.kind() == Kind.ACTIVATE) {
            sender.activate();
            sender.mark(Bookmark.fullTableMark(source.id()));
        }
        sender.flush();
    }

    @Override
    public State advance(State from, List<Json> marks) {
        return Bookmark.advance(from, marks);
    }

    /** Names the server, the database, and the table or a digest of the query. A caller's DataSource is asked once. */
    @Override
    public String origin(CatalogStream stream) {
        return endpoint.dialect().product().toLowerCase(Locale.ROOT) + "://" + address() + "/"
                + discovery().name(stream);
    }

    /** Only a stream that is read in full removes rows. */
    @Override
    public Optional<Scope.Kind> removes(CatalogStream stream) {
        return stream.replication() == Replication.FULL_TABLE
                ? Optional.of(Scope.Kind.OTHER_VERSIONS)
                : Optional.empty();
    }

    @Override
    public boolean mayResend(CatalogStream stream) {
        return true;
    }

    protected final Database database() {
        return database;
    }

    /** Returns what each stream stands for in the database now. */
    protected final List<Source> sources(List<CatalogStream> streams) {
        return discovery().resolve(streams);
    }

    /** Deletes what the plan made for bulk reads. */
    @Override
    public void release(List<Split> plan) {
        bulk.ifPresent(reader -> plan.stream()
                .map(ReadStep::of)
                .filter(ReadStep::isPiece)
                .findFirst()
                .ifPresent(step -> reader.release(step.details())));
    }

    @Override
    public void tryOut(Checklist checklist, Catalog selected) {
        for (CatalogStream stream : selected.streams()) {
            checklist.attempt(
                    "select a row of " + stream.id(),
                    "GRANT USAGE on its schema, and GRANT SELECT on its tables",
                    () -> {
                        Source source = source(stream);
                        source.within(database, session -> dialect().readFirst(session, source, 1, values -> {}));
                    });
        }
        bulk.ifPresent(reader -> reader.tryOut(checklist, database));
    }

    @Override
    public void close() {
        database.close();
        bulk.ifPresent(BulkReader::close);
    }

    private ReadDialect dialect() {
        return dialects.apply(database);
    }

    private Discovery discovery() {
        return new Discovery(options, dialect(), database);
    }

    private Source source(CatalogStream stream) {
        return sources(List.of(stream)).get(0);
    }

    private TableScan scan(Source source, Session session) {
        return new TableScan(source, session, dialect());
    }

    /** Names the server and the database, without a login. */
    protected synchronized String address() {
        if (address == null) {
            address = database.address();
        }
        return address;
    }
}
