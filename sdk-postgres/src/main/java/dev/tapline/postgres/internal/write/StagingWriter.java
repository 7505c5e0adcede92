package dev.tapline.postgres.internal.write;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.BulkLoader;
import dev.tapline.jdbc.internal.write.PartEncoder;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import dev.tapline.jdbc.internal.write.encode.TextRules;
import dev.tapline.postgres.internal.dialect.Server;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.PartWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.postgresql.copy.CopyIn;

/**
 * Stages one part in a table of its own. It takes a connection only for each COPY of a megabyte or so, since any
 * number of writers may be open at once.
 */
final class StagingWriter implements PartWriter {
    private static final int BYTES_OF_ALL_WRITERS = 16 << 20;
    private static final int LARGEST_COPY = 1 << 20;

    private final Database database;
    private final AtomicInteger writers;
    private final Attempt attempt;
    private final TableName table;
    private final List<String> definitions = new ArrayList<>();
    private final BinaryCells cells;
    private final PartEncoder encoder;
    private boolean created;
    private boolean closed;

    /** {@code writers} counts those that are open, and share their memory. */
    StagingWriter(
            Database database,
            BulkLoader.Part part,
            TextRules text,
            AtomicInteger writers,
            Consumer<BadRecord> rejects) {
        this.database = database;
        this.writers = writers;
        this.attempt = part.attempt();
        this.table = new TableName(
                part.schema(),
                OwnNames.STAGING_PREFIX + UUID.randomUUID().toString().replace("-", ""));
        List<Type> types = part.columns().stream().map(StagedColumn::staged).toList();
        types.forEach(type -> definitions.add(StagedPart.column(definitions.size()) + " "
                + BinaryCells.columnType(type).sql()));
        if (part.trailer().tagged()) {
            definitions.add(OwnNames.TAG + " TEXT");
        }
        if (part.trailer().upsert()) {
            definitions.add(OwnNames.ROW + " BIGINT");
        }
        definitions.add(OwnNames.ABSENT + " TEXT");
        this.cells = new BinaryCells(types, definitions.size());
        this.encoder = new PartEncoder(part, cells, text, rejects);
        writers.incrementAndGet();
    }

    @Override
    public void write(Batch batch) {
        encoder.encode(batch);
        if (cells.size() >= Math.min(LARGEST_COPY, BYTES_OF_ALL_WRITERS / writers.get())) {
            send();
        }
    }

    @Override
    public Json finish() {
        send();
        return new StagedPart(table, attempt.order(), encoder.receipt()).toJson();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            writers.decrementAndGet();
        }
    }

    /** Nothing is sent twice, so a table that has as many rows as its part has those very rows. */
    private void send() {
        if (cells.isEmpty()) {
            return;
        }
        database.sending("stage rows in schema " + table.schema(), session -> {
            if (!created) {
                StagingTables.create(session, table, definitions, attempt.run());
                created = true;
            }
            CopyIn copy = Server.copyApi(session).copyIn("COPY " + table.sql() + " FROM STDIN (FORMAT binary)");
            try {
                cells.drainTo(copy);
                return copy.endCopy();
            } finally {
                Server.dropIfUnfinished(session, copy);
            }
        });
    }
}
