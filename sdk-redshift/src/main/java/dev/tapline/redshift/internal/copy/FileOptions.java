package dev.tapline.redshift.internal.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.config.Settings;
import dev.tapline.redshift.internal.dialect.RedshiftTypes;
import java.io.Serializable;
import java.util.Optional;

/**
 * How rows are staged.
 *
 * @param fileBytes the compressed size at which a file is sent
 * @param temporaryFolder where a file waits until it is full; empty for the JVM's own
 * @param replaceInvalid whether NUL and lone surrogates become U+FFFD
 * @param cutLong whether text is cut to what a VARCHAR holds
 */
public record FileOptions(boolean zstd, long fileBytes, String temporaryFolder, boolean replaceInvalid, boolean cutLong)
        implements Serializable {

    /** The values of {@code compression}. Configs of pipelinewise-target-redshift may say bzip2, and get gzip. */
    enum Compression {
        GZIP,
        ZSTD,
        BZIP2
    }

    /** The values of {@code invalid_characters}. */
    enum InvalidCharacters {
        REJECT,
        REPLACE
    }

    /** The values of {@code long_text}. */
    enum LongText {
        REJECT,
        CUT
    }

    public static FileOptions read(Settings settings) {
        boolean zstd = settings.choice("compression", Compression.class).equals(Optional.of(Compression.ZSTD));
        if (zstd && FileOptions.class.getResource("/com/github/luben/zstd/ZstdOutputStream.class") == null) {
            settings.problem("compression", "zstd needs com.github.luben:zstd-jni on the class path");
        }
        return new FileOptions(
                zstd,
                (long) settings.integer("file_size_mb", 1, 1_000, 8) << 20,
                settings.text("temp_dir").orElse(""),
                settings.choice("invalid_characters", InvalidCharacters.class)
                        .equals(Optional.of(InvalidCharacters.REPLACE)),
                settings.choice("long_text", LongText.class).equals(Optional.of(LongText.CUT)));
    }

    /** Returns text as the user has asked for it to be mended, which may be not at all. */
    String mend(String text) {
        String mended = text;
        if (replaceInvalid) {
            int[] points = text.codePoints()
                    .map(c -> Storable.isInvalid(c) ? 0xFFFD : c)
                    .toArray();
            mended = new String(points, 0, points.length);
        }
        byte[] bytes = mended.getBytes(UTF_8);
        if (!cutLong
                || bytes.length <= RedshiftTypes.MOST_TEXT_BYTES
                || mended.codePoints().anyMatch(Storable::isInvalid)) {
            return mended;
        }
        int end = RedshiftTypes.MOST_TEXT_BYTES;
        while ((bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8);
    }
}
