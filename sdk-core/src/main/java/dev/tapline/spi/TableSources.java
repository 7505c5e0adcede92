package dev.tapline.spi;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Names;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The sources that feed one table, and the rules by which each keeps to its own rows. A table target stores these
 * beside the table. It marks the rows of every source but the first with that source's id, so a table with one source
 * needs no column for it, and rows that another tool loaded count as the first's.
 */
public record TableSources(List<Entry> entries) {
    /** Those of a table without rows. */
    public static final TableSources NONE = new TableSources(List.of());

    /**
     * One source.
     *
     * @param id empty for rows whose source is unknown, until one comes whose state says that they are its own
     * @param unmarked whether it is not the first, and may still have rows without its mark
     */
    public record Entry(String id, String origin, OptionalLong activeVersion, Tagging tagging, boolean unmarked) {
        /** Stands for the rows that were loaded before the table recorded its sources. */
        public static Entry unknown(OptionalLong activeVersion) {
            return new Entry("", "", activeVersion, new Tagging("", 0, 0), false);
        }
    }

    /**
     * How a source's rows are {@linkplain SourceStream#digests tagged}.
     *
     * @param since the revision of its state from which they have been, or 0 if all are
     * @param latest the revision at its last load
     */
    public record Tagging(String digests, long since, long latest) {
        private Tagging after(SourceStream source) {
            return new Tagging(
                    source.digests(), digests.equals(source.digests()) ? since : source.revision(), source.revision());
        }

        /** Says whether a source goes back to rows that the table would not know again. */
        private boolean wouldRepeat(SourceStream source) {
            boolean goesBack = !source.resumed() || source.revision() <= latest;
            return goesBack
                    && (!digests.equals(source.digests()) || (source.resumed() ? source.revision() : 0) < since);
        }
    }

    /**
     * What the user has said of a table.
     *
     * @param shared whether a source that is new to it is a further one, and not an old one in a new place
     * @param repeatsAccepted whether rows may be added again
     */
    public record Rules(String table, boolean shared, boolean repeatsAccepted) {}

    public TableSources {
        entries = List.copyOf(entries);
    }

    /**
     * Returns the sources once this one has loaded.
     *
     * @param replaces whether the load takes the place of the source's earlier rows
     * @throws ConfigException if it could remove another source's rows, or repeat its own
     */
    public TableSources admit(SourceStream source, boolean replaces, Rules rules) {
        Optional<Entry> known = find(source);
        if (replaces) {
            requireOwnRows(source, known.isPresent(), rules);
        } else if (source.mayRepeat() && !source.origin().isEmpty() && !rules.repeatsAccepted()) {
            // Rows of no known source may be this one's, if its state has been lost.
            known.or(this::unclaimed).ifPresent(entry -> requireNoRepeats(source, entry, rules));
        }
        Tagging fromNowOn = new Tagging(source.digests(), 0, source.revision());
        if (known.isEmpty()) {
            boolean unmarked = !entries.isEmpty() && source.past() == SourceStream.Past.UNRECORDED;
            Entry entry = new Entry(source.id(), source.origin(), OptionalLong.empty(), fromNowOn, unmarked);
            return new TableSources(
                    Stream.concat(entries.stream(), Stream.of(entry)).toList());
        }
        Entry old = known.get();
        Tagging tagging = replaces ? fromNowOn : old.tagging().after(source);
        return source.id().isEmpty()
                ? this
                : with(old, new Entry(source.id(), source.origin(), old.activeVersion(), tagging, old.unmarked()));
    }

    /** Returns the mark of an admitted source's rows, which is empty for the first. */
    public String markOf(SourceStream source) {
        return entries.indexOf(find(source).orElseThrow()) == 0 ? "" : source.id();
    }

    /** Returns the mark that a source's rows have, or would have, whether or not it has been admitted. */
    public String markFor(SourceStream source) {
        return entries.isEmpty() ? "" : find(source).isPresent() ? markOf(source) : source.id();
    }

    /** Says whether a source is known to the table, and is not its only one. */
    public boolean isSharedBy(SourceStream source) {
        return entries.size() > 1 && find(source).isPresent();
    }

    /** Says whether a load removes its source's earlier rows. */
    public boolean isReplacedBy(Load load) {
        return load.steps().stream()
                .anyMatch(step -> step instanceof Scope.WholeSource
                        || (step instanceof Load.Activate activation && isNew(load.source(), activation.version())));
    }

    /**
     * Says whether activating a version removes anything. Versions rise, so one below the active version has been
     * retired, and comes from an older state or a replayed output.
     */
    public boolean isNew(SourceStream source, long version) {
        OptionalLong active = find(source).map(Entry::activeVersion).orElse(OptionalLong.empty());
        return active.isEmpty() || version > active.getAsLong() || (source.whole() && version != active.getAsLong());
    }

    /** Says whether a version is some source's active one. */
    public boolean isActive(long version) {
        return entries.stream().anyMatch(entry -> entry.activeVersion().equals(OptionalLong.of(version)));
    }

    /** Returns the sources with this as an admitted source's active version. */
    public TableSources activated(SourceStream source, long version) {
        Entry old = find(source).orElseThrow();
        return with(old, new Entry(old.id(), old.origin(), OptionalLong.of(version), old.tagging(), old.unmarked()));
    }

    private void requireOwnRows(SourceStream source, boolean known, Rules rules) {
        boolean mixed = entries.stream().anyMatch(Entry::unmarked);
        if (!mixed && (known || entries.isEmpty() || rules.shared())) {
            return;
        }
        List<String> others = entries.stream()
                .filter(entry -> !entry.id().equals(source.id()))
                .map(entry ->
                        entry.id().isEmpty() ? "a source that an earlier release did not record" : name(entry.origin()))
                .toList();
        throw new ConfigException("Cannot replace the rows of " + name(source.origin()) + " in " + rules.table()
                + ": it has rows of " + Names.list(others)
                + (mixed ? ", some of which cannot be told apart" : "")
                + ". If that is the same source in its earlier place, replace the whole table: run once with the"
                + " target's mode set to replace, and for an incremental stream with Sync.rebuild. If it is another, "
                + (mixed
                        ? "load this one into a table of its own."
                        : "give this one a table of its own, or set shared in the table's options, and each"
                                + " replaces only its own rows."));
    }

    private static void requireNoRepeats(SourceStream source, Entry known, Rules rules) {
        if (known.tagging().wouldRepeat(source)) {
            throw new ConfigException(
                    "Reading " + source.origin() + (source.resumed() ? " from this older state" : " from its start")
                            + " would repeat rows in " + rules.table()
                            + ", which has no key: they were loaded with other columns, another state or an"
                            + " earlier release, so they cannot be recognised. Restore the latest state, or replace them with"
                            + " Sync.rebuild, or set the target's mode to append to add them again.");
        }
    }

    private Optional<Entry> find(SourceStream source) {
        return entries.stream()
                .filter(entry -> entry.id().equals(source.id()) || source.id().isEmpty())
                .findFirst()
                .or(() -> unclaimed().filter(entry -> source.past() != SourceStream.Past.RECORDED));
    }

    private Optional<Entry> unclaimed() {
        return entries.stream().filter(entry -> entry.id().isEmpty()).findFirst();
    }

    private TableSources with(Entry old, Entry changed) {
        return new TableSources(entries.stream()
                .map(entry -> entry.equals(old) ? changed : entry)
                .toList());
    }

    private static String name(String origin) {
        return origin.isEmpty() ? "a tap that does not name its source" : origin;
    }
}
