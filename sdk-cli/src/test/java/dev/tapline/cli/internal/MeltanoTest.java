package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import dev.tapline.testkit.td.LocalTreasureData;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Treats the executables as Meltano and the targets of its SDK do. */
class MeltanoTest extends CommandFixture {
    private static final String CONFIG_TEST = json("""
            {'type': 'SCHEMA', 'stream': 'meltano_test_stream', 'schema': {'type': 'object', 'properties': {'id': {'type': 'integer'}}}, 'key_properties': ['id']}
            {'type': 'RECORD', 'stream': 'meltano_test_stream', 'record': {'id': 1}}
            {'type': 'STATE', 'value': {'bookmarks': {'meltano_test_stream': {'last_record': 1}}}}
            """);
    private static final String ACTIVATION =
            json("{'type': 'ACTIVATE_VERSION', 'stream': 'meltano_test_stream', 'version': 1}\n");

    @Test
    void aColumnThatMeltanoDeselectsIsNotSent() {
        people();
        Path tap = filesTap("'primary_key':'id'");
        Json.Obj stream = Json.parse(run("tap-files", "-c", tap, "--discover").succeeded())
                .asObject()
                .listAt("streams")
                .get(0)
                .asObject();
        Path catalog = write(
                "catalog.json",
                Json.object()
                        .with("streams", List.of(selectOnly("name", stream)))
                        .toString());

        assertThat(run("tap-files", "-c", tap, "--catalog", catalog).succeeded())
                .contains(json("{'id':1,'name':'Ada'}"))
                .doesNotContain("card", "4111");
    }

    @Test
    void aTableWithoutRowsSendsItsSchemaBeforeItsActivation() {
        write("in/a.csv", "id,name\n");

        String output = run("tap-files", "-c", filesTap("'replication_method':'FULL_TABLE'"))
                .succeeded();

        assertThat(output.lines()
                        .map(line -> Json.parse(line).asObject().get("type").asText()))
                .containsExactly("SCHEMA", "ACTIVATE_VERSION", "STATE");
        pipe(output, "target-files", "-c", filesTarget("")).succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"replace", "append"})
    void theConfigTestReachesTheDestinationAndLeavesItsTableAlone(String mode) {
        try (LocalTreasureData td = LocalTreasureData.start()) {
            String settings = "'database':'shop','table':'orders','mode':'" + mode + "'";
            Path target = config("td.json", td.settings(), settings);
            pipe(SCHEMA + record(7), "target-td", "-c", target).succeeded();

            for (String input : List.of(CONFIG_TEST, CONFIG_TEST + ACTIVATION)) {
                Result result = pipe(input, "target-td", "-c", target);

                assertThat(td.rows("shop", "orders")).map(row -> row.get("n")).containsExactly(7L);
                // Meltano takes either word, anywhere in the output, for a failure.
                assertThat(result.succeeded() + result.err())
                        .contains("Nothing was written")
                        .doesNotContainIgnoringCase("error", "exception");
            }
            assertThat(td.tables("shop")).containsExactly("orders");
            pipe(CONFIG_TEST, "target-td", "-c", config("td.json", td.settings(), settings + ",'apikey':'1/wrong'"))
                    .failedWith(2);
        }
    }

    @Test
    void aRealRunThatBeginsWithTheTestsStreamIsLoadedWhole() {
        pipe(CONFIG_TEST + SCHEMA + record(1) + state(1), "target-files", "-c", filesTarget(""))
                .succeeded();

        assertThat(lines("out/meltano_test_stream")).hasSize(1);
        assertThat(lines("out/s")).hasSize(1);
    }

    /** Meltano makes a column without metadata automatic, and then says of each whether it is selected. */
    private static Json.Obj selectOnly(String chosen, Json.Obj stream) {
        List<List<String>> breadcrumbs = new ArrayList<>(List.of(List.of()));
        stream.objectAt("schema")
                .objectAt("properties")
                .members()
                .keySet()
                .forEach(column -> breadcrumbs.add(List.of("properties", column)));
        List<Json> metadata = new ArrayList<>();
        for (List<String> breadcrumb : breadcrumbs) {
            Json.Obj values = stream.listAt("metadata").stream()
                    .map(Json::asObject)
                    .filter(entry -> entry.get("breadcrumb").asTexts().equals(breadcrumb))
                    .map(entry -> entry.objectAt("metadata"))
                    .findFirst()
                    .orElse(Json.object().with("inclusion", "automatic"));
            metadata.add(Json.object()
                    .with("breadcrumb", breadcrumb)
                    .with("metadata", values.with("selected", breadcrumb.isEmpty() || breadcrumb.contains(chosen))));
        }
        return stream.with("metadata", metadata);
    }

    private Path filesTap(String tableSetting) {
        Json table = Json.parse(json("{" + tableSetting + "}")).asObject().with("path", folder.resolve("in"));
        return config("tap.json", Map.of("tables", Map.of("people", table)), "");
    }
}
