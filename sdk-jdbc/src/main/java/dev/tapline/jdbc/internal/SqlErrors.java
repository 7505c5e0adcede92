package dev.tapline.jdbc.internal;

import dev.tapline.config.Secret;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.internal.sql.TransientErrors;
import dev.tapline.internal.text.Redaction;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** Says what a failure of the driver means, without the secrets that the server may quote. */
public final class SqlErrors {

    private SqlErrors() {}

    public static TaplineException explain(
            String action, Endpoint endpoint, Duration timeout, SQLException fault, List<Secret> secrets) {
        // A pool that timed out wraps the reason why it could not connect.
        SQLException inner =
                fault instanceof SQLTransientConnectionException && fault.getCause() instanceof SQLException why
                        ? why
                        : fault;
        SQLException e = endpoint.dialect().clarify(inner);
        String state = Objects.requireNonNullElse(
                e.getSQLState(), e instanceof SQLTransientConnectionException ? "08001" : "");
        String reason = Redaction.hide(
                        String.valueOf(e.getMessage()), secrets.stream().map(Secret::reveal))
                .strip();
        SQLException cause = new SQLException(reason, state, e.getErrorCode());
        cause.setStackTrace(e.getStackTrace());
        String cannot = "Cannot " + action + ": ";
        String cannotConnect = "Cannot connect to " + endpoint.dialect().product() + " at " + endpoint + ": ";
        Optional<String> loginAdvice = endpoint.dialect().loginAdvice(reason);
        Optional<String> configAdvice = endpoint.dialect().configAdvice(reason);
        if (TransientErrors.isCausedBy(e, UnknownHostException.class)) {
            return new ConfigException(cannotConnect + "there is no such host", cause);
        } else if (loginAdvice.isPresent()) {
            return new ConfigException(cannotConnect + reason + ". " + loginAdvice.get(), cause);
        } else if (state.startsWith("28")) {
            return new ConfigException(cannotConnect + "the user or password is wrong (" + reason + ")", cause);
        } else if (configAdvice.isPresent()) {
            return new ConfigException(cannot + reason + ". " + configAdvice.get(), cause);
        } else if (state.equals("3D000")) {
            return new ConfigException(cannotConnect + "there is no such database", cause);
        } else if (state.equals("08004") || isTlsRefusal(e, reason)) {
            return new ConfigException(
                    cannotConnect + reason + " Check the host name, sslrootcert and the setting ssl.", cause);
        } else if (state.equals("08001")) {
            return new TransientException(
                    cannotConnect + "the host is unreachable (" + reason + "). Check the host, port and network rules.",
                    cause);
        } else if (TransientErrors.includes(e)) {
            return new TransientException(cannot + reason, cause);
        } else if (state.equals("42501")) {
            return new ConfigException(cannot + reason + ". Grant the user that privilege.", cause);
        } else if (state.equals("57014")) {
            String advice = timeout.equals(endpoint.timeout()) ? ". If it needs longer, raise timeout_seconds." : "";
            String what = "the statement was cancelled or took over " + timeout.toSeconds() + " s (" + reason + ")";
            return new ConfigException(cannot + what + advice, cause);
        }
        return new DataException(cannot + reason, cause);
    }

    private static boolean isTlsRefusal(SQLException e, String reason) {
        return reason.contains("could not be verified")
                || (TransientErrors.isCausedBy(e, SSLException.class)
                        && TransientErrors.isCausedBy(e, GeneralSecurityException.class));
    }
}
