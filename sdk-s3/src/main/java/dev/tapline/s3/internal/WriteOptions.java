package dev.tapline.s3.internal;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Names;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.ObjectCannedACL;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** The canned ACL and server-side encryption to ask for with each object written. Null leaves it to the bucket's default. */
public record WriteOptions(
        @Nullable String acl,
        @Nullable String algorithm,
        @Nullable String kmsKeyId) implements Serializable {
    private static final String KMS = "aws:kms";
    private static final List<String> ALGORITHMS = List.of("AES256", KMS, "aws:kms:dsse");

    static WriteOptions read(Settings settings) {
        Optional<String> key = settings.text("s3_kms_key_id");
        Optional<String> algorithm = settings.parsed(
                        "s3_server_side_encryption",
                        "one of " + Names.list(ALGORITHMS),
                        name -> ALGORITHMS.contains(name.asText()) ? name.asText() : null)
                .or(() -> key.map(id -> KMS));
        if (key.isPresent() && !algorithm.orElseThrow().startsWith(KMS)) {
            settings.problem("s3_kms_key_id", "needs s3_server_side_encryption to be " + KMS);
        }
        Optional<String> acl =
                settings.parsed("s3_acl", "a canned ACL such as bucket-owner-full-control", WriteOptions::acl);
        return new WriteOptions(acl.orElse(null), algorithm.orElse(null), key.orElse(null));
    }

    /** Starts a request to write an object. */
    public PutObjectRequest.Builder put(String bucket, String key) {
        return PutObjectRequest.builder()
                .bucket(bucket)
                .key(key)
                .acl(acl)
                .serverSideEncryption(algorithm)
                .ssekmsKeyId(kmsKeyId);
    }

    private static @Nullable String acl(Json name) {
        return ObjectCannedACL.fromValue(name.asText()) == ObjectCannedACL.UNKNOWN_TO_SDK_VERSION
                ? null
                : name.asText();
    }
}
