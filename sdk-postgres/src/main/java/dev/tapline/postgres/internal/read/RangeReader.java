package dev.tapline.postgres.internal.read;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.BulkReader;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.ReadPlanner;
import dev.tapline.jdbc.internal.read.ReadStep;
import dev.tapline.jdbc.internal.read.RowSink;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.spi.Checklist;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Cuts each large table into ranges, which several connections read on one snapshot. */
public final class RangeReader implements BulkReader {
    private static final int MOST_RANGES = 512;
    // Without an index, each range costs a scan of the whole table.
    private static final int MOST_SCANS = 4;

    private record Range(String snapshot, String condition, String order) {}

    private final Endpoint endpoint;
    private final ReadDialect dialect;
    private final long rangeBytes;
    private final Set<String> held = ConcurrentHashMap.newKeySet();

    /** With a size of 0, no table is cut. */
    public RangeReader(Endpoint endpoint, ReadDialect dialect, long rangeBytes) {
        this.endpoint = endpoint;
        this.dialect = dialect;
        this.rangeBytes = rangeBytes;
    }

    @Override
    public List<ReadStep> plan(List<ReadPlanner> streams, Database database) {
        Map<ReadPlanner, Cut> cuts = new HashMap<>();
        database.autocommit("measure the selected tables", session -> {
            for (ReadPlanner stream : streams) {
                cut(session, stream.source(), stream.replicationKey().map(key -> stream.condition()))
                        .ifPresent(cut -> cuts.put(stream, cut));
            }
            return cuts;
        });
        if (cuts.isEmpty()) {
            return streams.stream().flatMap(stream -> stream.direct().stream()).toList();
        }
        String snapshot = SharedSnapshot.export(endpoint, Optional.empty());
        List<ReadStep> steps = new ArrayList<>();
        boolean used = false;
        try {
            for (ReadPlanner stream : streams) {
                Cut cut = cuts.get(stream);
                steps.addAll(cut == null ? stream.direct() : divide(stream, cut, snapshot, database));
            }
            used = steps.stream().anyMatch(ReadStep::isPiece);
        } finally {
            if (used) {
                held.add(snapshot);
            } else {
                SharedSnapshot.release(snapshot);
            }
        }
        return used
                ? steps.stream()
                        .map(step -> step.after(SharedSnapshot.adoption(snapshot)))
                        .toList()
                : steps;
    }

    /** Returns conditions that divide all of a table's rows between them: one, unless the table is large. */
    public List<String> wholeTable(Session session, Source source) throws SQLException {
        return cut(session, source, Optional.empty()).map(RangeReader::byPage).orElse(List.of(Source.EVERY_ROW));
    }

    @Override
    public void read(Json.Obj piece, Source source, Database database, RowSink rows) {
        Range range = RecordJson.read(piece, Range.class);
        String select = source.select(SourceColumn::selected, range.condition()) + range.order();
        source.within(database, session -> dialect.read(session, source, select, rows));
    }

    @Override
    public void release(Json.Obj piece) {
        String snapshot = RecordJson.read(piece, Range.class).snapshot();
        held.remove(snapshot);
        SharedSnapshot.release(snapshot);
    }

    @Override
    public void tryOut(Checklist checklist, Database database) {
        if (!cutsTables()) {
            return;
        }
        checklist.attempt(
                "share a snapshot between two connections",
                "Connect to one server, not to a balancer, or set split_megabytes to 0",
                () -> {
                    String snapshot = SharedSnapshot.export(endpoint, Optional.empty());
                    try {
                        database.transaction("adopt a snapshot", session -> {
                            session.execute(SharedSnapshot.adoption(snapshot));
                            return true;
                        });
                    } finally {
                        SharedSnapshot.release(snapshot);
                    }
                });
    }

    @Override
    public void close() {
        held.forEach(snapshot -> SharedSnapshot.expire(snapshot, endpoint.timeout()));
    }

    /** A table that is worth cutting, and into how many ranges. */
    private record Cut(TableSample table, int ranges) {}

    /** The snapshot takes a connection, so a pool of one would have none left to read with. */
    private boolean cutsTables() {
        return rangeBytes > 0 && !endpoint.hasOneConnection();
    }

    private Optional<Cut> cut(Session session, Source source, Optional<String> condition) throws SQLException {
        if (!cutsTables()) {
            return Optional.empty();
        }
        TableSample table = TableSample.of(session, source);
        long bytes = table.bytes() >= 2 * rangeBytes && condition.isPresent()
                ? table.bytesWhere(session, condition.get())
                : table.bytes();
        return Optional.of(new Cut(table, (int) Math.min(MOST_RANGES, bytes / rangeBytes)))
                .filter(cut -> cut.ranges() > 1);
    }

    private List<ReadStep> divide(ReadPlanner stream, Cut cut, String snapshot, Database database) {
        Optional<SourceColumn> key = stream.replicationKey();
        return stream.source().after(SharedSnapshot.adoption(snapshot)).within(database, session -> {
            Optional<String> highest = key.isEmpty()
                    ? Optional.of("")
                    : session.inspect(
                            stream.survey("0"), row -> Optional.ofNullable(row.next() ? row.getString(2) : null));
            return highest.isEmpty()
                    ? stream.direct()
                    : stream.divided(
                            highest.get(),
                            (condition, order) -> (key.isEmpty()
                                            ? byPage(cut)
                                            : byReplicationKey(session, cut, key.get(), condition))
                                    .stream()
                                            .map(range -> RecordJson.write(
                                                    new Range(snapshot, condition + " AND " + range, order)))
                                            .toList());
        });
    }

    private static List<String> byReplicationKey(Session session, Cut cut, SourceColumn key, String condition)
            throws SQLException {
        int ranges = cut.table().isIndexed(session, key) ? cut.ranges() : Math.min(MOST_SCANS, cut.ranges());
        return between(key.sql(), cut.table().bounds(session, key, condition, ranges));
    }

    /** Pages cost the server less than ranges of a key, even of one that is stored in order. */
    private static List<String> byPage(Cut cut) {
        return between(
                Source.ALIAS + ".ctid",
                IntStream.range(1, cut.ranges())
                        .mapToObj(i -> "'(" + cut.table().pages() * i / cut.ranges() + ",0)'")
                        .toList());
    }

    /** The first range and the last are open, so that no row depends on an estimate. */
    private static List<String> between(String column, List<String> bounds) {
        return IntStream.rangeClosed(0, bounds.size())
                .mapToObj(i -> (i == 0 ? Source.EVERY_ROW : column + " >= " + bounds.get(i - 1))
                        + (i == bounds.size() ? "" : " AND " + column + " < " + bounds.get(i)))
                .toList();
    }
}
