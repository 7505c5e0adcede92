package dev.tapline.jdbc.internal.read;

import dev.tapline.config.Settings;
import dev.tapline.data.internal.Times;
import dev.tapline.internal.incremental.Lookback;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a tap offers, and where its incremental streams start. */
public record ReadOptions(
        List<String> schemas,
        List<Query> queries,
        @Nullable Instant startDate,
        @Nullable Duration lookback) implements Serializable {
    /** A stream that is defined by the user's own SELECT. */
    record Query(String name, String sql, List<String> key) implements Serializable {}

    public static ReadOptions read(Settings settings, String defaultSchema) {
        return read(settings, defaultSchema, List.of());
    }

    /** Takes also the schemas that a connector has a setting of its own for. */
    public static ReadOptions read(Settings settings, String defaultSchema, List<String> moreSchemas) {
        List<String> named = Stream.concat(
                        Stream.of("schema", "schemas").flatMap(key -> settings.texts(key).stream()),
                        moreSchemas.stream())
                .distinct()
                .toList();
        Settings defined = settings.section("queries");
        settings.expectBelow("to a query under queries", query -> query("", query));
        return new ReadOptions(
                named.isEmpty() ? List.of(defaultSchema) : named,
                defined.keys().stream()
                        .map(name -> query(name, defined.section(name)))
                        .toList(),
                settings.parsed(
                                "start_date",
                                "a time like 2024-01-31T00:00:00Z",
                                text -> Times.timestamp(text.asText().strip()))
                        .orElse(null),
                settings.parsed("lookback", "a number of seconds, or a duration like PT2H", Lookback::duration)
                        .orElse(null));
    }

    private static Query query(String name, Settings query) {
        String sql = query.requiredText("sql").strip();
        return new Query(
                name, sql.endsWith(";") ? sql.substring(0, sql.length() - 1) : sql, query.texts("key_properties"));
    }
}
