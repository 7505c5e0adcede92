package dev.tapline.jdbc.internal;

import java.sql.SQLException;
import java.util.regex.Pattern;

/** Redshift's system views can fail while another session drops a schema, even one that the query is not about. */
public final class CatalogRace {
    private static final int ATTEMPTS = 3;
    private static final String CONFLICT = "40001";
    private static final Pattern GONE = Pattern.compile("schema \".*\" does not exist");

    private CatalogRace() {}

    /** Runs queries that name no schema but in a literal, and reports that race as a conflict, which is transient. */
    public static <T> T asConflict(Session session, Database.Work<T> queries) throws SQLException {
        try {
            return queries.run(session);
        } catch (SQLException e) {
            throw isRace(e) ? new SQLException(e.getMessage(), CONFLICT, e) : e;
        }
    }

    /** Runs such queries outside a transaction, where they can be repeated at once. */
    public static <T> T retrying(Session session, Database.Work<T> queries) throws SQLException {
        for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
            try {
                return queries.run(session);
            } catch (SQLException e) {
                if (!isRace(e)) {
                    throw e;
                }
            }
        }
        return asConflict(session, queries);
    }

    private static boolean isRace(SQLException e) {
        return GONE.matcher(String.valueOf(e.getMessage())).find();
    }
}
