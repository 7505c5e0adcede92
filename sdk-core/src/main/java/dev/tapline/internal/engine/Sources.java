package dev.tapline.internal.engine;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.internal.engine.commit.Journal;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.log.LogSchedule;
import dev.tapline.internal.text.Digests;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Scope;
import dev.tapline.spi.SourceStream;
import dev.tapline.state.State;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Says, for each of a run's streams, which source it is to a table, how it is read, and what its loads may remove. */
public final class Sources {
    private static final int ID_LENGTH = 16;

    private final Job job;
    private final Streams streams;
    private final Journal journal;
    private final State stateAtStart;
    private final Json.Obj idsAtStart;
    private final Map<String, String> origins = new ConcurrentHashMap<>();

    Sources(Job job, Streams streams, Journal journal) {
        this.job = job;
        this.streams = streams;
        this.journal = journal;
        this.stateAtStart = journal.state();
        this.idsAtStart = journal.sources();
    }

    /** Refuses a run that would have to remove rows from a target that cannot. */
    void checkScopes() {
        for (String source : streams.selectedNames()) {
            if (removes(source).contains(Scope.Kind.TAGGED)) {
                require(Scope.Kind.TAGGED, "Stream " + source + " is set to replace the rows of a file that changes");
            }
        }
        if (job.rebuilds() && !job.replaces()) {
            require(Scope.Kind.WHOLE_SOURCE, "A rebuild replaces a stream's earlier rows");
        }
    }

    SourceStream describe(String source, State from) {
        boolean whole = streams.isRebuilt(source) || removes(source).contains(Scope.Kind.OTHER_VERSIONS);
        boolean digested = streams.isDigested(source);
        return new SourceStream(
                id(source),
                origin(source),
                past(source),
                isResumed(source, from),
                whole,
                digested ? streams.digestsName(source) : "",
                digested ? journal.revision() + 1 : 0);
    }

    /** Says whether a stream's table should be told of it even if it has nothing to load, before another claims its rows. */
    boolean isUnrecorded(String source) {
        return job.canRemove(Scope.Kind.WHOLE_SOURCE)
                && !job.replaces()
                && past(source) == SourceStream.Past.UNRECORDED;
    }

    OutsideTap.Notice notice(String source, State from) {
        // A target ignores the activations of an incremental stream, and those of a log are its truncations.
        boolean logged = streams.entry(source)
                .filter(entry -> LogSchedule.isLogged(job, entry))
                .isPresent();
        return new OutsideTap.Notice(origin(source), streams.isIncremental(source) && !logged, isResumed(source, from));
    }

    /** Returns the kinds of scope that are known, before any row is read, to be among a stream's steps. */
    Set<Scope.Kind> removes(String source) {
        Set<Scope.Kind> kinds = EnumSet.noneOf(Scope.Kind.class);
        streams.entry(source).flatMap(job.tap()::removes).ifPresent(kinds::add);
        if (streams.isRebuilt(source)) {
            kinds.add(Scope.Kind.WHOLE_SOURCE);
        }
        return kinds;
    }

    /**
     * Returns what each stream's digests are salted with. Those of values that the table does not get must not be
     * open to guessing, and those of a tap without an origin must not meet another pipeline's.
     */
    Map<String, String> salts() {
        Map<String, String> salts = new HashMap<>();
        if (job.canRemove(Scope.Kind.TAGGED)) {
            for (String source : streams.selectedNames()) {
                if (job.tap().mayResend(streams.entry(source).orElseThrow())) {
                    boolean secret =
                            origin(source).isEmpty() || streams.hidden(source).mayHideSelectedValues();
                    salts.put(source, Digests.hex(32, id(source), secret ? journal.secret() : ""));
                }
            }
        }
        return salts;
    }

    /** Has the state keep these streams' ids, so that they outlast a change to the pipeline. */
    void remember(Collection<String> loaded) {
        if (job.canRemove(Scope.Kind.WHOLE_SOURCE) || job.replaces()) {
            Map<String, Json> known = new LinkedHashMap<>(journal.sources().members());
            Stream<String> recorded =
                    streams.selectedNames().stream().filter(source -> past(source) == SourceStream.Past.RECORDED);
            Stream.concat(loaded.stream(), recorded).forEach(source -> {
                Json.Obj ids = Json.object().with("id", id(source)).with("origin", derivedId(source));
                known.put(streams.bookmarkId(source), ids.with("pipeline", journal.pipeline()));
            });
            journal.remember(new Json.Obj(known));
        }
    }

    /** Says whether a stream's activations are to be ignored, going by the latest state if nothing else tells. */
    boolean isIncremental(String source, long version, boolean afterItsRows, State latest) {
        Optional<Replication> chosen = streams.entry(source)
                .flatMap(entry -> job.hasOutsideTap() ? entry.chosenReplication() : Optional.of(entry.replication()));
        if (chosen.isPresent()) {
            return chosen.get() == Replication.INCREMENTAL;
        }
        // The id of a bookmark need not be its stream's name, so it is also known by its version.
        return (!afterItsRows && streams.notice(source).incremental())
                || hasReplicationKey(latest.bookmark(streams.bookmarkId(source)))
                || latest.json().objectAt("bookmarks").members().values().stream()
                        .anyMatch(bookmark -> bookmark instanceof Json.Obj members
                                && members.find("version").equals(Optional.of(Json.of(version)))
                                && hasReplicationKey(members));
    }

    boolean isResumed(String source, State from) {
        Json.Obj bookmark = from.bookmark(streams.bookmarkId(source));
        if (streams.notice(source).resumed()) {
            return true;
        } else if (streams.isIncremental(source)) {
            String id = streams.bookmarkId(source);
            State alone = State.EMPTY.withBookmark(id, bookmark);
            return !isOnAnotherKey(source, bookmark)
                    && !bookmark.equals(job.tap().forget(alone, id).bookmark(id));
        }
        boolean readInFull = removes(source).contains(Scope.Kind.OTHER_VERSIONS)
                || streams.entry(source)
                        .flatMap(CatalogStream::chosenReplication)
                        .isPresent();
        return !readInFull && bookmark.find("replication_key_value").isPresent();
    }

    /**
     * A stream stays the same source when its pipeline is edited, or when its state moves. If both have happened, the
     * state may have been copied for a second pipeline.
     */
    private String id(String source) {
        Json.Obj saved = journal.sources().objectAt(streams.bookmarkId(source));
        boolean same = saved.textAt("origin").equals(Optional.of(derivedId(source)))
                || saved.textAt("pipeline").equals(Optional.of(journal.pipeline()));
        return saved.textAt("id").filter(id -> same).orElseGet(() -> derivedId(source));
    }

    private SourceStream.Past past(String source) {
        String stream = streams.bookmarkId(source);
        if (idsAtStart.objectAt(stream).textAt("id").equals(Optional.of(id(source)))) {
            return SourceStream.Past.RECORDED;
        } else if (!stateAtStart.bookmark(stream).members().isEmpty()
                || streams.notice(source).resumed()) {
            return SourceStream.Past.UNRECORDED;
        }
        boolean stateWouldTell = job.store().isPresent()
                && !job.hasOutsideTap()
                && !origin(source).isEmpty();
        return stateWouldTell ? SourceStream.Past.RECORDED : SourceStream.Past.UNKNOWN;
    }

    private String derivedId(String source) {
        return idOf(origin(source), streams.bookmarkId(source));
    }

    public static String idOf(String origin, String stream) {
        return Digests.hex(ID_LENGTH, origin, origin.isEmpty() ? stream : "");
    }

    private String origin(String source) {
        String noticed = streams.notice(source).origin();
        if (!noticed.isEmpty()) {
            return noticed;
        }
        return origins.computeIfAbsent(
                source,
                name -> job.tap().origin(streams.entry(name).orElseGet(() -> CatalogStream.of(Schema.of(name)))));
    }

    private void require(Scope.Kind kind, String need) {
        if (!job.canRemove(kind)) {
            throw new ConfigException(need + ", and this target cannot remove them. Load into a database table in the"
                    + " same process, or choose a way that only adds rows.");
        }
    }

    /** Our taps drop such a bookmark, and read from the start. */
    private boolean isOnAnotherKey(String source, Json.Obj bookmark) {
        Optional<String> saved = bookmark.textAt("replication_key");
        Optional<String> key = streams.entry(source).flatMap(CatalogStream::replicationKey);
        return !job.hasOutsideTap() && saved.isPresent() && key.isPresent() && !saved.equals(key);
    }

    private static boolean hasReplicationKey(Json.Obj bookmark) {
        return bookmark.find("replication_key").isPresent()
                || bookmark.find("replication_key_value").isPresent();
    }
}
