package dev.tapline.redshift;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Schema;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.ColumnRules;
import dev.tapline.jdbc.internal.write.LoadCommit;
import dev.tapline.jdbc.internal.write.Preflight;
import dev.tapline.jdbc.internal.write.Receipt;
import dev.tapline.jdbc.internal.write.StoredTable;
import dev.tapline.jdbc.internal.write.TableLoad;
import dev.tapline.jdbc.internal.write.Upsert;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import dev.tapline.jdbc.internal.write.ledger.Ledger;
import dev.tapline.jdbc.internal.write.ledger.TableNotes;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.Routing;
import dev.tapline.redshift.internal.copy.Copier;
import dev.tapline.redshift.internal.copy.StagedWriter;
import dev.tapline.redshift.internal.copy.Staging;
import dev.tapline.redshift.internal.dialect.S3Grant;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Loads each stream into a table: rows are staged on S3 as compressed CSV, and each load is one transaction that
 * shapes the table, runs COPY and marks the load as committed in the ledger of the table's schema.
 */
public final class RedshiftTarget implements TwoPhaseTarget {
    private final RedshiftTargetConfig config;
    private final Routing routing;
    private final LoadPolicy policy;
    private final Database database;
    private final S3Buckets buckets;
    private final Staging staging;
    // By load, until it is released or its run ends.
    private final Map<String, LoadCommit.Effects> effects = new ConcurrentHashMap<>();
    // By stream, from its last check or first writer until the end of the run.
    private final Map<String, ColumnRules> rules = new ConcurrentHashMap<>();

    RedshiftTarget(RedshiftTargetConfig config) {
        this.config = config;
        this.routing = config.routing();
        this.policy = config.policy();
        this.database = new Database(config.connection());
        this.buckets = new S3Buckets(config.s3());
        this.staging = new Staging(buckets, config.staging());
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
    public boolean appliesDeletes(Schema schema) {
        return upserts(schema);
    }

    @Override
    public boolean upserts(Schema schema) {
        return policy.keepsOneRowAKey(schema);
    }

    @Override
    public List<String> deletions(Feed feed) {
        return policy.hardDelete() && upserts(feed.schema())
                ? List.of("the row of each record that has " + Upsert.DELETED_AT + ", as hard_delete is set")
                : List.of();
    }

    @Override
    public List<String> check(List<Feed> feeds) {
        List<Preflight.Finding> findings = inspect(feeds);
        findings.forEach(finding -> rules.put(finding.stream(), finding.rules()));
        return new Preflight(routing, policy)
                .warnings(findings.stream().map(Preflight.Finding::stream).toList());
    }

    /** Values are not known yet, so text and undeclared decimals may come out wider, and a versioned table gets a column more. */
    @Override
    public List<String> preview(List<Feed> feeds) {
        List<Preflight.Finding> findings = inspect(feeds);
        Stream<String> ownTables = findings.stream()
                .map(finding -> routing.table(finding.stream()).schema())
                .distinct()
                .map(Ledger::new)
                .filter(ledger -> !exists(ledger))
                .flatMap(ledger -> database.autocommit("look for the schema", ledger::definitions).stream());
        Stream<String> tables = findings.stream()
                .flatMap(finding -> Stream.concat(
                        finding.changes().stream().flatMap(change -> change.statements().stream()),
                        finding.changes().stream()
                                .flatMap(change -> change.lifted().stream()
                                        .map(key -> key.restoration(routing.table(finding.stream()))))));
        return Stream.concat(ownTables, tables).toList();
    }

    @Override
    public PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects) {
        char delimiter = routing.options(schema.stream()).copy().delimiter();
        Receipt.Format format = new Receipt.Format(
                config.files().zstd(), delimiter, attempt.tagged(), upserts(schema), upserts(schema));
        List<StagedColumn> columns = rules(schema.stream()).apply(routing, schema);
        return new StagedWriter(staging, config.files(), format, attempt, columns, rejects);
    }

    @Override
    public boolean wouldReplace(String stream, long version) {
        TableName table = routing.table(stream);
        return database.autocommit("look at " + table, session -> TableLoad.wouldReplace(session, table, version));
    }

    @Override
    public void prepare(Load load) {
        TableName table = routing.table(load.stream());
        Ledger ledger = new Ledger(table.schema());
        if (!exists(ledger)) {
            database.transaction("create Tapline's ledger in schema " + table.schema(), ledger::create);
        }
        database.transaction("open a load of " + table, session -> ledger.open(session, load, policy.modeOrDefault()));
    }

    @Override
    public List<String> commit(Load load) {
        Destination destination = Destination.of(routing, load.schema().orElseGet(() -> Schema.of(load.stream())));
        Ledger ledger = existingLedger(load);
        String schema = destination.table().schema();
        // A schema that an earlier release loaded has a ledger and no notes.
        if (!database.autocommit("look for the notes", session -> TableNotes.existIn(session, schema))) {
            database.transaction("create Tapline's notes in schema " + schema, ledger::create);
        }
        LoadCommit.Effects done = effects.computeIfAbsent(id(load), id -> new LoadCommit.Effects());
        S3Grant grant = new S3Grant(config.copyRole(), config.bucketRegion(), buckets);
        new LoadCommit(
                        load,
                        destination,
                        policy,
                        session -> new Copier(session, load, destination, staging, grant),
                        done)
                .run(database);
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
        staging.delete(load);
        database.tidy("clear the ledger", session -> ledger.forget(session, load));
    }

    @Override
    public Set<RunId> leftovers(String pipeline) {
        Set<RunId> runs = new HashSet<>(staging.runs(pipeline));
        for (Ledger ledger : ledgers()) {
            runs.addAll(database.autocommit("read the ledger", session -> ledger.runs(session, pipeline)));
        }
        return runs;
    }

    @Override
    public void discard(RunId run) {
        effects.keySet().removeIf(load -> load.startsWith(run + "/"));
        rules.clear();
        staging.delete(run);
        for (String schema : routing.schemas()) {
            Ledger ledger = new Ledger(schema);
            if (database.tidy("look for the ledger", ledger::exists)) {
                database.tidy("clear the ledger", session -> ledger.forget(session, run));
            }
        }
    }

    @Override
    public List<String> warnings() {
        return config.warnings();
    }

    /** There is none for a target on the caller's DataSource or S3 client. */
    @Override
    public Optional<Recipe<Target>> recipe() {
        return config.borrows() ? Optional.empty() : Optional.of(config::create);
    }

    @Override
    public void close() {
        try (buckets) {
            database.close();
        }
    }

    private List<Preflight.Finding> inspect(List<Feed> feeds) {

        List<Preflight.Finding> findings = database.autocommit(
                "look at the tables", session -> new Preflight(routing, policy).check(session, feeds));
        staging.check();
        return findings;
    }

    private static String id(Load load) {
        return load.run() + "/" + load.id();
    }

    private ColumnRules rules(String stream) {
        ColumnRules known = rules.get(stream);
        if (known == null) {
            TableName table = routing.table(stream);
            StoredTable stored = database.autocommit("look at " + table, session -> StoredTable.read(session, table));
            known = ColumnRules.of(table, stored, routing.options(stream), policy);
            rules.put(stream, known);
        }
        return known;
    }

    private List<Ledger> ledgers() {
        return routing.schemas().stream().map(Ledger::new).filter(this::exists).toList();
    }

    private Ledger existingLedger(Load load) {
        Ledger ledger = new Ledger(routing.table(load.stream()).schema());
        if (!exists(ledger)) {
            throw ledger.noTrace();
        }
        return ledger;
    }

    private boolean exists(Ledger ledger) {
        return database.autocommit("look for the ledger", ledger::exists);
    }
}
