package dev.tapline.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.tapline.data.Json;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Follows the guide as a reader would: compiles the programs on the page, and runs each in a folder of its own. */
class GettingStartedTest {
    static final Path PAGE = Path.of("..", "docs", "getting-started.md");
    private static final String LIBRARIES = System.getProperty("java.class.path");

    @TempDir
    static Path classes;

    @TempDir
    Path project;

    @BeforeAll
    static void compile() throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", LIBRARIES));
        for (String program : DocsTest.blocks(PAGE).toList()) {
            Path file = classes.resolve(find("public class (\\w+)", program) + ".java");
            arguments.add(Files.writeString(file, program).toString());
        }
        var errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new));
        assertThat(status).as(errors.toString(UTF_8)).isZero();
    }

    @BeforeEach
    void dropTheGuidesFile() throws IOException {
        Path drops = Files.createDirectory(project.resolve("drops"));
        Files.writeString(drops.resolve("january.csv"), find("<<END\n(.*?)END\n", Files.readString(PAGE)));
    }

    @Test
    void theFirstSyncWritesWhatThePageShowsAndOnlyOnce() throws Exception {
        assertThat(start("FirstSync").waitFor()).isZero();
        assertThat(start("FirstSync").waitFor()).isZero();

        try (Stream<Path> files = Files.list(project.resolve("out/orders"))) {
            assertThat(files)
                    .singleElement()
                    .satisfies(file -> assertThat(file).hasContent(find("```json\n(.*?)```", Files.readString(PAGE))));
        }
    }

    @Test
    void theGuidesTestsPass() throws Exception {
        var listener = new SummaryGeneratingListener();
        try (var loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            var request =
                    LauncherDiscoveryRequestBuilder.request().selectors(selectClass(loader.loadClass("OrdersTest")));
            LauncherFactory.create().execute(request.build(), listener);
        }

        assertThat(listener.getSummary().getFailures())
                .map(failure -> failure.getException())
                .isEmpty();
        assertThat(listener.getSummary().getTestsSucceededCount()).isEqualTo(2);
    }

    @Test
    void theScheduledSyncLoadsPostgres() throws Exception {
        try (var postgres = LocalPostgres.start()) {
            Files.writeString(
                    project.resolve("target-postgres.json"),
                    Json.of(postgres.settings()).toString());
            Process service = start("ScheduledSync");
            try {
                // It prints once a run has ended, whether well or badly.
                String firstLine = service.inputReader(UTF_8).readLine();

                assertThat(postgres.query("SELECT count(*) FROM pg_tables WHERE tablename = 'orders'"))
                        .as(firstLine)
                        .containsExactly(List.of("1"));
                assertThat(postgres.query("SELECT id, email, amount FROM orders ORDER BY id"))
                        .containsExactly(List.of("1", "****", "19.99"), List.of("2", "****", "5.00"));
            } finally {
                service.destroyForcibly().waitFor();
            }
        }
    }

    private Process start(String program) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                        "-cp",
                        classes + File.pathSeparator + LIBRARIES,
                        program)
                .directory(project.toFile())
                .redirectErrorStream(true)
                .start();
    }

    private static String find(String regex, String text) {
        return Pattern.compile(regex, Pattern.DOTALL)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
