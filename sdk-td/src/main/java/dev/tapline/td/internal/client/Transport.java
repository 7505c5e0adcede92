package dev.tapline.td.internal.client;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.threads.ThreadPool;
import dev.tapline.internal.threads.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProxySelector;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.DefaultRedirectStrategy;
import org.apache.hc.client5.http.impl.auth.CredentialsProviderBuilder;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.ssl.SSLContexts;
import org.apache.hc.core5.util.Timeout;

/** Sends one HTTP request, once. Thread-safe. */
public final class Transport implements AutoCloseable {
    private static final int MOST_CONNECTIONS = 32;
    private static final int LONGEST_REPLY_BYTES = 64 << 20;
    private static final int SLOWEST_BYTES_A_SECOND = 10_000;

    /** A response. {@code retryAfter} is how long the server asks to be left alone; zero or less if it does not. */
    @SuppressWarnings("ArrayRecordComponent")
    record Reply(int status, byte[] body, Duration retryAfter) {}

    /** Follows only the redirects that keep a request's method. HttpClient never takes the key to another host. */
    private static final class SameRequestRedirects extends DefaultRedirectStrategy {
        @Override
        public boolean isRedirected(HttpRequest request, HttpResponse response, HttpContext context) {
            return (response.getCode() == 307 || response.getCode() == 308) && response.containsHeader("Location");
        }
    }

    private final Connection connection;
    private final CloseableHttpClient client;
    // A thread that is blocked on a socket ignores an interrupt, so callers wait for one of these.
    private final ThreadPool threads = new ThreadPool("tapline-td-http", MOST_CONNECTIONS);

    public Transport(Connection connection) {
        this.connection = connection;
        Timeout timeout = Timeout.of(connection.timeout());
        HttpClientBuilder builder = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setConnectionFactory(UnloggedConnection::create)
                        .setTlsSocketStrategy(connection
                                .trustedCertificates()
                                .map(file -> new DefaultClientTlsStrategy(trusting(file)))
                                .orElseGet(DefaultClientTlsStrategy::createSystemDefault))
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(timeout)
                                .setSocketTimeout(timeout)
                                .build())
                        .setMaxConnPerRoute(MOST_CONNECTIONS)
                        .setMaxConnTotal(MOST_CONNECTIONS)
                        .build())
                .setRedirectStrategy(new SameRequestRedirects())
                .setUserAgent("Tapline")
                .disableCookieManagement()
                .disableAutomaticRetries();
        if (connection.proxy().isPresent()) {
            useProxy(builder, connection.proxy().get());
        } else {
            builder.setRoutePlanner(new SystemDefaultRoutePlanner(ProxySelector.getDefault()));
        }
        this.client = builder.build();
    }

    Reply send(Request request) throws IOException {
        HttpUriRequestBase http =
                new HttpUriRequestBase(request.method(), connection.endpoint().resolve(request.path()));
        connection.headers().forEach((name, value) -> http.setHeader(name, value.reveal()));
        http.setHeader("Authorization", connection.authorization());
        request.body().ifPresent(http::setEntity);
        // A socket's timeout covers neither a stalled upload nor a reply that trickles.
        long bytes = request.body().map(HttpEntity::getContentLength).orElse(0L);
        long seconds = 3 * connection.timeout().toSeconds() + bytes / SLOWEST_BYTES_A_SECOND;
        try {
            FutureTask<Reply> reply = new FutureTask<>(() -> client.execute(http, Transport::read));
            threads.start(reply);
            return reply.get(seconds, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            http.cancel();
            throw Threads.cancelled();
        } catch (RejectedExecutionException e) {
            throw new CancellationException("The Treasure Data target has been closed");
        } catch (TimeoutException e) {
            http.cancel();
            throw new SocketTimeoutException("no reply in " + seconds + " seconds");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw Threads.unchecked(requireNonNull(e.getCause()));
        }
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
        threads.close();
    }

    private static Reply read(ClassicHttpResponse response) throws IOException {
        HttpEntity entity = response.getEntity();
        byte[] body = entity == null ? new byte[0] : entity.getContent().readNBytes(LONGEST_REPLY_BYTES);
        Header retryAfter = response.getFirstHeader("Retry-After");
        return new Reply(response.getCode(), body, retryAfter == null ? Duration.ZERO : pause(retryAfter.getValue()));
    }

    private static Duration pause(String retryAfter) {
        if (retryAfter.matches("[0-9]{1,12}")) {
            return Duration.ofSeconds(Long.parseLong(retryAfter));
        }
        Instant until = DateUtils.parseStandardDate(retryAfter);
        return until == null ? Duration.ZERO : Duration.between(Instant.now(), until);
    }

    private static void useProxy(HttpClientBuilder builder, Connection.Proxy proxy) {
        HttpHost host = HttpHost.create(proxy.address());
        builder.setProxy(host);
        char[] password = proxy.password().reveal().toCharArray();
        proxy.user()
                .map(user -> CredentialsProviderBuilder.create()
                        .add(host, user, password)
                        .build())
                .ifPresent(builder::setDefaultCredentialsProvider);
    }

    private static SSLContext trusting(Path pem) {
        try (InputStream in = Files.newInputStream(pem)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("ca" + trusted.size(), certificate);
            }
            if (trusted.size() == 0) {
                throw new IOException("it holds no certificate");
            }
            return SSLContexts.custom().loadTrustMaterial(trusted, null).build();
        } catch (IOException | GeneralSecurityException e) {
            throw new ConfigException("Cannot read ssl_ca_file " + pem + ": " + e, e);
        }
    }
}
