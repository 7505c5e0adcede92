package dev.tapline.jdbc.internal.read;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.incremental.Lookback;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.ReadStep.Kind;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.redshift.internal.unload.UnloadArea;
import dev.tapline.state.State;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Divides one stream into steps, and unloads it if it is large enough. */
public final class ReadPlanner {
    private final Source source;
    private final Bookmark bookmark;
    private final Optional<ReplicationKey> key;
    private final String condition;
    private final Optional<Object> start;
    private final Optional<Json> distance;
    private final Optional<Lookback> lookback;

    /** Refuses a stream that cannot be read as its catalog entry asks. */
    public ReadPlanner(RedshiftConfig config, CatalogStream stream, Source source, State from) {
        this.source = source;
        this.key = replicationKey(stream, source);
        long version = Instant.now().toEpochMilli();
        this.bookmark = key.map(
                        column -> Bookmark.of(from, source.id(), column.column().name(), version))
                .orElseGet(() -> Bookmark.ofVersion(source.id(), version));
        Optional<ReplicationKey> time =
                key.filter(column -> column.column().type().isTime());
        this.start = time.flatMap(column -> config.startDate().map(column::at));
        this.condition = key.map(this::pastBookmark).orElse(Source.EVERY_ROW);
        this.distance = stream.metadata(Lookback.SETTING)
                .or(() -> time.flatMap(column -> config.lookback()).map(span -> Json.of(span.toString())));
        this.lookback = key.map(column -> column.lookback(distance, start));
    }

    /** Returns the step that reads the stream over JDBC. */
    public List<ReadStep> direct() {
        return List.of(step(key.isPresent() ? Kind.INCREMENT : Kind.TABLE, details(start, condition)));
    }

    /** Returns steps that read files under a folder, unless the stream is too small or its text would not be exact. */
    public List<ReadStep> unloaded(Session session, UnloadArea area, String folder) throws SQLException {
        String inexact = source.columns().stream()
                .flatMap(column -> column.losesDigits().stream())
                .collect(Collectors.joining(" OR "));
        String survey = "COUNT(*), " + (inexact.isEmpty() ? "0" : "COUNT(CASE WHEN " + inexact + " THEN 1 END)") + ", "
                + key.map(ReplicationKey::highest).orElse("''");
        record Survey(long rows, long inexact, @Nullable String highest) {}
        Survey found = session.inspect(
                source.query(survey, condition),
                row -> row.next()
                        ? new Survey(row.getLong(1), row.getLong(2), row.getString(3))
                        : new Survey(0, 0, null));
        if (found.rows() < area.leastRows() || found.inexact() > 0 || found.highest() == null) {
            return direct();
        }
        List<ReadStep> steps = new ArrayList<>();
        if (key.isEmpty()) {
            area.unload(session, source.select(SourceColumn::unloaded, condition), folder, false)
                    .forEach(file -> steps.add(step(Kind.FILE, file.toJson())));
            steps.add(step(Kind.ACTIVATE, Json.object()));
            return steps;
        }
        ReplicationKey column = key.get();
        Optional<Object> highest = column.fromText(found.highest());
        // The next window stays out of the files, so that one split sees all its rows and can digest them.
        Optional<Object> floor = highest.map(lookback.orElseThrow()::floor)
                .filter(value -> bookmark.value().isEmpty()
                        || Values.compare(
                                        value, column.fromJson(bookmark.value().get()))
                                > 0);
        if (floor.isEmpty()) {
            return direct();
        }
        String query = source.select(SourceColumn::unloaded, condition + " AND " + column.is("<", floor.get()))
                + column.order();
        steps.add(step(
                Kind.CATCH_UP,
                details(start, condition).with(ReadStep.HIGHEST, ReplicationKey.toJson(highest.orElseThrow()))));
        area.unload(session, query, folder, true)
                .forEach(file ->
                        steps.add(new ReadStep(Kind.ORDERED_FILE, source, bookmark.withoutGroups(), file.toJson())));
        steps.add(new ReadStep(
                Kind.INCREMENT, source, bookmark.movedTo(floor.get()), details(floor, column.is(">", floor.get()))));
        return steps;
    }

    public Source source() {
        return source;
    }

    private ReadStep step(Kind kind, Json.Obj details) {
        return new ReadStep(kind, source, bookmark, details);
    }

    private Json.Obj details(Optional<Object> lowest, String rows) {
        return Json.object()
                .with(ReadStep.LOOKBACK, distance.orElse(null))
                .with(ReadStep.START, lowest.map(ReplicationKey::toJson).orElse(null))
                .with(ReadStep.CONDITION, rows);
    }

    private static Optional<ReplicationKey> replicationKey(CatalogStream stream, Source source) {
        return switch (stream.replication()) {
            case FULL_TABLE -> Optional.empty();
            case INCREMENTAL ->
                Optional.of(ReplicationKey.of(
                        source,
                        stream.replicationKey()
                                .orElseThrow(() -> new ConfigException(
                                        "Stream " + stream.id() + " is INCREMENTAL, and needs a replication-key"))));
            case LOG_BASED ->
                throw new ConfigException("Stream " + stream.id()
                        + " is LOG_BASED, but Redshift has no change log. Use INCREMENTAL or FULL_TABLE.");
        };
    }

    private String pastBookmark(ReplicationKey column) {
        return bookmark.value()
                .map(value -> column.is(">", column.fromJson(value)))
                .or(() -> start.map(value -> column.is(">=", value)))
                .orElse(column.column().sql() + " IS NOT NULL");
    }
}
