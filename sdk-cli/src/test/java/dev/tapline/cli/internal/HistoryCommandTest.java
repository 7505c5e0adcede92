package dev.tapline.cli.internal;

import org.junit.jupiter.api.Test;
import java.util.List;
import java.nio.file.Path;
import dev.tapline.data.Json;
import static org.assertj.core.api.Assertions.assertThat;
class HistoryCommandTest extends CommandFixture {
    @Test
    void listsRunsAndShowsOne() {
        people();
        Path file = write("pipeline.yml", FILES_TO_FILES);
        assertThat(run("history", file).succeeded()).contains("No run");
        Json.Obj report = Json.parse(run("sync", file, "--json").succeeded()).asObject();
        String id = report.get("run_id").asText();
        sync(FILES_TO_FILES + "select: [peple]").failedWith(2);

        List<Json> reports = Json.parse(run("history", file, "--json").succeeded()).asList();

        assertThat(reports).hasSize(2).last().isEqualTo(report);
        assertThat(run("history", file).succeeded().lines().skip(2))
                .satisfiesExactly(
                        line -> assertThat(line).contains("failed", "no stream \"peple\""),
                        line -> assertThat(line).contains(id, "succeeded", "a.csv"));
        assertThat(run("history", file, id.substring(0, 8)).succeeded()).contains("Loaded into people: " + folder.resolve("in/a.csv"));
        assertThat(folder.resolve("out/people").toFile().list()).singleElement().asString().contains(id);
        assertThat(run("history", file, "zz").failedWith(2)).contains("no run zz");
    }

    @Test
    void needsAState() {
        Path file = write("pipeline.yml", FILES_TO_FILES.replaceFirst("state:.*", ""));

        assertThat(run("history", file).failedWith(2)).contains("\"state\" in a pipeline file");
    }
}
