package dev.tapline.singer.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.spi.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One stream's rows on their way into a batch. Each change of schema costs the target a new file, so rows are moved to
 * the schema that later rows have grown, and a schema is announced only if no row carries it.
 */
final class StreamBuffer {
    private static final int MOST_ROWS = 1_000;

    /** Rows that follow each other where they are held. */
    private static final class Run {
        final Schema schema;
        final List<Row> among;
        final int from;
        int to;

        Run(Message.RecordMessage first) {
            this.schema = first.schema();
            this.among = first.among();
            this.from = first.index();
            this.to = from;
        }

        @SuppressWarnings("ReferenceEquality")
        boolean leadsTo(Message.RecordMessage record) {
            return among == record.among() && to == record.index();
        }
    }

    private final Output out;
    private final List<Run> runs = new ArrayList<>();
    private int held;
    private String source = "";
    private OptionalLong version = OptionalLong.empty();
    private @Nullable Schema declared;
    private @Nullable Schema unannounced;
    private @Nullable Schema shown;
    private boolean introduced;
    private long bytes;

    StreamBuffer(Output out) {
        this.out = out;
    }

    /** Settles, the first time only, so that the output has seen a schema of this stream. */
    void introduce() {
        if (!introduced) {
            settle();
            introduced = true;
        }
    }

    /** Takes a SCHEMA message, and says whether it differs from the last. */
    boolean declare(Schema schema) {
        if (schema.equals(declared)) {
            return false;
        }
        settle();
        declared = schema;
        unannounced = schema;
        shown = schema;
        return true;
    }

    /** Returns the declared columns, and those that records have added. */
    @Nullable
    Schema shown() {
        return shown;
    }

    void show(Schema grown) {
        shown = grown;
    }

    void add(Message.RecordMessage record, String from, long size) {
        boolean follows = !runs.isEmpty() && runs.get(runs.size() - 1).leadsTo(record);
        if ((held >= MOST_ROWS && !follows) || !record.version().equals(version) || !from.equals(source)) {
            flush();
            version = record.version();
            source = from;
        }
        if (!follows || runs.isEmpty()) {
            runs.add(new Run(record));
        }
        runs.get(runs.size() - 1).to++;
        held++;
        bytes += size;
        unannounced = null;
    }

    /** Sends the rows or, if there have been none, the schema. */
    void settle() {
        flush();
        if (unannounced != null) {
            out.rows(Batch.of(unannounced, List.of()));
            unannounced = null;
        }
    }

    void flush() {
        if (runs.isEmpty()) {
            return;
        }
        Schema first = runs.get(0).schema;
        out.bytesRead(first.stream(), bytes);
        boolean inColumns = runs.stream().allMatch(run -> run.among instanceof Page && run.schema.equals(first));
        List<Row> rows = new ArrayList<>();
        for (Run run : runs) {
            if (run.among instanceof Page page) {
                page.seal();
            }
            if (inColumns && run.among instanceof Page page) {
                out.rows(new Batch(first, page.columns(run.from, run.to), source, version));
            } else {
                rows.addAll(run.among.subList(run.from, run.to));
            }
        }
        runs.clear();
        held = 0;
        bytes = 0;
        send(rows);
    }

    private void send(List<Row> rows) {
        for (int i = rows.size() - 2; i >= 0; i--) {
            Schema later = rows.get(i + 1).schema();
            if (!rows.get(i).schema().equals(later) && fits(rows.get(i), later)) {
                rows.set(i, rows.get(i).as(later));
            }
        }
        int start = 0;
        for (int end = 1; end <= rows.size(); end++) {
            Schema schema = rows.get(start).schema();
            if (end == rows.size() || !rows.get(end).schema().equals(schema)) {
                out.rows(new Batch(schema, rows.subList(start, end), source, version));
                start = end;
            }
        }
    }

    /** Says whether every value would keep its type. */
    private static boolean fits(Row row, Schema later) {
        List<Column> columns = row.schema().columns();
        return IntStream.range(0, columns.size()).allMatch(i -> {
            int position = later.indexOf(columns.get(i).name());
            if (position < 0 || row.isAbsent(i)) {
                return position >= 0;
            }
            Column column = later.columns().get(position);
            return row.get(i) == null
                    ? column.nullable()
                    : column.type().equals(columns.get(i).type());
        });
    }
}
