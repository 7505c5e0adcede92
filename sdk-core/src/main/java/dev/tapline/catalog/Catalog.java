package dev.tapline.catalog;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Names;
import dev.tapline.internal.text.TextTable;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** An immutable Singer catalog. Whatever it holds that Tapline does not use is kept for the tap. */
public record Catalog(List<CatalogStream> streams) implements Serializable {
    public Catalog {
        streams = List.copyOf(streams);
    }

    /** Returns a catalog of these streams, in this order. */
    public static Catalog of(CatalogStream... streams) {
        return new Catalog(List.of(streams));
    }

    /**
     * Reads a catalog file, as any Singer tap writes it.
     *
     * @throws ConfigException if it is missing, or not a catalog
     */
    public static Catalog fromFile(Path file) {
        return fromJson(Json.read(file));
    }

    /**
     * Reads a Singer catalog.
     *
     * @throws ConfigException if it is not one
     */
    public static Catalog fromJson(Json json) {
        if (!(json instanceof Json.Obj catalog && catalog.members().get("streams") instanceof Json.Arr entries)) {
            throw new ConfigException("A catalog must be an object with a list named \"streams\"");
        }
        return new Catalog(entries.items().stream().map(CatalogStream::fromJson).toList());
    }

    /**
     * Returns the stream with this id or, failing that, this name.
     *
     * @throws ConfigException if there is none, or several share the name
     */
    public CatalogStream stream(String idOrName) {
        List<CatalogStream> found =
                streams.stream().filter(s -> s.id().equals(idOrName)).toList();
        if (found.isEmpty()) {
            found = streams.stream().filter(s -> s.name().equals(idOrName)).toList();
        }
        if (found.isEmpty()) {
            List<String> names = streams.stream().map(CatalogStream::name).toList();
            throw new ConfigException("There is no stream \"" + idOrName + "\". " + Names.hint(idOrName, names));
        } else if (found.size() > 1) {
            throw new ConfigException("Several streams are named \"" + idOrName + "\". Name one by its id: "
                    + Names.list(found.stream().map(CatalogStream::id).toList()));
        }
        return found.get(0);
    }

    /**
     * Selects a stream. Streams that were selected only by default no longer are.
     *
     * @throws ConfigException as {@link #stream} does
     */
    public Catalog select(String stream) {
        return select(stream, UnaryOperator.identity());
    }

    /** Selects a stream and adjusts it, as in {@code select("orders", s -> s.exclude("card_number"))}. */
    public Catalog select(String stream, UnaryOperator<CatalogStream> adjust) {
        String id = stream(stream).id();
        return new Catalog(streams.stream()
                .map(s -> s.id().equals(id) ? adjust.apply(s.selected(true)) : s.withoutDefaultSelection())
                .toList());
    }

    /**
     * Selects and adjusts streams by names, by patterns such as {@code fact_*} and by exclusions such as {@code !tmp_*}.
     * In a pattern, {@code *} is any text and {@code ?} any character of a stream's name or id. Patterns adjust a stream
     * in the map's order. A stream that is also named is selected despite a pattern that excludes it, and is adjusted
     * last; a pattern's replication key that it lacks is passed over, and so is an excluded column that it is said to {@linkplain CatalogStream#lacks lack}. Streams that were selected only by default no
     * longer are. Exclusions alone take from the streams that are selected or, if none is, from all.
     *
     * @throws ConfigException if a name is no stream's, or an adjustment does not fit a stream
     */
    public Catalog select(Map<String, UnaryOperator<CatalogStream>> choices) {
        return choices.isEmpty() ? this : new StreamPatterns(this, choices).apply();
    }

    /** Selects every stream. */
    public Catalog selectAll() {
        return new Catalog(streams.stream().map(s -> s.selected(true)).toList());
    }

    /** Returns a catalog of only the selected streams. */
    public Catalog selected() {
        return new Catalog(streams.stream().filter(CatalogStream::isSelected).toList());
    }

    /** Returns the catalog as a Singer tap takes it. */
    public Json.Obj toJson() {
        return Json.object()
                .with("streams", streams.stream().map(CatalogStream::toJson).toList());
    }

    /** Returns a table with a line for each stream. */
    @Override
    public String toString() {
        return TextTable.format(
                List.of("stream", "selected", "method", "key", "columns"),
                streams.stream()
                        .map(s -> List.of(
                                s.id(),
                                s.isSelected() ? "yes" : "no",
                                s.replication().name(),
                                String.join(", ", s.key()),
                                Integer.toString(s.schema().columns().size())))
                        .toList());
    }
}
