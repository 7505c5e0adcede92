package dev.tapline.redshift;

import dev.tapline.s3.S3Connection;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Holds what the builders of the Redshift configs share: how to reach a cluster or a serverless workgroup. */
public final class RedshiftConnection {
    private RedshiftConnection() {}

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

        /** Names the server, without a port. It has no default. */
        public B host(String host) {
            return set("host", host);
        }

        /** The default is 5439. */
        public B port(int port) {
            return set("port", port);
        }

        /** Names the database. It has no default. */
        public B database(String name) {
            return set("dbname", name);
        }

        /** Names the database user, which only an IAM login can do without. */
        public B user(String user) {
            return set("user", user);
        }

        /** Sets the user's password, which only an IAM login can do without. */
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
