package dev.tapline.redshift.internal.unload;

import dev.tapline.config.Settings;
import dev.tapline.redshift.internal.dialect.S3Grant;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Location;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;

/** Where and when tables are unloaded. */
public record Unloading(
        S3Access s3,
        S3Location location,
        @Nullable String region,
        @Nullable String role,
        int leastRows) implements Serializable {
    private static final int DEFAULT_ROWS = 1_000_000;

    public static Optional<Unloading> read(Settings settings, @Nullable S3Client borrowed) {
        S3Access s3 = S3Access.read(settings, borrowed);
        String prefix = settings.text("s3_key_prefix").orElse("");
        String region = S3Grant.region(settings, s3);
        String role = settings.text("aws_redshift_unload_role_arn").orElse(null);
        int leastRows = settings.integer("unload_min_rows", 0, Integer.MAX_VALUE, DEFAULT_ROWS);
        return settings.text("s3_bucket")
                .map(bucket -> new Unloading(s3, new S3Location(bucket, prefix), region, role, leastRows));
    }
}
