package dev.tapline.redshift.internal.dialect;

import dev.tapline.jdbc.internal.Dialect;
import java.util.Map;
import java.util.Optional;

/** Redshift's names and literals, and what its sessions need. */
public final class RedshiftSql implements Dialect {
    public static final RedshiftSql DIALECT = new RedshiftSql();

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

    @Override
    public boolean commitsByStatement() {
        return true;
    }

    @Override
    public Optional<String> loginAdvice(String reason) {
        return Optional.of("Check the AWS credentials and their policy.").filter(any -> reason.startsWith("IAM error"));
    }

    @Override
    public Optional<String> configAdvice(String reason) {
        return Optional.of("Set s3_region to the bucket's region.").filter(any -> reason.contains("PermanentRedirect"));
    }
}
