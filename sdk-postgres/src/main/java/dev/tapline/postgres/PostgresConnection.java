package dev.tapline.postgres;

import dev.tapline.config.ConfigBuilder;
import java.nio.file.Path;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Holds what the builders of the PostgreSQL configs share: how to reach a database. */
public final class PostgresConnection {
    private PostgresConnection() {}

    /**
     * The base of the builder of each PostgreSQL config.
     *
     * @param <B> the builder's own type
     */
    public abstract static class Builder<B extends Builder<B>> extends ConfigBuilder<B> {
        private @Nullable DataSource borrowed;

        Builder() {}

        /**
         * Takes connections from the caller's pool, in place of an address and a login. The pool is never closed, and
         * each connection goes back with the session settings that it came with. They must be those of PostgreSQL's
         * driver, and not part of a transaction of the caller's.
         */
        public B dataSource(DataSource dataSource) {
            borrowed = dataSource;
            return self();
        }

        /** Takes a {@code jdbc:postgresql:} URL, with any of the driver's parameters, in place of a host, port and database. */
        public B jdbcUrl(String url) {
            return set("jdbc_url", url);
        }

        /** Names the server, without a port. It has no default. */
        public B host(String host) {
            return set("host", host);
        }

        /** The default is 5432. */
        public B port(int port) {
            return set("port", port);
        }

        /** Names the database. It has no default. */
        public B database(String name) {
            return set("dbname", name);
        }

        /** Names the role to log in as. It has no default. */
        public B user(String user) {
            return set("user", user);
        }

        /** Sets the user's password. By default none is sent. */
        public B password(String password) {
            return set("password", password);
        }

        /** Takes one of libpq's modes. The default, {@code verify-full}, checks the certificate and the host name. */
        public B sslMode(String mode) {
            return set("sslmode", mode);
        }

        /** Trusts the authorities in this PEM file. The default is {@code ~/.postgresql/root.crt}, or else the JVM's. */
        public B sslRootCertificate(Path file) {
            return set("sslrootcert", file.toString());
        }

        /** Cancels a statement that takes longer than this, by default an hour. */
        public B timeout(Duration timeout) {
            return set("timeout_seconds", timeout.toSeconds());
        }

        @Nullable
        DataSource borrowed() {
            return borrowed;
        }
    }
}
