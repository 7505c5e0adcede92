package dev.tapline.files;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.SyncReport;
import dev.tapline.spi.Transform;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnfinishedFilesTest extends FolderFixture {
    @ParameterizedTest
    @ValueSource(strings = {".part", ".partial", ".TMP", ".crdownload", ".filepart", "._COPYING_"})
    void anUploadIsReadOnceItHasItsName(String ending) {
        write("a.csv", "n\n1\n");
        write("b.csv" + ending, "n\n2");
        sync().run();
        write("b.csv", "n\n23\n");

        sync().run();

        assertThat(column("n")).containsExactly(1L, 23L);
    }

    @Test
    void aSearchForSuchAnEndingFindsIt() {
        write("a.tmp", "n\n1\n");

        assertThat(sync(table -> table.glob("*.tmp")).run().rowsWritten()).isOne();
    }

    @Test
    void aFileThatHasJustBeenClosedIsLoaded() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "n\n1");

        assertThat(sync().run().rowsWritten()).isOne();
    }

    @Test
    void aFileThatIsBeingWrittenWaitsAndBlocksNoOther() {
        Path growing = write("a.csv", "v\n");
        write("b.csv", "v\nb\n");
        AtomicBoolean writing = new AtomicBoolean(true);
        append(growing, "a");
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            while (writing.get()) {
                append(growing, "a");
                LockSupport.parkNanos(1_000_000);
            }
        });
        SyncReport report;
        try {
            report = sync().run();
        } finally {
            writing.set(false);
            writer.join();
        }
        append(growing, "z\n");

        assertThat(column("v")).containsExactly("b");
        assertThat(report.retries()).isZero();
        assertThat(report.warnings()).singleElement().asString().contains("a.csv", "still being written");
        sync().run();
        assertThat(column("v")).hasSize(2).last().asString().endsWith("az");
    }

    @Test
    void aFileThatGrowsAfterItWasListedWaitsToo() {
        write("a.csv", "n\n1\n");
        Path growing = write("b.csv", "n\n2");

        SyncReport report = runWhileAppending(growing, "3\n");
        sync().run();

        assertThat(report.retries()).isZero();
        assertThat(column("n")).containsExactly(1L, 23L);
    }

    @Test
    void aRowThatIsContinuedWhileItsFileIsReadIsNeverLoadedInPart() {
        Path growing = write("a.csv", "n\n" + "1\n".repeat(400_000) + "2");
        write("b.csv", "n\n0\n");

        runWhileAppending(growing, "3\n");
        assertThat(column("n")).containsExactly(0L);
        sync().run();

        assertThat(column("n")).hasSize(400_002).endsWith(23L);
    }

    private SyncReport runWhileAppending(Path file, String text) {
        AtomicBoolean first = new AtomicBoolean(true);
        return sync().withParallelism(1)
                .map("t", Transform.rows(row -> {
                    if (first.getAndSet(false)) {
                        append(file, text);
                    }
                    return row;
                }))
                .run();
    }

    private static void append(Path file, String text) {
        try {
            Files.writeString(file, text, APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
