package dev.tapline.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.BadRecord;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.internal.Times;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.redshift.RedshiftTarget;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.spi.Target;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Meltano's test streams and the output of the original tap-redshift, through three kinds of target. */
@EnabledIfSystemProperty(named = "tapline.corpus", matches = ".+")
class SingerCorpusTest {
    @RegisterExtension
    static final LocalS3 s3 = LocalS3.start();

    @RegisterExtension
    static final LocalRedshift redshift = LocalRedshift.start(s3);

    private static final Path CORPUS = Path.of(System.getProperty("tapline.corpus", ""));
    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    @TempDir
    Path folder;

    private final String schema = "corpus_" + SCHEMAS.incrementAndGet();
    private final MemoryTarget memory = Targets.memory();
    private final RedshiftTarget warehouse = warehouse();
    private final List<BadRecord> rejected = new ArrayList<>();

    static List<String> expectations() throws IOException {
        try (Stream<Path> files = Files.list(CORPUS.resolve("singer/expected"))) {
            return files.map(file -> file.getFileName().toString().replace(".json", ""))
                    .sorted()
                    .toList();
        }
    }

    @AfterEach
    void close() {
        warehouse.close();
    }

    @ParameterizedTest
    @MethodSource("expectations")
    void givesTheExpectedTablesAndState(String name) throws IOException {
        Json.Obj expected =
                Json.read(CORPUS.resolve("singer/expected/" + name + ".json")).asObject();
        List<String> inputs = Stream.of(name.split("--then--", -1))
                .map(file -> "singer/" + file)
                .toList();

        for (Target target : targets()) {
            assertThat(load(inputs, target).json()).isEqualTo(expected.objectAt("last_state"));
        }

        expected.objectAt("tables").members().forEach((stream, table) -> {
            List<Json.Obj> records = table.asList().stream().map(Json::asObject).toList();
            assertSame(memory.rows(stream).stream().map(Row::toJson).toList(), records);
            assertSame(
                    inRedshift(stream),
                    records.stream().filter(record -> !holdsNul(record)).toList());
        });
        assertThat(rejected)
                .allMatch(bad -> holdsNul(bad.values()))
                .hasSize(name.equals("encoded_string_data") ? 3 : 0);
        assertFilesHoldEveryRecord(inputs);
    }

    @ParameterizedTest
    @CsvSource({
        "record_before_schema, line 1",
        "record_missing_key_property, column id",
        "record_missing_required_property, column id"
    })
    void failsAndLoadsNothing(String name, String message) throws IOException {
        for (Target target : targets()) {
            assertThatThrownBy(sync("singer/" + name, target)::run)
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining(message);
        }

        assertThat(memory.streams()).isEmpty();
        assertThat(redshift.query("SELECT table_name FROM information_schema.tables WHERE table_schema = '" + schema
                        + "' AND table_name NOT LIKE 'tapline%'"))
                .isEmpty();
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile)).isEmpty();
        }
    }

    @Test
    void acceptsASchemaWithoutProperties() throws IOException {
        for (Target target : targets()) {
            assertThat(sync("singer/invalid_schema", target).run().rowsWritten())
                    .isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "full-1 full-2, all_types, 5",
        "full-1 full-2, v_names, 5",
        "incremental-1 incremental-2, all_types, 5",
        "fault-nan, non_finite, 3",
        "fault-tz-key-1, all_types, 2"
    })
    void loadsWhatTapRedshiftWrites(String files, String stream, int rows) throws IOException {
        List<String> inputs = Stream.of(files.split(" ", -1))
                .map(file -> "tap-redshift/" + file)
                .toList();

        for (Target target : targets()) {
            load(inputs, target);
        }

        assertThat(rejected).isEmpty();
        assertThat(memory.rows(stream)).hasSize(rows);
        assertSame(
                inRedshift(stream),
                memory.rows(stream).stream().map(Row::toJson).toList());
        assertFilesHoldEveryRecord(inputs);
    }

    private void assertFilesHoldEveryRecord(List<String> inputs) throws IOException {
        Map<String, List<Json.Obj>> sent = new HashMap<>();
        for (String input : inputs) {
            Files.readAllLines(CORPUS.resolve(input + ".singer")).stream()
                    .map(line -> Json.parse(line).asObject())
                    .filter(message -> message.get("type").asText().equals("RECORD"))
                    .forEach(message -> sent.computeIfAbsent(
                                    message.get("stream").asText(), stream -> new ArrayList<>())
                            .add(message.objectAt("record")));
        }
        sent.forEach((stream, records) -> {
            String name = stream.replace(":", "%3A").replace("?", "%3F");
            assertSame(WrittenFiles.in(folder.resolve("jsonl").resolve(name)), records);
            assertSame(WrittenFiles.in(folder.resolve("csv").resolve(name)), records);
        });
    }

    private List<Target> targets() {
        return List.of(memory, files("jsonl"), files("csv"), warehouse);
    }

    private Target files(String format) {
        return Targets.files(FilesTargetConfig.fromMap(Map.of("path", folder.resolve(format), "format", format)));
    }

    private RedshiftTarget warehouse() {
        Map<String, Object> settings = redshift.settings();
        settings.putAll(s3.settings());
        settings.put("s3_bucket", s3.createBucket());
        settings.put("default_target_schema", schema);
        return Targets.redshift(RedshiftTargetConfig.fromMap(settings));
    }

    private State load(List<String> inputs, Target target) throws IOException {
        StateStore store = StateStores.memory();
        for (String input : inputs) {
            sync(input, target).withState(store).onBadRecord(rejected::add).run();
        }
        return store.load().state();
    }

    private static Sync sync(String input, Target target) throws IOException {
        return Sync.from(Taps.singer(new ByteArrayInputStream(Files.readAllBytes(CORPUS.resolve(input + ".singer")))))
                .to(target);
    }

    private List<Json.Obj> inRedshift(String stream) {
        List<Json.Obj> rows = new ArrayList<>();
        try (Connection connection = redshift.connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(
                        "SELECT * FROM " + schema + ".\"" + stream.toLowerCase(Locale.ROOT) + "\"")) {
            while (result.next()) {
                Json.Obj row = Json.object();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    boolean flag = result.getObject(i) instanceof Boolean;
                    row = row.with(
                            result.getMetaData().getColumnName(i), flag ? result.getObject(i) : result.getString(i));
                }
                rows.add(row.without("_tapline_version"));
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        return rows;
    }

    private static boolean holdsNul(Json value) {
        if (value instanceof Json.Obj object) {
            return object.members().values().stream().anyMatch(SingerCorpusTest::holdsNul);
        } else if (value instanceof Json.Arr array) {
            return array.items().stream().anyMatch(SingerCorpusTest::holdsNul);
        }
        return value instanceof Json.Str text && text.value().contains("\0");
    }

    private static void assertSame(List<Json.Obj> actual, List<Json.Obj> expected) {
        assertThat(comparable(actual)).containsExactlyInAnyOrderElementsOf(comparable(expected));
    }

    /** Evens out what differs between destinations: the case of names, null against absent, and values as text. */
    private static List<Map<String, Object>> comparable(List<Json.Obj> records) {
        return records.stream()
                .map(record -> record.members().keySet().stream()
                        .filter(name -> record.find(name).isPresent())
                        .collect(Collectors.toMap(
                                name -> name.toLowerCase(Locale.ROOT),
                                name -> meaning(WrittenFiles.text(record.get(name))))))
                .toList();
    }

    private static Object meaning(String text) {
        if (text.matches("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?")) {
            return new BigDecimal(text).stripTrailingZeros();
        } else if (text.matches("(?s)\\{\".*}|\\[.*]")) {
            return Json.parse(text);
        }
        return Objects.<Object>requireNonNullElse(Times.timestamp(text), text);
    }
}
