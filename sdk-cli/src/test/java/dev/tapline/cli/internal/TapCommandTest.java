package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TapCommandTest extends CommandFixture {
    @Test
    void writesSingerLinesOnStdoutAndMetricsOnStderr() {
        people();

        Result result = run("tap-files", "-c", filesTap());

        assertThat(types(result.succeeded())).containsExactly("SCHEMA", "RECORD", "RECORD", "STATE");
        assertThat(result.out()).containsPattern("\"time_extracted\":\"20\\d\\d-");
        assertThat(result.err())
                .contains(
                        json(
                                "INFO METRIC: {'type':'counter','metric':'record_count','value':2,'tags':{'endpoint':'people'}}"))
                .contains("job_duration", "succeeded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--catalog", "-p", "--properties"})
    void takesItsOwnCatalogBack(String flag) {
        people();
        Catalog catalog = Catalog.fromJson(
                Json.parse(run("tap-files", "-c", filesTap(), "-d").succeeded()));
        Path chosen = write(
                "catalog.json",
                catalog.select("people", s -> s.exclude("card")).toJson().pretty());

        assertThat(run("tap-files", "--config", filesTap(), flag, chosen).succeeded())
                .contains("Grace")
                .doesNotContain("card");
    }

    @Test
    void aPipeWithNothingNewStillHandsOnItsState() {
        people();
        String first = pipe(run("tap-files", "-c", filesTap()).succeeded(), "target-files", "-c", filesTarget(""))
                .succeeded();

        String lines = run("tap-files", "-c", filesTap(), "-s", write("state.json", first))
                .succeeded();

        assertThat(types(lines)).containsExactly("SCHEMA", "STATE");
        assertThat(pipe(lines, "target-files", "-c", filesTarget("")).succeeded())
                .isEqualTo(first);
        assertThat(lines("out/people")).hasSize(2);
    }

    @Test
    void aClosedStdoutIsAFailure() throws IOException {
        people();
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        String err = run(InputStream.nullInputStream(), closed, List.of("tap-files", "-c", filesTap()))
                .failedWith(1);

        assertThat(err).contains("CRITICAL Cannot write Singer messages", json("'status':'failed'"));
    }

    @Test
    void aTargetCannotTakeAFailedTapsOutputForAllOfIt() {
        write("in/a.csv", "id,name\n" + "1,Ada\n".repeat(100_000));
        write("in/b.csv", "id,name\n2,\"never closed\n");
        Path catalog = write(
                "catalog.json",
                Catalog.of(CatalogStream.of(Schema.of(
                                        "people", Column.of("id", Type.INTEGER), Column.of("name", Type.TEXT)))
                                .withDefaultReplication(Replication.INCREMENTAL))
                        .toJson()
                        .toString());

        Result tap = run("tap-files", "-c", filesTap(), "--catalog", catalog);

        assertThat(tap.failedWith(1)).contains("b.csv");
        assertThat(tap.out()).endsWith("{");
        assertThat(pipe(tap.out(), "target-files", "-c", filesTarget("")).failedWith(1))
                .contains("cut off");
    }

    @Test
    void anEmptyStateFileIsAnErrorAndAMissingOneIsAFirstRun() {
        people();

        assertThat(run("tap-files", "-c", filesTap(), "-s", write("empty.json", ""))
                        .failedWith(1))
                .contains("empty.json", "start over");
        assertThat(run("tap-files", "-c", filesTap(), "-s", folder.resolve("none.json"))
                        .succeeded())
                .contains("Ada");
    }

    private static List<String> types(String lines) {
        return lines.lines()
                .map(line -> Json.parse(line).asObject().get("type").asText())
                .toList();
    }
}
