package dev.tapline.redshift;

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
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.Bookmark;
import dev.tapline.jdbc.internal.read.Discovery;
import dev.tapline.jdbc.internal.read.IncrementalRead;
import dev.tapline.jdbc.internal.read.KeyProgress;
import dev.tapline.jdbc.internal.read.ReadPlanner;
import dev.tapline.jdbc.internal.read.ReadStep;
import dev.tapline.jdbc.internal.read.ReadStep.Kind;
import dev.tapline.jdbc.internal.read.RowSender;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.TableScan;
import dev.tapline.redshift.internal.unload.UnloadArea;
import dev.tapline.redshift.internal.unload.UnloadedFile;
import dev.tapline.spi.Output;
import dev.tapline.spi.Previewing;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads Redshift tables, views and queries. Get one from {@code Taps.redshift}; it connects when first used. Thread-safe. */
public final class RedshiftTap implements Previewing {
    private final RedshiftConfig config;
    private final Database database;
    private final Discovery discovery;
    private final Optional<UnloadArea> area;
    private @Nullable String address;

    RedshiftTap(RedshiftConfig config) {
        this.config = config;
        this.database = new Database(config.connection());
        this.discovery = new Discovery(config, database);
        this.area = config.unloading().map(UnloadArea::new);
    }

    /** Describes the configured schemas and queries. No stream is selected. */
    @Override
    public Catalog discover() {
        return discovery.catalog();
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
        Source source = discovery
                .resolve(List.of(discover().stream(stream).selected(true)))
                .get(0);
        Schema schema = source.schema();
        return source.within(database, session -> {
            List<Row> found = new ArrayList<>();
            session.stream(
                    source.select(SourceColumn::selected, Source.EVERY_ROW) + " LIMIT " + rows,
                    source.columns(),
                    cells -> {
                        @Nullable Object[] values = source.decode(cells);
                        source.fault(values).ifPresent(bad -> {
                            throw new DataException("Bad record in " + bad);
                        });
                        found.add(Row.of(schema, values));
                    });
            return new Rows(found);
        });
    }

    /** Starts at the stream that an earlier run stopped in, and goes round to those before it. */
    @Override
    public List<Split> plan(Catalog selected, State from) {
        List<CatalogStream> streams = new ArrayList<>(selected.streams());
        Collections.rotate(
                streams,
                -Math.max(0, streams.stream().map(CatalogStream::id).toList().indexOf(Bookmark.interrupted(from))));
        List<Source> sources = discovery.resolve(streams);
        List<ReadPlanner> planners = IntStream.range(0, streams.size())
                .mapToObj(i -> new ReadPlanner(config, streams.get(i), sources.get(i), from))
                .toList();
        List<ReadStep> steps = area.isPresent()
                ? unload(planners, area.get())
                : planners.stream()
                        .flatMap(planner -> planner.direct().stream())
                        .toList();
        return ReadStep.toSplits(steps);
    }

    @Override
    public void read(Split split, Output out) {
        ReadStep step = ReadStep.of(split);
        Source source = step.source();
        RowSender sender = new RowSender(source, step.version(), out);
        switch (step.kind()) {
            case FILE -> readFile(step, sender::send);
            case ORDERED_FILE -> readFile(step, new KeyProgress(sender, step.bookmark(), null)::send);
            case ACTIVATE -> {}
            case TABLE, INCREMENT, CATCH_UP ->
                source.within(database, session -> {
                    query(
                            step,
                            new TableScan(source, session, config.connection().isBorrowed()),
                            sender,
                            out);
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
        return "redshift://" + address() + "/" + discovery.name(stream);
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

    /** Deletes the files that the plan unloaded. */
    @Override
    public void release(List<Split> plan) {
        area.ifPresent(files -> plan.stream()
                .map(ReadStep::of)
                .filter(ReadStep::isFile)
                .findFirst()
                .ifPresent(step -> files.delete(files.planOf(
                        UnloadedFile.fromJson(step.details()).entry().key()))));
    }

    @Override
    public List<String> warnings() {
        return config.warnings();
    }

    /** There is none for a tap on the caller's DataSource or S3 client. */
    @Override
    public Optional<Recipe<Tap>> recipe() {
        return config.borrows() ? Optional.empty() : Optional.of(config::create);
    }

    @Override
    public void close() {
        database.close();
        area.ifPresent(UnloadArea::close);
    }

    @Override
    public String toString() {
        return "RedshiftTap[" + config.connection() + "]";
    }

    private List<ReadStep> unload(List<ReadPlanner> planners, UnloadArea files) {
        String plan = files.begin();
        List<ReadStep> steps = new ArrayList<>();
        try {
            for (int i = 0; i < planners.size(); i++) {
                ReadPlanner planner = planners.get(i);
                String folder = plan + i + "/";
                steps.addAll(planner.source().within(database, session -> planner.unloaded(session, files, folder)));
            }
            // An UNLOAD of no rows may leave empty files, which no split would lead release() to.
            if (steps.stream().noneMatch(ReadStep::isFile)) {
                files.delete(plan);
            }
            return steps;
        } catch (RuntimeException e) {
            // The S3 client refuses to work on a thread that is interrupted.
            boolean interrupted = Thread.interrupted();
            try {
                files.delete(plan);
            } catch (RuntimeException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            throw e;
        }
    }

    private void readFile(ReadStep step, Consumer<@Nullable Object[]> rows) {
        UnloadedFile.fromJson(step.details()).read(area.orElseThrow().files(), step.source(), rows);
    }

    private static void query(ReadStep step, TableScan scan, RowSender sender, Output out) throws SQLException {
        if (step.kind() == Kind.TABLE) {
            scan.read(Source.EVERY_ROW, "", sender::send);
        } else if (step.kind() == Kind.CATCH_UP) {
            new IncrementalRead(scan, sender, step, out).catchUp();
        } else {
            new IncrementalRead(scan, sender, step, out).readAll();
        }
    }

    private synchronized String address() {
        if (address == null) {
            address =
                    config.connection().address(() -> database.autocommit("find the database's address", Session::url));
        }
        return address;
    }
}
