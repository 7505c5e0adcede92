package dev.tapline.postgres;

import static java.util.Objects.requireNonNull;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Row;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a schema and a state store, and closes the taps that it opens. */
abstract class TapFixture {
    static final LocalPostgres POSTGRES = SharedPostgres.SERVER;

    final String schema = SharedPostgres.newSchema();
    final StateStore store = StateStores.memory();
    private final List<Tap> opened = new ArrayList<>();

    @AfterEach
    void closeTaps() {
        opened.forEach(Tap::close);
    }

    List<List<@Nullable String>> sql(String statements) {
        return POSTGRES.query("SET search_path TO " + schema + "; " + statements);
    }

    PostgresTap tap() {
        return tap(Map.of());
    }

    PostgresTap tap(Map<String, ?> overrides) {
        Map<String, Object> settings = POSTGRES.settings();
        settings.put("schema", schema);
        settings.putAll(overrides);
        return open(PostgresConfig.fromMap(settings));
    }

    PostgresTap open(PostgresConfig config) {
        PostgresTap tap = Taps.postgres(config);
        opened.add(tap);
        return tap;
    }

    /** Makes a role with no privileges, and returns the settings of its login. */
    Map<String, Object> role() {
        sql("CREATE ROLE " + schema + "_user LOGIN PASSWORD 'secret'");
        return Map.of("user", schema + "_user", "password", "secret");
    }

    Sync sync(Tap tap, Catalog catalog, Target target) {
        return Sync.from(tap).to(target).withCatalog(catalog).withState(store).withRetry(RetryPolicy.immediate());
    }

    /** Syncs table {@code t}, and returns the rows that this run sent. */
    List<Row> read(Tap tap, UnaryOperator<CatalogStream> choice) {
        MemoryTarget target = Targets.memory();
        sync(tap, tap.discover().select("t", choice), target).run();
        return target.streams().isEmpty() ? List.of() : target.rows("t");
    }

    static List<Long> ids(List<Row> rows) {
        return rows.stream()
                .map(row -> requireNonNull(row.get("id", Long.class)))
                .sorted()
                .toList();
    }

    static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }
}
