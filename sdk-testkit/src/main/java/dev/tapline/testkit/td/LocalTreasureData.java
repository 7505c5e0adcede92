package dev.tapline.testkit.td;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.tapline.data.Json;
import dev.tapline.testkit.server.StandIn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Treasure Data's table and bulk import API in this JVM, on loopback, with all data in memory. Safe for use from several
 * threads. The methods that name a table throw if it does not exist, except {@link #rows}.
 *
 * <p>In a static {@code @RegisterExtension} field it closes after the class's last test. Until it is closed its threads
 * keep the JVM alive.
 */
public final class LocalTreasureData extends StandIn {
    private static final String HOST = "127.0.0.1";
    private static final String API_KEY = "1/" + "0123456789".repeat(4);

    private final Account account = new Account();
    private final Front front = new Front(account, API_KEY);
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> new Thread(work, "local-td"));
    private final HttpServer server;

    private LocalTreasureData(HttpServer server) {
        this.server = server;
        server.createContext("/v3/", front);
        server.setExecutor(threads);
        server.start();
    }

    /** Starts a plain HTTP server with no databases on a free port. */
    public static LocalTreasureData start() {
        try {
            return new LocalTreasureData(HttpServer.create(freePort(), 0));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start the local Treasure Data", e);
        }
    }

    /** Starts an HTTPS server, whose clients must trust the certificate. */
    public static LocalTreasureData start(LoopbackCertificate certificate) {
        try {
            HttpsServer server = HttpsServer.create(freePort(), 0);
            server.setHttpsConfigurator(new HttpsConfigurator(certificate.serverContext()));
            return new LocalTreasureData(server);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start the local Treasure Data", e);
        }
    }

    private static InetSocketAddress freePort() throws IOException {
        return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
    }

    public String host() {
        return HOST;
    }

    public int port() {
        return server.getAddress().getPort();
    }

    /** The only key that the server accepts. */
    public String apiKey() {
        return API_KEY;
    }

    /** The settings with which the target reaches this server, in a map that may be added to. It lacks a database. */
    public Map<String, Object> settings() {
        return new LinkedHashMap<>(
                Map.of("apikey", API_KEY, "endpoint", HOST, "port", port(), "use_ssl", server instanceof HttpsServer));
    }

    /** Creates a table, and its database if need be. A column is {@code [key, type]} or {@code [key, type, alias]}. */
    public void createTable(String database, String table, List<List<String>> columns) {
        synchronized (account) {
            if (!account.databases.containsKey(database)) {
                account.createDatabase(database);
            }
            account.createTable(database, table).updateSchema(Json.of(columns).toString());
        }
    }

    public void deleteTable(String database, String table) {
        synchronized (account) {
            account.delete(account.table(database, table));
        }
    }

    /** Returns the names of a database's tables; none if there is no such database. */
    public List<String> tables(String database) {
        synchronized (account) {
            return List.copyOf(
                    account.databases.getOrDefault(database, Map.of()).keySet());
        }
    }

    /** Returns a table's columns in order, each as {@code [key, type, alias]}. */
    public List<List<String>> schema(String database, String table) {
        synchronized (account) {
            return account.table(database, table).schema();
        }
    }

    /**
     * Returns the committed records as they were sent; none if there is no such table. A value is null, a Boolean,
     * Long, Double or String, or a List or Map of these.
     */
    public List<Map<String, @Nullable Object>> rows(String database, String table) {
        synchronized (account) {
            return tables(database).contains(table) ? List.copyOf(account.table(database, table).rows) : List.of();
        }
    }

    /** Returns for how many days a table keeps its rows, if that is limited. */
    public Optional<Long> expireDays(String database, String table) {
        synchronized (account) {
            return Optional.ofNullable(account.table(database, table).expireDays);
        }
    }

    public void setExpireDays(String database, String table, long days) {
        synchronized (account) {
            account.table(database, table).expireDays = days;
        }
    }

    /** Returns the names of the bulk import sessions. */
    public List<String> sessions() {
        synchronized (account) {
            return List.copyOf(account.sessions.keySet());
        }
    }

    public void createSession(String name, String database, String table) {
        synchronized (account) {
            account.createSession(name, account.table(database, table));
        }
    }

    /** Deletes a session, as its expiry would. */
    public void expireSession(String name) {
        synchronized (account) {
            account.sessions.remove(name);
        }
    }

    /** Kills a session's perform job, which leaves the session performing for good. Throws if it is not performing. */
    public void killJob(String session) {
        synchronized (account) {
            account.session(session).killJob();
        }
    }

    /** Leaves a session's status out of so many replies. Throws if there is no such session. */
    public void hideStatus(String session, int replies) {
        synchronized (account) {
            account.session(session).hideStatus(replies);
        }
    }

    /** Sets how many times a session shows as performing or committing before that ends. The default is 1. */
    public void setPollsAJob(int polls) {
        synchronized (account) {
            account.pollsAJob = polls;
        }
    }

    /** Adds a fault. Where several would strike one call, the last added does. */
    public void inject(Fault fault) {
        front.inject(fault);
    }

    public void clearFaults() {
        front.clearFaults();
    }

    /** Returns the requests so far in order of arrival, those that failed included. */
    public List<Call> calls() {
        return front.calls();
    }

    /** Returns the requests of one {@linkplain Call#action action}. */
    public List<Call> calls(String action) {
        return calls().stream().filter(call -> call.action().equals(action)).toList();
    }

    /** Forgets all data, faults and requests. */
    public void reset() {
        front.clearFaults();
        front.clearCalls();
        synchronized (account) {
            account.databases.clear();
            account.sessions.clear();
            account.pollsAJob = 1;
        }
    }

    @Override
    protected void stop() {
        server.stop(0);
        threads.shutdownNow();
    }
}
