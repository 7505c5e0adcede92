package dev.tapline.redshift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.redshift.LocalRedshift;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Gives each test a schema, a bucket and a state store, and closes the taps that it opens. */
abstract class TapFixture {
    static final LocalRedshift REDSHIFT = Warehouse.REDSHIFT;

    @RegisterExtension
    final Warehouse warehouse = new Warehouse();

    final StateStore store = StateStores.memory();
    private final List<Tap> opened = new ArrayList<>();

    @AfterEach
    void closeTaps() {
        opened.forEach(Tap::close);
    }

    static RedshiftConfig config(Warehouse warehouse, boolean unload, Map<String, ?> overrides) {
        Map<String, Object> settings = warehouse.settings(unload);
        settings.putAll(Map.of("schema", warehouse.schema, "unload_min_rows", 0));
        settings.putAll(overrides);
        return RedshiftConfig.fromMap(settings);
    }

    RedshiftTap tap(boolean unload, Map<String, ?> overrides) {
        return open(config(warehouse, unload, overrides));
    }

    RedshiftTap tap() {
        return tap(false, Map.of());
    }

    RedshiftTap open(RedshiftConfig config) {
        RedshiftTap tap = Taps.redshift(config);
        opened.add(tap);
        return tap;
    }

    Sync sync(Tap tap, Catalog catalog, Target target) {
        return Sync.from(tap).to(target).withCatalog(catalog).withState(store).withRetry(Warehouse.QUICK_RETRY);
    }

    /** Syncs table {@code t}, and returns the rows that this run sent. */
    List<Row> read(Tap tap, UnaryOperator<CatalogStream> choice) {
        MemoryTarget target = Targets.memory();
        sync(tap, tap.discover().select("t", choice), target).run();
        return new ArrayList<>(target.rows("t"));
    }

    /** Syncs table {@code t} incrementally on column {@code k} to a Singer target, and returns the ids that this run sent. */
    List<Long> increment(Tap tap) {
        return messages(tap).stream()
                .flatMap(message -> message.objectAt("record").find("id").stream())
                .map(Json::asLong)
                .toList();
    }

    List<Json.Obj> messages(Tap tap) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        sync(tap, tap.discover().select("t", stream -> stream.incremental("k")), Targets.singer(lines))
                .run();
        return lines.toString(UTF_8)
                .lines()
                .map(line -> Json.parse(line).asObject())
                .toList();
    }

    static List<Long> ids(List<Row> rows) {
        return rows.stream()
                .map(row -> requireNonNull(row.get("id", Long.class)))
                .toList();
    }

    /** Inserts into table {@code t} what the expressions make of each {@code n} from 0 to below the count. */
    void fill(int count, String expressions) {
        String digit = IntStream.range(0, 10)
                .mapToObj(d -> "SELECT " + d + " AS d")
                .collect(Collectors.joining(" UNION ALL ", "(", ")"));
        int places = Integer.toString(count - 1).length();
        String number = IntStream.range(0, places)
                .mapToObj(i -> "p" + i + ".d * 1" + "0".repeat(i))
                .collect(Collectors.joining(" + "));
        String digits =
                IntStream.range(0, places).mapToObj(i -> digit + " p" + i).collect(Collectors.joining(", "));
        warehouse.execute("INSERT INTO t SELECT " + expressions + " FROM (SELECT " + number + " AS n FROM " + digits
                + ") numbers WHERE n < " + count);
    }

    List<String> files() {
        return warehouse.files();
    }

    /** Returns the statements so far that name this test's schema. */
    List<String> statements() {
        return REDSHIFT.statements().stream()
                .filter(sql -> sql.contains('"' + warehouse.schema + '"'))
                .toList();
    }
}
