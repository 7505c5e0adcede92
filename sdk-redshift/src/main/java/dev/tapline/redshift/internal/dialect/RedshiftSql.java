package dev.tapline.redshift.internal.dialect;

import dev.tapline.jdbc.internal.Dialect;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;

/** Redshift's names and literals, and what its sessions need. */
public final class RedshiftSql implements Dialect {
    public static final RedshiftSql DIALECT = new RedshiftSql();

    private static final String IAM_ERROR = "IAM error";

    private RedshiftSql() {}

    @Override
    public String product() {
        return "Redshift";
    }

    @Override
    public int defaultPort() {
        return DriverSettings.DEFAULT_PORT;
    }

    /** Redshift treats a backslash in a literal as an escape. */
    @Override
    public String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    @Override
    public Map<String, String> sessionSettings() {
        return Map.of("timezone", "UTC", "extra_float_digits", "2");
    }

    /** A cluster of one node refuses more. */
    @Override
    public int mostRowsAFetch() {
        return 1_000;
    }

    @Override
    public boolean commitsByStatement() {
        return true;
    }

    /** The driver reports AWS's refusal of a login as "something unusual", with the reason among the causes. */
    @Override
    public SQLException clarify(SQLException fault) {
        for (Throwable cause = fault.getCause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof SdkException aws) {
                boolean passing = aws instanceof SdkServiceException reply
                        ? reply.isThrottlingException() || reply.statusCode() >= 500
                        : aws instanceof ApiCallTimeoutException;
                if (passing) {
                    return new SQLException("AWS cannot log the user in just now: " + aws.getMessage(), "08006");
                }
                return String.valueOf(fault.getMessage()).startsWith(IAM_ERROR)
                        ? new SQLException(fault.getMessage())
                        : new SQLException(IAM_ERROR + ": " + aws.getMessage());
            }
        }
        return fault;
    }

    @Override
    public Optional<String> loginAdvice(String reason) {
        return Optional.of("Check the AWS credentials and their policy.").filter(any -> reason.startsWith(IAM_ERROR));
    }

    @Override
    public Optional<String> configAdvice(String reason) {
        return Optional.of("Set s3_region to the bucket's region.").filter(any -> reason.contains("PermanentRedirect"));
    }
}
