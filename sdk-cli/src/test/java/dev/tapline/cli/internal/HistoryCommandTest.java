package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryCommandTest extends CommandFixture {
    @Test
    void listsRunsAndShowsOne() {
        people();
        Path file = write("pipeline.yml", FILES_TO_FILES);
        assertThat(run("history", file).succeeded()).contains("No run");
        Json.Obj report = Json.parse(run("sync", file, "--json").succeeded()).asObject();
        String id = report.get("run_id").asText();
        sync(FILES_TO_FILES + "select: [peple]").failedWith(2);

        List<Json> reports =
                Json.parse(run("history", file, "--json").succeeded()).asList();

        assertThat(reports).hasSize(2).last().isEqualTo(report);
        assertThat(run("history", file).succeeded().lines().skip(2))
                .satisfiesExactly(
                        line -> assertThat(line).contains("failed", "no stream \"peple\""),
                        line -> assertThat(line).contains(id, "succeeded", "a.csv"));
        assertThat(run("history", file, id.substring(0, 8)).succeeded())
                .contains("Loaded into people: " + folder.resolve("in/a.csv"));
        assertThat(folder.resolve("out/people").toFile().list())
                .singleElement()
                .asString()
                .contains(id);
        assertThat(run("history", file, "zz").failedWith(2)).contains("no run zz");
    }

    @Test
    void theStateShowsHowManyFilesAreKnownAndTheNewest() throws IOException {
        Files.setLastModifiedTime(
                write("in/2024/b.csv", "id\n1\n"), FileTime.from(Instant.parse("2024-02-01T06:00:00Z")));
        sync(FILES_TO_FILES).succeeded();
        Files.setLastModifiedTime(
                write("in/late.csv", "id\n2\n"), FileTime.from(Instant.parse("2024-01-01T06:00:00Z")));
        sync(FILES_TO_FILES).succeeded();

        assertThat(run("state", folder.resolve("pipeline.yml")).succeeded().replaceAll(" +", " "))
                .contains("people files 2", "newest file 2024/b.csv", "modified 2024-02-01T06:00:00Z")
                .doesNotContain("characters");
    }

    @Test
    void needsAState() {
        Path file = write("pipeline.yml", FILES_TO_FILES.replaceFirst("state:.*", ""));

        assertThat(run("history", file).failedWith(2)).contains("\"state\" in a pipeline file");
    }
}
