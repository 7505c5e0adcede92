package dev.tapline.internal.engine.job;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Names;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Has a run read streams from their start. The state forgets them only with the run's first commit.
 *
 * @param streams by name or id; none for all that are selected
 * @param rebuild whether what is read takes the place of the streams' earlier rows
 */
public record Restart(List<String> streams, boolean rebuild) implements Serializable {
    /** Returns the state to plan from. */
    public State apply(Job job, Catalog catalog, State saved) {
        if (streams.isEmpty() && job.hasOutsideTap()) {
            return State.EMPTY;
        }
        List<String> ids = streams.isEmpty()
                // A stream that this run does not read keeps its bookmark, or a later run would repeat its rows.
                ? catalog.selected().streams().stream().map(CatalogStream::id).toList()
                : streams.stream()
                        .map(name -> selectedId(job, catalog, saved, name))
                        .toList();
        List<String> forgotten = new ArrayList<>(ids);
        if (!job.hasOutsideTap()) {
            // A stream that is read in full anyway goes by its bookmark only to tell whether the read is whole.
            catalog.streams().stream()
                    .filter(stream -> job.tap().removes(stream).equals(Optional.of(Scope.Kind.OTHER_VERSIONS)))
                    .forEach(stream -> forgotten.removeIf(stream.id()::equals));
        }
        return forget(job.tap(), saved, forgotten);
    }

    public boolean rebuilds(Set<String> aliases) {
        return rebuild && (streams.isEmpty() || streams.stream().anyMatch(aliases::contains));
    }

    public static State forget(Tap tap, State saved, Collection<String> ids) {
        State state = saved;
        for (String id : ids) {
            state = tap.forget(state, id);
        }
        return state;
    }

    /** Finds the bookmark of a stream, for which an outside tap is not asked to discover. */
    public static String bookmarkId(Job job, State state, String stream, Supplier<Catalog> catalog) {
        Set<String> ids = state.json().objectAt("bookmarks").members().keySet();
        if (ids.contains(stream)) {
            return stream;
        } else if (job.catalog().isEmpty() && job.hasOutsideTap()) {
            throw new ConfigException("The state has no bookmark \"" + stream + "\". " + Names.hint(stream, ids));
        }
        return catalog.get().stream(stream).id();
    }

    private static String selectedId(Job job, Catalog catalog, State saved, String name) {
        if (!catalog.streams().isEmpty() && !catalog.stream(name).isSelected()) {
            throw new ConfigException("Cannot read stream " + name + " again: it is not selected");
        }
        return bookmarkId(job, saved, name, () -> catalog);
    }
}
