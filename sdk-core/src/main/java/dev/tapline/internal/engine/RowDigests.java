package dev.tapline.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.internal.text.Digests;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;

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

    String of(Row row) {
        text.truncate(0);
        text.put(salt);
        for (int position : positions) {
            Object value = row.get(position);
            if (value instanceof String string) {
                text.jsonString(string);
            } else if (value instanceof BigDecimal number) {
                text.decimal(number.stripTrailingZeros());
            } else if (value instanceof Double number) {
                text.whole(Double.doubleToLongBits(number));
            } else if (value != null) {
                text.value(value);
            }
            text.put(value == null ? ';' : ',');
        }
        return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(sha.digest(text.toByteArray()), BYTES));
    }
}
