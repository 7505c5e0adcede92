package dev.tapline.files.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.Notation;
import dev.tapline.files.internal.cells.Spelling;
import dev.tapline.files.internal.format.ColumnNaming;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.files.internal.infer.ColumnSets;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.files.internal.ledger.FileMark;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.spi.Output;
import dev.tapline.spi.internal.Replan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns while one split is read. All its files share one schema, whatever the order of their own columns, so
 * that they share a staged part. A type comes from the user, else from earlier runs, else from the catalog.
 */
final class SplitColumns {
    private final TableConfig table;
    private final String stream;
    private final FileSplit.Plan plan;
    private final Set<String> excluded;
    private final ConcurrentMap<String, ColumnType> ofPlan;
    private final Map<String, ColumnType> types = new LinkedHashMap<>();
    private final Map<Spelling, Cells> cells = new HashMap<>();
    private final Set<String> named = new HashSet<>();
    private List<Set<String>> seenTogether = List.of();
    private Set<String> ofFolders = Set.of();
    // The columns of the last file, if they have passed with the folders of this one.
    private @Nullable List<String> checked;
    private @Nullable Schema schema;

    /** Takes in {@code ofPlan} the types that the plan's splits have chosen or widened, so that they agree. */
    SplitColumns(TableConfig table, String stream, FileSplit.Plan plan, ConcurrentMap<String, ColumnType> ofPlan) {
        this.table = table;
        this.stream = stream;
        this.plan = plan;
        this.excluded = Set.copyOf(plan.excluded());
        this.ofPlan = ofPlan;

        plan.sampled().keySet().stream().filter(name -> !isExcluded(name)).forEach(this::find);
        SourceColumns.of(table).stream()
                .filter(column -> !isExcluded(column.name()))
                .forEach(column -> types.put(column.name(), ColumnType.of(column.type())));
    }

    /** Returns the columns of the other known files, as far as the catalog, the state or the files of this split name them. */
    List<Set<String>> seenTogether(List<String> ofFile) {
        if (named.addAll(columnsOfRows(ofFile)) || seenTogether.isEmpty()) {
            named.addAll(known());
            seenTogether = ColumnSets.fromJson(plan.seenTogether()).among(named).stream()
                    .map(this::withSourceColumns)
                    .toList();
        }
        return seenTogether;
    }

    /**
     * Returns {@link #seenTogether} and, for hidden columns that no known file has, the catalog's columns and the state's as
     * a set each. Those lists merge many files, so they never vouch for the neighbours of a column that a file has shown.
     */
    List<Set<String>> seenOrListedTogether(List<String> ofFile, Predicate<String> isHidden) {
        List<Set<String>> seen = seenTogether(ofFile);
        List<Set<String>> all = new ArrayList<>(seen);
        for (Set<String> listed :
                List.of(plan.sampled().keySet(), plan.committed().keySet())) {
            all.add(withSourceColumns(listed.stream()
                    .filter(name -> !isHidden.test(name) || seen.stream().noneMatch(set -> set.contains(name)))
                    .toList()));
        }
        return all;
    }

    /** Names the columns that the next file gets from its folders. */
    void enterFolder(Set<String> names) {
        checked = names.equals(ofFolders) ? checked : null;
        ofFolders = Set.copyOf(names);
    }

    /** Refuses a file in which a hidden or declared column may have come under another name. */
    void check(RecordFile file, Output out) {
        if (file.columns().equals(checked)) {
            return;
        }
        out.checkColumns(
                stream,
                file.name(),
                columnsOfRows(file.columns()),
                seenOrListedTogether(file.columns(), name -> out.hides(stream, name)));
        checkDeclared(file);
        checked = List.copyOf(file.columns());
    }

    /** Refuses a file that has a declared column under another spelling, since its cells would be read in another way. */
    private void checkDeclared(RecordFile file) {
        for (String declared : table.types().declared().keySet()) {
            if (file.columns().contains(declared)) {
                continue;
            }
            String letters = letters(declared);
            for (String name : file.columns()) {
                if (letters(name).equals(letters)
                        && !isExcluded(name)
                        && !table.types().declared().containsKey(name)
                        && seenTogether(file.columns()).stream()
                                .noneMatch(set -> set.contains(name) && set.contains(declared))) {
                    throw new ConfigException("Stream " + stream + " declares the type of \"" + declared + "\", but "
                            + file.name() + " lacks it and has \"" + name + "\". Declare the type of \"" + name
                            + "\" in column_types.");
                }
            }
        }
    }

    private static String letters(String name) {
        return ColumnNaming.CLEAN.of(name).replace("_", "");
    }

    /** Returns the columns that the catalog or the state names. */
    List<String> known() {
        return Stream.concat(plan.sampled().keySet().stream(), plan.committed().keySet().stream())
                .toList();
    }

    /** Returns all the columns that rows have, given those of the file that is being read. */
    Set<String> columnsOfRows(Collection<String> ofFile) {
        Set<String> names = withSourceColumns(ofFile);
        names.addAll(ofFolders);
        return names;
    }

    private Set<String> withSourceColumns(Collection<String> ofFile) {
        Set<String> names = new LinkedHashSet<>(ofFile);
        SourceColumns.of(table).forEach(column -> names.add(column.name()));
        return names;
    }

    boolean isExcluded(String name) {
        return excluded.contains(name);
    }

    /** Says whether a column may become text: one stray word must not turn a warehouse's amounts into text. */
    boolean mayBecomeText(String name) {
        return table.types().fixedType(name).isEmpty()
                && (table.types().widensToText() || !plan.committed().containsKey(name));
    }

    Cells cells(String name) {
        return cells.computeIfAbsent(table.types().spelling(name), Cells::new);
    }

    /** Returns a column's type, unless it has yet to be inferred. */
    Optional<ColumnType> find(String name) {
        ColumnType current = types.get(name);
        if (current != null) {
            return Optional.of(current);
        }
        // Only the type and currency of another split count, since its notation would depend on which split was faster.
        Optional<ColumnType> chosen = Optional.ofNullable(ofPlan.get(name))
                .map(type -> new ColumnType(type.type(), Notation.PLAIN, type.currency()));
        Optional<ColumnType> known = Stream.of(
                        chosen,
                        Optional.ofNullable(plan.committed().get(name)),
                        Optional.ofNullable(plan.sampled().get(name)))
                .flatMap(Optional::stream)
                .reduce(ColumnType::alsoSeen);
        return table.types()
                .fixedType(name)
                .map(known.orElse(ColumnType.TEXT)::with)
                .or(() -> known)
                .map(type -> put(name, type));
    }

    /** Adds a column that no sample has shown, and returns its type, which another split may have chosen first. */
    ColumnType add(String name, ColumnType inferred) {
        ColumnType chosen = ofPlan.computeIfAbsent(name, unused -> inferred);
        return put(name, new ColumnType(chosen.type(), inferred.notation(), chosen.currency()));
    }

    /** Records the type and notation in which a file has turned out to write a column. */
    void update(String name, ColumnType seen) {
        if (table.types().fixedType(name).isEmpty()) {
            ofPlan.merge(name, seen, ColumnType::widen);
        }
        put(name, types.getOrDefault(name, seen).alsoSeen(seen).with(seen.type()));
    }

    /**
     * Gives a column a wider type before any row of a file is sent.
     *
     * @throws Replan if it becomes text, so that the rows of other files do too
     */
    void widen(String name, Type wider, RecordFile file, Output out) {
        Type before = requireNonNull(types.get(name)).type();
        update(name, ColumnType.of(wider));
        if (before.kind() != wider.kind()) {
            out.warn("Column " + name + " of stream " + stream + " widens from " + before + " to " + wider + " for "
                    + file.name() + ".");
            if (wider.equals(Type.TEXT) && out.canReplan()) {
                throw new Replan(new FileMark.ToText(List.of(name)).toJson(table.stream()));
            }
        }
    }

    /** Returns the same object until a column is added or widened. */
    Schema schema() {
        if (schema == null) {
            plan.key().stream().filter(name -> find(name).isEmpty()).forEach(name -> add(name, ColumnType.TEXT));
            List<Column> columns = new ArrayList<>();
            types.forEach((name, type) -> columns.add(Column.of(name, type.type())));
            schema = new Schema(stream, columns, plan.key());
        }
        return schema;
    }

    Map<String, ColumnType> types() {
        return new LinkedHashMap<>(types);
    }

    private ColumnType put(String name, ColumnType type) {
        ColumnType before = types.put(name, type);
        if (before == null || !before.type().equals(type.type())) {
            schema = null;
        }
        return type;
    }
}
