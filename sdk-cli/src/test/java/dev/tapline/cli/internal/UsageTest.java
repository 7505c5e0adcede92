package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest extends CommandFixture {
    @Test
    void helpListsEveryExecutable() {
        assertThat(run("--help").succeeded())
                .contains(
                        "sync",
                        "tap-files",
                        "tap-postgres",
                        "tap-redshift",
                        "tap-s3",
                        "target-files",
                        "target-postgres",
                        "target-redshift",
                        "target-s3",
                        "target-td");
        assertThat(run("target-td", "--help").succeeded()).contains("Treasure Data", "--config");
    }

    @Test
    void eachProgramNamesItselfAndTheVersion() {
        assertThat(run("--version").succeeded()).matches("tapline \\d+\\.\\d+\\.\\d+\\s*");
        assertThat(run("tap-s3", "--version").succeeded()).matches("tap-s3 \\d+\\.\\d+\\.\\d+\\s*");
    }

    @ParameterizedTest
    @CsvSource({
        "snyc, Did you mean sync?",
        "sync, PIPELINE",
        "state, Name a pipeline file",
        "tap-s3, CRITICAL Name the file of settings with --config",
        "tap-s3 --catalgo c.json, Did you mean --catalog?",
        "tap-s3 --about --format=xml, The only --format is json",
        "target-td -c missing.json, there is no such file",
        "state resolve p.yml orders, --loaded | --not-loaded"
    })
    void wrongUsageIsStatusTwoWithNothingOnStdout(String arguments, String message) {
        Result result = run((Object[]) arguments.split(" ", -1));

        assertThat(result.failedWith(2)).contains(message);
        assertThat(result.out()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "tap-files, discover, tables, ''",
        "tap-s3, state, aws_endpoint_url, aws_secret_access_key",
        "tap-postgres, catalog, host, password",
        "tap-redshift, catalog, host, password",
        "target-files, batch, validate_records, ''",
        "target-s3, schema-flattening, s3_bucket, aws_session_token",
        "target-redshift, hard-delete, default_target_schema, password",
        "target-td, validate-records, database, apikey"
    })
    void aboutHasCapabilitiesAndSettings(String name, String capability, String setting, String secret) {
        Json.Obj about =
                Json.parse(run(name, "--about", "--format=json").succeeded()).asObject();

        Json.Obj settings = about.objectAt("settings").objectAt("properties");
        assertThat(about.get("name").asText()).isEqualTo(name);
        assertThat(about.get("capabilities").asTexts()).contains("about", capability);
        assertThat(settings.members()).containsKey(setting);
        assertThat(settings.objectAt(secret).find("secret").isPresent()).isEqualTo(!secret.isEmpty());
    }

    @Test
    void aStackTraceComesOnlyWithVerbose() {
        assertThat(run("sync", "missing.yml").failedWith(2)).hasLineCount(1);
        assertThat(run("sync", "missing.yml", "--verbose").err()).contains("\tat dev.tapline.");
    }

    @Test
    void everyJavaMethodThatAMessageNamesHasItsCommandLineWay() throws IOException {
        Pattern advice = Pattern.compile(
                "\"[^\"\n]*\\b(?:Sync|SingerOptions|DeadLetters|Transforms|Resolution)\\.[a-zA-Z][^\n]*\"");
        List<String> messages = new ArrayList<>();
        for (String module : List.of("core", "s3", "redshift", "td")) {
            try (Stream<Path> files = Files.walk(Path.of("../sdk-" + module + "/src/main/java"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    String code = Files.readString(file)
                            .replaceAll("(?s)/\\*.*?\\*/", "")
                            .replaceAll("\"\\s*\\+\\s*\"", "");
                    advice.matcher(code).results().forEach(found -> messages.add(found.group()));
                }
            }
        }

        assertThat(messages)
                .isNotEmpty()
                // Only Java can put a sync on a cluster.
                .filteredOn(message -> !message.contains("Sync.on("))
                .map(JavaAdvice::translate)
                .noneMatch(message -> message.matches(".*\\b(Sync|SingerOptions|DeadLetters|Transforms)\\.[a-z].*"));
    }

    @Test
    void onATerminalAMessageTakesThePlaceOfTheStatus() {
        ByteArrayOutputStream shown = new ByteArrayOutputStream();
        StatusStream err = new StatusStream(shown, true);

        err.status("1 row");
        err.status("2 rows");
        err.print("warning\n");
        err.clearStatus();

        assertThat(shown.toString(UTF_8)).isEqualTo("1 row\r\033[K2 rows\r\033[Kwarning\n");
    }
}
