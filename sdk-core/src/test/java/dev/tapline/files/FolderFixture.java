package dev.tapline.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Row;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;

/** A folder of CSV files that syncs, as the stream {@code t}, into memory. */
abstract class FolderFixture {
    @TempDir
    Path folder;

    final MemoryTarget target = Targets.memory();
    final StateStore store = StateStores.memory();
    private Instant lastWritten = Instant.now().minus(Duration.ofDays(1));

    Sync sync(UnaryOperator<FileTable.Builder> options) {
        return Sync.from(Taps.files(
                        FilesConfig.builder().table("t", folder, options).build()))
                .to(target)
                .withState(store)
                .withRetry(RetryPolicy.exponential().initialDelay(Duration.ofMillis(1)));
    }

    Sync sync() {
        return sync(UnaryOperator.identity());
    }

    Path write(String name, String content) {
        return write(name, content.getBytes(UTF_8));
    }

    Path write(String name, byte[] content) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            // A file that has only just been written would be watched for a moment.
            lastWritten = lastWritten.plusSeconds(1);
            return Files.setLastModifiedTime(Files.write(folder.resolve(name), content), FileTime.from(lastWritten));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void move(String from, String to) throws IOException {
        Files.createDirectories(folder.resolve(to).getParent());
        Files.move(folder.resolve(from), folder.resolve(to), StandardCopyOption.REPLACE_EXISTING);
    }

    void delete(String name) throws IOException {
        Files.delete(folder.resolve(name));
    }

    List<String> rows() {
        return target.rows("t").stream().map(Row::toString).toList();
    }

    List<Object> column(String name) {
        return target.rows("t").stream().map(row -> row.get(name)).toList();
    }
}
