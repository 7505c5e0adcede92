package dev.tapline.jdbc.internal;

import dev.tapline.config.Secret;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.redshift.RedshiftConnection;
import java.io.IOException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Says what a failure of the driver means, without the secrets that the server may quote. */
public final class SqlErrors {
    private static final Pattern PASSING_STATE = Pattern.compile("08...|57P0[123]|53300|40001|40P01");
    // 1023 is a serialization conflict, and 1018 a table that is newer than the transaction's snapshot.
    // The rest come from someone else's DDL, even on another table, since Redshift's catalog has no snapshots.
    private static final Pattern PASSING_MESSAGE =
            Pattern.compile("(ERROR: +)?(1023|1018|could not open relation with OID"
                    + "|[Rr]elation with OID \\d+ does not exist|table \\d+ dropped by concurrent transaction"
                    + "|could not complete because of conflict with concurrent transaction)\\b");
    private static final int SHORTEST_HIDDEN = 4;

    private SqlErrors() {}

    public static TaplineException explain(
            String action, RedshiftConnection connection, Duration timeout, SQLException fault, List<Secret> secrets) {
        // A pool that timed out wraps the reason why it could not connect.
        SQLException e =
                fault instanceof SQLTransientConnectionException && fault.getCause() instanceof SQLException cause
                        ? cause
                        : fault;
        String state = Objects.requireNonNullElse(
                e.getSQLState(), e instanceof SQLTransientConnectionException ? "08001" : "");
        String reason = hide(String.valueOf(e.getMessage()), secrets).strip();
        SQLException cause = new SQLException(reason, state, e.getErrorCode());
        cause.setStackTrace(e.getStackTrace());
        String cannot = "Cannot " + action + ": ";
        String cannotConnect = "Cannot connect to Redshift at " + connection + ": ";
        if (isCausedBy(e, UnknownHostException.class)) {
            return new ConfigException(cannotConnect + "there is no such host", cause);
        } else if (reason.startsWith("IAM error")) {
            return new ConfigException(cannotConnect + reason + ". Check the AWS credentials and their policy.", cause);
        } else if (state.startsWith("28")) {
            return new ConfigException(cannotConnect + "the user or password is wrong (" + reason + ")", cause);
        } else if (reason.contains("PermanentRedirect")) {
            return new ConfigException(cannot + reason + ". Set s3_region to the bucket's region.", cause);
        } else if (state.equals("3D000")) {
            return new ConfigException(cannotConnect + "there is no such database", cause);
        } else if (state.equals("08004") || isTlsRefusal(e, reason)) {
            return new ConfigException(cannotConnect + reason + " Check the host name and the setting ssl.", cause);
        } else if (state.equals("08001")) {
            return new TransientException(
                    cannotConnect + "the host is unreachable (" + reason + "). Check the host, port and network rules.",
                    cause);
        } else if (PASSING_STATE.matcher(state).matches()
                // The ring buffer of a caller's DataSource reports a cut connection under no telling state.
                || isCausedBy(e, IOException.class)
                || PASSING_MESSAGE.matcher(reason).lookingAt()) {
            return new TransientException(cannot + reason, cause);
        }
        return switch (state) {
            case "42501" -> new ConfigException(cannot + reason + ". Grant the user that privilege.", cause);
            case "57014" ->
                new ConfigException(
                        cannot + "the statement was cancelled or took over " + timeout.toSeconds() + " s (" + reason
                                + ")"
                                + (timeout.equals(connection.timeout())
                                        ? ". If it needs longer, raise timeout_seconds."
                                        : ""),
                        cause);
            default -> new DataException(cannot + reason, cause);
        };
    }

    private static boolean isTlsRefusal(SQLException e, String reason) {
        return reason.contains("could not be verified")
                || (isCausedBy(e, SSLException.class) && isCausedBy(e, GeneralSecurityException.class));
    }

    private static boolean isCausedBy(Throwable e, Class<? extends Throwable> kind) {
        return Stream.iterate(e, Objects::nonNull, Throwable::getCause).anyMatch(kind::isInstance);
    }

    private static String hide(String message, List<Secret> secrets) {
        String hidden = message;
        for (Secret secret : secrets) {
            if (secret.reveal().length() >= SHORTEST_HIDDEN) {
                hidden = hidden.replace(secret.reveal(), secret.toString());
            }
        }
        return hidden;
    }
}
