package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.spi.Split;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The work of one split.
 *
 * @param bookmark an incremental stream's bookmark; for any other, just the version
 * @param details a {@link Range}, or a {@link BulkReader}'s piece
 */
public record ReadStep(Kind kind, Source source, Bookmark bookmark, Json.Obj details) {
    enum Kind {
        /** A whole table by one query, and its activation. */
        TABLE,
        /** A range of the replication key by one query, for a backfill. */
        RANGE,
        /** An incremental stream by queries, or what follows its pieces. */
        INCREMENT,
        /** Before an incremental stream's pieces: only its lookback. */
        CATCH_UP,
        /** One piece of a whole table. */
        PIECE,
        /** One piece of an incremental stream. */
        ORDERED_PIECE,
        /** After a whole table's pieces: its activation. */
        ACTIVATE
    }

    /**
     * The rows of an incremental step.
     *
     * @param start where the lookback stops
     * @param condition the rows past the bookmark
     * @param highest for a step that only catches up, where the stream goes on to
     */
    record Range(Optional<Json> lookback, Optional<Json> start, String condition, Optional<Json> highest) {}

    static ReadStep of(Split split) {
        return RecordJson.read(split.work(), ReadStep.class);
    }

    /** Only a whole read has a version, since activating one removes every other row. */
    OptionalLong version() {
        return kind == Kind.TABLE || kind == Kind.PIECE || kind == Kind.ACTIVATE
                ? OptionalLong.of(bookmark.version())
                : OptionalLong.empty();
    }

    /** Returns the same step in a transaction that starts with one more statement. */
    public ReadStep after(String statement) {
        return new ReadStep(kind, source.after(statement), bookmark, details);
    }

    public boolean isPiece() {
        return kind == Kind.PIECE || kind == Kind.ORDERED_PIECE;
    }

    /** The splits of a stream share one description of it, since there may be thousands. */
    static List<Split> toSplits(List<ReadStep> steps) {
        Map<String, Json> sources = new HashMap<>();
        return steps.stream()
                .map(step -> {
                    Json.Obj work = RecordJson.write(step);
                    Json source = sources.computeIfAbsent(step.source.id(), id -> work.get("source"));
                    return new Split(step.source.stream(), work.with("source", source));
                })
                .toList();
    }
}
