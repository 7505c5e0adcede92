package dev.tapline.memory;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.Digests;
import dev.tapline.spi.Load;
import dev.tapline.spi.Scope;
import dev.tapline.spi.SourceStream;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.TableSources;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.internal.ColumnBatcher;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One table of a {@link MemoryTarget}. */
final class MemoryTable {
    /** The tag is empty if the row has none, and the mark if it is of the table's first source. */
    private record Stored(Row row, OptionalLong version, String tag, String mark) {
        /** Stays the same when the table gains a column. */
        String locator() {
            return Digests.hex(32, tag, row.toString());
        }
    }

    /** The rows of one writer. */
    record Staged(List<Row> rows, List<String> tags) {}

    private Map<Object, Stored> byKey = new LinkedHashMap<>();
    private Schema schema;
    private TableSources sources = TableSources.NONE;

    MemoryTable(Schema schema) {
        this.schema = schema;
    }

    List<Row> rows() {
        return byKey.values().stream().map(Stored::row).toList();
    }

    /** Adds and widens columns, and describes each change. */
    List<String> fit(Schema incoming) {
        Schema before = schema;
        schema = before.merge(incoming);
        if (schema.equals(before)) {
            return List.of();
        }
        Collection<Stored> kept = byKey.values();
        byKey = new LinkedHashMap<>();
        kept.forEach(this::put);
        List<String> changes = new ArrayList<>();
        for (Column column : schema.columns()) {
            String name = schema.stream() + "." + column.name();
            if (before.indexOf(column.name()) < 0) {
                changes.add(name + " was added as " + column.type());
            } else if (!before.column(column.name()).type().equals(column.type())) {
                changes.add(name + " was widened to " + column.type());
            }
        }
        return changes;
    }

    /** Returns the sources once this one has loaded, or refuses it. Changes nothing. */
    TableSources admit(SourceStream source, Predicate<TableSources> replaces) {
        TableSources known = byKey.isEmpty() ? TableSources.NONE : sources;
        return known.admit(
                source, replaces.test(known), new TableSources.Rules("table " + schema.stream(), false, false));
    }

    /** Returns the table as it is now. */
    TwoPhaseTarget.Contents contents(TwoPhaseTarget.Feed feed) {
        Schema types = schema;
        List<Stored> held = List.copyOf(byKey.values());
        String mark = sources.markFor(feed.source());
        boolean shared = sources.isSharedBy(feed.source());
        return new TwoPhaseTarget.Contents() {
            @Override
            public Optional<Form> form(Column column) {
                int position = types.indexOf(column.name());
                return Optional.of(new Form(
                        position < 0 ? Type.TEXT : types.columns().get(position).type(), Optional.empty()));
            }

            @Override
            public void read(Query query, Consumer<Batch> batches) {
                List<Stored> found = held.stream()
                        .filter(stored -> query.ofOthers()
                                ? shared && !stored.mark().equals(mark)
                                : stored.mark().equals(mark))
                        .filter(stored -> !query.withoutTags().contains(stored.tag()))
                        .toList();
                int size = ColumnBatcher.capacity(types.columns().size());
                for (int start = 0; start < found.size(); start += size) {
                    List<Stored> some = found.subList(start, Math.min(found.size(), start + size));
                    List<String> locators =
                            query.located() ? some.stream().map(Stored::locator).toList() : List.of();
                    List<Row> rows = some.stream().map(Stored::row).toList();
                    batches.accept(Batch.of(types, rows).withTags(locators));
                }
            }
        };
    }

    /** Refuses, before anything changes, a load that would remove other rows than it means to. */
    void checkLocated(Load load) {
        String mark = sources.markFor(load.source());
        for (Load.Step step : load.steps()) {
            if (step instanceof Scope.Located located) {
                Stream<Stored> own =
                        byKey.values().stream().filter(stored -> stored.mark().equals(mark));
                located.require(own.filter(isAmong(located)).count(), "table " + schema.stream());
            }
        }
    }

    private static Predicate<Stored> isAmong(Scope.Located located) {
        Set<String> locators = Set.copyOf(located.locators());
        return stored -> locators.contains(stored.locator());
    }

    TableChanges apply(Load load, TableSources admitted, Function<Load.Part, Staged> staged) {
        sources = admitted;
        String mark = sources.markOf(load.source());
        Map<String, Integer> held = new HashMap<>();
        if (load.source().mayRepeat()) {
            byKey.values().forEach(stored -> held.merge(stored.tag(), 1, Integer::sum));
        }
        TableChanges changes = TableChanges.NONE;
        for (Load.Step step : load.steps()) {
            changes = changes.plus(
                    step instanceof Load.Part part
                            ? add(staged.apply(part), part.version(), mark, held)
                            : TableChanges.deleted(remove((Scope) step, load.source(), mark)));
        }
        return changes;
    }

    boolean hasRowsToReplace(long version) {
        return !sources.isActive(version)
                && byKey.values().stream().anyMatch(stored -> !stored.version().equals(OptionalLong.of(version)));
    }

    /** Leaves out as many rows of each tag as are {@code held}. */
    private TableChanges add(Staged part, OptionalLong version, String mark, Map<String, Integer> held) {
        int before = byKey.size();
        int leftOut = 0;
        int deleted = 0;
        Set<Object> touched = new HashSet<>();
        for (int i = 0; i < part.rows().size(); i++) {
            String tag = part.tags().isEmpty() ? "" : part.tags().get(i);
            if (!tag.isEmpty() && held.containsKey(tag) && held.merge(tag, -1, Integer::sum) >= 0) {
                leftOut++;
            } else if (part.rows().get(i).isDelete() && !schema.key().isEmpty()) {
                Object key = key(part.rows().get(i).as(schema));
                touched.remove(key);
                deleted += byKey.remove(key) == null ? 0 : 1;
            } else {
                touched.add(put(new Stored(part.rows().get(i), version, tag, mark)));
            }
        }
        int inserted = byKey.size() - before + deleted;
        return new TableChanges(inserted, Math.max(0, touched.size() - inserted), deleted, leftOut);
    }

    private int remove(Scope scope, SourceStream source, String mark) {
        Predicate<Stored> inScope = stored -> stored.mark().equals(mark);
        if (scope instanceof Scope.MarkedDeleted marked) {
            String column = DeletedAt.COLUMN.name();
            byKey.replaceAll((key, stored) ->
                    stored.mark().equals(mark) && stored.row().get(column) == null
                            ? new Stored(stored.row().with(column, marked.at()), stored.version(), stored.tag(), mark)
                            : stored);
            return 0;
        } else if (scope instanceof Scope.Tagged tagged) {
            inScope = stored -> stored.tag().equals(tagged.tag());
        } else if (scope instanceof Scope.Range range) {
            inScope = inScope.and(stored -> range.contains(stored.row().get(range.column())));
        } else if (scope instanceof Scope.Located located) {
            inScope = inScope.and(isAmong(located));
        } else if (scope instanceof Load.Activate activation) {
            if (!sources.isNew(source, activation.version())) {
                return 0;
            }
            sources = sources.activated(source, activation.version());
            inScope = inScope.and(stored -> stored.version().isEmpty()
                    ? activation.wholeTable()
                    : stored.version().getAsLong() != activation.version());
        }
        int before = byKey.size();
        byKey.values().removeIf(inScope);
        return before - byKey.size();
    }

    /** Returns the key under which the row is kept. */
    private Object put(Stored given) {
        Row row =
                given.row().schema().equals(schema) ? given.row() : given.row().as(schema);
        Object key = key(row);
        Stored old = byKey.get(key);
        byKey.put(
                key,
                new Stored(old == null ? row : updated(old.row(), row), given.version(), given.tag(), given.mark()));
        return key;
    }

    /** As in a database, an update leaves alone the columns that its record does not have. */
    private Row updated(Row old, Row row) {
        Row result = row;
        for (int i = 0; i < schema.columns().size(); i++) {
            String name = schema.columns().get(i).name();
            // A record that comes without the mark of deletion says that its row is not deleted.
            if (row.isAbsent(i) && !old.isAbsent(i) && !name.equals(DeletedAt.COLUMN.name())) {
                result = result.with(name, old.get(i));
            }
        }
        return result;
    }

    private Object key(Row row) {
        // Rows from before the table had this key have no value for it, and stay apart.
        if (schema.key().isEmpty() || schema.key().stream().anyMatch(name -> row.get(name) == null)) {
            return new Object();
        }
        return schema.key().stream()
                .map(row::get)
                .map(value -> Values.json(value instanceof BigDecimal number ? number.stripTrailingZeros() : value))
                .toList();
    }
}
