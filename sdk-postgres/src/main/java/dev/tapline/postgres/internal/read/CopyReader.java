package dev.tapline.postgres.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.internal.ByteWords;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.RowSink;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.TextCell;
import dev.tapline.postgres.internal.dialect.Server;
import dev.tapline.spi.internal.ColumnBatcher;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** Reads a query's result by COPY, in the text format, of which the server sends each row as one message. */
final class CopyReader {
    private static final int NULL = -1;

    private final Source source;
    private final RowSink sink;
    private final TextCell[] cells;
    private final int[] starts;
    private final int[] ends;

    CopyReader(Source source, RowSink sink) {
        this.source = source;
        this.sink = sink;
        this.cells = source.columns().stream().map(TextCell::of).toArray(TextCell[]::new);
        this.starts = new int[cells.length];
        this.ends = new int[cells.length];
    }

    long read(Session session, String select) throws SQLException {
        CopyOut copy = Server.copyApi(session).copyOut("COPY (" + select + ") TO STDOUT");
        long rows = 0;
        try {
            for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
                pass(line);
                rows++;
            }
            return rows;
        } finally {
            Server.dropIfUnfinished(session, copy);
        }
    }

    private void pass(byte[] line) {
        split(line);
        ColumnBatcher batcher = sink.cells();
        if (batcher != null && fill(line, batcher)) {
            sink.add(line.length);
            return;
        }
        @Nullable Object[] texts = new Object[cells.length];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = starts[i] == NULL ? null : new String(line, starts[i], ends[i] - starts[i], UTF_8);
        }
        sink.send(source.decode(texts));
    }

    private boolean fill(byte[] line, ColumnBatcher batcher) {
        int row = batcher.row();
        for (int i = 0; i < cells.length; i++) {
            ColumnVector vector = batcher.vector(i);
            if (starts[i] == NULL) {
                vector.set(row, null);
            } else if (!cells[i].read(line, starts[i], ends[i], vector, row)
                    && !TextCell.byValue(source.columns().get(i), line, starts[i], ends[i], vector, row)) {
                batcher.discard();
                return false;
            }
        }
        return true;
    }

    /** Finds each field, and undoes its escapes in place. */
    private void split(byte[] line) {
        int last = line.length - 1;
        int at = 0;
        for (int i = 0; i < starts.length; i++) {
            starts[i] = at;
            at = ByteWords.nextSpecial(line, at, last, 0, (byte) '\t', (byte) '\\');
            ends[i] = at;
            at = (line[at] == '\\' ? unescape(line, at, i) : at) + 1;
        }
    }

    /** Returns where the field ended before it shrank. */
    private int unescape(byte[] line, int backslash, int field) {
        if (line[backslash + 1] == 'N') {
            starts[field] = NULL;
            return backslash + 2;
        }
        int at = backslash;
        int to = backslash;
        for (; line[at] != '\t' && line[at] != '\n'; at++) {
            line[to++] = line[at] == '\\' ? unescaped(line[++at]) : line[at];
        }
        ends[field] = to;
        return at;
    }

    private static byte unescaped(byte letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'v' -> 0x0b;
            default -> letter;
        };
    }
}
