package dev.tapline.files.internal.format;

import java.io.IOException;
import java.util.List;

/**
 * A kind of file that the file taps can read. A module adds one by naming its class in {@code META-INF/services} under
 * this interface's name. One instance serves all threads, and it should load its library only when it opens a file.
 *
 * <p>Damaged content is an {@link IOException} or a {@code DataException}, which makes the file a bad one. Other
 * exceptions, such as the store's, must be let through.
 */
public sealed interface InputFormat {
    /** Returns what messages call it, such as "JSON Lines". */
    String title();

    /** Returns its extensions in lower case, which are also its values of {@code file_type}. */
    List<String> names();

    /** A format that is read from start to end, unpacked and decoded. */
    non-sealed interface Text extends InputFormat {
        /** Says whether a file whose name gives no format is of this one, by its first characters. */
        default boolean recognizes(String head) {
            return false;
        }

        RecordFile open(String name, TextWindow text, ReadOptions options) throws IOException;
    }

    /** A format that reads the parts of a file that it needs. It gets a file as it is, even one that is a zip inside. */
    non-sealed interface Binary extends InputFormat {
        RecordFile open(String name, ByteRanges bytes, ReadOptions options) throws IOException;
    }

    /** A binary format whose files can be opened by their footers, and read by column and by row group. */
    interface Columnar extends Binary {
        @Override
        ColumnarFile open(String name, ByteRanges bytes, ReadOptions options) throws IOException;
    }
}
