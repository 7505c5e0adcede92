package dev.tapline.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.TaplineException;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.s3.internal.WritableBucket;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.CountingTap;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;

class ConnectionTest extends S3Fixture {
    @Test
    void usesTheCallersClientWithoutClosingItOrOfferingARecipe() {
        put("a.csv", 1);
        S3Config.Builder builder = S3Config.builder().awsClient(s3.client()).table("t", "s3://" + bucket);

        try (Tap tap = Taps.s3(builder.build())) {
            from(tap).run();
            assertThat(tap.recipe()).isEmpty();
        }

        assertThat(numbers()).containsExactly(1L);
        assertThat(s3.keys(bucket, "")).containsExactly("a.csv");
        assertThatThrownBy(() -> S3Config.fromMap(builder.toJson().members())).hasMessageContaining("aws_client");
    }

    @Test
    void theTargetUsesTheCallersClientToo() {
        try (Target files = Targets.s3(S3TargetConfig.builder()
                .awsClient(s3.client())
                .location("s3://" + bucket)
                .build())) {
            Sync.from(new CountingTap(3, "n")).to(files).run();
            assertThat(files.recipe()).isEmpty();
        }

        assertThat(s3.keys(bucket, "n/")).hasSize(1);
    }

    @Test
    void namesAStagedObjectThatIsNoText() {
        s3.put(bucket, "list", new byte[] {(byte) 0xFF});
        S3Access access = Settings.read("config", Json.of(s3.settings()), S3Access::read);

        try (WritableBucket store = new WritableBucket(access, new S3Location(bucket, ""))) {
            assertThatThrownBy(() -> store.read("list"))
                    .isInstanceOf(TaplineException.class)
                    .hasMessageStartingWith("Cannot read s3://" + bucket + "/list");
        }
    }

    @Test
    void givesTheKeysOfTheCallersClientAndOfARole() {
        Map<String, Object> role = s3.settings();
        role.put("aws_role_arn", "arn:aws:iam::1:role/r");

        try (S3Buckets borrowed =
                        new S3Buckets(Settings.read("config", Json.object(), s -> S3Access.read(s, s3.client())));
                S3Buckets assumed = new S3Buckets(Settings.read("config", Json.of(role), S3Access::read))) {
            assertThat(borrowed.keys().secretAccessKey()).isEqualTo(s3.secretAccessKey());
            assertThat(((AwsSessionCredentialsIdentity) assumed.keys()).sessionToken())
                    .isEqualTo("arn:aws:iam::1:role/r");
        }
    }

    @Test
    void takesTheConfigAndStateOfTapS3CsvWithItsChainOfRoles() {
        Map<String, Object> settings = s3.settings();
        settings.putAll(Map.of(
                "bucket",
                bucket,
                "start_date",
                "2020-01-01T00:00:00Z",
                "request_timeout",
                "300",
                "account_id",
                "1111-2222",
                "role_name",
                "reader",
                "external_id",
                "shibboleth",
                "proxy_account_id",
                "3333",
                "proxy_role_name",
                "hop"));
        settings.put("tables", """
                [{"table_name": "t", "search_prefix": "in", "search_pattern": "\\\\d\\\\.csv$",
                  "key_properties": ["Order ID"], "date_overrides": ["At"], "delimiter": ","}]""");
        put("in/1.csv", 1, Instant.parse("2021-01-01T00:00:00Z"));
        put("in/x.csv", 1);
        s3.put(bucket, "in/2.csv", "Order ID,At\n7,2024-01-31\n");
        StateStore imported = StateStores.memory(
                State.EMPTY.withBookmark("t", Json.object().with("modified_since", "2021-01-01T00:00:00+00:00")));

        try (Tap tap = Taps.s3(S3Config.fromMap(settings))) {
            from(tap).withState(imported).run();
        }

        assertThat(target.rows("t"))
                .map(Row::toString)
                .containsExactly("{\"Order ID\":7,\"At\":\"2024-01-31T00:00:00Z\",\"_sdc_source_bucket\":\"" + bucket
                        + "\",\"_sdc_source_file\":\"in/2.csv\",\"_sdc_source_lineno\":2}");
        assertThat(s3.calls())
                .map(call -> call.headers().getOrDefault("x-amz-security-token", ""))
                .startsWith("", "arn:aws:iam::3333:role/hop", "arn:aws:iam::11112222:role/reader|shibboleth");
    }

    @Test
    void takesKeysFromAProfile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("credentials"),
                "[drops]\naws_access_key_id = " + s3.accessKeyId() + "\naws_secret_access_key = " + s3.secretAccessKey()
                        + "\n");
        S3Config.Builder config = S3Config.builder().awsEndpoint(s3.endpoint()).table("t", "s3://" + bucket);
        put("a.csv", 1);

        System.setProperty("aws.sharedCredentialsFile", file.toString());
        try {
            assertThatThrownBy(() -> sync(config.awsProfile("other").build())).hasMessageContaining("'other'");
            sync(config.awsProfile("drops").build());
        } finally {
            System.clearProperty("aws.sharedCredentialsFile");
        }

        assertThat(numbers()).containsExactly(1L);
    }

    @Test
    void namesAWrongBucketSecretOrRoleWithoutShowingSecrets() {
        S3Config wrongSecret =
                config().awsKeys(s3.accessKeyId(), "wrong-secret").build();
        S3Config wrongRole = config().awsKeys("stranger", "x")
                .awsRole("arn:aws:iam::1:role/r", "shibboleth")
                .build();

        assertThatThrownBy(() -> sync(connection().table("t", "s3://missing").build()))
                .isInstanceOf(ConfigException.class)
                .hasMessage("Cannot list s3://missing/: there is no such bucket");
        assertThatThrownBy(() -> sync(wrongSecret))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("credentials")
                .hasMessageNotContaining("wrong-secret");
        assertThatThrownBy(() -> sync(wrongRole))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("role cannot be assumed");
        assertThat(wrongSecret + " " + wrongRole).contains(bucket).doesNotContain("wrong-secret", "shibboleth");
    }

    /** In a JVM of its own, since the server starts some of the AWS SDK's shared threads itself. */
    @Test
    void leavesNoThreadAfterClose() throws IOException {
        IntStream.range(0, 5).forEach(i -> put(i + ".csv", i));
        Json.Obj config = config().awsRole("arn:aws:iam::1:role/r").toJson();
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

        Process child = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ThreadsLeft.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (OutputStream in = child.getOutputStream()) {
            in.write(config.toString().getBytes(UTF_8));
        }

        assertThat(child.getInputStream()).hasContent("5 rows, threads left: []");
    }

    static final class ThreadsLeft {
        public static void main(String[] args) throws IOException, InterruptedException {
            Json.Obj config =
                    Json.parse(new String(System.in.readAllBytes(), UTF_8)).asObject();
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            long rows;
            try (Tap tap = Taps.s3(S3Config.fromMap(config.members()))) {
                rows = Sync.from(tap).to(Targets.memory()).run().stream("t").read();
            }
            List<String> left = new ArrayList<>();
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (!before.contains(thread)) {
                    thread.join(2_000);
                    if (thread.isAlive()) {
                        left.add(thread.getName());
                    }
                }
            }
            System.out.print(rows + " rows, threads left: " + left);
        }
    }

    @Test
    void bringsNoNetty() {
        assertThatThrownBy(() -> Class.forName("io.netty.channel.Channel")).isInstanceOf(ClassNotFoundException.class);
    }
}
