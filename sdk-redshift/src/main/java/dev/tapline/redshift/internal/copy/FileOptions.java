package dev.tapline.redshift.internal.copy;

import dev.tapline.config.Settings;
import dev.tapline.jdbc.internal.write.encode.TextRules;
import dev.tapline.redshift.internal.dialect.RedshiftTypes;
import java.io.Serializable;
import java.util.Optional;

/**
 * How rows are staged.
 *
 * @param fileBytes the compressed size at which a file is sent
 * @param temporaryFolder where a file waits until it is full; empty for the JVM's own
 */
public record FileOptions(boolean zstd, long fileBytes, String temporaryFolder, TextRules text)
        implements Serializable {

    /** The values of {@code compression}. Configs of pipelinewise-target-redshift may say bzip2 or bz2, and get gzip. */
    enum Compression {
        GZIP,
        ZSTD,
        BZIP2,
        BZ2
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
                new TextRules(
                        "Redshift",
                        RedshiftTypes.MOST_TEXT_BYTES,
                        TextRules.replacesInvalid(settings),
                        settings.choice("long_text", LongText.class).equals(Optional.of(LongText.CUT))));
    }
}
