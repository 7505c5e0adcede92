package dev.tapline.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.tapline.SyncReport;
import dev.tapline.data.DataException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchivesTest extends FolderFixture {
    private static final String ROWS =
            IntStream.range(0, 50).mapToObj(n -> n + "\n").collect(Collectors.joining());

    @Test
    void readsGzipWithoutANameAndOfSeveralMembersWhateverTheFileIsCalled() throws IOException {
        write("a.csv.gz", join(gzip("n\n1\n"), gzip("2\n")));
        write("b.csv", gzip("n\n3\n"));
        write("c.gz", gzip("{\"n\": 4}\n"));

        sync().run();

        assertThat(column("n")).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void readsZstdOfSeveralFrames() {
        write("a.csv.zst", join(zstd("n\n1\n"), zstd("2\n")));

        sync().run();

        assertThat(column("n")).containsExactly(1L, 2L);
    }

    @Test
    void readsEachDataMemberOfAZipAndNamesTheOthers() throws IOException {
        write(
                "a.zip",
                zip(
                        "x.csv",
                        "n\n1\n",
                        "__MACOSX/._x.csv",
                        "\0",
                        "README.txt",
                        "Hello\nthere\n",
                        "sub/y.jsonl",
                        "{\"n\":2}"));

        SyncReport report = sync(FileTable.Builder::sourceColumns).run();

        assertThat(column("n")).containsExactly(1L, 2L);
        assertThat(column("_sdc_source_file")).containsExactly("a.zip/x.csv", "a.zip/sub/y.jsonl");
        assertThat(report.warnings()).singleElement().asString().contains("README.txt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zst", "zip"})
    void anArchiveThatIsCutAnywhereIsAnError(String kind) throws IOException {
        byte[] first = kind.equals("gz") ? gzip("n\n" + ROWS) : zstd("n\n" + ROWS);
        byte[] whole = kind.equals("zip")
                ? zip("x.csv", "n\n1\n", "y.csv", "n\n2\n")
                : join(first, kind.equals("gz") ? gzip(ROWS) : zstd(ROWS));

        for (int length = 1; length < whole.length; length++) {
            // A cut exactly between two members leaves a complete archive.
            if (kind.equals("zip") || length != first.length) {
                write("a.csv." + kind, Arrays.copyOf(whole, length));
                assertThatThrownBy(sync()::run, "cut at %d", length)
                        .isInstanceOf(DataException.class)
                        .hasMessageContainingAll("a.csv." + kind, "cut short or damaged");
            }
        }
    }

    @Test
    void aQuarantinedFileLoadsNothingAndIsTriedAgainWhenItChanges() throws IOException {
        byte[] whole = gzip("n\n" + ROWS.repeat(2_000));
        write("a.csv.gz", Arrays.copyOf(whole, whole.length - 9));
        write("b.csv", "n\n-1\n");

        SyncReport report = sync(FileTable.Builder::quarantineBadFiles).run();
        assertThat(column("n")).containsExactly(-1L);
        write("a.csv.gz", gzip("n\n-2\n"));
        sync(FileTable.Builder::quarantineBadFiles).run();

        assertThat(report.warnings()).singleElement().asString().contains("Quarantined", "a.csv.gz");
        assertThat(column("n")).containsExactly(-1L, -2L);
    }

    static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    static byte[] zstd(String text) {
        return Zstd.compress(text.getBytes(UTF_8));
    }

    static byte[] zip(String... namesAndTexts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(bytes)) {
            for (int i = 0; i < namesAndTexts.length; i += 2) {
                out.putNextEntry(new ZipEntry(namesAndTexts[i]));
                out.write(namesAndTexts[i + 1].getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    static byte[] join(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }
}
