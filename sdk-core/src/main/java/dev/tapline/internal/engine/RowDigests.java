package dev.tapline.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Schema;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.internal.text.Digests;
import java.math.BigDecimal;
import java.security.MessageDigest;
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
    private final TextBuffer text = new TextBuffer();

    RowDigests(Schema schema, String salt) {
        this.salt = salt.getBytes(UTF_8);
        // By name, since a column that is retyped moves to the end of its table.
        this.positions =
                schema.names().stream().sorted().mapToInt(schema::indexOf).toArray();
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
        return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(sha.digest(text.toByteArray()), BYTES));
    }
}
