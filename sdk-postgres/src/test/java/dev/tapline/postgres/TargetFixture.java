package dev.tapline.postgres;

import static java.util.Objects.requireNonNull;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A schema of the test's own, and targets that load into it. */
final class TargetFixture implements AfterEachCallback {
    static final LocalPostgres POSTGRES = SharedPostgres.SERVER;

    final String schema = SharedPostgres.newSchema();
    private final List<PostgresTarget> targets = new ArrayList<>();

    PostgresTarget target(Map<String, ?> more) {
        Map<String, Object> settings = POSTGRES.settings();
        settings.put("default_target_schema", schema);
        settings.putAll(more);
        PostgresTarget target = Targets.postgres(PostgresTargetConfig.fromMap(settings));
        targets.add(target);
        return target;
    }

    Sync sync(Map<String, ?> settings, Row... rows) {
        return Sync.from(Taps.of(rows[0].schema(), List.of(rows))).to(target(settings));
    }

    SyncReport load(Row... rows) {
        return sync(Map.of(), rows).run();
    }

    /** Loads rows, and returns the reasons for which any were rejected. */
    List<String> rejections(Row... rows) {
        List<String> reasons = new CopyOnWriteArrayList<>();
        sync(Map.of(), rows).onBadRecord(bad -> reasons.add(bad.reason())).run();
        return reasons;
    }

    /** Runs SQL in the schema, and returns each row of its last result as its values with bars between them. */
    List<String> sql(String sql) {
        return cells(sql).stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
                .toList();
    }

    List<String> tables() {
        return sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema ORDER BY 1");
    }

    List<String> columns(String table) {
        return sql("SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute WHERE attnum > 0"
                + " AND attrelid = '" + Sql.name(table) + "'::regclass ORDER BY attnum");
    }

    List<Row> rows(Schema stream) {
        if (!tables().contains(stream.stream())) {
            return List.of();
        }
        return cells("SELECT " + Sql.names(stream.names()) + " FROM " + Sql.name(stream.stream())).stream()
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

    @Override
    public void afterEach(ExtensionContext context) {
        targets.forEach(PostgresTarget::close);
        POSTGRES.execute("DROP SCHEMA IF EXISTS " + schema + " CASCADE");
    }

    private List<List<String>> cells(String sql) {
        return POSTGRES.query("SET search_path TO " + schema + "; " + sql);
    }

    private static Object value(String text, Type type) {
        return requireNonNull(Casts.to(type, type.equals(Type.BINARY) ? text.substring(2) : text), text);
    }
}
