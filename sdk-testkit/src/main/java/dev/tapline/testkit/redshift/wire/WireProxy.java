package dev.tapline.testkit.redshift.wire;

import dev.tapline.testkit.postgres.internal.PostgresLogin;
import dev.tapline.testkit.redshift.sql.Plan;
import dev.tapline.testkit.redshift.sql.SqlError;
import dev.tapline.testkit.redshift.sql.SqlText;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens on loopback and gives each client a thread and a PostgreSQL session. */
public final class WireProxy implements Closeable {
    /** The address that the proxy listens on. */
    public static final String HOST = "127.0.0.1";

    private static final Logger LOG = LoggerFactory.getLogger(WireProxy.class);
    private static final int BACKLOG = 128;
    private static final long STOP_MILLIS = 10_000;

    private final ServerSocket listener;
    private final PostgresLogin login;
    private final Function<SqlText, Plan> planner;
    private final Observer observer;
    private final Set<Channel> channels = ConcurrentHashMap.newKeySet();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Tls tls;

    /** Sees the clients' statements, on the sessions' threads. */
    public interface Observer {
        /** Called each time that a statement is run or refused. */
        void received(String sql);

        /** Called just before a statement runs. */
        Optional<Fault> faultFor(String sql);

        /** Whether a fetch is limited as on a cluster of one node. */
        boolean isSingleNode();
    }

    private WireProxy(PostgresLogin login, Function<SqlText, Plan> planner, Observer observer) throws IOException {
        this.listener = new ServerSocket(0, BACKLOG, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        this.login = login;
        this.planner = planner;
        this.observer = observer;
    }

    /** Starts on a free port. Clients log in with the database, user and password of {@code login}. */
    public static WireProxy start(PostgresLogin login, Function<SqlText, Plan> planner, Observer observer)
            throws IOException {
        var proxy = new WireProxy(login, planner, observer);
        proxy.spawn("listener", proxy::accept);
        return proxy;
    }

    /** The port that the proxy listens on. */
    public int port() {
        return listener.getLocalPort();
    }

    /** From now on agrees to TLS, and returns the certificate in PEM. */
    public synchronized String offerTls() throws IOException, GeneralSecurityException {
        Tls offered = tls;
        if (offered == null) {
            offered = Tls.create();
            tls = offered;
        }
        return offered.certificatePem();
    }

    private void spawn(String role, Runnable work) {
        var thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } finally {
                        threads.remove(Thread.currentThread());
                    }
                },
                "local-redshift-" + port() + "-" + role);
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                spawn("session", () -> serve(socket));
            } catch (IOException e) {
                LOG.debug("Accepted no connection", e);
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            var client = new Channel(socket);
            channels.add(client);
            try {
                converse(client);
                client.hangUp();
            } finally {
                channels.remove(client);
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("A connection ended", e);
        } catch (GeneralSecurityException | SQLException | RuntimeException e) {
            LOG.error("A LocalRedshift session failed", e);
        }
    }

    private void converse(Channel client) throws IOException, GeneralSecurityException, SQLException {
        Channel server = Channel.to(login);
        channels.add(server);
        try (server) {
            // close() may have passed over these channels before they were added.
            if (!listener.isClosed()) {
                Handshake.perform(client, server, login, tls)
                        .ifPresent(user -> new Session(client, server, planner, observer).serve(user));
            }
        } catch (SqlError refusal) {
            client.write(Reports.fatal(refusal));
        } catch (Portal.Cut cut) {
            LOG.debug("Cut a connection, as a fault asked");
        } finally {
            channels.remove(server);
        }
    }

    /** Ends every connection and waits for the threads. */
    @Override
    public void close() throws IOException {
        listener.close();
        for (Channel channel : channels) {
            channel.close();
        }
        try {
            for (Thread thread : threads) {
                thread.join(STOP_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
