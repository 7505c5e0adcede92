package dev.tapline.jdbc.internal.read;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.incremental.Lookback;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.jdbc.internal.read.ReadStep.Kind;
import dev.tapline.state.State;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Divides one stream into steps, by one query or in a {@link BulkReader}'s pieces. */
public final class ReadPlanner {
    /** Makes pieces of the rows that meet a condition. */
    @FunctionalInterface
    public interface Divider {
        /** The order is an ORDER BY clause that the pieces must keep throughout, or is empty. */
        List<Json.Obj> pieces(String condition, String order) throws SQLException;
    }

    private final Source source;
    private final Bookmark bookmark;
    private final Optional<ReplicationKey> key;
    private final String condition;
    private final Optional<Object> start;
    private final Optional<Json> distance;
    private final Optional<Lookback> lookback;

    /** Refuses a stream that cannot be read as its catalog entry asks. */
    ReadPlanner(ReadOptions config, ReadDialect dialect, CatalogStream stream, Source source, State from) {
        this.source = source;
        this.key = replicationKey(stream, source, dialect);
        long version = Instant.now().toEpochMilli();
        this.bookmark = key.map(
                        column -> Bookmark.of(from, source.id(), column.column().name(), version))
                .orElseGet(() -> Bookmark.ofVersion(source.id(), version));
        Optional<ReplicationKey> time =
                key.filter(column -> column.column().type().isTime());
        this.start =
                time.flatMap(column -> Optional.ofNullable(config.startDate()).map(column::at));
        this.condition = key.map(this::pastBookmark).orElse(Source.EVERY_ROW);
        this.distance = stream.metadata(Lookback.SETTING)
                .or(() -> time.flatMap(column -> Optional.ofNullable(config.lookback()))
                        .map(span -> Json.of(span.toString())));
        this.lookback = key.map(column -> column.lookback(distance, start));
    }

    /** Returns the step that reads the stream over JDBC. */
    public List<ReadStep> direct() {
        return List.of(step(key.isPresent() ? Kind.INCREMENT : Kind.TABLE, range(start, condition, Optional.empty())));
    }

    /** Returns a query for some aggregates of the rows to read, and last the text that {@link #divided} takes. */
    public String survey(String aggregates) {
        return source.query(aggregates + ", " + key.map(ReplicationKey::highest).orElse("''"), condition);
    }

    /** Returns steps that read the stream in pieces, unless all that is new is within its lookback. */
    public List<ReadStep> divided(String surveyed, Divider divider) throws SQLException {
        List<ReadStep> steps = new ArrayList<>();
        if (key.isEmpty()) {
            divider.pieces(condition, "").forEach(piece -> steps.add(step(Kind.PIECE, piece)));
            steps.add(step(Kind.ACTIVATE, Json.object()));
            return steps;
        }
        ReplicationKey column = key.get();
        Optional<Object> highest = column.fromText(surveyed);
        // The next window stays out of the pieces, so that one split sees all its rows and can digest them.
        Optional<Object> floor = highest.map(lookback.orElseThrow()::floor)
                .filter(value -> bookmark.value().isEmpty()
                        || Values.compare(
                                        value, column.fromJson(bookmark.value().get()))
                                > 0);
        if (floor.isEmpty()) {
            return direct();
        }
        steps.add(step(Kind.CATCH_UP, range(start, condition, highest)));
        divider.pieces(condition + " AND " + column.is("<", floor.get()), column.order())
                .forEach(piece -> steps.add(new ReadStep(Kind.ORDERED_PIECE, source, bookmark.withoutGroups(), piece)));
        Json.Obj rest = range(floor, column.is(">", floor.get()), Optional.empty());
        steps.add(new ReadStep(Kind.INCREMENT, source, bookmark.movedTo(floor.get()), rest));
        return steps;
    }

    /** Returns the rows to read. */
    public String condition() {
        return condition;
    }

    /** Returns the column that the stream is incremental on, if it is. */
    public Optional<SourceColumn> replicationKey() {
        return key.map(ReplicationKey::column);
    }

    public Source source() {
        return source;
    }

    private ReadStep step(Kind kind, Json.Obj details) {
        return new ReadStep(kind, source, bookmark, details);
    }

    private Json.Obj range(Optional<Object> lowest, String rows, Optional<Object> highest) {
        return RecordJson.write(new ReadStep.Range(
                distance, lowest.map(ReplicationKey::toJson), rows, highest.map(ReplicationKey::toJson)));
    }

    private static Optional<ReplicationKey> replicationKey(CatalogStream stream, Source source, ReadDialect dialect) {
        return switch (stream.replication()) {
            case FULL_TABLE -> Optional.empty();
            case INCREMENTAL ->
                Optional.of(ReplicationKey.of(
                        source,
                        stream.replicationKey()
                                .orElseThrow(() -> new ConfigException(
                                        "Stream " + stream.id() + " is INCREMENTAL, and needs a replication-key")),
                        dialect));
            case LOG_BASED ->
                throw new ConfigException("Stream " + stream.id()
                        + " is LOG_BASED, but this tap reads no change log. Use INCREMENTAL or FULL_TABLE.");
        };
    }

    private String pastBookmark(ReplicationKey column) {
        return bookmark.value()
                .map(value -> column.is(">", column.fromJson(value)))
                .or(() -> start.map(value -> column.is(">=", value)))
                .orElse(column.hasValue());
    }
}
