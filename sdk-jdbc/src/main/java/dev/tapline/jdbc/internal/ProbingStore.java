package dev.tapline.jdbc.internal;

import dev.tapline.data.ConfigException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.state.SavedState;
import dev.tapline.state.StateStore;
import dev.tapline.state.internal.JdbcStateStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/** The JDBC state store on the first of some drivers that one server lets in. It connects when first used. Thread-safe. */
final class ProbingStore implements StateStore {
    private static final String LOGIN_REFUSED = "28";

    private final List<Endpoint> endpoints;
    private final String name;
    private final String advice;
    private volatile JdbcStateStore store;
    private boolean connected;

    /** The advice follows a failure to connect. */
    ProbingStore(List<Endpoint> endpoints, String name, String advice) {
        this.endpoints = endpoints;
        this.name = name;
        this.advice = advice;
        this.store = new JdbcStateStore(endpoints.get(0).dataSource(), name);
    }

    @Override
    public SavedState load() {
        return connected().load();
    }

    @Override
    public boolean compareAndSet(SavedState next) {
        return connected().compareAndSet(next);
    }

    @Override
    public String location() {
        return store.location();
    }

    @Override
    public Optional<Scratch> scratch(String scratchName) {
        return connected().scratch(scratchName);
    }

    private synchronized StateStore connected() {
        List<TaplineException> failures = new ArrayList<>();
        for (int i = 0; !connected && i < endpoints.size(); i++) {
            Endpoint endpoint = endpoints.get(i);
            DataSource source = endpoint.dataSource();
            try {
                source.getConnection().close();
                store = new JdbcStateStore(source, name, endpoint.timeout());
                connected = true;
            } catch (SQLException e) {
                if (String.valueOf(e.getSQLState()).startsWith(LOGIN_REFUSED)) {
                    // This driver got through to the server, so it no longer matters why another did not.
                    failures.clear();
                }
                failures.add(SqlErrors.explain("connect", endpoint, endpoint.timeout(), e, endpoint.secrets()));
            }
        }
        if (connected) {
            return store;
        }
        String message = "Cannot reach the state " + location() + ". "
                + failures.stream().map(Throwable::getMessage).collect(Collectors.joining("; ")) + advice;
        throw failures.get(0) instanceof TransientException
                ? new TransientException(message, failures.get(0))
                : new ConfigException(message, failures.get(0));
    }
}
