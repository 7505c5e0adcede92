package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar as a real process, through a copy of {@code bin/} whose {@code mvn} only counts its calls. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 2, unit = TimeUnit.MINUTES)
class LauncherIT extends CommandFixture {
    @TempDir
    static Path checkout;

    @BeforeAll
    static void copyWhatTheLauncherNeeds() throws IOException {
        for (String path :
                List.of("pom.xml", "bin/tapline", "bin/build.sh", "sdk-cli/pom.xml", "sdk-cli/target/tapline.jar")) {
            Files.createDirectories(checkout.resolve(path).getParent());
            Files.copy(Path.of("..", path), checkout.resolve(path));
        }
        PathUtils.copyDirectory(
                Path.of("src/main/training"), Files.createDirectories(checkout.resolve("sdk-cli/src/main/training")));
        Files.writeString(checkout.resolve("bin/mvn"), "#!/bin/sh\necho built | tee -a builds\n")
                .toFile()
                .setExecutable(true);
        for (String name : List.of("tap-files", "target-files")) {
            Files.createSymbolicLink(checkout.resolve("bin/" + name), Path.of("tapline"));
        }
    }

    @Test
    void aPipeOfLinksBuildsOnceAndKeepsStdoutForData() throws Exception {
        people();
        filesTap();
        filesTarget("'validate_records':true,'add_metadata_columns':true,'batch_size_rows':5,'colour':'red'");

        Result result = finish(start("set -o pipefail; tap-files -c tap.json | target-files -c target.json"));

        assertThat(Json.parse(result.succeeded())
                        .asObject()
                        .objectAt("bookmarks")
                        .members())
                .containsOnlyKeys("people");
        assertThat(result.err().lines().filter(line -> line.contains("is not a setting")))
                .singleElement()
                .asString()
                .contains("colour");
        assertThat(lines("out/people")).hasSize(2);
        assertThat(checkout.resolve("builds")).hasContent("built");
        assertThat(checkout.resolve("sdk-cli/target/launcher/tapline.jsa")).isNotEmptyFile();
    }

    @Test
    void aCheckWarnsOfTheUsersStreamsAndNotOfItsOwn() throws Exception {
        people();
        write("pipeline.yml", """
                tap: { type: files, config: { tables: { people: { path: in, primary_key: id } } } }
                target: { type: files, config: { path: out } }
                on_bad_record: { target: { type: files, config: { path: bad } } }
                """);

        Result result = finish(start("tapline check pipeline.yml"));

        assertThat(result.succeeded()).containsPattern("ok +dead letters");
        assertThat(result.err()).contains("Stream people is sent whole").doesNotContain("tapline_check_");
    }

    @Test
    void aSyncOfCsvLoadsNoDatabindOrParquet() throws Exception {
        people();
        filesTap();
        filesTarget("");
        write("p.yml", "{ tap: { type: files, config: tap.json }, target: { type: files, config: target.json } }");

        finish(start("JAVA_OPTS=-Xlog:class+load:file=classes tapline sync p.yml"))
                .succeeded();

        assertThat(lines("out/people")).hasSize(2);
        assertThat(Files.readAllLines(folder.resolve("classes")))
                .anyMatch(line -> line.contains("jackson.core."))
                .noneMatch(line -> line.contains("jackson.databind."))
                .noneMatch(line -> line.contains("org.apache.parquet.") || line.contains("org.apache.hadoop."));
    }

    @Test
    void theJarHasEnoughOfHadoopToWriteReadAndRefuseParquet() throws Exception {
        people();
        write("to.yml", """
                tap: { type: files, config: { tables: { people: { path: in } } } }
                target: { type: files, config: { path: lake, format: parquet } }
                """);
        write("from.yml", """
                tap: { type: files, config: { tables: { people: { path: lake } } } }
                target: { type: files, config: { path: out } }
                """);

        finish(start("tapline sync to.yml && tapline sync from.yml")).succeeded();

        assertThat(lines("out/people")).hasSize(2);

        // The first page's header now counts three values.
        try (Stream<Path> files = Files.list(folder.resolve("lake/people"))) {
            Path file = files.filter(path -> path.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow();
            Files.writeString(
                    file,
                    Files.readString(file, ISO_8859_1).replaceFirst("\\x1c\\x15\\x04", "\u001c\u0015\u0006"),
                    ISO_8859_1);
        }
        assertThat(finish(start("tapline preview from.yml")).failedWith(1)).contains("damaged (row group 1");
    }

    @Test
    void aWarningInTheLogNamesNoJavaMethod() throws Exception {
        write("lines", state(1));
        filesTarget("");

        Result result = finish(start("target-files -c target.json < lines"));

        assertThat(result.succeeded()).isEqualTo(json("{'n':1}\n"));
        assertThat(result.err()).contains("WARN", "--catalog").doesNotContain("Sync.");
    }

    @Test
    void aTapWhoseReaderGoesAwayFails() throws Exception {
        write("in/a.csv", "id,name\n" + "1,Ada\n".repeat(20_000));
        filesTap();

        Result result = finish(start("set -o pipefail; tap-files -c tap.json | head -n 1"));

        assertThat(result.failedWith(1)).contains("CRITICAL Cannot write Singer messages");
    }

    @Test
    void aTargetThatFailsDoesNotWaitForASilentTap() throws Exception {
        write("out/s", "a file where the stream's folder should be");
        filesTarget("'batch_size_rows':1");
        Process target = start("exec target-files -c target.json");

        try (OutputStream input = target.getOutputStream()) {
            input.write((SCHEMA + record(1) + state(1)).getBytes(UTF_8));
            input.flush();

            assertThat(finish(target).failedWith(1)).contains("CRITICAL");
        }
    }

    @Test
    void aSignalStopsASyncAndItsTapAndClearsWhatWasStaged() throws Exception {
        write("lines", SCHEMA + record(1) + state(1));
        write("pipeline.yml", """
                tap: { type: process, command: [sh, -c, 'echo $$ > pid; cat lines; exec sleep 600'] }
                target: { type: files, config: { path: out } }
                state: { type: file, path: state.json }
                """);
        Process sync = start("exec tapline sync pipeline.yml");
        while (Files.notExists(folder.resolve("out/.tapline")) && sync.isAlive()) {
            Thread.sleep(20);
        }

        sync.destroy();

        assertThat(finish(sync).failedWith(143)).contains("Stopped.");
        assertThat(folder.resolve("out/.tapline")).isEmptyDirectory();
        assertThat(ProcessHandle.of(
                        Long.parseLong(Files.readString(folder.resolve("pid")).strip())))
                .isEmpty();
    }

    @Test
    void theJarHasTheOptionalLibrariesAndNoNetty() throws IOException {
        try (ZipFile jar = new ZipFile("target/tapline.jar")) {
            String names = jar.stream().map(ZipEntry::getName).collect(Collectors.joining("\n"));

            assertThat(Stream.of(
                                    "com/networknt/",
                                    "com/github/luben/zstd/",
                                    "org/yaml/",
                                    "awssdk/services/sts/",
                                    "io/netty/",
                                    "testkit")
                            .filter(names::contains))
                    .containsExactly("com/networknt/", "com/github/luben/zstd/", "org/yaml/", "awssdk/services/sts/");
        }
    }

    private Process start(String script) throws IOException {
        ProcessBuilder shell = new ProcessBuilder("bash", "-c", script)
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("stdout").toFile())
                .redirectError(folder.resolve("stderr").toFile());
        shell.environment().put("PATH", checkout.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
        shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return shell.start();
    }

    private Result finish(Process process) throws IOException, InterruptedException {
        return new Result(
                process.waitFor(),
                Files.readString(folder.resolve("stdout")),
                Files.readString(folder.resolve("stderr")));
    }
}
