package dev.tapline.redshift.internal.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.redshift.internal.dialect.RedshiftTypes;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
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

    /** The values of {@code compression}. Configs of pipelinewise-target-redshift may say bzip2 or bz2, and get gzip. */
    enum Compression {
        GZIP,
        ZSTD,
        BZIP2,
        BZ2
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

    /** Returns a value with its text, nested or not, mended as the user has asked, which may be not at all. */
    Object mend(Object value) {
        if (value instanceof String text) {
            return mendText(text);
        }
        return value instanceof Json json ? mendJson(json) : value;
    }

    private Json mendJson(Json json) {
        if (json instanceof Json.Str text) {
            return new Json.Str(mendText(text.value()));
        } else if (json instanceof Json.Arr array) {
            return new Json.Arr(array.items().stream().map(this::mendJson).toList());
        } else if (json instanceof Json.Obj object) {
            Map<String, Json> members = new LinkedHashMap<>();
            object.members().forEach((key, value) -> {
                String mended = mendText(key);
                // Two keys that became one would lose a value. Left as it is, the key makes a bad record.
                boolean taken = members.containsKey(mended) || object.members().containsKey(mended);
                members.put(taken ? key : mended, mendJson(value));
            });
            return new Json.Obj(members);
        }
        return json;
    }

    private String mendText(String text) {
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
