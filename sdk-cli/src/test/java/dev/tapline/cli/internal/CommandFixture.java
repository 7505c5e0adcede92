package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in this JVM, on files in a folder of their own. JSON is written with single quotes. */
abstract class CommandFixture {
    static final String FILES_TO_FILES = """
            tap: { type: files, config: { tables: { people: { path: in } } } }
            target: { type: files, config: { path: out } }
            state: { type: file, path: state.json }
            """;
    static final String SCHEMA =
            json("{'type':'SCHEMA','stream':'s','schema':{'properties':{'n':{'type':'integer','maximum':9}}}}\n");

    record Result(int status, String out, String err) {
        String succeeded() {
            assertThat(status).as(err).isZero();
            return out;
        }

        String failedWith(int expected) {
            assertThat(status).as(err).isEqualTo(expected);
            assertThat(err).doesNotContain("\tat ");
            return err;
        }
    }

    @TempDir
    Path folder;

    final Map<String, String> environment = new HashMap<>();

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    static String record(int n) {
        return json("{'type':'RECORD','stream':'s','record':{'n':" + n + "}}\n");
    }

    static String state(int n) {
        return json("{'type':'STATE','value':{'n':" + n + "}}\n");
    }

    Result run(Object... arguments) {
        return pipe("", arguments);
    }

    Result pipe(String input, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Result result = run(new ByteArrayInputStream(input.getBytes(UTF_8)), out, List.of(arguments));
        return new Result(result.status(), out.toString(UTF_8), result.err());
    }

    Result run(InputStream in, OutputStream out, List<?> arguments) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = TaplineCommand.run(
                new Terminal(in, out, new StatusStream(err, false), environment),
                arguments.stream().map(String::valueOf).toList());
        return new Result(status, "", err.toString(UTF_8));
    }

    Result sync(String pipeline) {
        return run("sync", write("pipeline.yml", pipeline));
    }

    Path write(String name, String content) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a config of these settings and of further members of a JSON object. */
    Path config(String name, Map<String, ?> settings, String more) {
        Map<String, Object> all = new HashMap<>(settings);
        all.putAll(Json.parse(json("{" + more + "}")).asObject().members());
        return write(name, Json.of(all).toString());
    }

    Path filesTarget(String more) {
        return config("target.json", Map.of("path", folder.resolve("out")), more);
    }

    Path filesTap() {
        return config("tap.json", Map.of("tables", Map.of("people", Map.of("path", folder.resolve("in")))), "");
    }

    void people() {
        write("in/a.csv", "id,name,card\n1,Ada,4111\n2,Grace,4222\n");
    }

    /** Returns the lines of the files in a folder, in the order of the files' names. */
    List<String> lines(String subfolder) {
        if (Files.notExists(folder.resolve(subfolder))) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder.resolve(subfolder))) {
            List<String> lines = new ArrayList<>();
            for (Path file : files.sorted().toList()) {
                lines.addAll(Files.readAllLines(file));
            }
            return lines;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
