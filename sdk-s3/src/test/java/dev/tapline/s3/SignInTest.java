package dev.tapline.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.ConfigException;
import dev.tapline.spi.Tap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a JVM of its own, since the AWS SDK finds its sign-ins through the environment. */
class SignInTest extends S3Fixture {
    private static final String PROFILES = """
            [profile in]
            sso_session = in
            sso_account_id = 1
            sso_role_name = reader
            [sso-session in]
            sso_region = us-east-1
            sso_start_url = http://127.0.0.1/in
            [default]
            sso_session = out
            sso_account_id = 1
            sso_role_name = reader
            [sso-session out]
            sso_region = us-east-1
            sso_start_url = http://127.0.0.1/out
            [profile console]
            region = us-east-1
            login_session = arn:aws:iam::1:user/u
            """;

    @TempDir
    Path home;

    @Test
    void usesAnSsoProfileAndSaysWhenToSignInAgain() throws IOException, NoSuchAlgorithmException {
        put("a.csv", 1);
        Path cache = Files.createDirectories(home.resolve(".aws/sso/cache"));
        Files.writeString(home.resolve(".aws/config"), PROFILES);
        String session =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest("in".getBytes(UTF_8)));
        Files.writeString(
                cache.resolve(session + ".json"), "{\"accessToken\": \"t\", \"expiresAt\": \"2100-01-01T00:00:00Z\"}");
        HttpServer portal = portal();
        List<String> results;
        try {
            results = readAs(portal, "in", "default", "", "console");
        } finally {
            portal.stop(0);
        }

        assertThat(results).hasSize(4).first().isEqualTo("1 rows");
        assertThat(results.subList(1, 4))
                .allSatisfy(refusal -> assertThat(refusal)
                        .contains("aws sso login")
                        .doesNotContain("class path", "there are no AWS credentials"));
    }

    private static HttpServer portal() throws IOException {
        byte[] role = """
                {"roleCredentials": {"accessKeyId": "%s", "secretAccessKey": "%s", "sessionToken": "t",
                 "expiration": 4102444800000}}""".formatted(s3.accessKeyId(), s3.secretAccessKey()).getBytes(UTF_8);
        HttpServer portal =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        portal.createContext("/federation/credentials", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, role.length);
                exchange.getResponseBody().write(role);
            }
        });
        portal.start();
        return portal;
    }

    private List<String> readAs(HttpServer portal, String... profiles) throws IOException {
        ProcessBuilder child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Reader.class.getName(),
                        s3.endpoint().toString(),
                        bucket,
                        String.join(",", profiles))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        child.environment().clear();
        child.environment()
                .putAll(Map.of(
                        "HOME",
                        home.toString(),
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "AWS_ENDPOINT_URL",
                        "http://127.0.0.1:" + portal.getAddress().getPort()));
        return new String(child.start().getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();
    }

    static final class Reader {
        public static void main(String[] args) {
            for (String profile : args[2].split(",", -1)) {
                S3Config.Builder config =
                        S3Config.builder().awsEndpoint(URI.create(args[0])).table("t", "s3://" + args[1]);
                try (Tap tap = Taps.s3((profile.isEmpty() ? config : config.awsProfile(profile)).build())) {
                    System.out.println(Sync.from(tap).to(Targets.memory()).run().stream("t")
                                    .read() + " rows");
                } catch (ConfigException e) {
                    System.out.println(e.getMessage().replace('\n', ' '));
                }
            }
        }
    }
}
