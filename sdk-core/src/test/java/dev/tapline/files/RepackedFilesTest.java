package dev.tapline.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Packing or unpacking a loaded file sends none of its rows again. */
class RepackedFilesTest extends FolderFixture {
    private static final String OLD = "id,v\n" + "1,old\n".repeat(200);

    static Stream<Arguments> names() {
        return Stream.of(
                        List.of("a.csv", "a.csv.gz"),
                        List.of("a.csv", "a.zip"),
                        List.of("a.csv", "done/a.csv.zst"),
                        List.of("a.csv.gz", "a.csv"),
                        List.of("a.csv.zip", "done/a.csv.gz"))
                .flatMap(names -> Stream.of(true, false).map(keyed -> Arguments.of(names.get(0), names.get(1), keyed)));
    }

    @ParameterizedTest
    @MethodSource("names")
    void aFileThatIsPackedOtherwiseIsTheSameFile(String before, String after, boolean keyed) throws IOException {
        Sync sync = loadedAndUpdated(before, keyed);
        delete(before);
        pack(after, OLD);
        assertThat(sync.run().rowsWritten()).isZero();

        pack(after, OLD + "2,more\n");
        assertThat(sync.run().rowsWritten()).isOne();
    }

    @ParameterizedTest
    @MethodSource("names")
    void theOriginalMayStayForAWhile(String before, String after, boolean keyed) throws IOException {
        Sync sync = loadedAndUpdated(before, keyed);
        pack(after, OLD);
        assertThat(sync.run().rowsWritten()).isZero();

        delete(before);
        assertThat(sync.run().rowsWritten()).isZero();
    }

    @Test
    void underAnotherNameItOverwritesNoNewerRowOnAGuess() throws IOException {
        Sync sync = loadedAndUpdated("a.csv", true);
        delete("a.csv");
        pack("monday.csv.gz", OLD);

        assertThatThrownBy(sync::run).hasMessageContainingAll("monday.csv.gz", "on_duplicate_file");
        assertThat(column("v")).containsExactly("new");
    }

    @Test
    void anArchiveOfTheSameNameWithOtherRowsIsLoaded() throws IOException {
        Sync sync = loadedAndUpdated("a.csv", false);
        pack("a.csv.gz", "id,v\n2,other\n");

        assertThat(sync.run().rowsWritten()).isOne();
    }

    private Sync loadedAndUpdated(String name, boolean keyed) throws IOException {
        Sync sync = sync(table -> keyed ? table.key("id") : table);
        pack(name, OLD);
        write("b.csv", "id,v\n1,new\n");
        sync.run();
        return sync;
    }

    private void pack(String name, String text) throws IOException {
        write(
                name,
                switch (name.substring(name.lastIndexOf('.'))) {
                    case ".gz" -> ArchivesTest.gzip(text);
                    case ".zst" -> ArchivesTest.zstd(text);
                    case ".zip" -> ArchivesTest.zip("a.csv", text);
                    default -> text.getBytes(UTF_8);
                });
    }
}
