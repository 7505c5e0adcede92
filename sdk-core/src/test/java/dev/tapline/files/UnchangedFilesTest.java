package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.files.internal.ledger.FileLedger;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.FolderStore;
import dev.tapline.files.internal.table.TableConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A run does not read a local file again to learn that it is the same. */
@DisabledOnOs(OS.WINDOWS)
class UnchangedFilesTest extends FolderFixture {
    private static String csv(String value) {
        return "id,value\n1," + value.repeat(5_000) + "\n";
    }

    private FileStore.Entry listed(Map<Long, String> etags) {
        return new FolderStore(folder)
                .listEach(List.of(new FileStore.Search("", key -> true, etags)), false)
                .get(0)
                .files()
                .get(0);
    }

    private Map<Long, String> etagsOfLedger() {
        TableConfig table = Settings.read(
                        "config",
                        Json.of(Map.of("tables", Map.of("t", Map.of("path", ".")))),
                        all -> TableConfig.readAll(all, "path"))
                .get(0);
        return new FileLedger(table, store.load().state().bookmark("t")).etagsByStamp();
    }

    @Test
    void aListingTakesTheChecksumThatGoesWithAStamp() {
        write("a.csv", csv("a"));

        assertThat(listed(Map.of(listed(Map.of()).stamp(), "unread")).etag()).isEqualTo("unread");
    }

    @Test
    void theLedgerKeepsTheStampOfAFileAndRenewsItAfterATouch() throws IOException {
        Path file = write("a.csv", csv("a"));
        sync().run();
        FileStore.Entry loaded = listed(Map.of());
        assertThat(etagsOfLedger()).isEqualTo(Map.of(loaded.stamp(), loaded.etag()));

        Files.setLastModifiedTime(file, FileTime.fromMillis(0));

        assertThat(sync().run().rowsRead()).isZero();
        assertThat(etagsOfLedger())
                .isEqualTo(Map.of(listed(Map.of()).stamp(), loaded.etag()))
                .doesNotContainKey(loaded.stamp());
    }

    @Test
    void aRangeIsNotTakenFromAnotherFileOfTheSameSizeAndTime() throws IOException {
        FileTime time = Files.getLastModifiedTime(write("a.csv", csv("a")));
        FileStore files = new FolderStore(folder);
        FileStore.Entry entry = files.list("", key -> true).get(0);
        assertThat(files.read(entry, 20, 1)).asString().isEqualTo("a");

        Files.setLastModifiedTime(write("b.csv", csv("b")), time);
        move("b.csv", "a.csv");

        assertThatThrownBy(() -> files.read(entry, 20, 1)).hasMessageContaining("changed while it was being read");
    }

    @Test
    void aChangeThatKeepsSizeAndTimeIsSeen() throws IOException {
        Path file = write("a.csv", csv("a"));
        FileTime time = Files.getLastModifiedTime(file);
        Sync sync = sync(table -> table.key("id"));
        for (String value : List.of("b", "c", "d")) {
            sync.run();
            Files.setLastModifiedTime(Files.writeString(file, csv(value)), time);

            assertThat(sync.run().rowsRead()).isOne();
            assertThat(column("value")).containsExactly(value.repeat(5_000));
        }
    }
}
