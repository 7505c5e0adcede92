package dev.tapline.files.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tapline.data.internal.ByteWords;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The CSV cells of some lines of UTF-8. A cell is a range of the bytes, or a string, or both if it is not ASCII. */
final class CellBlock {
    private static final int NO_BYTES = -1;

    final byte[] utf8;
    final ByteWords words;
    private int[] starts;
    private int[] ends;
    private @Nullable String[] decoded;
    private int size;

    CellBlock(byte[] utf8, int expectedCells) {
        this.utf8 = utf8;
        this.words = new ByteWords(utf8);
        this.starts = new int[expectedCells + 1];
        this.ends = new int[starts.length];
        this.decoded = new String[starts.length];
    }

    int size() {
        return size;
    }

    /** Adds a cell of ASCII. */
    void add(int from, int to) {
        if (size == starts.length) {
            starts = Arrays.copyOf(starts, 2 * size);
            ends = Arrays.copyOf(ends, 2 * size);
            decoded = Arrays.copyOf(decoded, 2 * size);
        }
        starts[size] = from;
        ends[size++] = to;
    }

    void add(int from, int to, @Nullable String text) {
        add(from, to);
        decoded[size - 1] = text;
    }

    /** Adds a cell that is null, or whose bytes are not its text. */
    void addDecoded(@Nullable String text) {
        add(NO_BYTES, NO_BYTES, text);
    }

    boolean hasBytes(int cell) {
        return starts[cell] != NO_BYTES;
    }

    boolean isAscii(int cell) {
        return hasBytes(cell) && decoded[cell] == null;
    }

    int start(int cell) {
        return starts[cell];
    }

    int end(int cell) {
        return ends[cell];
    }

    @Nullable
    String text(int cell) {
        return isAscii(cell) ? new String(utf8, starts[cell], ends[cell] - starts[cell], ISO_8859_1) : decoded[cell];
    }
}
