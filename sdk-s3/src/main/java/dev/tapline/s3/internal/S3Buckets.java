package dev.tapline.s3.internal;

import dev.tapline.config.Secret;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.utils.CompletableFutureUtils;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** For connectors: one S3 client, and the buckets that it reaches. Thread-safe. */
public final class S3Buckets implements AutoCloseable {
    /** Enough for every reading thread and the files that it fetches ahead. None is opened before it is needed. */
    private static final int MOST_CONNECTIONS = 1_024;

    private final Deque<SdkAutoCloseable> owned = new ArrayDeque<>();
    private final S3Client client;
    private final WriteOptions writing;

    /** Sends no request until one is needed. */
    public S3Buckets(S3Access connection) {
        this.client = Objects.requireNonNullElseGet(connection.borrowed(), () -> newClient(connection));
        this.writing = connection.writing();
    }

    public S3FileStore bucket(String name) {
        return new S3FileStore(client, name, writing);
    }

    public S3Client client() {
        return client;
    }

    /** Returns the keys in use just now, for another service that must reach the same bucket. */
    public AwsCredentialsIdentity keys() {
        return S3Faults.call(
                "find AWS credentials",
                () -> CompletableFutureUtils.joinLikeSync(client.serviceClientConfiguration()
                        .credentialsProvider()
                        .resolveIdentity()));
    }

    /** Closes the client, unless it is the caller's. */
    @Override
    public synchronized void close() {
        while (!owned.isEmpty()) {
            owned.pop().close();
        }
    }

    private S3Client newClient(S3Access connection) {
        Region region = connection.region() == null ? defaultRegion(connection) : Region.of(connection.region());
        SdkHttpClient http = own(new InterruptibleHttp(Apache5HttpClient.builder()
                .socketTimeout(connection.timeout())
                .maxConnections(MOST_CONNECTIONS)
                // The reaper is a thread shared by the whole JVM, which would outlive close().
                .useIdleConnectionReaper(false)
                .build()));
        AwsCredentialsProvider credentials = connection.identity().newSource();
        if (credentials instanceof SdkAutoCloseable signIn) {
            own(signIn);
        }
        credentials = connection.identity().explaining(credentials);
        for (Identity.Role role : connection.identity().roles()) {
            StsClient sts = own(aim(StsClient.builder(), connection, region, credentials)
                    .httpClient(http)
                    .build());
            credentials = own(assume(role, sts));
        }
        S3ClientBuilder s3 = aim(S3Client.builder(), connection, region, credentials)
                .httpClient(http)
                .crossRegionAccessEnabled(connection.endpoint() == null)
                .forcePathStyle(connection.endpoint() != null);
        if (connection.isOutsideAws()) {
            // Google Cloud Storage, Ceph and others refuse checksum trailers, and want MD5 where a checksum is
            // required.
            s3.requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                    .addPlugin(LegacyMd5Plugin.create());
        }
        if (connection.requesterPays()) {
            s3.overrideConfiguration(all -> all.putHeader("x-amz-request-payer", "requester"));
        }
        return own(s3.build());
    }

    private static <B extends AwsClientBuilder<B, ?>> B aim(
            B builder, S3Access connection, Region region, AwsCredentialsProvider credentials) {
        Optional.ofNullable(connection.endpoint()).ifPresent(builder::endpointOverride);
        return builder.region(region).credentialsProvider(credentials);
    }

    private static StsAssumeRoleCredentialsProvider assume(Identity.Role role, StsClient sts) {
        Secret externalId = role.externalId();
        return StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts)
                .refreshRequest(request -> request.roleArn(role.arn())
                        .roleSessionName("tapline")
                        .externalId(externalId == null ? null : externalId.reveal()))
                .build();
    }

    private <T extends SdkAutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    // tap-s3's config names no region. Any will do, since the client follows a bucket to its own.
    private static Region defaultRegion(S3Access connection) {
        try {
            return connection.endpoint() != null
                    ? Region.US_EAST_1
                    : DefaultAwsRegionProviderChain.builder()
                            .profileName(connection.identity().profile())
                            .build()
                            .getRegion();
        } catch (SdkClientException e) {
            return Region.US_EAST_1;
        }
    }
}
