package dev.tapline.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.Targets;
import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.spi.Target;
import dev.tapline.testkit.contract.CountingTap;
import dev.tapline.testkit.s3.S3Call;
import dev.tapline.testkit.s3.S3Fault;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.endpoints.Endpoint;
import software.amazon.awssdk.endpoints.EndpointUrl;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.auth.scheme.S3AuthSchemeProvider;

/** Buckets and servers that differ from a plain bucket on AWS. */
class BucketKindsTest extends S3Fixture {
    @Test
    void writesToAServerThatRefusesChecksumTrailers() {
        s3.inject(S3Fault.status(400)
                .when(call -> call.headers().containsKey("x-amz-trailer"))
                .always());

        write(s3.settings());

        assertThat(s3.keys(bucket, "n/")).hasSize(1);
    }

    @Test
    void deletesOnAServerThatKnowsOnlyMd5() {
        put("a.csv", 1);
        s3.inject(S3Fault.error(400, "MissingContentMD5")
                .on(S3Call.Action.DELETE)
                .when(call -> !call.headers().containsKey("content-md5")));

        try (S3Buckets buckets = buckets()) {
            buckets.bucket(bucket).delete(List.of("a.csv"));
        }

        assertThat(s3.keys(bucket, "")).isEmpty();
    }

    @Test
    void listsKeysThatXmlCannotHold() {
        List<String> keys = List.of("in +%/a\u0001.csv", "in +%/b +%2F\u00e9.csv");
        put(keys.get(0), 1);
        put(keys.get(1), 2);

        sync(table -> table.prefix("in +%/"));

        assertThat(numbers()).containsExactlyInAnyOrder(1L, 2L);
        try (S3Buckets buckets = buckets()) {
            assertThat(buckets.bucket(bucket).someKeys("", 5)).isEqualTo(keys);
        }
    }

    @Test
    void readsPartOfAFolderInADirectoryBucket() {
        String express = "drops--use1-az4--x-s3";
        try (S3Client client = withPlainSignatures()) {
            client.createBucket(create -> create.bucket(express));
            Map.of("in/other.csv", "n\n1\n", "in/part-1.csv", "n\n2\n")
                    .forEach((key, text) ->
                            client.putObject(put -> put.bucket(express).key(key), RequestBody.fromString(text)));
            assertThatThrownBy(() ->
                            client.listObjectsV2(list -> list.bucket(express).prefix("in/part-")))
                    .hasMessageContaining("must end in /");

            sync(S3Config.builder()
                    .awsClient(client)
                    .table("t", "s3://" + express + "/in/part-")
                    .build());

            assertThat(numbers()).containsExactly(2L);
            try (S3Buckets buckets =
                    new S3Buckets(Settings.read("config", Json.object(), s -> S3Access.read(s, client)))) {
                assertThat(buckets.bucket(express).someKeys("in/p", 1)).containsExactly("in/part-1.csv");
            }
        }
    }

    /** The stand-in cannot check the signatures that the SDK makes for a directory bucket. */
    private static S3Client withPlainSignatures() {
        return S3Client.builder()
                .endpointOverride(s3.endpoint())
                .region(Region.of(s3.region()))
                .credentialsProvider(() -> AwsBasicCredentials.create(s3.accessKeyId(), s3.secretAccessKey()))
                .endpointProvider(request -> CompletableFuture.completedFuture(Endpoint.builder()
                        .endpointUrl(EndpointUrl.fromUri(s3.endpoint().resolve("/" + request.bucket())))
                        .build()))
                .authSchemeProvider(request -> S3AuthSchemeProvider.defaultProvider()
                        .resolveAuthScheme(request.toBuilder().bucket("plain").build()))
                .build();
    }

    @Test
    void paysForRequestsOnlyWhenToldTo() {
        put("a.csv", 1);
        s3.inject(S3Fault.status(403)
                .when(call -> !"requester".equals(call.headers().get("x-amz-request-payer")))
                .always());
        Map<String, Object> paying = s3.settings();
        paying.put("s3_requester_pays", true);

        assertThatThrownBy(this::sync).hasMessageContaining("s3_requester_pays");
        sync(config().awsRequesterPays(true).build());
        write(paying);

        assertThat(numbers()).containsExactly(1L);
        assertThat(s3.keys(bucket, "n/")).hasSize(1);
        assertThatThrownBy(config().awsRequesterPays(true).awsClient(s3.client())::build)
                .hasMessageContaining("x-amz-request-payer");
    }

    private void write(Map<String, Object> settings) {
        S3TargetConfig.Builder location = S3TargetConfig.builder().location("s3://" + bucket);
        settings.putAll(location.toJson().members());
        try (Target files = Targets.s3(S3TargetConfig.fromMap(settings))) {
            Sync.from(new CountingTap(3, "n")).to(files).run();
        }
    }

    private static S3Buckets buckets() {
        return new S3Buckets(Settings.read("config", Json.of(s3.settings()), S3Access::read));
    }
}
