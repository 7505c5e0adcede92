package dev.tapline.postgres.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.internal.ColumnVector;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.TextCell;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The selected values of one row in a message of pgoutput's, as ranges of text. It is filled again for each row. */
final class Tuple {
    private static final int NULL = -1;
    private static final int ABSENT = -2;

    private final byte[][] texts;
    private final int[] starts;
    private final int[] ends;

    Tuple(int width) {
        texts = new byte[width][0];
        starts = new int[width];
        ends = new int[width];
    }

    /** An unchanged value in TOAST is absent. A column that the table did not have yet is null. */
    void read(ByteBuffer message, int[] places) {
        Arrays.fill(starts, NULL);
        for (int i = 0, count = message.getShort(); i < count; i++) {
            int place = places[i];
            byte kind = message.get();
            int length = kind == 't' ? message.getInt() : 0;
            if (place >= 0) {
                int start = message.arrayOffset() + message.position();
                texts[place] = message.array();
                starts[place] = kind == 't' ? start : kind == 'n' ? NULL : ABSENT;
                ends[place] = start + length;
            }
            message.position(message.position() + length);
        }
    }

    boolean isAbsent(int place) {
        return starts[place] == ABSENT;
    }

    boolean hasValue(int place) {
        return starts[place] >= 0;
    }

    boolean isSame(int place, Tuple other) {
        return hasValue(place)
                && other.hasValue(place)
                && Arrays.equals(
                        texts[place],
                        starts[place],
                        ends[place],
                        other.texts[place],
                        other.starts[place],
                        other.ends[place]);
    }

    /** An unchanged value is never null, so a null in the old row only means that the server left it out. */
    void fillFrom(Tuple old) {
        for (int i = 0; i < starts.length; i++) {
            if (isAbsent(i) && old.hasValue(i)) {
                texts[i] = old.texts[i];
                starts[i] = old.starts[i];
                ends[i] = old.ends[i];
            }
        }
    }

    void set(int place, @Nullable String text) {
        texts[place] = text == null ? new byte[0] : text.getBytes(UTF_8);
        starts[place] = text == null ? NULL : 0;
        ends[place] = texts[place].length;
    }

    void leaveOut(int place) {
        starts[place] = ABSENT;
    }

    @Nullable
    String text(int place) {
        return hasValue(place) ? new String(texts[place], starts[place], size(place), UTF_8) : null;
    }

    int size(int place) {
        return hasValue(place) ? ends[place] - starts[place] : 0;
    }

    /** Sets a cell, or returns false if its type cannot hold the value. */
    boolean copy(int place, TextCell reader, SourceColumn column, ColumnVector into, int row) {
        if (hasValue(place)) {
            return reader.read(texts[place], starts[place], ends[place], into, row)
                    || TextCell.byValue(column, texts[place], starts[place], ends[place], into, row);
        } else if (!isAbsent(place) && column.nullable()) {
            into.set(row, null);
        }
        return true;
    }
}
