package dev.tapline.jdbc.internal.any;

import dev.tapline.config.Secret;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.jdbc.internal.DriverSource;
import dev.tapline.jdbc.internal.Endpoint;
import java.io.Serializable;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The caller's DataSource, or a URL and a login for a driver on the class path. */
public final class Access implements Serializable {
    private static final String SQLITE = "jdbc:sqlite:";
    private static final Pattern SCHEME = Pattern.compile("jdbc:[\\w-]+:");
    private static final Pattern SECRET_IN_URL =
            Pattern.compile("(?i)(?:password|pwd|secret|token)\\w*=([^&;)]+)|//[^/:@]*:([^@]+)@|:[^/:@]+/([^@]+)@");

    private final transient @Nullable DataSource borrowed;
    private final @Nullable String url;
    private final Map<String, String> login = new HashMap<>();
    private final Duration timeout;

    /** The path of a SQLite file starts at the folder. */
    public Access(Settings settings, @Nullable DataSource borrowed, Path folder) {
        this.borrowed = borrowed;
        this.timeout = Endpoint.timeout(settings);
        Optional<String> given =
                settings.secret("jdbc_url").map(secret -> secret.reveal().strip());
        if (borrowed == null && !SCHEME.matcher(given.orElse("")).lookingAt()) {
            settings.problem("jdbc_url", "must be a URL like jdbc:mariadb://host:3306/database");
        }
        settings.example(
                "jdbc_url",
                "jdbc:mariadb://host:3306/shop",
                "Such as jdbc:mariadb://host:3306/shop, with its driver's jar in TAPLINE_CLASSPATH");
        settings.example("user", "tapline", "The user to log in as");
        settings.example("password", "", "The user's password");
        this.url = borrowed == null ? resolved(given.orElse(""), folder) : null;
        settings.text("user").ifPresent(user -> login.put("user", user));
        settings.secret("password").ifPresent(password -> login.put("password", password.reveal()));
    }

    private static String resolved(String url, Path folder) {
        boolean relative = url.matches(SQLITE + "(?!file:|\\w:[/\\\\])[\\w.].*");
        return relative ? SQLITE + folder.toAbsolutePath() + "/" + url.substring(SQLITE.length()) : url;
    }

    /** Returns a URL without its login and its parameters. */
    static String withoutSecrets(String url) {
        return url.split("[?;]", 2)[0]
                .replaceAll("(?i)(password|pwd|secret|token)\\w*=[^,)]*", "")
                .replaceFirst("^(jdbc:(?:[\\w-]+:)+(?://)?)(?!/).*@", "$1");
    }

    Optional<String> url() {
        return Optional.ofNullable(url).map(Access::withoutSecrets);
    }

    Duration timeout() {
        return timeout;
    }

    DataSource dataSource() {
        if (url == null) {
            return Optional.ofNullable(borrowed)
                    .orElseThrow(() ->
                            new ConfigException("A config with a DataSource cannot leave its JVM. Give a jdbc_url."));
        }
        Map<String, String> parameters = new HashMap<>(login);
        // Left to themselves, both would answer a mistyped path with a new and empty database.
        if (url.startsWith(SQLITE) && !url.contains("mode=")) {
            parameters.put("open_mode", "66");
        } else if (url.startsWith("jdbc:h2:") && !url.toUpperCase(Locale.ROOT).matches(".*(IFEXISTS|:MEM:).*")) {
            parameters.put("IFEXISTS", "TRUE");
        }
        return new DriverSource(driver(url), url, parameters);
    }

    // Redshift's driver takes PostgreSQL's URLs too, so one that is named in the URL goes first.
    private static Driver driver(String url) {
        String scheme = url.split(":", 3)[1];
        return DriverManager.drivers()
                .filter(driver -> accepts(driver, url))
                .max(Comparator.comparing(driver -> driver.getClass().getName().contains(scheme)))
                .orElseThrow(() -> new ConfigException("No JDBC driver takes URLs that start with jdbc:" + scheme
                        + ":. Put its jar on the class path; for the command line, in TAPLINE_CLASSPATH."));
    }

    private static boolean accepts(Driver driver, String url) {
        try {
            return driver.acceptsURL(url);
        } catch (SQLException e) {
            return false;
        }
    }

    List<Secret> secrets() {
        Stream<String> inUrl = SECRET_IN_URL
                .matcher(Objects.requireNonNullElse(url, ""))
                .results()
                .flatMap(found -> Stream.of(found.group(1), found.group(2), found.group(3)));
        return Stream.concat(inUrl, Stream.ofNullable(login.get("password")))
                .filter(Objects::nonNull)
                .map(Secret::new)
                .toList();
    }

    @Override
    public String toString() {
        return url().orElse("the given DataSource") + (login.containsKey("user") ? " as " + login.get("user") : "");
    }
}
