package dev.tapline.testkit.redshift;

import dev.tapline.testkit.redshift.wire.Fault;
import dev.tapline.testkit.redshift.wire.WireProxy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Keeps the latest statements, and hands out the faults that wait for them. */
final class Traffic implements WireProxy.Observer {
    private static final int MAX_STATEMENTS = 10_000;
    private static final int MAX_STATEMENT_CHARS = 4_096;

    private final Deque<String> statements = new ArrayDeque<>();
    private final Faults faults = new Faults();
    private volatile boolean singleNode;

    @Override
    public synchronized void received(String sql) {
        if (statements.size() == MAX_STATEMENTS) {
            statements.removeFirst();
        }
        statements.addLast(sql.substring(0, Math.min(sql.length(), MAX_STATEMENT_CHARS)));
    }

    @Override
    public Optional<Fault> faultFor(String sql) {
        return faults.take(sql);
    }

    @Override
    public boolean isSingleNode() {
        return singleNode;
    }

    void singleNode(boolean on) {
        singleNode = on;
    }

    synchronized List<String> statements() {
        return List.copyOf(statements);
    }

    synchronized void clearStatements() {
        statements.clear();
    }

    Faults faults() {
        return faults;
    }
}
