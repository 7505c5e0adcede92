package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What a table's path may be, and what the files there may be called. */
class LocationsTest extends FolderFixture {
    @Test
    void aPathMayBeOneFileWhichItsFolderThenKnows() {
        Sync one = Sync.from(Taps.files(FilesConfig.builder()
                        .table("t", write("a.csv", "n\n1\n"))
                        .build()))
                .to(target)
                .withState(store);
        write("a.csv.old", "n\n2\n");
        one.run();
        write("a.csv", "n\n1\n3\n");
        one.run();
        assertThat(column("n")).containsExactly(1L, 3L);

        sync().run();

        assertThat(column("n")).containsExactly(1L, 3L, 2L);
    }

    @Test
    void tablesOfOneFolderGetTheirOwnFilesInEveryRun() {
        Sync sync = Sync.from(Taps.files(FilesConfig.builder()
                        .table("t", folder, table -> table.glob("**/t-*.{csv,tsv}"))
                        .table("u", folder, table -> table.prefix("u"))
                        .table("hidden", folder, table -> table.prefix(".in/"))
                        .build()))
                .to(target)
                .withState(store);
        write("t-1.csv", "n\n1\n");
        write(".in/t-2.csv", "n\n2\n");
        sync.run();
        write("u/t-3.csv", "n\n3\n");

        sync.run();

        assertThat(column("n")).containsExactly(1L, 3L);
        assertThat(target.rows("u")).map(row -> row.get("n")).containsExactly(3L);
        assertThat(target.rows("hidden")).map(row -> row.get("n")).containsExactly(2L);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void namesAreReadAsUtf8WithoutALocale() throws IOException, InterruptedException {
        Files.createDirectory(named("st%C3%A4dte"));
        Files.writeString(named("st%C3%A4dte/m%C3%BCnchen%20+1.csv"), "n\n1\n");
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                WithoutLocale.class.getName(),
                folder.toString());
        java.environment().clear();
        Process process = java.redirectErrorStream(true).start();

        assertThat(process.getInputStream().readAllBytes()).asString().contains("rows: 1");
        assertThat(process.waitFor()).isZero();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aNameThatIsNotUtf8IsRefusedAsSuch() throws IOException {
        Files.writeString(named("m%FCnchen.csv"), "n\n1\n");

        assertThatThrownBy(sync()::run).hasMessageContainingAll("nchen.csv", "not UTF-8", "Rename");
    }

    private Path named(String escaped) {
        return Path.of(URI.create(folder.toUri() + escaped));
    }

    static final class WithoutLocale {
        private WithoutLocale() {}

        public static void main(String[] args) {
            Map<String, String> table = Map.of(
                    "path", args[0] + "/städte", "search_pattern", "münchen +", "replication_method", "FULL_TABLE");
            Sync sync = Sync.from(Taps.files(FilesConfig.fromMap(Map.of("tables", Map.of("t", table)))))
                    .to(Targets.memory());
            System.out.println("rows: " + sync.run().rowsWritten());
        }
    }
}
