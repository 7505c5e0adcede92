package dev.tapline.files.internal.format;

/** Bounds the first rows of a file, which stay in memory while it is read, to about 12 MB. */
final class SampleBudget {
    private static final int MOST_CHARS = 1 << 21;
    // However short its text, a cell takes about 50 bytes.
    private static final int MOST_CELLS = 200_000;

    private int rows;
    private long chars;
    private long cells;

    boolean hasRoom() {
        return rows < RecordFile.SAMPLE_ROWS && chars < MOST_CHARS && cells < MOST_CELLS;
    }

    void spend(Line line) {
        rows++;
        chars += line.length;
        cells += line.presentCells();
    }
}
