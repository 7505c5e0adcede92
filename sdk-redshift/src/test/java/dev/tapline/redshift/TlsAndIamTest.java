package dev.tapline.redshift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.amazon.redshift.Driver;
import com.amazon.redshift.util.RedshiftProperties;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tapline.data.ConfigException;
import dev.tapline.data.TransientException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@StandInOnly
class TlsAndIamTest extends TapFixture {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final String iamUser = warehouse.schema + "_iam";
    private volatile int refusal;
    private HttpServer aws;
    private String certificate;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        certificate = Files.writeString(folder.resolve("root.pem"), REDSHIFT.offerTls())
                .toString();
        warehouse.execute("CREATE TABLE t (id int); INSERT INTO t VALUES (1); CREATE USER " + iamUser
                + " PASSWORD 'Temp1234'; GRANT USAGE ON SCHEMA " + warehouse.schema + " TO " + iamUser
                + "; GRANT SELECT ON t TO " + iamUser);
        aws = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        aws.createContext("/", this::answer);
        aws.start();
    }

    @AfterEach
    void stop() {
        aws.stop(0);
    }

    // The certificate names 127.0.0.1, and not localhost.
    @ParameterizedTest
    @CsvSource({
        "verify-full, 127.0.0.1, true, true",
        "verify-full, localhost, true, false",
        "verify-full, 127.0.0.1, false, false",
        "verify-ca, localhost, true, true",
        "verify-ca, 127.0.0.1, false, false",
        "require, localhost, false, true",
        "require, localhost, true, true",
        "disable, localhost, false, true"
    })
    void eachModeChecksWhatItPromises(String mode, String host, boolean trusted, boolean connects) {
        Map<String, Object> settings = warehouse.settings(false);
        settings.remove("ssl");
        settings.putAll(Map.of("sslmode", mode, "host", host, "schema", warehouse.schema));
        if (trusted) {
            settings.put("sslrootcert", certificate);
        }
        RedshiftTap tap = open(RedshiftConfig.fromMap(settings));

        if (connects) {
            assertThat(read(tap, stream -> stream)).hasSize(1);
        } else {
            assertThatThrownBy(tap::discover)
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("sslrootcert");
        }
    }

    @Test
    void aRootCertificateThatIsNotThereIsNamed() {
        assertThatThrownBy(tap(false, Map.of("ssl", true, "sslrootcert", certificate + ".gone"))::discover)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("root.pem.gone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sslmode=require", "ssl=true&sslfactory=com.amazon.redshift.ssl.NonValidatingFactory"})
    void aUrlMayAskForTlsWithoutChecks(String parameters) {
        assertThat(tapAt(parameters).discover().streams()).hasSize(1);
    }

    @Test
    void aModeThatChecksOutranksAFactoryThatDoesNot() {
        assertThatThrownBy(tapAt("sslmode=verify-ca&sslfactory=com.amazon.redshift.ssl.NonValidatingFactory")::discover)
                .hasMessageContaining("sslrootcert");
    }

    @ParameterizedTest
    @CsvSource({
        "cluster_id, ann, true, verify-full, Action=GetClusterCredentials&",
        "cluster_id, ann, true, require, Action=GetClusterCredentials&",
        "cluster_id, ann, false, verify-full, Action=GetClusterCredentials&",
        "cluster_id, '', false, verify-full, Action=GetClusterCredentialsWithIAM&",
        "workgroup, '', true, verify-full, \"workgroupName\":\"sales\""
    })
    void anIamLoginReadsRows(String setting, String user, boolean withHost, String mode, String request) {
        Map<String, Object> settings = iam(setting, withHost);
        settings.putAll(Map.of("user", user, "sslmode", mode));
        if (mode.equals("require")) {
            settings.remove("sslrootcert");
        }

        assertThat(read(open(RedshiftConfig.fromMap(settings)), stream -> stream))
                .hasSize(1);
        assertThat(requests).anySatisfy(sent -> assertThat(sent).contains("Credential=KEY" + iamUser + "/", request));
    }

    @ParameterizedTest
    @CsvSource({"cluster_id, true", "cluster_id, false", "workgroup, true"})
    void awsSaysWhyItRefuses(String setting, boolean withHost) {
        refusal = 403;

        assertThatThrownBy(open(RedshiftConfig.fromMap(iam(setting, withHost)))::discover)
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("ann is not authorized", "Check the AWS credentials")
                .hasMessageNotContaining("unusual");
    }

    @Test
    void anOutageOfAwsIsWorthAnotherTry() {
        refusal = 503;

        assertThatThrownBy(open(RedshiftConfig.fromMap(iam("cluster_id", false)))::discover)
                .isInstanceOf(TransientException.class);
    }

    // The URL is only parsed, since the driver treats no name but AWS's own in this way.
    @ParameterizedTest
    @CsvSource({"cluster_id, redshift, clusterid", "workgroup, redshift-serverless, serverlessworkgroup"})
    void aVpcEndpointsNameDoesNotReplaceTheConfiguredOne(String setting, String service, String parameter)
            throws SQLException {
        Map<String, Object> settings = iam(setting, true);
        settings.put("host", "private-endpoint-abc.123456789012.us-east-1." + service + ".amazonaws.com");
        var cluster = RedshiftConfig.fromMap(settings).connection;
        var properties = new RedshiftProperties();
        properties.putAll(cluster.driverParameters());

        assertThat(requireNonNull(Driver.parseURL(cluster.driverUrl(), properties))
                        .getProperty(parameter))
                .isEqualTo("sales");
    }

    private RedshiftTap tapAt(String parameters) {
        return open(RedshiftConfig.builder()
                .jdbcUrl(REDSHIFT.jdbcUrl().replace("ssl=false", parameters))
                .user(REDSHIFT.user())
                .password(REDSHIFT.password())
                .schemas(warehouse.schema)
                .build());
    }

    // The driver caches credentials for the whole JVM by access key, so each test has its own.
    private Map<String, Object> iam(String setting, boolean withHost) {
        Map<String, Object> settings = new HashMap<>(Map.of(
                setting,
                "sales",
                "dbname",
                REDSHIFT.database(),
                "schema",
                warehouse.schema,
                "sslrootcert",
                certificate,
                "aws_region",
                "us-east-1",
                "aws_access_key_id",
                "KEY" + iamUser,
                "aws_secret_access_key",
                "dummysecret",
                "iam_endpoint_url",
                "http://127.0.0.1:" + aws.getAddress().getPort()));
        if (withHost) {
            settings.putAll(Map.of("host", REDSHIFT.host(), "port", REDSHIFT.port()));
        }
        return settings;
    }

    /** Plays the APIs of an account with one cluster and one workgroup, both named sales, and no custom domain. */
    private void answer(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        requests.add(exchange.getRequestHeaders().getFirst("Authorization") + body);
        boolean json = body.startsWith("{");
        boolean known = body.contains(json ? "\"workgroupName\":\"sales\"" : "ClusterIdentifier=sales");
        int status = refusal != 0 ? refusal : known ? 200 : 404;
        String reply;
        if (status != 200) {
            reply = (json
                            ? "{\"__type\":\"Refused\",\"message\":\"%s\"}"
                            : "<ErrorResponse><Error><Code>Refused</Code><Message>%s</Message></Error></ErrorResponse>")
                    .formatted(status == 403 ? "ann is not authorized" : "not available");
        } else if (json) {
            reply = "{\"dbUser\":\"" + iamUser + "\",\"dbPassword\":\"Temp1234\",\"expiration\":4102444800}";
        } else {
            String action = body.replaceFirst(".*Action=(\\w+).*", "$1");
            String result = action.equals("DescribeClusters")
                    ? "<Clusters><Cluster><Endpoint><Address>" + REDSHIFT.host() + "</Address><Port>" + REDSHIFT.port()
                            + "</Port></Endpoint></Cluster></Clusters>"
                    : "<DbUser>" + iamUser + "</DbUser><DbPassword>Temp1234</DbPassword>"
                            + "<Expiration>2100-01-01T00:00:00Z</Expiration>";
            reply = "<R><%sResult>%s</%1$sResult></R>".formatted(action, result);
        }
        byte[] bytes = reply.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }
}
