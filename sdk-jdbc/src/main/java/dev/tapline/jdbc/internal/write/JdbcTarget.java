package dev.tapline.jdbc.internal.write;

import dev.tapline.data.BadRecord;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import dev.tapline.jdbc.internal.write.ledger.Ledger;
import dev.tapline.jdbc.internal.write.ledger.OwnTables;
import dev.tapline.jdbc.internal.write.routing.Hooks;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.Routing;
import dev.tapline.jdbc.internal.write.routing.TargetOptions;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Checklist;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.TwoPhaseTarget.Outcome;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Loads each stream into a table: a bulk loader stages the rows, and each load is one transaction that shapes the
 * table, loads them and marks the load as committed in the ledger of the table's schema.
 */
public class JdbcTarget implements TwoPhaseTarget {
    private final WriteDialect dialect;
    private final Routing routing;
    private final LoadPolicy policy;
    private final Database database;
    private final BulkLoader loader;
    // By load, until it is released or its run ends.
    private final Map<String, LoadCommit.Effects> effects = new ConcurrentHashMap<>();
    // By stream, from its last check or first writer until the end of the run.
    private final Map<String, ColumnRules> rules = new ConcurrentHashMap<>();

    public JdbcTarget(
            Endpoint endpoint, WriteDialect dialect, Function<Database, BulkLoader> loader, TargetOptions options) {
        this.dialect = dialect;
        this.routing = options.routing();
        this.policy = options.policy();
        this.database = new Database(endpoint);
        this.loader = loader.apply(database);
    }

    private JdbcTarget(JdbcTarget real, Routing routing) {
        this.dialect = real.dialect;
        this.routing = routing;
        this.policy = real.policy;
        this.database = real.database;
        this.loader = real.loader;
    }

    @Override
    public Loading loading() {
        return policy.modeOrDefault().replaces() ? Loading.REPLACING : Loading.AT_CHECKPOINTS;
    }

    @Override
    public Set<Scope.Kind> removable() {
        return EnumSet.allOf(Scope.Kind.class);
    }

    @Override
    public boolean upserts(Schema schema) {
        return policy.keepsOneRowAKey(schema);
    }

    @Override
    public boolean appliesDeletes(Schema schema) {
        return upserts(schema);
    }

    @Override
    public List<String> deletions(Feed feed) {
        Hooks hooks = routing.options(feed.schema().stream()).hooks();
        List<String> deletions = new ArrayList<>();
        if (policy.hardDelete() && upserts(feed.schema())) {
            deletions.add("the row of each record that has " + Upsert.DELETED_AT + ", as hard_delete is set");
        }
        if (!hooks.before().isEmpty() || !hooks.after().isEmpty()) {
            deletions.add("whatever its " + Hooks.BEFORE + " or " + Hooks.AFTER + " SQL deletes");
        }
        return deletions;
    }

    @Override
    public List<String> check(List<Feed> feeds) {
        List<Preflight.Finding> findings = inspect(feeds);
        findings.forEach(finding -> rules.put(finding.stream(), finding.rules()));
        List<String> misspelt = new Preflight(dialect, routing, policy)
                .warnings(findings.stream().map(Preflight.Finding::stream).toList());
        return Stream.concat(misspelt.stream(), findings.stream().flatMap(finding -> finding.warning().stream()))
                .toList();
    }

    /** Values are not known yet, so text and undeclared decimals may come out wider, and a versioned table gets a column more. */
    @Override
    public List<String> preview(List<Feed> feeds) {
        List<Preflight.Finding> findings = inspect(feeds);
        Stream<String> ownTables = findings.stream()
                .map(finding -> routing.table(finding.stream()).schema())
                .distinct()
                .flatMap(schema -> setUp(schema).stream());
        return Stream.concat(ownTables, findings.stream().flatMap(finding -> finding.statements().stream()))
                .toList();
    }

    @Override
    public PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects) {
        Receipt.Trailer trailer =
                new Receipt.Trailer(attempt.tagged(), upserts(schema), upserts(schema) || loader.appliesDefaults());
        List<StagedColumn> columns = rules(schema.stream()).apply(routing, schema, upserts(schema));
        String home = routing.ownSchema()
                .orElseGet(() -> routing.table(schema.stream()).schema());
        return loader.open(
                new BulkLoader.Part(attempt, routing.options(schema.stream()), home, trailer, columns), rejects);
    }

    @Override
    public Optional<Contents> contents(Feed feed) {
        return Optional.of(TableContents.of(context(), feed));
    }

    @Override
    public boolean wouldReplace(String stream, long version) {
        TableName table = routing.table(stream);
        return database.autocommit(
                "look at " + table,
                session -> StoredTable.read(session, dialect, table).wouldLoseRows(session, version));
    }

    @Override
    public void prepare(Load load) {
        TableName table = routing.table(load.stream());
        Optional<Ledger> found = ledger(table.schema());
        Ledger ledger = wanted(table.schema(), found);
        String home = ledger.own().home();
        Optional<Ledger> earlier = found.filter(other -> !other.equals(ledger));
        // Tables that live elsewhere outlast the schema that they are about.
        if (earlier.isPresent() || found.isEmpty() || !home.equals(table.schema())) {
            String action = earlier.isPresent() ? "move Tapline's tables to" : "create Tapline's ledger in";
            database.transaction(action + " schema " + home, session -> ledger.create(session, earlier));
        }
        database.transaction("open a load of " + table, session -> ledger.open(session, load, policy.modeOrDefault()));
    }

    @Override
    public List<String> commit(Load load) {

        Ledger ledger = existingLedger(load);

        if (!database.autocommit("look for the notes", ledger.own()::hasNotes)) {
            String action = "create Tapline's notes in schema " + ledger.own().home();
            database.transaction(action, session -> ledger.create(session, Optional.empty()));
        }
        LoadCommit.Effects done = effects.computeIfAbsent(id(load), id -> new LoadCommit.Effects());
        new LoadCommit(context(), load, ledger, done).run();
        List<String> notes = List.copyOf(done.notes);
        done.notes.clear();
        return notes;
    }

    @Override
    public Optional<TableChanges> changes(Load load) {
        return Optional.ofNullable(effects.get(id(load))).map(done -> done.rows);
    }

    @Override
    public Outcome abort(Load load) {
        Ledger ledger = existingLedger(load);
        return database.transaction("drop a load of " + routing.table(load.stream()), session -> {
            if (ledger.lockAndGet(session, load).status() == Outcome.COMMITTED) {
                return Outcome.COMMITTED;
            }
            ledger.close(session, load, Outcome.ABORTED);
            return Outcome.ABORTED;
        });
    }

    @Override
    public void release(Load load) {
        effects.remove(id(load));
        Ledger ledger = existingLedger(load);
        loader.delete(load);
        database.tidy("clear the ledger", session -> ledger.forget(session, load));
    }

    @Override
    public Set<RunId> leftovers(String pipeline) {
        Set<RunId> runs = new HashSet<>(loader.runs(pipeline));
        for (String schema : routing.schemas()) {
            ledger(schema).ifPresent(ledger -> runs.addAll(ledger.runs(database, pipeline)));
        }
        return runs;
    }

    @Override
    public void discard(RunId run) {
        effects.keySet().removeIf(load -> load.startsWith(run + "/"));
        rules.clear();
        loader.delete(run);
        for (String schema : routing.schemas()) {
            database.tidy("look for the ledger", session -> OwnTables.find(session, schema))
                    .ifPresent(own -> database.tidy(
                            "clear the ledger", session -> new Ledger(dialect, own).forget(session, run)));
        }
    }

    /** A scratch target shares this one's connections and loader, so it is not closed. */
    @Override
    public void tryOut(Checklist checklist, List<Schema> streams) {
        new TargetCheck(checklist, context(), own -> new JdbcTarget(this, routing.scratch(own.schema(), own.home())))
                .run(streams);
    }

    @Override
    public void close() {
        try (loader) {
            database.close();
        }
    }

    private List<Preflight.Finding> inspect(List<Feed> feeds) {
        feeds.forEach(this::requireAnotherTable);
        List<Preflight.Finding> findings = database.autocommit(
                "look at the tables", session -> new Preflight(dialect, routing, policy).check(session, feeds));
        loader.check();
        return findings;
    }

    /** A tap and a target with the same connection settings both default to one schema. */
    private void requireAnotherTable(Feed feed) {
        String stream = feed.schema().stream();
        String origin = feed.source().origin();
        TableName table = routing.table(stream);
        if (origin.endsWith("/" + table)
                && routing.options(stream).name().isEmpty()
                && origin.endsWith("://" + database.address() + "/" + table)
                && !origin.contains("://" + Database.NO_ADDRESS + "/")) {
            throw new ConfigException("Stream " + stream + " would be loaded into " + table
                    + ", the very table that it reads. Set default_target_schema, or give the stream a table_name: another, or "
                    + table.name() + " if you mean it.");
        }
    }

    private static String id(Load load) {
        return load.run() + "/" + load.id();
    }

    private ColumnRules rules(String stream) {
        ColumnRules known = rules.get(stream);
        if (known == null) {
            TableName table = routing.table(stream);
            StoredTable stored =
                    database.autocommit("look at " + table, session -> StoredTable.read(session, dialect, table));
            known = ColumnRules.of(dialect.types(), stored, routing.options(stream), policy);
            rules.put(stream, known);
        }
        return known;
    }

    private Optional<Ledger> ledger(String schema) {
        return database.autocommit("look for the ledger", session -> OwnTables.find(session, schema))
                .map(own -> new Ledger(dialect, own));
    }

    /** Without a setting, Tapline's tables stay where they are. */
    private Ledger wanted(String schema, Optional<Ledger> found) {
        String home = found.map(ledger -> ledger.own().home()).orElse(schema);
        return new Ledger(dialect, new OwnTables(schema, routing.ownSchema().orElse(home)));
    }

    /** Returns the statements by which a load would create or move Tapline's tables. */
    private List<String> setUp(String schema) {
        Optional<Ledger> found = ledger(schema);
        Ledger ledger = wanted(schema, found);
        Optional<Ledger> earlier = found.filter(other -> !other.equals(ledger));
        return database.autocommit("look for the ledger", session -> ledger.definitions(session, earlier));
    }

    private TargetContext context() {
        return new TargetContext(database, dialect, loader, routing, policy);
    }

    private Ledger existingLedger(Load load) {
        String schema = routing.table(load.stream()).schema();
        return ledger(schema).orElseThrow(() -> wanted(schema, Optional.empty()).noTrace());
    }
}
