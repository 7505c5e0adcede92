package dev.tapline.export.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.export.FileTarget;
import dev.tapline.files.FileTable;
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Tap;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReplaceTest extends ExportFixture {
    private static final Schema TEXT = Schema.of("s", Column.of("t", Type.TEXT));

    private final StateStore store = StateStores.memory();

    @Test
    void aWholeReadLeavesOneCopyAndNoEmptyPartition() throws IOException {
        give("north/a.csv", "id,region\n1,é\n2,b\n");
        Sync.from(tap("north")).to(Targets.files(config().build())).run();
        replacing("north").run();
        give("north/a.csv", "id,region\n2,b\n3,c\n");

        SyncReport report = replacing("north").run();

        assertThat(lines(1)).containsExactly("2,b", "3,c");
        assertThat(folder.resolve("out/s").toFile().list()).containsExactlyInAnyOrder("region=b", "region=c");
        assertThat(report.warnings()).isEmpty();
        assertThat(replacing("north").dryRun().deletions())
                .singleElement()
                .asString()
                .contains("files that its source wrote");

        give("north/a.csv", "id,region\n");
        replacing("north").run();
        assertThat(files()).isEmpty();
    }

    @Test
    void theFilesOfOtherSourcesAndProgramsStay() throws IOException {
        give("north/a.csv", "id,region\n1,a\n");
        give("south/a.csv", "id,region\n2,a\n");
        give("out/s/mine.csv", "id,region\n3,a\n");
        replacing("north").run();
        Path written = files().get(1);
        Files.copy(written, Files.createDirectory(folder.resolve("out/s/kept")).resolve(written.getFileName()));
        Sync.from(tap("south"))
                .to(Targets.files(config().replaceEarlierFiles().shared().build()))
                .run();
        give("north/a.csv", "id,region\n4,a\n");

        SyncReport report = replacing("north").run();

        assertThat(lines(1)).containsExactlyInAnyOrder("1,a", "2,a", "3,a", "4,a");
        assertThat(report.warnings()).singleElement().asString().contains("leaves 2 other(s)");
    }

    @Test
    void aSourceThatMovesWithoutAStateLeavesNoSecondCopy() throws IOException {
        give("north/a.csv", "id,region\n1,a\n");
        give("moved/a.csv", "id,region\n1,a\n");
        replacing("north").run();

        assertThatThrownBy(replacing("moved")::run).hasMessageContainingAll("delete them", "set shared");
        assertThat(lines(1)).containsExactly("1,a");
    }

    @Test
    void aSourceThatMovesIsKnownByItsState() throws IOException {
        give("north/a.csv", "id,region\n1,a\n");
        give("moved/a.csv", "id,region\n2,a\n");

        replacing("north").withState(store).run();
        replacing("moved").withState(store).run();

        assertThat(lines(1)).containsExactly("2,a");
    }

    @Test
    void aReadThatIsNotWholeReplacesNothing() throws IOException {
        give("north/a.csv", "id,region\n1,a\n");
        replacing("north").run();

        give("north/a.csv", "");
        assertThat(replacing("north").run().warnings()).anyMatch(warning -> warning.contains("not whole"));
        give("north/a.csv", "id,region\n2,a\n");
        give("north/b.csv.gz", "");
        assertThat(replacing("north").run().warnings()).anyMatch(warning -> warning.contains("not whole"));
        give("north/c.csv", "id,region\n3,a,surplus\n");
        assertThatThrownBy(replacing("north")::run).isInstanceOf(DataException.class);

        assertThat(lines(1)).containsExactly("1,a");
    }

    @Test
    void aStreamThatResumesIsRefused() throws IOException {
        give("north/a.csv", "id,region\n1,a\n");
        Tap incremental = Taps.files(FilesConfig.builder()
                .table("s", folder.resolve("north"), table -> table)
                .build());

        assertThatThrownBy(Sync.from(incremental).to(target()).withState(store)::run)
                .hasMessageContaining("FULL_TABLE");
    }

    @Test
    void aCommitThatIsCutIsFinishedAndALateOneRemovesNothingNewer() throws IOException {
        FileTarget target = target();
        target.commit(staged(target, "r1", "old"));
        Path old = files().get(0);
        Load load = staged(target, "r2", "new");
        target.commit(load);
        Files.writeString(old, "t\nold\n");

        target.commit(load);
        assertThat(lines(1)).containsExactly("new");

        Load empty = staged(target, "r3");
        target.commit(empty);
        target.commit(staged(target, "r4", "newest"));
        target.commit(empty);
        assertThat(lines(1)).containsExactly("newest");
    }

    @Test
    void aLoadKeepsTheModeThatItWasStagedIn() {
        FileTarget appending = Targets.files(config().build());
        appending.commit(staged(appending, "r1", "a"));

        target().commit(staged(appending, "r2", "b"));
        assertThat(lines(1)).containsExactlyInAnyOrder("a", "b");

        appending.commit(staged(target(), "r3", "c"));
        assertThat(lines(1)).containsExactly("c");
    }

    @Test
    void aHalfDoneCommitOfFormat1IsFinishedAndItsFilesAreNotReplacedOnAGuess() throws IOException {
        give("out/s/19700101T000001000Z-r-1-0-00000.csv", "t\na\n");
        give("out/.tapline/p-r/1-0-0-1.csv", "t\nb\n");
        Json receipt = Json.parse("{\"format\":1,\"files\":[\"1-0-0-0.csv\",\"1-0-0-1.csv\"],\"finished\":1000}");

        target().commit(new Load(
                new RunId("p", "r"), "1-0", "s", List.of(new Load.Part(TEXT, OptionalLong.empty(), 2, receipt))));

        assertThatThrownBy(Sync.from(Taps.of(TEXT, List.of(Row.of(TEXT, "c")))).to(target())::run)
                .hasMessageContainingAll("earlier release wrote 2 file(s)", "delete them");
        assertThat(lines(1)).containsExactly("a", "b");
    }

    private static Load staged(FileTarget target, String run, String... texts) {
        RunId id = new RunId("p", run);
        try (PartWriter writer = target.open(new Attempt(id, "a", 0, OptionalLong.empty(), false), TEXT, bad -> {})) {
            writer.write(Batch.of(
                    TEXT, Stream.of(texts).map(text -> Row.of(TEXT, text)).toList()));
            Load load = new Load(
                    id, "1", "s", List.of(new Load.Part(TEXT, OptionalLong.empty(), texts.length, writer.finish())));
            target.prepare(load);
            return load;
        }
    }

    private FileTarget target() {
        return Targets.files(config().replaceEarlierFiles().build());
    }

    private Sync replacing(String source) {
        return Sync.from(tap(source))
                .to(Targets.files(
                        config().partitionBy("region").replaceEarlierFiles().build()));
    }

    private Tap tap(String source) {
        return Taps.files(FilesConfig.builder()
                .table("s", folder.resolve(source), FileTable.Builder::fullTable)
                .build());
    }

    private void give(String name, String content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.setLastModifiedTime(
                Files.writeString(file, content), FileTime.from(Instant.now().minusSeconds(60)));
    }
}
