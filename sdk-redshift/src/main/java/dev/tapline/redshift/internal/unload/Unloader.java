package dev.tapline.redshift.internal.unload;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.threads.Threads;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.BulkReader;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.ReadPlanner;
import dev.tapline.jdbc.internal.read.ReadStep;
import dev.tapline.jdbc.internal.read.RowSink;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.SourceType;
import dev.tapline.redshift.internal.dialect.RedshiftReading;
import dev.tapline.spi.Checklist;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Unloads each stream that is large enough and whose text would be exact, and reads the files. */
public final class Unloader implements BulkReader {
    private static final ReadDialect DIALECT = new RedshiftReading(false);

    private final UnloadArea area;
    private final long leastRows;

    public Unloader(Unloading settings) {
        this.area = new UnloadArea(settings);
        this.leastRows = settings.leastRows();
    }

    @Override
    public List<ReadStep> plan(List<ReadPlanner> streams, Database database) {
        String plan = area.begin();
        List<ReadStep> steps = new ArrayList<>();
        try {
            for (int i = 0; i < streams.size(); i++) {
                ReadPlanner stream = streams.get(i);
                String folder = plan + i + "/";
                steps.addAll(stream.source().within(database, session -> plan(session, stream, folder)));
            }
            // An UNLOAD of no rows may leave empty files, which no split would lead release() to.
            if (steps.stream().noneMatch(ReadStep::isPiece)) {
                area.delete(plan);
            }
            return steps;
        } catch (RuntimeException e) {
            try {
                // The S3 client refuses to work on a thread that is interrupted.
                Threads.despiteInterrupt(() -> area.delete(plan));
            } catch (RuntimeException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        }
    }

    private List<ReadStep> plan(Session session, ReadPlanner stream, String folder) throws SQLException {
        Source source = stream.source();
        // AWS says that UNLOAD may write a float with fewer digits than it has.
        String inexact = source.columns().stream()
                .filter(Unloader::isFloat)
                .map(column ->
                        "CAST(" + unloaded(column) + " AS " + column.type().name() + ") <> " + column.sql())
                .collect(Collectors.joining(" OR "));
        Optional<String> highest = session.inspect(
                stream.survey("COUNT(*), " + (inexact.isEmpty() ? "0" : "COUNT(CASE WHEN " + inexact + " THEN 1 END)")),
                row -> row.next() && row.getLong(1) >= leastRows && row.getLong(2) == 0
                        ? Optional.ofNullable(row.getString(3))
                        : Optional.empty());
        if (highest.isEmpty()) {
            return stream.direct();
        }
        return stream.divided(highest.get(), (condition, order) -> {
            String query = source.select(this::unloaded, condition) + order;
            return area.unload(session, query, folder, !order.isEmpty()).stream()
                    .map(RecordJson::write)
                    .toList();
        });
    }

    @Override
    public void read(Json.Obj piece, Source source, Database database, RowSink rows) {
        RecordJson.read(piece, UnloadedFile.class).read(area.files(), source, rows::send);
    }

    @Override
    public void release(Json.Obj piece) {
        area.delete(
                area.planOf(RecordJson.read(piece, UnloadedFile.class).entry().key()));
    }

    @Override
    public void tryOut(Checklist checklist, Database database) {
        UnloadCheck.run(checklist, database, area);
    }

    @Override
    public void close() {
        area.close();
    }

    /** In a file, a float is the very text that was tested for being exact. */
    private String unloaded(SourceColumn column) {
        return isFloat(column) ? DIALECT.asText(column.sql()) : column.selected();
    }

    private static boolean isFloat(SourceColumn column) {
        return column.type() == SourceType.FLOAT4 || column.type() == SourceType.FLOAT8;
    }
}
