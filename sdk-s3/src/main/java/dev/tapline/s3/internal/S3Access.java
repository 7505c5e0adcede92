package dev.tapline.s3.internal;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * What a config says about how to reach S3, and how to write there.
 *
 * @param borrowed the caller's client, if any
 */
public record S3Access(
        @Nullable URI endpoint,
        @Nullable String region,
        Identity identity,
        WriteOptions writing,
        boolean requesterPays,
        Duration timeout,
        @Nullable S3Client borrowed)
        implements Serializable {
    public static final String HAS_CLIENT = "aws_client";
    private static final int DEFAULT_TIMEOUT_SECONDS = 30;
    private static final int MOST_TIMEOUT_SECONDS = 86_400;

    /** For a connector's config: reads the {@code aws_} keys. */
    public static S3Access read(Settings settings) {
        return read(settings, null);
    }

    /** For a connector's builder: reads the {@code aws_} keys, and takes the caller's client, if any. */
    public static S3Access read(Settings settings, @Nullable S3Client borrowed) {
        WriteOptions writing = WriteOptions.read(settings);
        URI endpoint = settings.parsed("aws_endpoint_url", "an http or https URL without a user", S3Access::url)
                .orElse(null);
        String region = settings.text("aws_region").map(String::strip).orElse(null);
        Identity identity = Identity.read(settings);
        boolean requesterPays = settings.flag("s3_requester_pays").orElse(false);
        if (requesterPays && borrowed != null) {
            settings.problem(
                    "s3_requester_pays",
                    "cannot change your client. Give that the header x-amz-request-payer: requester");
        }
        // As in tap-s3-csv, 0 stands for the default.
        int seconds = settings.integer("request_timeout", 0, MOST_TIMEOUT_SECONDS, 0);
        Duration timeout = Duration.ofSeconds(seconds == 0 ? DEFAULT_TIMEOUT_SECONDS : seconds);
        if (settings.keys().contains(HAS_CLIENT) && settings.flag(HAS_CLIENT).isPresent() && borrowed == null) {
            settings.problem(HAS_CLIENT, "stands for a client that these settings have come without");
        }
        return new S3Access(endpoint, region, identity, writing, requesterPays, timeout, borrowed);
    }

    /** Says whether the client is the caller's, in which case this cannot be serialized and a connector has no recipe. */
    public boolean isBorrowed() {
        return borrowed != null;
    }

    /** Says whether the endpoint is another maker's, and not AWS's own or one of its VPC endpoints. */
    boolean isOutsideAws() {
        return endpoint != null
                && !String.valueOf(endpoint.getHost()).matches("(?i).*\\.(amazonaws\\.com(\\.cn)?|api\\.aws)");
    }

    private static @Nullable URI url(Json text) {
        URI url = URI.create(text.asText().strip());
        boolean web = "https".equals(url.getScheme()) || "http".equals(url.getScheme());
        return web && url.getAuthority() != null && !url.getAuthority().contains("@") ? url : null;
    }

    @Override
    public String toString() {
        return isBorrowed()
                ? "S3 through the caller's client"
                : "S3" + (endpoint == null ? "" : " at " + endpoint) + (region == null ? "" : " in " + region);
    }
}
