package dev.tapline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.SyncReport.Outcome;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    private static final Schema SCHEMA = Schema.of("s", Column.of("n", Type.INTEGER));

    @TempDir
    Path folder;

    @Test
    void listsEachRunWithItsOutcomeAndFiles() throws IOException {
        Sync sync = sync().withCheckpoints(1, Duration.ofHours(1)).withParallelism(1);
        assertThat(sync.history()).isEmpty();
        give("a.csv", "n,t\n1,x\n");
        SyncReport first = sync.run();
        give("b.csv", "n,t\n2,x\n");
        give("c.csv", "n,t\n3,x,surplus\n");
        assertThatThrownBy(sync::run).isInstanceOf(DataException.class);

        // snippet: history
        List<SyncReport> runs = sync.history();
        // end snippet

        assertThat(runs).map(SyncReport::outcome).containsExactly(Outcome.FAILED, Outcome.SUCCEEDED);
        assertThat(runs.get(0).error().orElseThrow()).contains("c.csv");
        assertThat(runs.get(0).stream("s").sources()).noneMatch(file -> file.endsWith("c.csv"));
        assertThat(runs.get(1).toJson()).isEqualTo(first.toJson());
        assertThat(runs.get(1).stream("s").sources()).singleElement().asString().endsWith("a.csv");
    }

    @Test
    void aRunIsThereFromItsStartAndASkippedOneIsNot() {
        List<SyncReport> during = new ArrayList<>();
        Sync sync = numbers().withLease(Duration.ofMinutes(1));

        sync.withListener(event -> {
                    if (event instanceof SyncEvent.Committed) {
                        during.add(sync.run());
                        during.addAll(sync.history());
                    }
                })
                .run();

        assertThat(during).map(SyncReport::outcome).containsExactly(Outcome.SKIPPED, Outcome.UNFINISHED);
        assertThat(sync.history())
                .map(SyncReport::runId)
                .containsExactly(during.get(1).runId());
    }

    @Test
    void recordingLeavesTheStateAloneAndKeepsNoForeignMessage() throws IOException {
        give("a.csv", "n,t\n1,x\n");
        sync().run();
        byte[] state = Files.readAllBytes(folder.resolve("state.json"));

        sync().run();
        assertThatThrownBy(sync().select("missing")::run).isInstanceOf(ConfigException.class);
        sync().dryRun();

        assertThat(folder.resolve("state.json")).hasBinaryContent(state);
        assertThat(sync().history()).hasSize(3);
        assertThat(History.describe(new IllegalStateException("4111"))).isEqualTo("java.lang.IllegalStateException");
    }

    @Test
    void aDamagedHistoryStopsNoRun() throws IOException {
        Files.writeString(folder.resolve("state.json.history"), "{\"format\": 1, \"runs\": [");

        assertThat(numbers().run().rowsWritten()).isEqualTo(1);
        assertThatThrownBy(numbers()::history).hasMessageContainingAll("state.json.history", "delete it");
    }

    @Test
    void itIsBoundedInRunsFilesAndSize() {
        StateStore store = StateStores.memory();
        History history = new History(store);
        IntStream.range(0, 120).forEach(i -> history.record(report("r" + i, 1)));
        assertThat(history.reports())
                .hasSize(100)
                .first()
                .extracting(SyncReport::runId)
                .isEqualTo("r119");

        IntStream.range(0, 10).forEach(i -> history.record(report("big" + i, 5_000)));

        assertThat(store.load().toJson().toString()).hasSizeLessThan(501_000);
        SyncReport newest = history.reports().get(0);
        assertThat(newest.stream("s").sources())
                .hasSize(1_000)
                .last()
                .asString()
                .endsWith("4999");
        assertThat(newest.warnings()).singleElement().asString().contains("5000 files");
    }

    @Test
    void format1Opens() throws IOException {
        Files.writeString(folder.resolve("state.json.history"), """
                {"format": 1, "runs": [{"run_id": "r1", "started_at": "2024-01-31T02:00:00Z", "outcome": "FAILED",
                  "error": "Cannot connect", "streams": [{"name": "s", "read": 3, "written": 2, "rejected": 1, "filtered": 0,
                  "skipped": 0, "table": {"inserted": 1, "updated": 1, "deleted": 0, "left_out": 0}, "bytes": 9,
                  "sources": ["a.csv"], "read_as_null": {"n": 1}}], "recovered_rows": 0, "commits": 1, "retries": 4,
                  "elapsed": 1500, "waits": [1, 2, 3], "schema_changes": [], "warnings": []}]}
                """);

        assertThat(numbers().history())
                .singleElement()
                .asString()
                .contains("2 rows written in 1.5 s", "Cannot connect");
    }

    private static SyncReport report(String id, int files) {
        List<String> sources =
                IntStream.range(0, files).mapToObj(i -> "x".repeat(100) + i).toList();
        var stream = new SyncReport.StreamReport("s", 1, 1, 0, 0, 0, Optional.empty(), 1, sources, Map.of());
        var waits = new SyncReport.Waits(Duration.ZERO, Duration.ZERO, Duration.ZERO);
        return new SyncReport(
                id,
                Instant.EPOCH,
                Outcome.SUCCEEDED,
                Optional.empty(),
                List.of(stream),
                0,
                1,
                0,
                Duration.ZERO,
                waits,
                List.of(),
                List.of(),
                State.EMPTY,
                Optional.empty());
    }

    private Sync numbers() {
        return from(Taps.of(SCHEMA, List.of(Row.of(SCHEMA, 1))));
    }

    private Sync sync() {
        return from(Taps.files(FilesConfig.builder()
                .table("s", folder.resolve("in"), table -> table)
                .build()));
    }

    private Sync from(Tap tap) {
        return Sync.from(tap).to(Targets.memory()).withState(StateStores.file(folder.resolve("state.json")));
    }

    private void give(String name, String content) throws IOException {
        Path file = Files.createDirectories(folder.resolve("in")).resolve(name);
        Files.setLastModifiedTime(
                Files.writeString(file, content), FileTime.from(Instant.now().minusSeconds(60)));
    }
}
