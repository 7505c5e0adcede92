package dev.tapline.redshift.internal.dialect;

import static java.util.Map.entry;

import dev.tapline.config.Settings;
import dev.tapline.internal.text.Names;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the connection settings, however they are given, into one URL with the driver's parameters. */
final class DriverSettings {
    static final int DEFAULT_PORT = 5439;

    private static final int LOGIN_SECONDS = 120;
    private static final int LEAST_LOGIN_SECONDS = 2;
    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[[0-9a-fA-F:]+]");
    private static final List<String> SSL_MODES = List.of("verify-full", "verify-ca", "require", "disable");
    private static final String NO_CHECKS = "com.amazon.redshift.ssl.NonValidatingFactory";
    private static final Map<String, String> IAM_PARAMETERS = Map.ofEntries(
            entry("cluster_id", "clusterid"),
            entry("workgroup", "serverlessworkgroup"),
            entry("iam_endpoint_url", "endpointurl"),
            entry("aws_access_key_id", "accesskeyid"),
            entry("aws_secret_access_key", "secretaccesskey"),
            entry("aws_session_token", "sessiontoken"),
            entry("aws_profile", "profile"));

    private final Settings settings;
    private final Map<String, String> parameters = new HashMap<>();

    private DriverSettings(Settings settings) {
        this.settings = settings;
    }

    static JdbcUrl read(Settings settings, Duration timeout) {
        return new DriverSettings(settings).url(timeout);
    }

    /** Accepts the settings that a caller's DataSource makes needless. */
    static void ignore(Settings settings) {
        settings.ignore(
                "jdbc_url", "host", "port", "dbname", "user", "password", "ssl", "sslmode", "sslrootcert", "iam");
        IAM_PARAMETERS.keySet().forEach(settings::ignore);
    }

    private JdbcUrl url(Duration timeout) {
        ignore(settings);
        settings.example("host", "example.redshift.amazonaws.com", "The endpoint's name, without its port");
        settings.example("port", DEFAULT_PORT, "The endpoint's port");
        settings.example("dbname", "dev", "The database");
        settings.example("user", "tapline", "The user to log in as");
        settings.example("password", "", "The user's password");
        boolean asksIam = settings.flag("iam")
                .orElse(settings.text("cluster_id")
                        .or(() -> settings.text("workgroup"))
                        .isPresent());
        JdbcUrl given = settings.text("jdbc_url").isPresent() ? fromUrl() : fromParts(asksIam);
        boolean iam = asksIam || given.iam();
        parameters.put("applicationname", "Tapline");
        parameters.put("connecttimeout", "30");
        // The first lets an interrupt end a login. The second ends the driver's thread for it, and sessions set their
        // own.
        long login = Math.min(LOGIN_SECONDS, timeout.toSeconds() + LEAST_LOGIN_SECONDS);
        parameters.put("logintimeout", Long.toString(login + 1));
        parameters.put("sockettimeout", Long.toString(login));
        parameters.putAll(given.parameters());
        if (iam) {
            iamLogin();
        } else {
            passwordLogin();
        }
        tls(given, iam);
        // With the ring buffer, a cut connection can pass for the end of a result.
        parameters.put("enablefetchringbuffer", "false");
        // Without this, commit() after a failed statement rolls back and returns normally.
        parameters.put("raiseexceptiononsilentrollback", "true");
        return new JdbcUrl(iam, given.server(), given.database(), Map.copyOf(parameters));
    }

    private JdbcUrl fromUrl() {
        Stream.of("host", "port", "dbname")
                .filter(key -> settings.text(key).isPresent())
                .forEach(key -> settings.problem(key, "cannot be given together with jdbc_url"));
        return settings.parsed(
                        "jdbc_url",
                        "a URL like jdbc:redshift://host:5439/database",
                        text -> JdbcUrl.parse(text.asText()))
                .orElse(new JdbcUrl(false, "", "", Map.of()));
    }

    private JdbcUrl fromParts(boolean iam) {
        Optional<String> cluster = settings.text("cluster_id");
        String server;
        if (iam && cluster.isPresent() && settings.text("host").isEmpty()) {
            server = cluster.get() + ":" + settings.requiredText("aws_region");
        } else {
            String host = settings.requiredText("host").strip();
            if (!host.isEmpty() && !HOST.matcher(host).matches()) {
                settings.problem("host", "must be a host name alone, without a port or database");
            }
            server = host + ":" + settings.integer("port", 1, 65_535, DEFAULT_PORT);
        }
        return new JdbcUrl(iam, server, settings.requiredText("dbname"), Map.of());
    }

    private void passwordLogin() {
        for (String key : List.of("user", "password")) {
            copy(key, key);
            if (!parameters.containsKey(key)) {
                settings.problem(key, "is required");
            }
        }
    }

    private void iamLogin() {
        IAM_PARAMETERS.forEach(this::copy);
        copy("aws_region", "region");
        copy("user", "dbuser");
        if (parameters.containsKey("serverlessworkgroup")) {
            parameters.put("isserverless", "true");
        } else if (Stream.of("dbuser", "user", "plugin_name").noneMatch(parameters::containsKey)) {
            // The database user is then derived from the IAM identity.
            parameters.putIfAbsent("groupfederation", "true");
        }
    }

    private void tls(JdbcUrl given, boolean iam) {
        copy("sslrootcert", "sslrootcert");
        // The driver's default checks the certificate but not the host name.
        boolean unchecked =
                given.parameter("sslfactory").filter(NO_CHECKS::equals).isPresent();
        String mode = settings.text("sslmode")
                .or(() -> given.parameter("sslmode"))
                .orElse(unchecked ? "require" : SSL_MODES.get(0));
        if (!SSL_MODES.contains(mode)) {
            settings.problem("sslmode", "must be one of " + Names.list(SSL_MODES));
        }
        boolean on = settings.flag("ssl")
                .or(() -> given.parameter("ssl").map(value -> !value.equalsIgnoreCase("false")))
                .orElse(!mode.equals("disable"));
        if (iam && !on) {
            settings.problem("ssl", "must be on for an IAM login");
        }
        parameters.put("ssl", Boolean.toString(on));
        parameters.remove("sslmode");
        // The driver knows only the two modes that verify, and refuses them beside the factory that does not.
        parameters.remove("sslfactory", NO_CHECKS);
        if (on && !mode.equals("require")) {
            parameters.put("sslmode", mode.equals("disable") ? SSL_MODES.get(0) : mode);
        } else if (on && parameters.containsKey("sslrootcert")) {
            // As in libpq, a root certificate that is given is used.
            parameters.put("sslmode", "verify-ca");
        } else if (on) {
            parameters.putIfAbsent("sslfactory", NO_CHECKS);
        }
    }

    private void copy(String setting, String parameter) {
        settings.text(setting).ifPresent(value -> parameters.put(parameter, value));
    }
}
