package dev.tapline.redshift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Times;
import dev.tapline.internal.incremental.Increment;
import dev.tapline.state.State;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the tap with the recorded output of tap-redshift 1.0.0b9, on that tap's own config, catalogs and state. */
@EnabledIfSystemProperty(named = "tapline.corpus", matches = ".+")
@ParameterizedClass(name = "unload: {0}")
@ValueSource(booleans = {false, true})
@StandInOnly
class TapCorpusTest extends TapFixture {
    private static final String ALL_TYPES = "dev.golden.all_types";

    @Parameter
    boolean unload;

    private record Run(List<Json.Obj> messages) {
        Run(String lines) {
            this(lines.lines().map(line -> Json.parse(line).asObject()).toList());
        }

        Stream<Json.Obj> ofType(String type) {
            return messages.stream()
                    .filter(message -> message.get("type").asText().equals(type));
        }

        /** Numbers and times are compared by value, and members in any order. */
        List<String> records() {
            return ofType("RECORD")
                    .map(message -> {
                        Map<String, String> values = new TreeMap<>();
                        message.objectAt("record").members().forEach((name, value) -> values.put(name, plain(value)));
                        return message.get("stream") + values.toString();
                    })
                    .toList();
        }

        List<Long> ids() {
            return ofType("RECORD")
                    .map(message -> message.objectAt("record").get("id").asLong())
                    .toList();
        }

        /** The order of records and activations, with each run of records as one item. */
        String outline() {
            return messages.stream()
                    .filter(message -> message.get("type").asText().matches("RECORD|ACTIVATE_VERSION"))
                    .map(message -> message.get("type").asText() + message.get("stream"))
                    .distinct()
                    .toList()
                    .toString();
        }

        State state() {
            return new State(ofType("STATE").reduce((a, b) -> b).orElseThrow().objectAt("value"));
        }

        private static String plain(Json value) {
            Instant time = value instanceof Json.Str text ? Times.timestamp(text.value()) : null;
            return time != null
                    ? time.toString()
                    : value instanceof Json.Num number
                            ? number.value().stripTrailingZeros().toString()
                            : value.toString();
        }
    }

    // The corpus was recorded on PostgreSQL, whose bytea, json and interval stand for Redshift's types.
    @BeforeEach
    void setUp() throws IOException {
        REDSHIFT.execute("DROP SCHEMA IF EXISTS golden CASCADE; SET enable_case_sensitive_identifier TO true; "
                + text("01-setup.sql")
                        .replace("c_bytea bytea", "c_bytea varbyte")
                        .replace("c_json json", "c_json super")
                        .replace("c_interval interval", "c_interval interval day to second")
                        .replace("E'line1", "'line1")
                        .replace("'\\x00ff'", "from_hex('00ff')")
                        .replace("'{\"a\":1}'", "json_parse('{\"a\":1}')"));
    }

    @Test
    void theCatalogHasTheOriginalsShape() {
        Catalog ours = corpusTap().discover();
        Catalog theirs = Catalog.fromFile(file("discover.catalog.json"));
        assertThat(ours.streams())
                .map(CatalogStream::id)
                .isEqualTo(theirs.streams().stream().map(CatalogStream::id).toList());
        for (CatalogStream original : theirs.streams()) {
            CatalogStream stream = ours.stream(original.id());
            assertThat(stream.toJson().without("schema").without("metadata"))
                    .isEqualTo(original.toJson().without("schema").without("metadata"));
            assertThat(stream.schema().names()).isEqualTo(original.schema().names());
            for (String key : List.of(
                    "selected-by-default", "table-key-properties", "view-key-properties", "is-view", "database-name")) {
                assertThat(stream.metadata(key)).as(key).isEqualTo(original.metadata(key));
            }
            assertThat(stream.metadata("valid-replication-keys").orElseThrow().asTexts())
                    .containsAll(original.metadata("valid-replication-keys")
                            .map(Json::asTexts)
                            .orElse(List.of()));
            original.toJson()
                    .objectAt("schema")
                    .objectAt("properties")
                    .members()
                    .forEach((name, property) -> {
                        Json.Obj found = stream.toJson()
                                .objectAt("schema")
                                .objectAt("properties")
                                .objectAt(name);
                        Json.Obj expected = property.asObject();
                        if (expected.get("inclusion").asText().equals("available")) {
                            assertThat(found.members())
                                    .as(name)
                                    .containsAllEntriesOf(
                                            expected.without("inclusion").members());
                        }
                    });
        }
    }

    @Test
    void fullTableRunsEqualTheOriginals() throws IOException {
        for (String name : List.of("full-1", "full-2")) {
            Run ours = run("full", name.equals("full-1") ? State.EMPTY : state("full-1"));
            Run theirs = new Run(text(name + ".singer"));
            assertThat(ours.records()).containsExactlyInAnyOrderElementsOf(theirs.records());
            assertThat(ours.outline()).isEqualTo(theirs.outline());
            assertThat(ours.state()).isEqualTo(theirs.state());
        }
    }

    @Test
    void incrementalRunsEqualTheOriginalsAndCarryOnFromItsState() throws IOException {
        Run first = run("incremental", State.EMPTY);
        Run theirs = new Run(text("incremental-1.singer"));
        assertThat(first.records()).containsExactlyInAnyOrderElementsOf(theirs.records());
        assertThat(first.ofType("ACTIVATE_VERSION")).isEmpty();
        assertThat(first.state().bookmark(ALL_TYPES).without(Increment.WINDOW).without("version"))
                .isEqualTo(theirs.state().bookmark(ALL_TYPES).without("version"));

        REDSHIFT.execute(text("02-changes.sql"));
        Run second = run("incremental", state("incremental-1"));
        assertThat(second.records())
                .containsExactlyInAnyOrderElementsOf(new Run(text("incremental-2.singer")).records());
        assertThat(second.state()
                        .withBookmark(
                                ALL_TYPES, second.state().bookmark(ALL_TYPES).without(Increment.WINDOW)))
                .isEqualTo(state("incremental-2"));
        assertThat(run("incremental", first.state()).ids()).containsExactly(1L, 6L);
    }

    @Test
    void theOriginalsFaultsComeOutRight() {
        assertThat(run("fault-date", State.EMPTY)
                        .ofType("RECORD")
                        .flatMap(message -> message.objectAt("record").textAt("c_date").stream()))
                .containsExactlyInAnyOrder("2024-02-29", "0001-01-01", "9999-12-31");
        assertThat(lines("fault-nan", State.EMPTY))
                .contains("\"f\":\"NaN\"", "\"f\":\"Infinity\"", "\"f\":\"-Infinity\"");

        Run zoned = run("fault-tz-key", State.EMPTY);
        assertThat(zoned.ids()).containsExactly(1L, 3L, 4L, 5L);
        assertThat(zoned.state().bookmark(ALL_TYPES).textAt("replication_key_value"))
                .contains("2024-06-30T23:59:59.999999Z");
        assertThat(run("fault-tz-key", state("fault-tz-key-1")).ids()).containsExactly(3L, 4L, 5L);

        Run counted = run("fault-int-key", State.EMPTY);
        assertThat(counted.records()).hasSize(2);
        assertThat(counted.state()
                        .bookmark("dev.golden.composite_pk")
                        .get("replication_key_value")
                        .asLong())
                .isEqualTo(20);
    }

    @Test
    void anOriginalCatalogLoadsFloatsAsFloatsIntoRedshift() {
        Sync sync = sync(corpusTap(), Catalog.fromFile(file("full.catalog.json")), warehouse.target(Map.of()));
        sync.run();
        assertThat(sync.run().warnings()).noneMatch(warning -> warning.contains("c_double"));
        assertThat(warehouse.columns("all_types")).contains("c_double double precision", "c_numeric numeric");
        assertThat(warehouse.query("SELECT COUNT(*) FROM all_types")).containsExactly("5");
    }

    private Run run(String catalog, State from) {
        return new Run(lines(catalog, from));
    }

    private String lines(String catalog, State from) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Sync.from(corpusTap())
                .to(Targets.singer(out))
                .withCatalog(Catalog.fromFile(file(catalog + ".catalog.json")))
                .withState(StateStores.memory(from))
                .run();
        return out.toString(UTF_8);
    }

    private RedshiftTap corpusTap() {
        Map<String, Object> settings =
                new HashMap<>(Json.read(file("config.json")).asObject().members());
        settings.putAll(REDSHIFT.settings());
        settings.put("port", Integer.toString(REDSHIFT.port()));
        return tap(unload, settings);
    }

    private static State state(String name) {
        return new State(Json.read(file(name + ".state.json")).asObject());
    }

    private static String text(String name) throws IOException {
        return Files.readString(file(name));
    }

    private static Path file(String name) {
        return Path.of(System.getProperty("tapline.corpus"), "tap-redshift", name);
    }
}
