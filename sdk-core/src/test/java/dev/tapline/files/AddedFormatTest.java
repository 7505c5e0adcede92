package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.TransientException;
import dev.tapline.data.Type;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.FolderStore;
import dev.tapline.spi.Tap;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes and reads {@link ColumnarFormat}, which only the class path makes known. */
class AddedFormatTest extends FolderFixture {
    private static final FileFormat COLUMNAR = FileFormat.named("cols");

    @TempDir
    Path scratch;

    @Test
    void typesComeFromTheFooterAndALoadedFileIsKnownAfterAMove() throws IOException {
        write("a.cols", encode(COLUMNAR, "n,code,price,day\n1,12,1.234,2024-01-31\n"));
        sync().run();
        move("a.cols", "done/a.cols");
        sync().run();

        assertThat(column("n")).containsExactly(1L);
        assertThat(column("code")).containsExactly("12");
        assertThat(column("price")).containsExactly(new BigDecimal("1.234"));
        assertThat(column("day")).containsExactly(LocalDate.of(2024, 1, 31));
    }

    @Test
    void aLaterFileWidensAColumnAndMayBeCompressed() throws IOException {
        write("a.cols", encode(COLUMNAR, "n,code\n1,a\n"));
        sync().run();
        write("b.cols.gz", encode(COLUMNAR.gzipped(), "n,code\n1.234,b\n"));
        sync().run();

        assertThat(column("n")).last().isEqualTo(new BigDecimal("1.234"));
        assertThat(column("code")).containsExactly("a", "b");
    }

    @Test
    void ofALargeFileOnlyTheSelectedColumnsAreDecoded() throws IOException {
        write("a.cols", encode(COLUMNAR, "n,code\n" + ("7," + "x".repeat(1 << 10) + "\n").repeat(1_100)));
        Tap tap = Taps.files(FilesConfig.builder().table("t", folder).build());
        Catalog catalog = tap.discover().select("t", stream -> stream.exclude("code"));
        ColumnarFormat.FETCHED.clear();

        Sync.from(tap).to(target).withCatalog(catalog).run();

        assertThat(ColumnarFormat.FETCHED).containsExactly("n");
        assertThat(column("n")).hasSize(1_100).containsOnly(7L);
    }

    @Test
    void theSettingNamesTheFormatOfAFileWithoutAnExtension() throws IOException {
        write("0000_part_00", encode(COLUMNAR, "n,code\n1,a\n"));
        Map<String, Object> table = Map.of("path", folder.toString(), "file_type", "cols");

        Sync.from(Taps.files(FilesConfig.fromMap(Map.of("tables", Map.of("t", table)))))
                .to(target)
                .run();

        assertThat(column("n")).containsExactly(1L);
    }

    @Test
    void aCutFileIsABadFile() throws IOException {
        write("a.cols", Arrays.copyOf(encode(COLUMNAR, "n,code\n1,a\n"), 20));

        assertThatThrownBy(sync()::run).hasMessageContainingAll("a.cols", "cut short or damaged");
    }

    @Test
    void aWorkbookWithoutItsModuleNamesTheArtifact() {
        write("a.xlsx", "PK");

        assertThatThrownBy(sync()::run).hasMessageContainingAll("a.xlsx", "dev.tapline:tapline-excel");
        assertThatThrownBy(() ->
                        FilesConfig.fromMap(Map.of("tables", Map.of("t", Map.of("path", "in", "file_type", "xlsx")))))
                .hasMessageContainingAll("file_type", "dev.tapline:tapline-excel");
    }

    @Test
    void aFormatWithoutItsModuleIsRefusedAndTheOthersAreNamed() {
        write("a.avro", "Obj");

        assertThatThrownBy(sync()::run)
                .hasMessageContainingAll("a.avro", "only CSV and JSON Lines and Columnar can be read");
        assertThatThrownBy(FilesTargetConfig.builder().path(scratch).format(FileFormat.named("avro"))::build)
                .hasMessageContaining("format must be one of jsonl, csv, cols");
    }

    @Test
    void parquetWithoutItsModuleNamesTheArtifact() {
        write("a.parquet", "PAR1");

        assertThatThrownBy(sync()::run).hasMessageContainingAll("a.parquet", "dev.tapline:tapline-parquet");
        assertThatThrownBy(FilesTargetConfig.builder().path(scratch).format(FileFormat.parquet())::build)
                .hasMessageContainingAll("format", "dev.tapline:tapline-parquet");
    }

    @Test
    void aFolderGivesRangesOfTheListedVersionAlone() throws IOException {
        write("a", "0123456789");
        FileStore files = new FolderStore(folder);
        FileStore.Entry listed = files.list("", key -> true).get(0);

        assertThat(files.read(listed, 2, 3)).asString().isEqualTo("234");
        assertThat(files.read(listed, 10, 0)).isEmpty();
        assertThatThrownBy(() -> files.read(listed, 8, 3)).isInstanceOf(IndexOutOfBoundsException.class);
        write("a", "abcdefghij");
        assertThatThrownBy(() -> files.read(listed, 2, 3)).isInstanceOf(TransientException.class);
        delete("a");
        assertThatThrownBy(() -> files.read(listed, 2, 3)).isInstanceOf(TransientException.class);
    }

    /** Returns the file that the target writes for some rows, whose column {@code code} is text. */
    private byte[] encode(FileFormat format, String csv) throws IOException {
        Path in = Files.createTempDirectory(scratch, "in");
        Path out = Files.createTempDirectory(scratch, "out");
        Files.setLastModifiedTime(Files.writeString(in.resolve("rows.csv"), csv), FileTime.from(Instant.EPOCH));
        Sync.from(Taps.files(FilesConfig.builder()
                        .table("t", in, table -> table.columnType("code", Type.TEXT))
                        .build()))
                .to(Targets.files(
                        FilesTargetConfig.builder().path(out).format(format).build()))
                .run();
        try (Stream<Path> written = Files.list(out.resolve("t"))) {
            return Files.readAllBytes(written.findFirst().orElseThrow());
        }
    }
}
