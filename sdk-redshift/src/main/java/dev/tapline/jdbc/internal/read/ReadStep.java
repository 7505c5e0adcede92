package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Json;
import dev.tapline.spi.Split;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The work of one split.
 *
 * @param bookmark an incremental stream's bookmark; for any other, just the version
 * @param details what the kind of step needs besides
 */
public record ReadStep(Kind kind, Source source, Bookmark bookmark, Json.Obj details) {
    static final String LOOKBACK = "lookback";
    static final String CONDITION = "condition";
    static final String START = "start";
    static final String HIGHEST = "highest";

    public enum Kind {
        /** A whole table over JDBC, and its activation. */
        TABLE,
        /** An incremental stream over JDBC, or what follows its files: its {@code LOOKBACK}, which stops at {@code START}, and the rows that meet {@code CONDITION}. */
        INCREMENT,
        /** Before an incremental stream's files: only its {@code LOOKBACK}. The stream goes on to {@code HIGHEST}. */
        CATCH_UP,
        /** One unloaded file of a whole table. */
        FILE,
        /** One unloaded file of an incremental stream. */
        ORDERED_FILE,
        /** After a whole table's files: its activation. */
        ACTIVATE
    }

    public static ReadStep of(Split split) {
        Json.Obj work = split.work();
        Source source = Source.fromJson(work.get("source"));
        return new ReadStep(
                Kind.valueOf(work.get("kind").asText()),
                source,
                new Bookmark(source.id(), work.objectAt("bookmark")),
                work.objectAt("details"));
    }

    /** Only a whole read has a version, since activating one removes every other row. */
    public OptionalLong version() {
        return kind == Kind.TABLE || kind == Kind.FILE || kind == Kind.ACTIVATE
                ? OptionalLong.of(bookmark.version())
                : OptionalLong.empty();
    }

    public boolean isFile() {
        return kind == Kind.FILE || kind == Kind.ORDERED_FILE;
    }

    /** The splits of a stream share one description of it, since there may be thousands. */
    public static List<Split> toSplits(List<ReadStep> steps) {
        Map<String, Json> sources = new HashMap<>();
        return steps.stream()
                .map(step -> new Split(
                        step.source.stream(),
                        Json.object()
                                .with("kind", step.kind.name())
                                .with("source", sources.computeIfAbsent(step.source.id(), id -> step.source.toJson()))
                                .with("bookmark", step.bookmark.json())
                                .with("details", step.details)))
                .toList();
    }
}
