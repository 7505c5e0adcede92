package dev.tapline.s3.internal;

import dev.tapline.config.Settings;
import dev.tapline.internal.text.Names;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The server-side encryption to ask for with each object written. Null leaves it to the bucket's default. */
public record Encryption(
        @Nullable String algorithm, @Nullable String kmsKeyId) implements Serializable {
    private static final String KMS = "aws:kms";
    private static final List<String> ALGORITHMS = List.of("AES256", KMS, "aws:kms:dsse");

    static Encryption read(Settings settings) {
        Optional<String> key = settings.text("s3_kms_key_id");
        Optional<String> algorithm = settings.parsed(
                        "s3_server_side_encryption",
                        "one of " + Names.list(ALGORITHMS),
                        name -> ALGORITHMS.contains(name.asText()) ? name.asText() : null)
                .or(() -> key.map(id -> KMS));
        if (key.isPresent() && !algorithm.orElseThrow().startsWith(KMS)) {
            settings.problem("s3_kms_key_id", "needs s3_server_side_encryption to be " + KMS);
        }
        return new Encryption(algorithm.orElse(null), key.orElse(null));
    }
}
