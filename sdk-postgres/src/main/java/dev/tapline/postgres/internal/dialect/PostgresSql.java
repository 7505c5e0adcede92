package dev.tapline.postgres.internal.dialect;

import dev.tapline.jdbc.internal.Dialect;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.postgresql.util.GT;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL's literals, and what its sessions need. */
public final class PostgresSql implements Dialect {
    public static final PostgresSql DIALECT = new PostgresSql();

    /** These fix the text of every value, whatever the server, the role or the JVM prefer. */
    private static final Map<String, String> SESSION = Map.of(
            "timezone", "UTC",
            "extra_float_digits", "3",
            "intervalstyle", "postgres",
            "bytea_output", "hex");

    private static final Set<String> SNAPSHOT_ROUTINES = Set.of("ImportSnapshot", "SetTransactionSnapshot");
    private static final String TLS_ADVICE = "Name the server's root certificate in sslrootcert, or set sslmode to"
            + " require to encrypt without checking it.";
    private static final Map<String, String> LOGIN_ADVICE = Map.of(
            translated("The server does not support SSL."),
            "If the network is trusted, set sslmode to disable.",
            "PKIX path",
            TLS_ADVICE,
            "SSL root certificate",
            TLS_ADVICE,
            "could not be verified",
            "Use the host name in the server's certificate, or set sslmode to verify-ca.",
            "pg_hba.conf",
            "Let this user in from this host in pg_hba.conf, or check sslmode.",
            "SCRAM-based authentication, but",
            "Set password.",
            translated("The server requested password-based authentication, but no password was provided."),
            "Set password.",
            "permission denied for database",
            "Grant the user CONNECT on the database.");

    private PostgresSql() {}

    @Override
    public String product() {
        return "PostgreSQL";
    }

    @Override
    public int defaultPort() {
        return DriverSettings.DEFAULT_PORT;
    }

    /** The escape form means the same whatever {@code standard_conforming_strings} is. */
    @Override
    public String literal(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.indexOf('\\') < 0 ? quoted : "E" + quoted.replace("\\", "\\\\");
    }

    @Override
    public Map<String, String> sessionSettings() {
        return SESSION;
    }

    @Override
    public boolean commitsByStatement() {
        return false;
    }

    /** The driver's message has a line for each field of the server's, the position in the statement among them. */
    @Override
    public SQLException clarify(SQLException fault) {
        ServerErrorMessage error = fault instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        String reason = error == null
                ? String.valueOf(fault.getMessage())
                : error.getMessage() + (error.getDetail() == null ? "" : " (" + error.getDetail() + ")");
        // The connection that held a shared snapshot has gone, and a new plan takes another.
        boolean lostSnapshot = error != null && SNAPSHOT_ROUTINES.contains(String.valueOf(error.getRoutine()));
        return new SQLException(
                reason.strip().replaceAll("\\s*\\R\\s*", " ").replaceFirst("\\.$", ""),
                lostSnapshot ? "40001" : fault.getSQLState(),
                fault);
    }

    @Override
    public Optional<String> loginAdvice(String reason) {
        return LOGIN_ADVICE.entrySet().stream()
                .filter(advice -> reason.contains(advice.getKey()))
                .map(Map.Entry::getValue)
                .findAny();
    }

    @Override
    public Optional<String> configAdvice(String reason) {
        return Optional.empty();
    }

    /** The driver words its own errors in the JVM's language. */
    private static String translated(String message) {
        return GT.tr(message).replaceFirst("\\.$", "");
    }
}
