package dev.tapline.redshift.internal.dialect;

import dev.tapline.config.Settings;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Buckets;
import java.util.Optional;

/** How Redshift itself gets at the staging bucket: by a role if there is one, or else by this process's keys. */
public record S3Grant(Optional<String> role, Optional<String> region, S3Buckets buckets) {
    /** Reads the bucket's region, which need not be that of an IAM login. */
    public static Optional<String> region(Settings settings, S3Access s3) {
        return settings.text("s3_region").or(() -> Optional.ofNullable(s3.region()));
    }

    public String sql(Session session) {
        String access = role.map(
                        arn -> "IAM_ROLE " + (arn.equalsIgnoreCase("default") ? "default" : session.literal(arn)))
                .orElseGet(() -> keys(session));
        return access + region.map(name -> " REGION " + session.literal(name)).orElse("");
    }

    private String keys(Session session) {
        S3Buckets.Keys keys = buckets.keys();
        return "ACCESS_KEY_ID " + session.literal(keys.accessKeyId())
                + " SECRET_ACCESS_KEY " + session.literal(keys.secretAccessKey())
                + keys.sessionToken()
                        .map(token -> " SESSION_TOKEN " + session.literal(token))
                        .orElse("");
    }
}
