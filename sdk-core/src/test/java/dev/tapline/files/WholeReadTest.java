package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.data.BadRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only a read that passed over nothing, and found a table, replaces one. */
class WholeReadTest extends FolderFixture {
    @Test
    void aQuarantinedFileKeepsTheTable() {
        write("a.csv", "n\n1\n");
        write("b.csv", "n\n2\n");
        fullTable();
        write("a.csv", new byte[] {'n', '\n', -1});

        fullTable();

        assertThat(column("n")).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\ufeff\n"})
    void aFileThatHadRowsAndIsEmptyKeepsTheTable(String nothing) {
        write("a.csv", "n\n1\n");
        write("b.csv", "n\n2\n");
        fullTable();
        write("a.csv", nothing);

        fullTable();

        assertThat(fullTable().warnings()).anyMatch(warning -> warning.contains("a.csv"));
        assertThat(column("n")).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 200})
    void onlyEmptyFilesKeepTheTableAndAHeaderEmptiesIt(int files) throws IOException {
        write("a.csv", "n\n1\n");
        fullTable();
        delete("a.csv");
        IntStream.range(0, files).forEach(i -> write(i + ".csv", i % 2 == 0 ? "\n" : ""));

        fullTable();
        assertThat(column("n")).containsExactly(1L);
        write("header.csv", "n\n");
        fullTable();

        assertThat(column("n")).isEmpty();
    }

    @Test
    void copiesAreToldAsOnAFirstRun() {
        List.of("a.csv", "done/a.csv", "alike.csv").forEach(name -> write(name, "n\n1\n"));

        fullTable();
        assertThat(column("n")).containsExactly(1L, 1L);
        sync(table -> table.fullTable().skipDuplicateFiles()).run();
        sync().run();

        assertThat(column("n")).containsExactly(1L);
    }

    @Test
    void aLoadedFileThatIsBeingUploadedAgainKeepsTheTable() throws IOException {
        Sync sync = sync(table -> table.fullTable().glob("*.csv"));
        write("a.csv", "n\n1\n");
        write("b.csv", "n\n2\n");
        sync.run();
        move("a.csv", "a.csv.part");
        assertThat(sync.run().warnings()).anyMatch(warning -> warning.contains("a.csv.part"));
        assertThat(column("n")).containsExactly(1L, 2L);

        write("a.csv", "n\n3\n");
        write("new.csv.part", "n\n4");
        sync.run();

        assertThat(column("n")).containsExactly(2L, 3L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "a.csv.part"})
    void aRebuildStopsAtALoadedFileThatIsBeingWrittenAgain(String name) throws IOException {
        write("a.csv", "n\n1\n");
        write("b.csv", "n\n2\n");
        sync().run();
        delete("a.csv");
        write(name, "");
        assertThatThrownBy(sync().rebuild()::run).hasMessageContainingAll("not whole", name);
        assertThat(column("n")).containsExactly(1L, 2L);

        delete(name);
        sync().rebuild().run();

        assertThat(column("n")).containsExactly(2L);
    }

    @Test
    void aDanglingLinkKeepsTheTable(@TempDir Path elsewhere) throws IOException {
        Path mount = Files.createDirectory(elsewhere.resolve("mount"));
        Files.createSymbolicLink(folder.resolve("linked"), mount);
        write("linked/a.csv", "n\n1\n");
        write("b.csv", "n\n2\n");
        fullTable();
        Files.move(mount, elsewhere.resolve("away"));

        assertThat(fullTable().warnings()).anyMatch(warning -> warning.contains("linked"));
        assertThat(column("n")).containsExactly(1L, 2L);
    }

    @Test
    void switchingTheMethodNeitherLosesNorRepeatsRows() throws IOException {
        write("a.csv", "n\n1\n");
        write("b.csv", "n\n2\n");
        sync().run();
        delete("a.csv");
        write("c.csv", "n\n3\n");
        fullTable();
        write("a.csv", "n\n1\n");
        write("b.csv", "n\n2\n4\n");
        write("c.csv", "n\n5\n");

        sync(FileTable.Builder::replaceChangedFiles).run();

        assertThat(column("n")).containsExactly(2L, 1L, 4L, 5L);
    }

    @Test
    void aReadThatWasNotWholeLeavesTheLedgerAsItWas() throws IOException {
        write("a.csv", "n\n1\n");
        fullTable();
        write("b.csv", "n\n2\n");
        write("bad.csv", new byte[] {'n', '\n', -1});
        fullTable();
        delete("bad.csv");

        sync().run();

        assertThat(column("n")).containsExactly(1L, 2L);
    }

    @Test
    void aResetKeepsTheCommittedTypes() {
        List<BadRecord> rejected = new ArrayList<>();
        write("a.csv", "id,amount\n1,2.50\n");
        sync(table -> table.key("id")).run();
        write("b.csv", "id,amount\n2,oops\n");

        sync().reset("t");
        SyncReport report =
                sync(table -> table.key("id")).onBadRecord(rejected::add).run();

        assertThat(report.rowsWritten()).isOne();
        assertThat(rejected).map(BadRecord::column).containsExactly("amount");
    }

    private SyncReport fullTable() {
        return sync(table -> table.fullTable().quarantineBadFiles()).run();
    }
}
