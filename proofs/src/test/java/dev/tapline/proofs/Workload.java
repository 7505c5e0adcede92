package dev.tapline.proofs;

import dev.tapline.internal.threads.Threads;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Concurrent writers on two tables. Every transaction keeps the sum of the accounts' balances at zero, so a copy that
 * is not as of a commit shows it. Each account's document is stored in TOAST.
 */
final class Workload implements AutoCloseable {
    static final List<String> TABLES = List.of("accounts", "events");

    private static final int WRITERS = 3;
    private static final int ACCOUNTS = 600;
    private static final int LONGEST_PAUSE_MILLIS = 200;

    private final LocalPostgres postgres;
    private final ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
    private final List<Future<?>> writers = new ArrayList<>();
    private final AtomicLong commits = new AtomicLong();
    private volatile boolean stopped;

    Workload(LocalPostgres postgres, long seed) {
        this.postgres = postgres;
        postgres.execute("""
                CREATE TABLE accounts (id int PRIMARY KEY, balance numeric(12,2), doc text);
                ALTER TABLE accounts ALTER doc SET STORAGE EXTERNAL;
                CREATE TABLE events (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), account int);
                INSERT INTO accounts SELECT n, 0, repeat(md5(n::text), 120) FROM generate_series(0, %d, 2) n""".formatted(2 * ACCOUNTS));
        for (int i = 0; i < WRITERS; i++) {
            Random random = new Random(seed * WRITERS + i);
            writers.add(threads.submit(() -> {
                write(random);
                return true;
            }));
        }
    }

    long commits() {
        return commits.get();
    }

    @Override
    public void close() {
        stopped = true;
        threads.shutdown();
        writers.forEach(Threads::resultOf);
    }

    private void write(Random random) throws InterruptedException, SQLException {
        while (!stopped) {
            try (Connection connection = postgres.connect();
                    Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                // At READ COMMITTED, a transfer locks an account whose key has just changed, and then misses it.
                connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                while (!stopped) {
                    for (int i = random.nextInt(4); i >= 0; i--) {
                        statement.execute(change(random));
                    }
                    // Others commit meanwhile, so that the order of commits is not that of the changes.
                    Thread.sleep(random.nextInt(LONGEST_PAUSE_MILLIS));
                    if (random.nextInt(10) == 0) {
                        connection.rollback();
                    } else {
                        connection.commit();
                        commits.incrementAndGet();
                    }
                }
            } catch (SQLException e) {
                // A key that is taken, a conflict, a deadlock, or the server's restart.
                if (!String.valueOf(e.getSQLState()).matches("23505|40001|40P01|08...|57P..")) {
                    throw e;
                }
                Thread.sleep(LONGEST_PAUSE_MILLIS);
            }
        }
    }

    private static String change(Random random) {
        int one = random.nextInt(2 * ACCOUNTS);
        int other = random.nextInt(2 * ACCOUNTS);
        String doc = "repeat(md5('" + random.nextInt() + "'), 120)";
        return switch (random.nextInt(8)) {
            case 0 -> "INSERT INTO accounts VALUES (" + one + ", 0, " + doc + ") ON CONFLICT DO NOTHING";
            case 1 -> "DELETE FROM accounts WHERE balance = 0 AND id = " + one;
            case 2 ->
                "UPDATE accounts SET id = %d WHERE id = %d AND NOT EXISTS (SELECT FROM accounts WHERE id = %1$d)"
                        .formatted(other, one);
            case 3 -> "UPDATE accounts SET doc = " + (random.nextBoolean() ? doc : "NULL") + " WHERE id = " + one;
            case 4, 5 -> """
                    WITH pair AS MATERIALIZED (SELECT id FROM accounts WHERE id >= %d ORDER BY id LIMIT 2 FOR UPDATE)
                    UPDATE accounts SET balance = balance + CASE WHEN id = (SELECT min(id) FROM pair) THEN 1.25 ELSE -1.25 END
                    WHERE id IN (TABLE pair) AND (SELECT count(*) FROM pair) = 2""".formatted(one);
            case 6 -> "INSERT INTO events (account) SELECT " + one + " FROM generate_series(1, 3)";
            default ->
                random.nextInt(20) == 0 ? "TRUNCATE events" : "DELETE FROM events WHERE account % 50 = " + one % 50;
        };
    }
}
