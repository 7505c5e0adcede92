package dev.tapline.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tapline.Sync;
import dev.tapline.SyncEvent;
import dev.tapline.data.DataException;
import dev.tapline.files.internal.format.ReadAhead;
import dev.tapline.transform.Transforms;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that are long enough to be fetched on a thread of their own. */
class LongFileTest extends FolderFixture {
    private static final int ROWS = ReadAhead.BYTES_BEFORE_THREAD / 20;

    private static String note(long id) {
        return "é😀\n\"" + "x".repeat((int) (id % 70)) + ",";
    }

    private static String csv() {
        return LongStream.range(0, ROWS)
                .mapToObj(id -> id + ",\"" + note(id).replace("\"", "\"\"") + "\"\r\n")
                .collect(Collectors.joining("", "id,note\r\n", ""));
    }

    private static byte[] gzipped(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static boolean hasFetcher() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().startsWith("tapline-read-ahead"));
    }

    /** Runs an action on the reading thread, well after the fetcher would have started. */
    private static Sync halfWay(Sync sync, Runnable action) {
        return sync.map("t", Transforms.filter(row -> {
            if (row.get("id").equals(ROWS * 2L / 3)) {
                action.run();
            }
            return true;
        }));
    }

    @AfterEach
    void noFetcherIsLeft() {
        assertThat(hasFetcher()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"1, false", "2, true"})
    void everyRowArrivesInOrderAndOnlyASpareThreadIsUsed(int threads, boolean ahead) {
        write("a.csv", csv());
        AtomicBoolean sawFetcher = new AtomicBoolean();

        halfWay(sync().withParallelism(threads), () -> sawFetcher.set(hasFetcher()))
                .run();

        assertThat(sawFetcher.get()).isEqualTo(ahead);
        assertThat(column("note"))
                .isEqualTo(
                        LongStream.range(0, ROWS).mapToObj(LongFileTest::note).toList());
    }

    @Test
    void anArchiveThatIsCutLateIsAFailureAndNoEnd() throws IOException {
        byte[] whole = gzipped(csv());
        write("a.csv.gz", Arrays.copyOf(whole, whole.length - 100));

        assertThatExceptionOfType(DataException.class)
                .isThrownBy(sync()::run)
                .withMessageContainingAll("a.csv.gz", "cut short");
    }

    @Test
    void aLateByteOfAnotherEncodingIsNamed() throws IOException {
        Files.write(write("a.csv", csv()), "1,café\n".getBytes(ISO_8859_1), StandardOpenOption.APPEND);

        assertThatExceptionOfType(DataException.class)
                .isThrownBy(sync()::run)
                .withMessageContainingAll("a.csv, line " + (csv().lines().count() + 1) + ":", "encoding");
    }

    @Test
    void aFileThatGrowsWhileItIsReadSendsTheRestInTheNextRun() {
        Path file = write("a.csv", csv() + "-1,x\r\n".repeat(ROWS * 5));
        AtomicBoolean grown = new AtomicBoolean();
        AtomicInteger retries = new AtomicInteger();

        halfWay(sync(), () -> {
                    if (!grown.getAndSet(true)) {
                        Uncheck.run(() -> Files.writeString(file, "-2,late\r\n", StandardOpenOption.APPEND));
                    }
                })
                .withListener(event -> retries.addAndGet(event instanceof SyncEvent.Retrying ? 1 : 0))
                .run();

        assertThat(retries).hasValue(0);
        assertThat(sync().run().rowsWritten()).isOne();
        assertThat(column("note")).hasSize(ROWS * 6 + 1).last().isEqualTo("late");
    }

    @Test
    void aFailureOfTheReaderStopsTheFetcher() {
        write("a.csv", csv());

        assertThatExceptionOfType(DataException.class)
                .isThrownBy(halfWay(sync(), () -> {
                    throw new IllegalStateException();
                })::run)
                .withMessageContaining("a.csv");
    }
}
