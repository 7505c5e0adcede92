package dev.tapline.files.internal.infer;

import dev.tapline.data.Type;
import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.Notation;
import dev.tapline.files.internal.format.RecordFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Infers a table's column types from the first rows of several files, which need not share a notation. */
public final class TableSample {
    /** The kinds that stay numbers when files that state their types disagree. */
    public static final Set<Type.Kind> NUMBERS = Set.of(Type.Kind.INTEGER, Type.Kind.DECIMAL, Type.Kind.DOUBLE);

    private record Sighting(ColumnSample sample, Notation ofFile) {}

    private final TypeOptions options;
    private final Cells cells;
    private final Map<String, List<Sighting>> columns = new LinkedHashMap<>();
    private ColumnSets columnSets = ColumnSets.NONE;

    public TableSample(TypeOptions options) {
        this.options = options;
        this.cells = new Cells(options.spelling());
    }

    public ColumnSets columnSets() {
        return columnSets;
    }

    /** Adds the files of another sample. */
    public void add(TableSample other) {
        columnSets = columnSets.and(other.columnSets);
        other.columns.forEach((name, sightings) ->
                columns.computeIfAbsent(name, unused -> new ArrayList<>()).addAll(sightings));
    }

    /** Adds a file, whose folders give it some more columns. */
    public void add(RecordFile file, Set<String> ofFolders) {
        SuggestedMark mark = new SuggestedMark(file);
        columnSets = columnSets.and(ColumnSets.ofSample(file).with(ofFolders));
        for (int i = 0; i < file.columns().size(); i++) {
            columns.computeIfAbsent(file.columns().get(i), name -> new ArrayList<>())
                    .add(new Sighting(new ColumnSample(cells, file, i), mark.get()));
        }
    }

    /** Returns each column's type, in the order in which the columns appeared. */
    public Map<String, ColumnType> types() {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        columns.forEach((name, sightings) -> {
            ColumnType inferred = infer(sightings);
            types.put(
                    name,
                    options.fixedType(name)
                            .map(type -> new ColumnType(type, proven(sightings), ""))
                            .orElse(inferred));
        });
        return types;
    }

    /** Returns what a user might not expect of each column's type, as {@link ColumnSample#remark} words it. */
    public Map<String, String> remarks() {
        Map<String, String> remarks = new LinkedHashMap<>();
        columns.forEach((name, sightings) -> {
            if (options.fixedType(name).isEmpty()) {
                remark(sightings).ifPresent(text -> remarks.put(name, text));
            }
        });
        return remarks;
    }

    private static Optional<String> remark(List<Sighting> sightings) {
        ColumnType type = infer(sightings);
        List<Sighting> withValues = withValues(sightings);
        Notation proven = proven(sightings);
        List<Sighting> alike = withValues.stream()
                .filter(s -> typeOf(s, proven).equals(ColumnType.TEXT) == type.equals(ColumnType.TEXT))
                .toList();
        boolean filesDiffer = withValues.size() > 1 && alike.size() * 2 <= withValues.size();
        return alike.stream()
                .flatMap(s -> s.sample().remark(type).stream())
                .findFirst()
                .or(() -> Optional.of(ColumnSample.KEPT_AS_TEXT
                                + "its files hold values of different kinds. To choose one, set column_types.")
                        .filter(unused -> filesDiffer && type.equals(ColumnType.TEXT)));
    }

    private static ColumnType infer(List<Sighting> sightings) {
        Notation proven = proven(sightings);
        List<ColumnType> types =
                withValues(sightings).stream().map(s -> typeOf(s, proven)).toList();
        if (types.stream().anyMatch(type -> type.type().equals(Type.JSON))) {
            return ColumnType.of(Type.JSON);
        }
        Set<Type.Kind> kinds = types.stream().map(type -> type.type().kind()).collect(Collectors.toSet());
        if (kinds.size() > 1 && kinds.contains(Type.Kind.DOUBLE) && NUMBERS.containsAll(kinds)) {
            return ColumnType.of(Type.DECIMAL);
        }
        ColumnType type = types.stream()
                .reduce(ColumnType::widen)
                .or(() -> sightings.stream()
                        .flatMap(s -> s.sample().typeOfNulls().stream())
                        .reduce(ColumnType::widen))
                .orElse(ColumnType.TEXT);
        boolean missingWords = sightings.stream().anyMatch(s -> s.sample().sawMissingWord());
        return type.type().equals(Type.BOOLEAN) && missingWords ? ColumnType.TEXT : type;
    }

    private static ColumnType typeOf(Sighting sighting, Notation proven) {
        return sighting.sample().type(proven, sighting.ofFile());
    }

    private static Notation proven(List<Sighting> sightings) {
        return sightings.stream().map(s -> s.sample().proven()).reduce(Notation.PLAIN, Notation::and);
    }

    private static List<Sighting> withValues(List<Sighting> sightings) {
        return sightings.stream().filter(s -> s.sample().hasValues()).toList();
    }
}
