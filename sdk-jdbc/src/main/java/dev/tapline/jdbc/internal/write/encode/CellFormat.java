package dev.tapline.jdbc.internal.write.encode;

import dev.tapline.data.internal.ColumnVector;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/** Gathers cells in the form that one database's bulk loader reads, and knows which values it cannot hold. */
public interface CellFormat {

    /** Returns the bytes gathered so far. */
    int size();

    void truncate(int size);

    void startRow();

    /** Appends a packed cell and returns the length of its text, or returns -1 if it needs a closer look. */
    int packed(ColumnVector vector, int row, int position);

    /** Appends a value that has no {@link #problem}, and returns the length of its text. */
    int boxed(Object value, int position);

    void nothing(int position);

    /** Returns what is wrong with a value other than its characters, and what to do about it, or null if nothing is. */
    @Nullable
    String problem(Object value);

    /** Returns what is wrong with a row whose values took so many bytes, or null if nothing is. */
    default @Nullable String problemWithRow(int bytes) {
        return null;
    }

    /** Appends a number that is the same in all the rows of a part, unless the loader adds it by itself. */
    void constant(long value);

    void number(long value);

    /** Appends letters, digits, hyphens and underscores. */
    void word(byte[] ascii);

    void endRow();

    /** Returns the {@link #problem} of a time that neither PostgreSQL nor its kin can hold, or null for any other value. */
    static @Nullable String finerThanAMicrosecond(String product, Object value) {
        int nanos = value instanceof Instant instant
                ? instant.get(ChronoField.NANO_OF_SECOND)
                : value instanceof LocalTime time ? time.get(ChronoField.NANO_OF_SECOND) : 0;
        return nanos % 1_000 == 0
                ? null
                : product + " holds no time finer than a microsecond. Cut it with Transforms.truncateTimes(6).";
    }
}
