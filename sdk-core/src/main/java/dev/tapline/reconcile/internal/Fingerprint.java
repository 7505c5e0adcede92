package dev.tapline.reconcile.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What is kept of one row to compare it.
 *
 * @param high with {@code low}, the digest of its key, or without one of all its values
 * @param digest of all its values, to which a null adds nothing
 * @param order its place among the rows of its side
 * @param kept where a repair finds the source's row, or -1
 * @param cells for a row with a key, {@link #ABSENT}, {@link #NULL} or a digest of each value
 * @param label the values that name it in an example
 * @param locator by which a repair can remove the destination's row, or empty
 * @param recency its value of the table's {@code newest_by} column as a number, or empty
 */
@SuppressWarnings({"ArrayRecordComponent", "EnumOrdinal"}) // Never compared as a whole, and stored only within one run.
record Fingerprint(
        long high,
        long low,
        long digest,
        Side side,
        long order,
        long kept,
        int[] cells,
        byte[] label,
        String locator,
        String recency) {

    static final int ABSENT = 0;
    static final int NULL = 1;

    private static final Side[] SIDES = Side.values();
    private static final int FIXED_BYTES = 5 * Long.BYTES + 2 * Integer.BYTES + 3;

    /** Where a row was found, and what it adds to its bucket's balance. */
    enum Side {
        SOURCE(1),
        /** A record of the source that deletes its key. */
        DELETE(1),
        /** A record that the next sync will send. */
        PENDING(0),
        DESTINATION(-1),
        /** A row of the destination that another source wrote last. */
        OTHER_SOURCE(0);

        final int weight;

        Side(int weight) {
            this.weight = weight;
        }
    }

    static Fingerprint read(ByteBuffer from) {
        long high = from.getLong();
        long low = from.getLong();
        long digest = from.getLong();
        Side side = SIDES[from.get()];
        long order = from.getLong();
        long kept = from.getLong();
        int[] cells = new int[from.getInt()];
        Arrays.setAll(cells, i -> from.getInt());
        byte[] label = new byte[from.getInt()];
        from.get(label);
        return new Fingerprint(high, low, digest, side, order, kept, cells, label, word(from), word(from));
    }

    private static String word(ByteBuffer from) {
        byte[] text = new byte[Byte.toUnsignedInt(from.get())];
        from.get(text);
        return new String(text, UTF_8);
    }

    /** Says whether an upsert by {@code newest_by} skips this record if it comes after the other. */
    boolean isOlderThan(Fingerprint other) {
        return !other.recency.isEmpty()
                && (recency.isEmpty()
                        ? side != Side.DELETE
                        : new BigDecimal(recency).compareTo(new BigDecimal(other.recency)) < 0);
    }

    int size() {
        return FIXED_BYTES + cells.length * Integer.BYTES + label.length + locator.length() + recency.length();
    }

    void write(ByteBuffer to) {
        to.putLong(high)
                .putLong(low)
                .putLong(digest)
                .put((byte) side.ordinal())
                .putLong(order)
                .putLong(kept)
                .putInt(cells.length);
        for (int cell : cells) {
            to.putInt(cell);
        }
        to.putInt(label.length).put(label).put((byte) locator.length()).put(locator.getBytes(UTF_8));
        to.put((byte) recency.length()).put(recency.getBytes(UTF_8));
    }

    /** A column that came after the row was read is absent from it. */
    int cell(int column) {
        return column < cells.length ? cells[column] : ABSENT;
    }
}
