package dev.tapline.td.internal.client;

import dev.tapline.config.Secret;
import dev.tapline.config.Settings;
import dev.tapline.internal.text.Redaction;
import dev.tapline.retry.RetryPolicy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Treasure Data.
 *
 * @param endpoint a scheme, host and port
 * @param headers their values may be credentials too
 * @param longestRetryAfter the longest pause that the server may ask for
 */
public record Connection(
        URI endpoint,
        Secret apiKey,
        Optional<Proxy> proxy,
        Map<String, Secret> headers,
        Optional<Path> trustedCertificates,
        Duration timeout,
        RetryPolicy retry,
        Duration longestRetryAfter) {
    private static final String DEFAULT_HOST = "api.treasuredata.com";
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]*");
    private static final Set<String> OWN_HEADERS =
            Set.of("authorization", "host", "content-length", "content-type", "transfer-encoding");
    private static final int LAST_PORT = 65_535;
    private static final int FEW_RETRIES = 2;

    record Proxy(URI address, Optional<String> user, Secret password) {}

    public static Connection read(Settings settings) {
        int retries = settings.integer("retry_limit", 0, 10_000, 20);
        int firstDelay = settings.integer("retry_initial_interval_millis", 0, Integer.MAX_VALUE, 1_000);
        int longestDelay = settings.integer("retry_max_interval_millis", 0, Integer.MAX_VALUE, 90_000);
        settings.example("apikey", "", "An API key that may write to the database");
        return new Connection(
                address(settings, "endpoint", true),
                headerValue(settings, "apikey", settings.requiredText("apikey")),
                proxy(settings.section("http_proxy")),
                headers(settings.section("additional_http_headers")),
                settings.parsed("ssl_ca_file", "a path", path -> Path.of(path.asText())),
                Duration.ofSeconds(settings.integer("request_timeout_seconds", 1, 86_400, 60)),
                RetryPolicy.exponential()
                        .maxAttempts(retries + 1)
                        .initialDelay(Duration.ofMillis(Math.max(1, firstDelay)))
                        .maxDelay(Duration.ofMillis(Math.max(1, longestDelay))),
                Duration.ofMillis((long) retries * longestDelay));
    }

    /** Returns this connection with little patience, for a preview, and for clearing up after a failed run. */
    Connection impatient() {
        RetryPolicy brief = retry.maxAttempts(FEW_RETRIES + 1);
        Duration pause = Collections.min(List.of(longestRetryAfter, Duration.ofSeconds(10)));
        return new Connection(endpoint, apiKey, proxy, headers, trustedCertificates, timeout, brief, pause);
    }

    /** A key that brings its own scheme, such as {@code Bearer}, is sent as it is. */
    String authorization() {
        return apiKey.reveal().contains(" ") ? apiKey.reveal() : "TD1 " + apiKey.reveal();
    }

    /** Hides the secrets that a server or proxy has echoed. */
    String redact(String text) {
        List<Secret> secrets = new ArrayList<>(List.of(apiKey));
        proxy.map(Proxy::password).ifPresent(secrets::add);
        secrets.addAll(headers.values());
        return Redaction.hide(text, secrets.stream().map(Secret::reveal));
    }

    private static Optional<Proxy> proxy(Settings settings) {
        if (settings.keys().isEmpty()) {
            return Optional.empty();
        }
        settings.requiredText("host");
        Optional<String> user = settings.text("user");
        Optional<Secret> password = settings.secret("password");
        if (password.isPresent() && user.isEmpty()) {
            settings.problem("user", "is required with a password");
        }
        // The plugin's manual spells the key both ways.
        URI address = address(settings, "host", settings.flag("useSsl").orElse(false));
        return Optional.of(new Proxy(address, user, password.orElse(new Secret(""))));
    }

    private static URI address(Settings settings, String key, boolean sslByDefault) {
        Optional<Boolean> ssl = settings.flag("use_ssl");
        String scheme = ssl.orElse(sslByDefault) ? "https" : "http";
        URI given = settings.parsed(
                        key,
                        "a host name, or a URL without a path",
                        v -> parse(scheme, v.asText().strip()))
                .orElse(URI.create(scheme + "://" + DEFAULT_HOST));
        if (ssl.isPresent() && !given.getScheme().equals(scheme)) {
            settings.problem("use_ssl", "contradicts the scheme in " + key);
        }
        int usualPort = given.getScheme().equals("https") ? 443 : 80;
        int port = settings.integer("port", 1, LAST_PORT, given.getPort() > 0 ? given.getPort() : usualPort);
        if (given.getPort() > 0 && given.getPort() != port) {
            settings.problem("port", "contradicts the port in " + key);
        }
        return URI.create(given.getScheme() + "://" + given.getHost() + ":" + port);
    }

    private static @Nullable URI parse(String scheme, String text) {
        URI uri = URI.create(text.contains("://") ? text.toLowerCase(Locale.ROOT) : scheme + "://" + text);
        boolean valid = uri.getHost() != null
                && List.of("http", "https").contains(uri.getScheme())
                && uri.getPort() <= LAST_PORT
                && uri.getUserInfo() == null
                && uri.getPath().length() <= 1;
        return valid ? uri : null;
    }

    private static Map<String, Secret> headers(Settings settings) {
        Map<String, Secret> headers = new LinkedHashMap<>();
        for (String name : settings.keys()) {
            if (!HEADER_NAME.matcher(name).matches() || OWN_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
                settings.problem(name, "is not a header that can be added");
            }
            headers.put(name, headerValue(settings, name, settings.text(name).orElse("")));
        }
        return headers;
    }

    private static Secret headerValue(Settings settings, String key, String value) {
        if (!HEADER_VALUE.matcher(value.strip()).matches()) {
            settings.problem(key, "must be one line of ASCII text");
        }
        return new Secret(value.strip());
    }
}
