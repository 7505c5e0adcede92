package dev.tapline.excel;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Row;
import dev.tapline.files.FileTable;
import dev.tapline.files.FilesConfig;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;

/** A folder of workbooks that syncs, as the stream {@code t}, into memory. */
abstract class WorkbookFixture {
    @TempDir
    Path folder;

    final MemoryTarget target = Targets.memory();
    final StateStore store = StateStores.memory();
    final List<BadRecord> rejected = new CopyOnWriteArrayList<>();
    private Instant lastWritten = Instant.now().minus(Duration.ofDays(1));

    Sync sync(UnaryOperator<FileTable.Builder> options) {
        return Sync.from(Taps.files(
                        FilesConfig.builder().table("t", folder, options).build()))
                .to(target)
                .withState(store);
    }

    Sync sync() {
        return sync(UnaryOperator.identity());
    }

    SyncReport read(Book book, UnaryOperator<FileTable.Builder> options) throws IOException {
        write("a.xlsx", book.bytes());
        return sync(options).onBadRecord(rejected::add).run();
    }

    SyncReport read(Book book) throws IOException {
        return read(book, UnaryOperator.identity());
    }

    void write(String name, byte[] content) throws IOException {
        // A file that has only just been written would be watched for a moment.
        lastWritten = lastWritten.plusSeconds(1);
        Files.setLastModifiedTime(Files.write(folder.resolve(name), content), FileTime.from(lastWritten));
    }

    List<String> rows() {
        return target.rows("t").stream().map(Row::toString).toList();
    }

    List<Object> column(String name) {
        return target.rows("t").stream().map(row -> row.get(name)).toList();
    }
}
