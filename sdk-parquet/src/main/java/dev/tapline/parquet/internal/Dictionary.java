package dev.tapline.parquet.internal;

import dev.tapline.data.internal.ByteWords;
import dev.tapline.data.internal.TextBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;

/** The distinct values of a column chunk. It stands in for pages until it is full, and for none if the first does not gain. */
final class Dictionary {
    /** What version 1 of the format calls both the dictionary's page and those that refer to it. */
    @SuppressWarnings("deprecation")
    static final Encoding ENCODING = Encoding.PLAIN_DICTIONARY;

    private static final long ODD = 0x9E3779B97F4A7C15L;

    private final int mostBytes;
    private PlainValues entries = new PlainValues();
    // One more than the number of an entry, at or after the place of its hash; or 0.
    private int[] table = new int[1 << 4];
    private int usedEntries;
    private boolean closed;

    Dictionary(int mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** Appends a page's values as the numbers of their entries, or returns false. */
    boolean encode(PlainValues page, TextBuffer out) {
        if (closed || page.count() == 0) {
            return false;
        }
        int[] numbers = new int[page.count()];
        boolean fits = number(page, numbers);
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros((entries.count() - 1) | 1);
        long encodedBytes = entries.bytes.size() + (long) numbers.length * bits / Byte.SIZE;
        if (!fits || (usedEntries == 0 && encodedBytes >= page.bytes.size())) {
            closed = true;
            table = new int[0];
            entries = usedEntries == 0 ? new PlainValues() : entries;
            return false;
        }
        usedEntries = entries.count();
        out.putWord(bits, 1);
        PackedRuns runs = new PackedRuns(bits, out);
        for (int number : numbers) {
            runs.add(number);
        }
        runs.flush();
        return true;
    }

    /** Returns about how much memory it takes. */
    long size() {
        return entries.size() + (long) Integer.BYTES * table.length;
    }

    Optional<DictionaryPage> page() {
        BytesInput used = BytesInput.from(entries.bytes.array(), 0, entries.start(usedEntries));
        return usedEntries == 0 ? Optional.empty() : Optional.of(new DictionaryPage(used, usedEntries, ENCODING));
    }

    private boolean number(PlainValues page, int[] numbers) {
        for (int value = 0; value < numbers.length; value++) {
            int place = placeOf(page, value);
            numbers[value] = table[place] - 1;
            if (numbers[value] < 0) {
                if (entries.bytes.size() + page.end(value) - page.start(value) > mostBytes) {
                    return false;
                }
                numbers[value] = entries.count();
                add(page, value, place);
            }
        }
        return true;
    }

    private void add(PlainValues page, int value, int place) {
        entries.bytes.put(page.bytes.array(), page.start(value), page.end(value));
        entries.endValue();
        table[place] = entries.count();
        if (2 * entries.count() > table.length) {
            table = new int[2 * table.length];
            for (int entry = 0; entry < entries.count(); entry++) {
                table[placeOf(entries, entry)] = entry + 1;
            }
        }
    }

    /** Returns where in the table a value is, or would go. */
    private int placeOf(PlainValues values, int value) {
        byte[] bytes = values.bytes.array();
        int from = values.start(value);
        int to = values.end(value);
        long hash = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            hash = (hash ^ ByteWords.at(bytes, at, to)) * ODD;
            hash ^= hash >>> Integer.SIZE;
        }
        int place = (int) ((hash * ODD) >>> Integer.SIZE) & (table.length - 1);
        while (table[place] != 0
                && !Arrays.equals(
                        bytes,
                        from,
                        to,
                        entries.bytes.array(),
                        entries.start(table[place] - 1),
                        entries.end(table[place] - 1))) {
            place = (place + 1) & (table.length - 1);
        }
        return place;
    }
}
