package dev.tapline.internal.engine;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Names;
import dev.tapline.spi.Transform;
import dev.tapline.spi.Transform.Fate;
import dev.tapline.spi.internal.Chain;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the catalog and the transforms keep of one stream from its destination. Thread-safe. */
final class HiddenColumns {
    private final Optional<CatalogStream> entry;
    private final Optional<Transform> transform;
    private final Map<String, Fate.Kind> fates = new ConcurrentHashMap<>();
    private volatile @Nullable Set<String> catalogued;

    HiddenColumns(Optional<CatalogStream> entry, Optional<Transform> transform) {
        this.entry = entry;
        this.transform = transform;
    }

    Optional<Transform> transform() {
        return transform;
    }

    /** Refuses columns that may hold, under a new name, the values of a hidden one which is missing. */
    void check(String stream, String source, Set<String> present, List<Set<String>> seenTogether) {
        Set<String> missing = new LinkedHashSet<>();
        seenTogether.forEach(columns -> columns.stream()
                .filter(column -> !present.contains(column) && isGuarded(column))
                .forEach(missing::add));
        for (String hidden : missing) {
            String folded = folded(hidden);
            if (present.stream().anyMatch(column -> folded(column).equals(folded) && isGuarded(column))) {
                continue;
            }
            Set<String> beside = seenTogether.stream()
                    .map(columns -> columns.stream().map(this::folded).toList())
                    .filter(columns -> columns.contains(folded))
                    .flatMap(List::stream)
                    .collect(Collectors.toSet());
            List<String> strangers = present.stream()
                    .filter(column -> !beside.contains(folded(column)))
                    .filter(column -> fate(column) == Fate.Kind.PASSED)
                    .toList();
            if (!strangers.isEmpty()) {
                throw new ConfigException("Stream " + stream + " hides the column " + hidden + ", but "
                        + (source.isEmpty() ? "its schema" : source) + " lacks it and has " + Names.list(strangers)
                        + ", which may be the same under another name. If so, fold it into " + folded
                        + " with Transforms.alias, or correct the source."
                        + " If not, let it through with Transforms.allow.");
            }
        }
    }

    /** Returns the columns that the catalog lists. */
    Set<String> catalogued() {
        Set<String> names = catalogued;
        if (names == null) {
            names = new LinkedHashSet<>(
                    entry.map(stream -> stream.schema().names()).orElse(List.of()));
            catalogued = names;
        }
        return names;
    }

    /** Says whether a transform may keep the values of a selected column from the destination. */
    boolean mayHideSelectedValues() {
        Map<String, Json> probe = new HashMap<>();
        catalogued().stream().filter(this::isSelected).forEach(column -> probe.put(folded(column), Json.Null.INSTANCE));
        return transform
                .filter(steps -> steps.conceal(new Json.Obj(probe)).members().size() < probe.size())
                .isPresent();
    }

    /** Hides, in a record that the tap rejected, what selection or a transform might have kept from the target. */
    BadRecord conceal(BadRecord bad) {
        // In a record that is broken as a whole, a hidden value may have slipped into any column.
        if (bad.column().isEmpty()
                && (transform.isPresent() || catalogued().stream().anyMatch(this::isGuarded))) {
            return bad.withValues(Json.object());
        }
        Map<String, Json> shown = new LinkedHashMap<>(bad.values().members());
        shown.keySet().removeIf(column -> !isSelected(column) || hasHiddenFields(column));
        Json.Obj values = new Json.Obj(shown);
        return bad.withValues(transform.map(steps -> steps.conceal(values)).orElse(values));
    }

    boolean isGuarded(String column) {
        return fate(column) == Fate.Kind.HIDDEN || hasHiddenFields(column);
    }

    private Fate.Kind fate(String column) {
        return fates.computeIfAbsent(
                column,
                name -> isSelected(name)
                        ? transform.map(steps -> steps.fate(name).kind()).orElse(Fate.Kind.PASSED)
                        : Fate.Kind.HIDDEN);
    }

    /** What the catalog leaves out of a column, it leaves out of the column's aliases. */
    boolean isSelected(String column) {
        return entry.map(stream -> stream.isSelected(column) && stream.isSelected(folded(column)))
                .orElse(true);
    }

    private String folded(String column) {
        return transform.map(steps -> Chain.foldedName(steps, column)).orElse(column);
    }

    private boolean hasHiddenFields(String column) {
        return pruner(column).isPresent();
    }

    /** Returns what removes a column's deselected nested fields, if it has any. */
    Optional<UnaryOperator<Json>> pruner(String column) {
        return entry.flatMap(stream -> Stream.of(column, folded(column))
                .distinct()
                .flatMap(name -> stream.nestedSelection(name).stream())
                .reduce((a, b) -> json -> b.apply(a.apply(json))));
    }
}
