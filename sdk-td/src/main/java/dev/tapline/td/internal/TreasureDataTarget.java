package dev.tapline.td.internal;

import dev.tapline.data.BadRecord;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.internal.text.Names;
import dev.tapline.internal.threads.Threads;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Checklist;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.td.internal.client.Api;
import dev.tapline.td.internal.client.Poller;
import dev.tapline.td.internal.client.Transport;
import dev.tapline.td.internal.encode.Layout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Loads each stream of a run through one bulk import session, whose status is the record of its outcome. */
public final class TreasureDataTarget implements TwoPhaseTarget {
    /** What this JVM knows of a run that has not been discarded. */
    private static final class Run {
        final Map<String, String> streamsByTable = new ConcurrentHashMap<>();
        final Map<String, Preparation.Opened> sessions = new HashMap<>();
        final Map<String, List<String>> columnChanges = new ConcurrentHashMap<>();
        final ReentrantLock opening = new ReentrantLock();
    }

    private final TargetSettings config;
    private final LoadOptions options;
    private final Transport transport;
    private final Api api;
    private final Poller poller;
    private final Preparation preparation;
    private final Uploads uploads;
    private final Map<RunId, Run> runs = new ConcurrentHashMap<>();

    public TreasureDataTarget(TargetSettings config) {
        this.config = config;
        this.options = config.load();
        this.transport = new Transport(config.connection());
        this.api = new Api(transport, config.connection());
        this.poller = new Poller(api, options.pollTimeout());
        this.preparation = new Preparation(api, poller, options, config.values());
        this.uploads = new Uploads(api, options.uploadConcurrency());
    }

    @Override
    public Loading loading() {
        return options.replaces() ? Loading.REPLACING : Loading.ONCE;
    }

    @Override
    public List<String> check(List<Feed> feeds) {
        Map<String, String> streamsByTable = new HashMap<>();
        Set<String> columns = new LinkedHashSet<>();
        List<String> warnings = new ArrayList<>();
        for (Feed feed : feeds) {
            claimTable(streamsByTable, feed.schema().stream());
            checkColumns(feed.schema());
            columns.addAll(feed.schema().names());
            repeats(feed).filter(why -> !options.replaces()).ifPresent(warnings::add);
        }
        for (String name : config.values().columns().keySet()) {
            if (!feeds.isEmpty() && !columns.contains(name)) {
                String problem =
                        "column_options names \"" + name + "\", which no stream has. " + Names.hint(name, columns);
                if (options.table().isPresent()) {
                    throw new ConfigException(problem);
                }
                // The column may belong to a stream that has no rows today.
                warnings.add(problem);
            }
        }
        if (!options.stopOnInvalidRecord()) {
            warnings.add("stop_on_invalid_record is false, so rows that Treasure Data finds invalid are dropped. They"
                    + " are logged, and counted here as written.");
        }
        return warnings;
    }

    @Override
    public List<String> preview(List<Feed> feeds) {
        return new Preview(api.impatient(), options, config.values())
                .of(feeds.stream().map(Feed::schema).toList());
    }

    @Override
    public PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects) {
        Run run = run(attempt.run());
        claimTable(run.streamsByTable, schema.stream());
        checkColumns(schema);
        Preparation.Opened session = session(run, Destination.of(options, attempt.run(), schema.stream()));
        Layout layout = Layout.of(schema, session.existing(), config.values(), session.at());
        return new RecordWriter(uploads, options, layout, session, attempt.id(), rejects);
    }

    @Override
    public void prepare(Load load) {
        if (options.replaces() || !load.parts().isEmpty()) {
            Run run = run(load.run());
            claimTable(run.streamsByTable, load.stream());
            run.columnChanges.putIfAbsent(load.stream(), preparation.prepare(load, destination(load)));
        }
    }

    @Override
    public List<String> commit(Load load) {
        try {
            new Publication(api, poller, load, destination(load)).commit();
        } catch (ConfigException | DataException | UnknownOutcomeException e) {
            throw e;
        } catch (TaplineException e) {
            throw new UnknownOutcomeException(
                    e.getMessage() + "\nThe next run on the same state asks Treasure Data, and finishes the load.", e);
        }
        return Optional.ofNullable(runs.get(load.run()))
                .map(run -> run.columnChanges.remove(load.stream()))
                .orElse(List.of());
    }

    @Override
    public Outcome abort(Load load) {
        return new Publication(api, poller, load, destination(load)).abort();
    }

    @Override
    public Set<RunId> leftovers(String pipeline) {
        return new Leftovers(api, options).of(pipeline);
    }

    @Override
    public void discard(RunId run) {
        runs.remove(run);
        new Leftovers(api.impatient(), options).discard(run);
    }

    @Override
    public List<String> warnings() {
        return config.warnings();
    }

    @Override
    public Optional<Recipe<Target>> recipe() {
        Json settings = config.json();
        return Optional.of(() -> new TreasureDataTarget(TargetSettings.of(settings)));
    }

    @Override
    public void tryOut(Checklist checklist, List<Schema> streams) {
        TargetCheck.run(checklist, api.impatient(), config);
    }

    @Override
    public void close() {
        try (transport) {
            uploads.close();
        }
    }

    private Run run(RunId id) {
        return runs.computeIfAbsent(id, unknown -> new Run());
    }

    private Preparation.Opened session(Run run, Destination destination) {
        Threads.await(run.opening::lockInterruptibly);
        try {
            return run.sessions.computeIfAbsent(destination.session(), name -> preparation.open(destination));
        } finally {
            run.opening.unlock();
        }
    }

    private Destination destination(Load load) {
        List<Receipt> receipts = Receipt.of(load);
        return receipts.isEmpty()
                ? Destination.of(options, load.run(), load.stream())
                : receipts.get(0).destination();
    }

    /** Finds a wrong time column, or too many columns, before anything is created. */
    private void checkColumns(Schema schema) {
        Layout.of(schema, Map.of(), config.values(), Instant.EPOCH);
    }

    private void claimTable(Map<String, String> streamsByTable, String stream) {
        String table = Destination.tableFor(options, stream);
        String owner = streamsByTable.computeIfAbsent(table, unclaimed -> stream);
        if (!owner.equals(stream)) {
            throw new ConfigException("Streams " + owner + " and " + stream + " would both be loaded into table "
                    + table + ". "
                    + (options.table().isPresent()
                            ? "Select one stream, or leave out the setting table to give each its own."
                            : "Give one of them another name."));
        }
    }

    /** Says why appending a stream would repeat its rows, if it would. */
    private static Optional<String> repeats(Feed feed) {
        String stream = "Stream " + feed.schema().stream();
        if (feed.whole()) {
            return Optional.of(stream + " is sent whole by every run and Treasure Data cannot delete rows, so its rows"
                    + " will repeat. To keep one copy, set mode to replace or truncate.");
        } else if (!feed.schema().key().isEmpty()) {
            return Optional.of(stream + " has a key, but Treasure Data cannot update rows, so rows will repeat when"
                    + " they change. To keep one a key, read it as FULL_TABLE with mode replace or truncate.");
        }
        return Optional.empty();
    }
}
