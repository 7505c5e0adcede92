package dev.tapline.redshift;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Targets;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Times;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.jdbc.internal.SessionSettings;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.redshift.internal.dialect.RedshiftSql;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.spi.Target;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A schema and a place on S3 of one test's own: on stand-ins that all tests share and that end with the JVM or, under the
 * profile {@code cluster}, on the cluster whose target config is named by {@code TAPLINE_REDSHIFT_CONFIG}.
 */
final class Warehouse implements AfterEachCallback {
    static final LocalS3 S3 = LocalS3.start();
    static final LocalRedshift REDSHIFT = LocalRedshift.start(S3);
    static final RetryPolicy QUICK_RETRY = RetryPolicy.exponential().initialDelay(Duration.ofMillis(1));

    private static final boolean ON_CLUSTER = Boolean.getBoolean("tapline.cluster");
    private static final String SCHEMA_PREFIX =
            "tapline_test_" + UUID.randomUUID().toString().substring(0, 8) + "_";
    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    final String schema = SCHEMA_PREFIX + SCHEMAS.incrementAndGet();
    private final Map<String, Object> settings = ON_CLUSTER ? clusterSettings(schema) : standInSettings();
    private final RedshiftTargetConfig config = RedshiftTargetConfig.fromMap(settings);
    final String bucket = config.staging.bucket();
    private final List<Target> opened = new ArrayList<>();

    /** Returns the connection and, if asked, the S3 settings, in a map that may be added to. */
    Map<String, Object> settings(boolean withS3) {
        Map<String, Object> copy = new HashMap<>(settings);
        if (!withS3) {
            copy.remove("s3_bucket");
        }
        return copy;
    }

    RedshiftTarget target(Map<String, ?> overrides) {
        Map<String, Object> all = settings(true);
        all.put("default_target_schema", schema);
        all.putAll(overrides);
        return open(RedshiftTargetConfig.fromMap(all));
    }

    RedshiftTarget open(RedshiftTargetConfig given) {
        RedshiftTarget target = Targets.redshift(given);
        opened.add(target);
        return target;
    }

    /** Runs statements with this test's schema, which is created if need be, as the search path. */
    void execute(String sql) {
        run("CREATE SCHEMA IF NOT EXISTS " + schema + "; SET search_path TO " + schema, sql);
    }

    /** Returns each row of a result as its values joined by bars. */
    List<String> query(String sql) {
        return cells(sql).stream().map(row -> String.join("|", row)).toList();
    }

    List<String> columns(String table) {
        return query("SELECT column_name || ' ' || data_type || COALESCE('(' || character_maximum_length || ')', '')"
                + " FROM svv_columns WHERE table_schema = '" + schema + "' AND table_name = "
                + RedshiftSql.DIALECT.literal(table)
                + " ORDER BY ordinal_position");
    }

    /** Reads a table with plain SQL, not through the tap. */
    List<Row> rows(Schema stream) {
        if (columns(stream.stream()).isEmpty()) {
            return List.of();
        }
        String select = stream.columns().stream()
                .map(column ->
                        column.type().equals(Type.BINARY) ? "TO_HEX(" + column.name() + ")" : Sql.name(column.name()))
                .collect(Collectors.joining(", "));
        return cells("SELECT " + select + " FROM " + Sql.name(stream.stream())).stream()
                .map(texts -> Row.of(
                        stream,
                        IntStream.range(0, texts.size())
                                .mapToObj(i -> texts.get(i) == null
                                        ? null
                                        : value(
                                                texts.get(i),
                                                stream.columns().get(i).type()))
                                .toArray()))
                .toList();
    }

    /** Returns the keys of this test's objects on S3. */
    List<String> files() {
        try (S3Buckets buckets = new S3Buckets(config.s3)) {
            return buckets.bucket(bucket).list(config.staging.prefix(), key -> true).stream()
                    .map(FileStore.Entry::key)
                    .toList();
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        opened.forEach(Target::close);
        List<String> unfired = REDSHIFT.faults().pending();
        REDSHIFT.faults().clear();
        REDSHIFT.serverless(false);
        REDSHIFT.singleNode(false);
        if (ON_CLUSTER) {
            removeAll();
        }
        assertThat(unfired).as("faults that never fired").isEmpty();
    }

    private void removeAll() {
        run("SELECT 1", "SELECT nspname FROM pg_namespace").stream()
                .map(row -> row.get(0))
                .filter(name -> name.equals(schema) || name.startsWith(schema + "_"))
                .forEach(name -> run("SELECT 1", "DROP SCHEMA " + Sql.name(name) + " CASCADE"));
        try (S3Buckets buckets = new S3Buckets(config.s3)) {
            buckets.bucket(bucket).delete(files());
        }
    }

    private List<List<String>> cells(String sql) {
        return run("SET search_path TO " + schema, sql);
    }

    private List<List<String>> run(String preparation, String sql) {
        try (Connection connection = config.connection.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(SessionSettings.sql(RedshiftSql.DIALECT) + "; " + preparation);
            List<List<String>> rows = new ArrayList<>();
            for (ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
                    result != null && result.next(); ) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private static Map<String, Object> standInSettings() {
        Map<String, Object> settings = REDSHIFT.settings();
        settings.putAll(S3.settings());
        settings.putAll(Map.of("s3_bucket", S3.createBucket(), "s3_key_prefix", "stage"));
        return settings;
    }

    private static Map<String, Object> clusterSettings(String schema) {
        String file = requireNonNull(
                System.getenv("TAPLINE_REDSHIFT_CONFIG"), "Set TAPLINE_REDSHIFT_CONFIG to a config file of the target");
        Json.Obj json = Json.read(Path.of(file)).asObject();
        S3Location staging = RedshiftTargetConfig.fromFile(Path.of(file)).staging;
        Map<String, Object> settings = new HashMap<>(json.without("s3_path").members());
        settings.put("s3_bucket", staging.bucket());
        settings.put("s3_key_prefix", staging.prefix().replaceFirst("([^/])$", "$1/") + schema + "/");
        json.find("aws_redshift_copy_role_arn").ifPresent(role -> settings.put("aws_redshift_unload_role_arn", role));
        return settings;
    }

    private static Object value(String text, Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> text.startsWith("t");
            case INTEGER -> Long.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case DOUBLE -> Double.valueOf(text);
            case TEXT -> text;
            case DATE -> LocalDate.parse(text);
            case TIME -> LocalTime.parse(text);
            case TIMESTAMP -> requireNonNull(Times.timestamp(text));
            case BINARY -> HexFormat.of().parseHex(text);
            case JSON -> Json.parse(text);
        };
    }
}
