package dev.tapline.redshift.internal.dialect;

import com.amazon.redshift.Driver;
import dev.tapline.config.Secret;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.jdbc.internal.Dialect;
import dev.tapline.jdbc.internal.DriverSource;
import dev.tapline.jdbc.internal.Endpoint;
import java.io.File;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** How to reach a cluster or a serverless workgroup. */
public final class Cluster implements Endpoint, Serializable {

    private static final Pattern SECRET_PARAMETER = Pattern.compile("password|secret|token$|accesskeyid");

    private final @Nullable JdbcUrl url;
    private final transient @Nullable DataSource borrowed;
    private final Duration timeout;

    /** With the caller's DataSource, no address or login is needed. */
    public Cluster(Settings settings, @Nullable DataSource borrowed) {
        this.timeout = Endpoint.timeout(settings);
        this.borrowed = borrowed;
        this.url = borrowed == null ? DriverSettings.read(settings, timeout) : null;
        DriverSettings.ignore(settings);
    }

    @Override
    public Dialect dialect() {
        return RedshiftSql.DIALECT;
    }

    @Override
    public Optional<String> url() {
        return Optional.ofNullable(url).map(JdbcUrl::address);
    }

    @Override
    public DataSource dataSource() {
        if (url == null) {
            return Optional.ofNullable(borrowed)
                    .orElseThrow(() -> new ConfigException(
                            "A config with a DataSource cannot leave its JVM. Give a host or jdbc_url."));
        }
        if (url.iam()) {
            requireIamModules();
        }
        if (url.parameter("sslmode").isPresent()) {
            url.parameter("sslrootcert").ifPresent(Cluster::requireRootCertificate);
        }
        JdbcUrl located = url.lacksHost() ? ClusterLookup.locate(url, this) : url;
        return new DriverSource(new Driver(), located.forDriver(), located.parameters());
    }

    /** Returns the URL that the driver is given, which holds no secret; empty with the caller's DataSource. */
    public String driverUrl() {
        return url == null ? "" : url.forDriver();
    }

    public Map<String, String> driverParameters() {
        return url == null ? Map.of() : url.parameters();
    }

    @Override
    public Duration timeout() {
        return timeout;
    }

    @Override
    public List<Secret> secrets() {
        return driverParameters().entrySet().stream()
                .filter(parameter ->
                        SECRET_PARAMETER.matcher(parameter.getKey()).find())
                .map(parameter -> new Secret(parameter.getValue()))
                .toList();
    }

    @Override
    public String toString() {
        return url == null
                ? "the given DataSource"
                : url + " as "
                        + url.parameter("dbuser")
                                .or(() -> url.parameter("user"))
                                .orElse("an IAM identity");
    }

    /** The driver would report this as a broken connection, which is retried. */
    private static void requireRootCertificate(String file) {
        if (!new File(file).canRead()) {
            throw new ConfigException("Cannot read the file that sslrootcert names: " + file);
        }
    }

    private static void requireIamModules() {
        for (String client : List.of("redshift.RedshiftClient", "redshiftserverless.RedshiftServerlessClient")) {
            try {
                Class.forName("software.amazon.awssdk.services." + client, false, Cluster.class.getClassLoader());
            } catch (ClassNotFoundException e) {
                throw new ConfigException(
                        "An IAM login needs the artifacts redshift and redshiftserverless of"
                                + " software.amazon.awssdk. Add them to the class path.",
                        e);
            }
        }
    }
}
