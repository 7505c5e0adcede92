package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.util.List;

/**
 * Knows the input of {@code meltano config test}: a few messages of one made-up stream. A target that sends every stream
 * to one table would add the made-up row to that table, or replace the table with it.
 */
final class MeltanoProbe {
    /** How much the input must be able to take back. */
    static final int MOST_BYTES = 8_192;

    private static final String STREAM = "meltano_test_stream";

    private MeltanoProbe() {}

    /** Says whether that is all of the input, and consumes none. Unless the first line names the stream, waits for no more. */
    static boolean isAllOf(PushbackInputStream input) throws IOException {
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        int next;
        while ((next = input.read()) >= 0) {
            seen.write(next);
            if (seen.size() == MOST_BYTES || (next == '\n' && !namesStream(seen))) {
                break;
            }
        }
        input.unread(seen.toByteArray());
        return next < 0 && hasNoOtherStream(seen.toString(UTF_8));
    }

    private static boolean namesStream(ByteArrayOutputStream seen) {
        return seen.toString(UTF_8).contains('"' + STREAM + '"');
    }

    private static boolean hasNoOtherStream(String lines) {
        try {
            return lines.lines()
                    .filter(line -> !line.isBlank())
                    .flatMap(line -> Json.parse(line).asObject().textAt("stream").stream())
                    .distinct()
                    .toList()
                    .equals(List.of(STREAM));
        } catch (DataException e) {
            // The reader says what is wrong, and in which line.
            return false;
        }
    }
}
