package dev.tapline.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Schema;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.data.internal.Times;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.Digests;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;

/** Makes the tags by which a table without a key knows a row again. Not thread-safe. */
final class RowDigests {
    // Enough that two of a trillion rows are unlikely ever to share one.
    private static final int BYTES = 15;

    private final MessageDigest sha = Digests.sha256();
    private final byte[] salt;
    private final int[] positions;
    private final List<String> names;
    private final boolean byFields;
    private final TextBuffer text = new TextBuffer();

    /** With {@code byFields}, the digests are those of a tap that learns its columns as it reads. */
    RowDigests(Schema schema, String salt, boolean byFields) {
        this.byFields = byFields;
        this.salt = salt.getBytes(UTF_8);
        // By name, since a column that is retyped moves to the end of its table.
        this.names = schema.names().stream().sorted().toList();
        this.positions = names.stream().mapToInt(schema::indexOf).toArray();
    }

    List<String> of(Columns columns) {
        ColumnVector[] vectors =
                IntStream.of(positions).mapToObj(columns::vector).toArray(ColumnVector[]::new);
        return IntStream.range(0, columns.size())
                .mapToObj(row -> of(vectors, row))
                .toList();
    }

    private String of(ColumnVector[] vectors, int row) {
        text.truncate(0);
        text.put(salt);
        if (byFields) {
            putFields(vectors, row);
        } else {
            putCells(vectors, row);
        }
        return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(sha.digest(text.toByteArray()), BYTES));
    }

    /** A field's type depends on the page that first has it, so a time or a number counts the same as its text. */
    private void putFields(ColumnVector[] vectors, int row) {
        for (int i = 0; i < vectors.length; i++) {
            if (vectors[i].hasValue(row)) {
                String value = Values.text(vectors[i].value(row));
                Instant time = Times.timestamp(value);
                putSized(names.get(i));
                putSized(time == null ? value : Times.format(time));
            }
        }
    }

    private void putSized(String part) {
        text.put((part.length() + ":" + part).getBytes(UTF_8));
    }

    private void putCells(ColumnVector[] vectors, int row) {
        for (ColumnVector vector : vectors) {
            if (vector.hasValue(row)) {
                switch (vector.kind()) {
                    case TEXT -> text.jsonString(vector, row);
                    case DECIMAL -> text.decimal(((BigDecimal) vector.value(row)).stripTrailingZeros());
                    case DOUBLE -> text.whole(vector.number(row));
                    default -> text.cell(vector, row);
                }
            }
            text.put(vector.hasValue(row) ? ',' : ';');
        }
    }
}
