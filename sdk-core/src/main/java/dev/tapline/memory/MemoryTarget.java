package dev.tapline.memory;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Rows;
import dev.tapline.data.Schema;
import dev.tapline.data.TransientException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.internal.text.Names;
import dev.tapline.internal.text.TextTable;
import dev.tapline.memory.internal.RowsToObjects;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.TableSources;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Tables in memory. Rows appear only when their load commits, and a keyed stream keeps the last row of each key. */
public final class MemoryTarget implements TwoPhaseTarget {
    /** What one run has staged, by attempt, and what has become of its loads. */
    private record Run(
            Map<String, MemoryTable.Staged> parts, Map<String, Outcome> loads, Map<String, TableChanges> changes) {
        MemoryTable.Staged take(Load.Part part) {
            return requireNonNull(parts.remove(part.receipt().asText()));
        }
    }

    private final Map<String, MemoryTable> tables = new LinkedHashMap<>();
    private final Map<RunId, Run> runs = new HashMap<>();

    private final Queue<RuntimeException> faults = new ArrayDeque<>();
    private Predicate<Row> rejected = row -> false;

    /** From now on, treats the rows that pass the test as bad records, as a database would a value too long for it. */
    public synchronized MemoryTarget rejecting(Predicate<Row> test) {
        rejected = rejected.or(test);
        return this;
    }

    /**
     * Makes the next commits throw these, one each. A {@link TransientException} is retried, and a {@link DataException}
     * is a load that the destination refuses.
     */
    public synchronized MemoryTarget failing(RuntimeException... faults) {
        this.faults.addAll(List.of(faults));
        return this;
    }

    /** Returns the streams that have a table. */
    public synchronized List<String> streams() {
        return List.copyOf(tables.keySet());
    }

    /**
     * Returns a table's rows, all under its widest schema, in the order in which they or their keys first arrived.
     *
     * @throws ConfigException if nothing has been committed for that stream
     */
    public synchronized Rows rows(String stream) {
        MemoryTable table = tables.get(stream);
        if (table == null) {
            throw new ConfigException("There is no table \"" + stream + "\". " + Names.hint(stream, tables.keySet()));
        }
        return new Rows(table.rows());
    }

    /**
     * Returns a table's rows as records, plain objects, maps or Jackson's trees, as {@code Taps.records} makes them.
     *
     * @throws ConfigException if there is no such table, or a property has no column
     * @throws dev.tapline.data.DataException if a value does not fit its property exactly
     */
    public <T> List<T> rows(String stream, Class<T> type) {
        return rows(stream).stream().map(new RowsToObjects<>(type)).toList();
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
        return !schema.key().isEmpty();
    }

    @Override
    public synchronized List<String> check(List<Feed> feeds) {
        feeds.forEach(feed ->
                table(feed.schema().stream()).ifPresent(table -> table.admit(feed.source(), known -> feed.replaces())));
        return List.of();
    }

    @Override
    public synchronized Optional<Contents> contents(Feed feed) {
        return Optional.of(table(feed.schema().stream())
                .orElseGet(() -> new MemoryTable(feed.schema()))
                .contents(feed));
    }

    @Override
    public synchronized PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects) {
        Predicate<Row> isBad = rejected;
        MemoryTable.Staged staged = new MemoryTable.Staged(new ArrayList<>(), new ArrayList<>());
        return new PartWriter() {
            @Override
            public void write(Batch batch) {
                for (int i = 0; i < batch.rows().size(); i++) {
                    Row row = batch.rows().get(i);
                    if (isBad.test(row)) {
                        rejects.accept(batch.bad(row, "", "the memory target was told to reject it"));
                    } else {
                        staged.rows().add(row);
                        if (attempt.tagged()) {
                            staged.tags().add(batch.tags().get(i));
                        }
                    }
                }
            }

            @Override
            public Json finish() {
                synchronized (MemoryTarget.this) {
                    run(attempt.run()).parts().put(attempt.id(), staged);
                }
                return Json.of(attempt.id());
            }
        };
    }

    @Override
    public synchronized boolean wouldReplace(String stream, long version) {
        return table(stream).filter(table -> table.hasRowsToReplace(version)).isPresent();
    }

    @Override
    public synchronized void prepare(Load load) {
        run(load.run()).loads().putIfAbsent(load.id(), Outcome.STILL_OPEN);
    }

    @Override
    public synchronized List<String> commit(Load load) {
        if (!faults.isEmpty()) {
            throw faults.remove();
        }
        Outcome outcome = outcome(load);
        if (outcome == Outcome.COMMITTED) {
            return List.of();
        }
        Run run = run(load.run());
        boolean staged = load.parts().stream()
                .allMatch(part -> run.parts().containsKey(part.receipt().asText()));
        if (outcome == Outcome.ABORTED || !staged) {
            throw new DataException("Cannot load " + load.stream() + ": its staged rows have been dropped");
        }
        load.schema().ifPresent(schema -> tables.putIfAbsent(load.stream(), new MemoryTable(schema)));
        List<String> changes = new ArrayList<>();
        table(load.stream()).ifPresent(table -> {
            TableSources sources = table.admit(load.source(), known -> known.isReplacedBy(load));
            table.checkLocated(load);
            load.schema().map(table::fit).ifPresent(changes::addAll);
            run.changes().put(load.id(), table.apply(load, sources, run::take));
        });
        run.loads().put(load.id(), Outcome.COMMITTED);
        return changes;
    }

    @Override
    public synchronized Optional<TableChanges> changes(Load load) {
        return Optional.ofNullable(runs.get(load.run()))
                .map(run -> run.changes().get(load.id()));
    }

    @Override
    public synchronized Outcome abort(Load load) {
        Outcome outcome = outcome(load) == Outcome.COMMITTED ? Outcome.COMMITTED : Outcome.ABORTED;
        run(load.run()).loads().put(load.id(), outcome);
        return outcome;
    }

    @Override
    public synchronized Set<RunId> leftovers(String pipeline) {
        return runs.keySet().stream()
                .filter(run -> run.pipeline().equals(pipeline))
                .collect(Collectors.toSet());
    }

    @Override
    public synchronized void discard(RunId run) {
        runs.remove(run);
    }

    /** Returns each table's name and size. */
    @Override
    public synchronized String toString() {
        List<List<String>> sizes = new ArrayList<>();
        tables.forEach(
                (name, table) -> sizes.add(List.of(name, "" + table.rows().size())));
        return TextTable.format(List.of("table", "rows"), sizes);
    }

    private Optional<MemoryTable> table(String stream) {
        return Optional.ofNullable(tables.get(stream));
    }

    private Run run(RunId id) {
        return runs.computeIfAbsent(id, unused -> new Run(new HashMap<>(), new HashMap<>(), new HashMap<>()));
    }

    private Outcome outcome(Load load) {
        return Optional.ofNullable(runs.get(load.run()))
                .map(run -> run.loads().get(load.id()))
                .orElseThrow(() -> new UnknownOutcomeException("this memory target has no record of it"));
    }
}
