package dev.tapline.redshift;

import dev.tapline.config.Secret;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.jdbc.internal.DriverSource;
import dev.tapline.redshift.internal.dialect.DriverSettings;
import dev.tapline.redshift.internal.dialect.JdbcUrl;
import dev.tapline.s3.S3Connection;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** How to reach a cluster or a serverless workgroup. */
public final class RedshiftConnection implements Serializable {
    private static final int MOST_SECONDS = 7 * 24 * 3600;
    private static final Pattern SECRET_PARAMETER = Pattern.compile("password|secret|token$|accesskeyid");
    private static final Pattern ADDRESS = Pattern.compile("//(?:.*@)?([^/@]+)/([^/@]*)$");

    private final @Nullable JdbcUrl url;
    private final transient @Nullable DataSource borrowed;
    private final Duration timeout;

    /** With the caller's DataSource, no address or login is needed. */
    RedshiftConnection(Settings settings, @Nullable DataSource borrowed) {
        this.timeout = Duration.ofSeconds(settings.integer("timeout_seconds", 1, MOST_SECONDS, 3600));
        this.borrowed = borrowed;
        this.url = borrowed == null ? DriverSettings.read(settings, timeout) : null;
        DriverSettings.ignore(settings);
    }

    /** Says whether the connections are the caller's, in which case a connector has no recipe. */
    public boolean isBorrowed() {
        return url == null;
    }

    /** Returns the caller's DataSource, or else one of the driver's that has no pool. */
    public DataSource dataSource() {
        if (url == null) {
            return Optional.ofNullable(borrowed)
                    .orElseThrow(() -> new ConfigException(
                            "A config with a DataSource cannot leave its JVM. Give a host or jdbc_url."));
        }
        if (url.iam()) {
            requireIamModules();
        }
        return new DriverSource(url);
    }

    /**
     * Names the server and the database, without the login, alike however they were given.
     *
     * @param borrowedUrl asks the caller's DataSource for its URL
     */
    String address(Supplier<String> borrowedUrl) {
        String given = url == null ? borrowedUrl.get() : url.address();
        // The parameters go first, since a password among them may look like any other part.
        Matcher parts = ADDRESS.matcher(given.split("[?;]", 2)[0]);
        if (!parts.find()) {
            return "unknown";
        }
        String server = parts.group(1).toLowerCase(Locale.ROOT);
        return (server.matches(".*:[\\w-]+") ? server : server + ":" + DriverSettings.DEFAULT_PORT) + "/"
                + parts.group(2);
    }

    Map<String, String> driverParameters() {
        return url == null ? Map.of() : url.parameters();
    }

    public Duration timeout() {
        return timeout;
    }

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

    private static void requireIamModules() {
        for (String client : List.of("redshift.RedshiftClient", "redshiftserverless.RedshiftServerlessClient")) {
            try {
                Class.forName(
                        "software.amazon.awssdk.services." + client, false, RedshiftConnection.class.getClassLoader());
            } catch (ClassNotFoundException e) {
                throw new ConfigException(
                        "An IAM login needs the artifacts redshift and redshiftserverless of"
                                + " software.amazon.awssdk. Add them to the class path.",
                        e);
            }
        }
    }

    /**
     * The base of the builder of each Redshift config.
     *
     * @param <B> the builder's own type
     */
    public abstract static class Builder<B extends Builder<B>> extends S3Connection.Builder<B> {
        private @Nullable DataSource borrowed;

        Builder() {}

        /** Takes a {@code jdbc:redshift:} or {@code jdbc:postgresql:} URL in place of a host, port and database. */
        public B jdbcUrl(String url) {
            return set("jdbc_url", url);
        }

        /**
         * Takes connections from the caller's pool, which is never closed. Each is given back with the session settings
         * that it came with. They must not be part of a transaction of the caller's.
         */
        public B dataSource(DataSource dataSource) {
            borrowed = dataSource;
            return self();
        }

        /** Logs in to a provisioned cluster with AWS credentials, in place of a password. */
        public B iamCluster(String clusterId) {
            return set("cluster_id", clusterId);
        }

        /** Logs in to a serverless workgroup with AWS credentials, in place of a user and password. */
        public B iamWorkgroup(String workgroup) {
            return set("workgroup", workgroup);
        }

        public B host(String host) {
            return set("host", host);
        }

        /** The default is 5439. */
        public B port(int port) {
            return set("port", port);
        }

        public B database(String name) {
            return set("dbname", name);
        }

        public B user(String user) {
            return set("user", user);
        }

        public B password(String password) {
            return set("password", password);
        }

        /** TLS is on by default, and checks the host name. */
        public B ssl(boolean ssl) {
            return set("ssl", ssl);
        }

        /** Names the region of the bucket that COPY or UNLOAD uses, where that is not {@code awsRegion}. */
        public B bucketRegion(String region) {
            return set("s3_region", region);
        }

        /** Cancels a statement that takes longer than this, by default an hour. */
        public B timeout(Duration timeout) {
            return set("timeout_seconds", timeout.toSeconds());
        }

        Borrowed borrowed() {
            return new Borrowed(borrowed, borrowedClient());
        }
    }
}
