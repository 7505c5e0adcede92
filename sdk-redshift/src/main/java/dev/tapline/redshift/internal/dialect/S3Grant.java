package dev.tapline.redshift.internal.dialect;

import dev.tapline.config.Secret;
import dev.tapline.config.Settings;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Buckets;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;

/** How Redshift itself gets at the staging bucket: by a role if there is one, or else by this process's keys. */
public record S3Grant(@Nullable String role, @Nullable String region, S3Buckets buckets) {
    /** Reads the bucket's region, which need not be that of an IAM login. */
    public static @Nullable String region(Settings settings, S3Access s3) {
        return settings.text("s3_region").orElse(s3.region());
    }

    public String sql(Session session) {
        String access = role == null
                ? keys(session)
                : "IAM_ROLE " + (role.equalsIgnoreCase("default") ? "default" : session.literal(role));
        return region == null ? access : access + " REGION " + session.literal(region);
    }

    private String keys(Session session) {
        AwsCredentialsIdentity keys = buckets.keys();
        String sql = "ACCESS_KEY_ID " + session.literal(new Secret(keys.accessKeyId())) + " SECRET_ACCESS_KEY "
                + session.literal(new Secret(keys.secretAccessKey()));
        return keys instanceof AwsSessionCredentialsIdentity temporary
                ? sql + " SESSION_TOKEN " + session.literal(new Secret(temporary.sessionToken()))
                : sql;
    }
}
