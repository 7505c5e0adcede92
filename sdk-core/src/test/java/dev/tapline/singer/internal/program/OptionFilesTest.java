package dev.tapline.singer.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionFilesTest {
    /** Starts a program with a config, runs another to its end, prints the first one's file, and waits for its input to end. */
    static final class Run {
        private Run() {}

        public static void main(String[] arguments) throws IOException {
            Command command = Command.of(List.of("sh", "-c", "echo \"$2\"; cat", "tap"))
                    .withConfig(Map.of("password", "hunter2"));
            try (Program program = new Program(command, Map.of())) {
                new Program(command, Map.of()).close();
                System.out.println(new BufferedReader(new InputStreamReader(program.output(), UTF_8)).readLine());
                System.in.readAllBytes();
            }
        }
    }

    private record Started(Process process, Path config) {}

    private final List<Process> processes = new ArrayList<>();

    @TempDir
    Path temporary;

    @AfterEach
    void stop() {
        processes.forEach(Process::destroyForcibly);
    }

    @Test
    void aLaterRunClearsAKilledRunsConfigAndNoLiveRunsConfig() throws Exception {
        Started live = start();
        Started killed = start();
        killed.process().destroyForcibly().waitFor();
        assertThat(killed.config()).content().contains("hunter2");

        Started later = start();

        assertThat(killed.config().getParent()).doesNotExist();
        assertThat(live.config()).content().contains("hunter2");
        assertThat(Files.getPosixFilePermissions(live.config().getParent()))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        for (Started run : List.of(live, later)) {
            run.process().getOutputStream().close();
            assertThat(run.process().waitFor()).isZero();
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aLinkIsNotFollowed(@TempDir Path elsewhere) throws IOException {
        Files.createSymbolicLink(temporary.resolve("tapline-program-1-1-1"), elsewhere);
        Path kept = abandon(elsewhere);
        Files.createSymbolicLink(
                abandon(temporary.resolve("tapline-program-2-2-2")).resolveSibling("link"), elsewhere);

        start();

        assertThat(kept).exists();
        assertThat(temporary.resolve("tapline-program-2-2-2")).doesNotExist();
    }

    @Test
    void anotherUsersFolderIsLeftEvenByRoot() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can give a folder away");
        Path kept = abandon(temporary.resolve("tapline-program-1-1-1"));
        Files.setAttribute(kept.getParent(), "unix:uid", 65_534);

        start();

        assertThat(kept).exists();
    }

    private static Path abandon(Path folder) throws IOException {
        Files.createFile(Files.createDirectories(folder).resolve("lock"));
        return Files.writeString(folder.resolve("1.json"), "{}");
    }

    private Started start() throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Run.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        processes.add(process);
        return new Started(process, Path.of(process.inputReader(UTF_8).readLine()));
    }
}
