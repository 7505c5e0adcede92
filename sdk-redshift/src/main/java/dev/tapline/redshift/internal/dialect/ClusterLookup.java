package dev.tapline.redshift.internal.dialect;

import dev.tapline.data.ConfigException;
import dev.tapline.data.TransientException;
import dev.tapline.jdbc.internal.SqlErrors;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.redshift.RedshiftClient;
import software.amazon.awssdk.services.redshift.RedshiftClientBuilder;
import software.amazon.awssdk.services.redshift.model.Endpoint;

/** Asks AWS for a cluster's address. Without one, the driver asks for the credentials of a custom domain, and is refused. */
final class ClusterLookup {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private ClusterLookup() {}

    /** Returns the URL with a host and port in place of its cluster and region. */
    static JdbcUrl locate(JdbcUrl url, Cluster cluster) {
        if (url.parameter("plugin_name").isPresent()) {
            throw new ConfigException("A login with plugin_name needs the cluster's host name in jdbc_url.");
        }
        String[] given = url.server().split(":", 2);
        String id = url.parameter("clusterid").orElse(given[0]);
        String region = url.parameter("region").orElse(given[1]);
        Endpoint endpoint;
        try {
            endpoint = describe(url, id, region)
                    .orElseThrow(() -> new TransientException(
                            "Cannot connect to Redshift at " + cluster + ": the cluster has no endpoint yet"));
        } catch (SdkException e) {
            SQLException refusal = new SQLException(
                    "IAM error in DescribeClusters, which a config with a host does without: " + e.getMessage(), e);
            throw SqlErrors.explain("find cluster " + id, cluster, TIMEOUT, refusal, cluster.secrets());
        }
        Map<String, String> parameters = new HashMap<>(url.parameters());
        parameters.putAll(Map.of("clusterid", id, "region", region));
        return new JdbcUrl(true, endpoint.address() + ":" + endpoint.port(), url.database(), Map.copyOf(parameters));
    }

    private static Optional<Endpoint> describe(JdbcUrl url, String id, String region) {
        RedshiftClientBuilder builder = RedshiftClient.builder()
                .region(Region.of(region))
                .credentialsProvider(credentials(url))
                .overrideConfiguration(client -> client.apiCallTimeout(TIMEOUT));
        url.parameter("endpointurl").map(URI::create).ifPresent(builder::endpointOverride);
        try (RedshiftClient client = builder.build()) {
            return client.describeClusters(request -> request.clusterIdentifier(id)).clusters().stream()
                    .map(found -> found.endpoint())
                    .filter(Objects::nonNull)
                    .findFirst();
        }
    }

    /** Chooses as the driver does. */
    private static AwsCredentialsProvider credentials(JdbcUrl url) {
        Optional<String> profile = url.parameter("profile");
        Optional<String> key = url.parameter("accesskeyid");
        Optional<String> secret = url.parameter("secretaccesskey").or(() -> url.parameter("password"));
        if (profile.isPresent()) {
            return ProfileCredentialsProvider.create(profile.get());
        } else if (key.isEmpty()) {
            return DefaultCredentialsProvider.builder().build();
        } else if (secret.isEmpty()) {
            throw new ConfigException("An IAM login with an access key needs aws_secret_access_key too.");
        }
        return StaticCredentialsProvider.create(url.parameter("sessiontoken")
                .<AwsCredentials>map(token -> AwsSessionCredentials.create(key.get(), secret.get(), token))
                .orElseGet(() -> AwsBasicCredentials.create(key.get(), secret.get())));
    }
}
