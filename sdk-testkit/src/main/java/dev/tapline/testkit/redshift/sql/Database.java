package dev.tapline.testkit.redshift.sql;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL session behind one client. SQL here is PostgreSQL's, and a failure is a {@link SqlError}. */
public interface Database {
    /** Where PostgreSQL remembers {@code enable_case_sensitive_identifier}. */
    String CASE_SENSITIVE = "redshift.enable_case_sensitive_identifier";

    /** A column of a result. */
    record ResultColumn(String name, boolean isSuper, boolean isFloat) {}

    /** Runs a query and passes on its columns, then each row in Redshift's text forms, with null for NULL. */
    void stream(String sql, Consumer<List<ResultColumn>> columns, Consumer<List<@Nullable String>> rows);

    /** Whether quoted names keep their case in this session. */
    default boolean isCaseSensitive() {
        return Set.of("true", "on", "1")
                .contains(run("SHOW " + CASE_SENSITIVE).get(0).get(0));
    }

    /** Runs a statement and returns its rows as text, with NULL as the empty string. */
    List<List<String>> run(String sql);

    /** Runs {@code COPY ... FROM STDIN} with what {@code rows} writes. If that throws, the transaction is aborted. */
    void copyIn(String sql, Consumer<Consumer<byte[]>> rows);

    /** Whether the client has begun a transaction and not ended it. */
    boolean inTransaction();

    /** Tells the client something that is not an error. */
    void notice(String message);

    /** Runs a query for one boolean. */
    default boolean isTrue(String query) {
        return run(query).equals(List.of(List.of("t")));
    }
}
