package dev.tapline.internal.incremental;

import dev.tapline.data.Column;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.Digests;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Where the values are in the rows of an incremental stream.
 *
 * @param <R> the tap's own form of a row
 */
public final class RowLayout<R> {
    /** Reads the value at a position of the schema. */
    @FunctionalInterface
    public interface Cells<R> {
        @Nullable
        Object get(R row, int position);
    }

    private enum Missing {
        KEY
    }

    /** Stands for a null replication key, so that such rows tie with each other. */
    static final Object NO_KEY = Missing.KEY;

    private final Schema schema;
    private final List<String> selected;
    private final int keyPosition;
    private final Cells<R> cells;
    private final ToLongFunction<R> digest;
    private final ToLongFunction<R> identity;

    /** Rows are told apart by the selected columns alone, since no other reaches the destination. */
    public RowLayout(Schema schema, List<String> selected, String replicationKey, Cells<R> cells) {
        this.schema = schema;
        this.selected = List.copyOf(selected);
        this.keyPosition = schema.require(replicationKey);
        this.cells = cells;
        this.digest = digestOf(selected, false);
        this.identity = digestOf(schema.key(), false);
    }

    Schema schema() {
        return schema;
    }

    List<String> selected() {
        return selected;
    }

    Column keyColumn() {
        return schema.columns().get(keyPosition);
    }

    /** Returns the value of the replication key, or {@link #NO_KEY}. */
    Object key(R row) {
        Object value = cells.get(row, keyPosition);
        return value == null ? NO_KEY : value;
    }

    long digest(R row) {
        return digest.applyAsLong(row);
    }

    /** Returns a digest of the primary key. Where only a transform gives one, any two rows may share it, and so do. */
    long identity(R row) {
        return identity.applyAsLong(row);
    }

    /**
     * The digests are stored, so this changes only with {@link Window}'s format.
     *
     * @param withScale whether 1.0 differs from 1.00, which to a table it does not
     */
    ToLongFunction<R> digestOf(List<String> columns, boolean withScale) {
        int[] positions = columns.stream().mapToInt(schema::require).toArray();
        return row -> {
            String[] texts = new String[positions.length];
            for (int i = 0; i < positions.length; i++) {
                Object value = cells.get(row, positions[i]);
                texts[i] = value == null ? "" : "=" + canonical(value, withScale);
            }
            return ByteBuffer.wrap(Digests.of(texts)).getLong();
        };
    }

    static int hash(Object key) {
        return canonical(key, false).hashCode();
    }

    private static String canonical(Object value, boolean withScale) {
        if (!withScale && value instanceof BigDecimal number) {
            return Values.text(number.stripTrailingZeros());
        } else if (!withScale && value instanceof LocalDate) {
            // As a timestamp, to which the column may widen between two runs.
            return value + "T00:00:00Z";
        }
        // How a double prints differs between Java releases.
        return value instanceof Double number ? Double.toHexString(number) : Values.text(value);
    }
}
