package dev.tapline.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.internal.engine.commit.Retrier;
import dev.tapline.internal.engine.job.BadRecords;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.internal.text.Digests;
import dev.tapline.internal.text.Names;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.internal.JsonRows;
import dev.tapline.state.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** What the catalog and the hooks say about each stream, by its name at the tap. Shared by the reading threads. */
final class Streams {
    private static final OutsideTap.Notice NO_NOTICE = new OutsideTap.Notice("", false, false);

    private final Job job;
    private final RunStatistics statistics;
    private final Retrier retrier;
    private final Catalog catalog;
    private final BadRecords badRecords;
    private final Map<String, CatalogStream> selected = new LinkedHashMap<>();
    private final Set<String> deselected = new HashSet<>();
    private final Map<String, String> destinations = new ConcurrentHashMap<>();
    private final Map<String, String> sourcesByDestination = new ConcurrentHashMap<>();
    private final Map<String, HiddenColumns> hiddenColumns = new ConcurrentHashMap<>();
    private final Map<String, OutsideTap.Notice> notices = new ConcurrentHashMap<>();
    private final Set<String> digested = ConcurrentHashMap.newKeySet();
    private volatile Map<String, String> salts = Map.of();
    private volatile UnaryOperator<Batch> narrowing = UnaryOperator.identity();
    private volatile boolean tagging = true;
    private volatile boolean sawMark;
    private volatile boolean mayBeCut;

    Streams(Job job, BadRecords badRecords, Retrier retrier) {
        this.job = job;
        this.statistics = retrier.statistics();
        this.retrier = retrier;
        this.badRecords = badRecords;
        this.catalog =
                job.catalog().orElseGet(() -> job.hasOutsideTap() ? Catalog.of() : retrier.askTap(job.tap()::discover));
        catalog.streams().forEach(this::add);
        deselected.removeAll(selected.keySet());
        if (job.catalog().isPresent() || !job.hasOutsideTap()) {
            checkCatalog();
        }
    }

    Job job() {
        return job;
    }

    Retrier retrier() {
        return retrier;
    }

    Catalog toPlan() {
        return job.hasOutsideTap() ? catalog : catalog.selected();
    }

    /** Returns a stream as the target would be sent it, by the catalog alone. */
    Schema output(CatalogStream stream) {
        return route(stream.schema()).output();
    }

    /** Returns the catalog's selected streams as the target would be sent them. */
    List<Schema> catalogSchemas(State from) {
        // A table that has no files yet has no columns either, and nothing for a transform to bind to.
        return selected.values().stream()
                .distinct()
                .map(stream -> job.tap().schema(stream, from))
                .filter(schema -> !schema.columns().isEmpty())
                .map(schema -> route(schema).output())
                .toList();
    }

    /** A stream that the catalog does not list passes, since outside taps send child streams unannounced. */
    boolean isSelected(String source) {
        return !deselected.contains(source);
    }

    /** Says whether a checkpoint may commit part of a split's stream. */
    boolean isResumable(String source) {
        return job.store().isPresent()
                // Another stream's checkpoint would forget the bookmark of one whose rows are yet to be replaced.
                && !job.rebuilds()
                && job.loading() == TwoPhaseTarget.Loading.AT_CHECKPOINTS
                && (job.hasOutsideTap() || isIncremental(source));
    }

    /** Returns the names of the selected streams, where the tap is one of Tapline's own. */
    Set<String> selectedNames() {
        return job.hasOutsideTap() ? Set.of() : selected.keySet();
    }

    /** Says whether every run is known to send all of a stream's rows. */
    boolean isSentWhole(String source) {
        return job.store().isEmpty() || (entry(source).isPresent() && !isIncremental(source));
    }

    /** Says whether a run that finishes this stream's pending load would go on to send the same rows again. */
    boolean repeatsAfterRecovery(String source) {
        return job.store().isPresent() && !job.hasOutsideTap() && !job.replaces() && !isIncremental(source);
    }

    void notice(String source, OutsideTap.Notice notice) {
        if (notice.resumed() && job.replaces()) {
            throw erasesHistory(source);
        }
        notices.put(source, notice);
    }

    OutsideTap.Notice notice(String source) {
        return notices.getOrDefault(source, NO_NOTICE);
    }

    /** Has the rows of these streams tagged with digests, where their tables append them. */
    void digestWith(Map<String, String> saltsByStream) {
        salts = Map.copyOf(saltsByStream);
    }

    /** Says whether rows get their digests, which those that are only looked at do not need. */
    void tagRows(boolean tagged) {
        tagging = tagged;
    }

    /** Has only some of the transformed rows go on to the target. */
    void narrowTo(UnaryOperator<Batch> some) {
        narrowing = some;
    }

    Batch narrowed(Batch routed) {
        return narrowing.apply(routed);
    }

    Map<String, String> salts() {
        return salts;
    }

    boolean isDigested(String source) {
        return digested.contains(source);
    }

    /** Names the way in which a stream's digests are made, without giving away their salt. */
    String digestsName(String source) {
        CatalogStream stream = entry(source).orElseThrow();
        // The digests of a growing stream depend only on the columns that are left out.
        boolean grows = job.tap().learnsColumns();
        List<String> columns = stream.schema().names().stream()
                .filter(name -> stream.isSelected(name) != grows)
                .toList();
        return (grows ? JsonRows.BY_FIELDS : "")
                + Digests.hex(
                        16,
                        requireNonNull(salts.get(source)),
                        Json.of(new TreeSet<>(columns)).toString());
    }

    /** Says whether the destination keeps one row of each key. A Singer target is expected to. */
    boolean upserts(Schema output) {
        return job.target() instanceof TwoPhaseTarget target
                ? target.upserts(output)
                : !output.key().isEmpty();
    }

    boolean appliesDeletes(Schema output) {
        return job.target() instanceof TwoPhaseTarget target && target.appliesDeletes(output);
    }

    /** Without a store, no later run could name a tag. */
    boolean keepsTags(Schema output) {
        return job.store().isPresent() && job.canRemove(Scope.Kind.TAGGED) && !upserts(output);
    }

    /** Says whether all progress between two states is in the selected streams' own bookmarks. */
    boolean dividesByStream(State from, State next) {
        return !job.hasOutsideTap() && withoutOwnBookmarks(from).equals(withoutOwnBookmarks(next));
    }

    String bookmarkId(String source) {
        return entry(source).map(CatalogStream::id).orElse(source);
    }

    String destination(String source) {
        return destinations.getOrDefault(source, source);
    }

    String source(String destination) {
        return sourcesByDestination.getOrDefault(destination, destination);
    }

    Route route(Schema input) {
        String source = input.stream();
        Route route = new Route(input, hidden(source), (columns, output) -> {
            Optional<String> salt = Optional.ofNullable(salts.get(source)).filter(any -> !upserts(output));
            salt.ifPresent(any -> digested.add(source));
            return salt.filter(any -> tagging)
                    .map(text -> new RowDigests(columns, text, job.tap().learnsColumns()));
        });
        claim(source, route.output().stream());
        return route;
    }

    /** Records the name under which a stream is loaded, which no other stream may have. */
    void claim(String source, String destination) {
        String owner = sourcesByDestination.computeIfAbsent(destination, name -> source);
        if (!owner.equals(source)) {
            throw new ConfigException("Streams " + owner + " and " + source + " would both be loaded as " + destination
                    + ". Give one of them another name.");
        }
        destinations.put(source, destination);
    }

    Map<String, String> destinations() {
        return Map.copyOf(destinations);
    }

    Catalog catalog() {
        return catalog;
    }

    boolean failsOnBadRecord() {
        return badRecords.equals(BadRecords.FAIL);
    }

    HiddenColumns hidden(String source) {
        return hiddenColumns.computeIfAbsent(
                source, name -> new HiddenColumns(entry(name), job.transform(aliases(name))));
    }

    synchronized void onBadRecord(BadRecord found) {
        BadRecord bad = mistakenFor(found.stream()).isPresent() ? found.withValues(Json.object()) : found;
        badRecords.accept(bad, statistics.meter().rejected());
        statistics.observer().rejected(bad);
    }

    synchronized void flushBadRecords() {
        badRecords.flush();
    }

    synchronized void restartBadRecords() {
        badRecords.restart();
    }

    boolean canReplan() {
        return job.target() instanceof TwoPhaseTarget && !job.hasOutsideTap();
    }

    void sawMark() {
        sawMark = true;
    }

    void markAsPerhapsCut() {
        mayBeCut = true;
    }

    boolean mayBeCut() {
        return mayBeCut;
    }

    /** Checks, once an outside tap has ended, what could not be checked against a catalog. */
    void checkEnd() {
        if (!job.hasOutsideTap()) {
            return;
        }
        if (destinations.isEmpty()) {
            String problem =
                    "The tap sent no stream. Most taps need a catalog that selects some: see Sync.withCatalog.";
            if (!sawMark) {
                throw new ConfigException(problem);
            }
            statistics.warn(problem);
        } else {
            awaitedByMap().ifPresent(source -> {
                throw new ConfigException(
                        "The tap sent no stream \"" + source + "\" to map. " + Names.hint(source, destinations.keySet())
                                + " If it may be absent, give a catalog that lists it.");
            });
        }
    }

    /**
     * Returns a stream that has a transform but, with no catalog to vouch for its name, has yet to appear. The transform
     * may be a mask and the name a mistake, so until then no other stream's values may leave the run.
     */
    Optional<String> awaitedByMap() {
        return job.hasOutsideTap() && job.catalog().isEmpty()
                ? job.mappedStreams().stream()
                        .filter(source -> !destinations.containsKey(source))
                        .findFirst()
                : Optional.empty();
    }

    /** Returns the awaited stream that this one might really be. */
    Optional<String> mistakenFor(String source) {
        return awaitedByMap().filter(awaited -> !job.mappedStreams().contains(source));
    }

    private void add(CatalogStream stream) {
        if (!stream.isSelected()) {
            deselected.addAll(List.of(stream.name(), stream.id()));
            return;
        }
        CatalogStream namesake = selected.put(stream.name(), stream);
        if (job.hasOutsideTap()) {
            // Some taps put the id in their messages.
            selected.put(stream.id(), stream);
        } else if (namesake != null) {
            throw new ConfigException("Streams " + namesake.id() + " and " + stream.id() + " are both named "
                    + stream.name() + ". Give one of them another \"stream\" in the catalog.");
        }
    }

    private void checkCatalog() {
        if (selected.isEmpty()) {
            List<String> ids = catalog.streams().stream().map(CatalogStream::id).toList();
            throw new ConfigException("No stream is selected. Use Sync.select(...). " + Names.hint("", ids));
        }
        for (CatalogStream stream : selected.values()) {
            Replication chosen = stream.chosenReplication().orElse(Replication.FULL_TABLE);
            if (chosen != Replication.FULL_TABLE && job.store().isEmpty()) {
                throw new ConfigException("Stream " + stream.name() + " is " + chosen + ", but there is nowhere to keep"
                        + " its bookmark. Add Sync.withState(StateStores.file(...)).");
            }
        }
        for (String source : selected.keySet()) {
            if (job.replaces()
                    && job.store().isPresent()
                    && !job.hasOutsideTap()
                    && isIncremental(source)
                    && !isRebuilt(source)) {
                throw erasesHistory(source);
            }
        }
        for (String source : job.mappedStreams()) {
            if (!deselected.contains(source)
                    && selected.keySet().stream()
                            .noneMatch(name -> aliases(name).contains(source))) {
                throw new ConfigException(
                        "There is no stream \"" + source + "\" to map. " + Names.hint(source, selected.keySet()));
            }
        }
    }

    private static ConfigException erasesHistory(String source) {
        return new ConfigException("Stream " + source + " is read from a bookmark, so a target that replaces its"
                + " table would erase the rows of earlier runs. Make the stream FULL_TABLE, or use a mode that"
                + " adds rows.");
    }

    /** The split of a change log, which has no stream, goes on from a position too. */
    boolean isIncremental(String source) {
        return (source.isEmpty() && !job.hasOutsideTap())
                || entry(source)
                        .filter(stream -> stream.replication() != Replication.FULL_TABLE)
                        .isPresent();
    }

    boolean isRebuilt(String source) {
        return job.restart()
                .filter(restart -> restart.rebuilds(aliases(source)))
                .isPresent();
    }

    private Set<String> aliases(String source) {
        return entry(source)
                .map(stream -> Set.copyOf(List.of(stream.name(), stream.id())))
                .orElse(Set.of(source));
    }

    Optional<CatalogStream> entry(String source) {
        return Optional.ofNullable(selected.get(source));
    }

    private Json.Obj withoutOwnBookmarks(State state) {
        Map<String, Json> others =
                new HashMap<>(state.json().objectAt("bookmarks").members());
        selected.values().forEach(stream -> others.remove(stream.id()));
        return state.json().without("currently_syncing").with("bookmarks", others);
    }
}
