package dev.tapline.postgres.internal.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.config.Secret;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import java.io.File;
import java.io.Serializable;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * The connection settings, however they were given, as the driver takes them.
 *
 * @param hosts one or more of {@code host:port}, with commas between them
 * @param parameters the driver's, which never print because some are secret
 */
record DriverSettings(String hosts, String database, Map<String, String> parameters) implements Serializable {
    static final int DEFAULT_PORT = 5432;

    private static final int LOGIN_SECONDS = 60;
    private static final int LEAST_LOGIN_SECONDS = 2;
    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[[0-9a-fA-F:]+]");
    private static final Pattern URL = Pattern.compile(
            "(?:jdbc:)?postgres(?:ql)?(?:\\+\\w+)?://(?:([^:@/]*)(?::([^@/]*))?@)?([\\w.:,\\[\\]-]+)/([^?]+)(?:\\?(.*))?");
    private static final List<String> SSL_MODES =
            List.of("verify-full", "verify-ca", "require", "prefer", "allow", "disable");

    static DriverSettings read(Settings settings, Duration timeout) {
        ignore(settings);
        settings.example("host", "db.example.com", "The server's name");
        settings.example("port", DEFAULT_PORT, "The server's port");
        settings.example("dbname", "shop", "The database");
        settings.example("user", "tapline", "The user to log in as");
        settings.example("password", "", "The user's password");
        settings.example("sslmode", "verify-full", "Use disable for a server without TLS");
        DriverSettings given = Stream.of("jdbc_url", "sqlalchemy_url")
                .filter(key -> settings.secret(key).isPresent())
                .findFirst()
                .map(key -> fromUrl(settings, key))
                .orElseGet(() -> fromParts(settings));
        long login = Math.min(LOGIN_SECONDS, timeout.toSeconds() + LEAST_LOGIN_SECONDS);
        Map<String, String> parameters = new HashMap<>(Map.of(
                "ApplicationName",
                "Tapline",
                "tcpKeepAlive",
                "true",
                // The first lets an interrupt end a login. The second ends the driver's thread for it.
                "loginTimeout",
                Long.toString(login + 1),
                "socketTimeout",
                Long.toString(login)));
        parameters.putAll(given.parameters);
        settings.text("user").ifPresent(user -> parameters.put("user", user));
        for (String key : List.of("password", "sslpassword")) {
            settings.secret(key).ifPresent(secret -> parameters.put(key, secret.reveal()));
        }
        Server.FILE_SETTINGS.forEach(key -> settings.text(key).ifPresent(file -> parameters.put(key, file)));
        settings.text("ssl_certificate_authority").ifPresent(file -> parameters.putIfAbsent("sslrootcert", file));
        if (!parameters.containsKey("user")) {
            settings.problem("user", "is required");
        }
        parameters.put("sslmode", sslMode(settings, given.parameters));
        return new DriverSettings(given.hosts, given.database, Map.copyOf(parameters));
    }

    /** Accepts the settings that a caller's DataSource makes needless. */
    static void ignore(Settings settings) {
        settings.ignore("jdbc_url", "sqlalchemy_url", "host", "port", "dbname", "database", "user", "password");
        settings.ignore("ssl", "ssl_enable", "sslmode", "ssl_mode", "sslpassword", "ssl_certificate_authority");
        Server.FILE_SETTINGS.forEach(settings::ignore);
    }

    private static String sslMode(Settings settings, Map<String, String> inUrl) {
        Optional<String> mode = settings.choice("sslmode", SSL_MODES).or(() -> settings.choice("ssl_mode", SSL_MODES));
        Optional<Boolean> on = settings.flag("ssl").or(() -> settings.flag("ssl_enable"));
        if (on.isPresent() && on.get() && mode.equals(Optional.of("disable"))) {
            settings.problem("sslmode", "cannot be disable while ssl is true");
        }
        return mode.or(() -> Optional.ofNullable(inUrl.get("sslmode")))
                .orElse(on.orElse(!"false".equals(inUrl.get("ssl"))) ? "verify-full" : "disable");
    }

    private static DriverSettings fromParts(Settings settings) {
        String host = settings.requiredText("host").strip();
        if (!host.isEmpty() && !HOST.matcher(host).matches()) {
            settings.problem("host", "must be a host name alone, without a port or database");
        }
        return new DriverSettings(
                host + ":" + settings.integer("port", 1, 65_535, DEFAULT_PORT),
                settings.text("dbname")
                        .or(() -> settings.text("database"))
                        .orElseGet(() -> settings.requiredText("dbname")),
                Map.of());
    }

    private static DriverSettings fromUrl(Settings settings, String key) {
        Stream.of("host", "dbname", "database")
                .filter(part -> settings.text(part).isPresent())
                .forEach(part -> settings.problem(part, "cannot be given together with " + key));
        return settings.parsed(key, "a URL like jdbc:postgresql://host:5432/database", url -> parse(url.asText()))
                .orElse(new DriverSettings("", "", Map.of("user", "")));
    }

    static @Nullable DriverSettings parse(String url) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            return null;
        }
        Map<String, String> parameters = new HashMap<>();
        // Before the host, a plus sign is itself.
        Optional.ofNullable(parts.group(1)).ifPresent(user -> parameters.put("user", decode(user.replace("+", "%2B"))));
        Optional.ofNullable(parts.group(2))
                .ifPresent(password -> parameters.put("password", decode(password.replace("+", "%2B"))));
        for (String parameter : Objects.requireNonNullElse(parts.group(5), "").split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (!parameter.isEmpty()) {
                parameters.put(pair[0], pair.length == 1 ? "" : decode(pair[1]));
            }
        }
        return new DriverSettings(parts.group(3), decode(parts.group(4)), parameters);
    }

    private static String decode(String text) {
        return URLDecoder.decode(text, UTF_8);
    }

    /** Returns the driver's URL, without parameters. */
    String address() {
        return "jdbc:postgresql://" + hosts + "/" + URLEncoder.encode(database, UTF_8);
    }

    /** Returns the parameters for this machine, which may not be the one that read the config. */
    Map<String, String> parametersHere() {
        for (String key : Server.FILE_SETTINGS) {
            if (parameters.containsKey(key) && !new File(parameters.get(key)).canRead()) {
                throw new ConfigException("Cannot read the file that " + key + " names: " + parameters.get(key));
            }
        }
        Map<String, String> here = new HashMap<>(parameters);
        if (parameters.getOrDefault("sslmode", "").startsWith("verify")
                && Server.FILE_SETTINGS.stream().noneMatch(parameters::containsKey)
                && !new File(System.getProperty("user.home"), ".postgresql/root.crt").exists()) {
            // The driver's own factory would not look at the authorities that the JVM trusts.
            here.putIfAbsent("sslfactory", DefaultJavaSSLFactory.class.getName());
        }
        return here;
    }

    List<Secret> secrets() {
        return Stream.of("password", "sslpassword")
                .map(parameters::get)
                .filter(Objects::nonNull)
                .map(Secret::new)
                .toList();
    }

    @Override
    public String toString() {
        return hosts + "/" + database + " as " + parameters.get("user");
    }
}
