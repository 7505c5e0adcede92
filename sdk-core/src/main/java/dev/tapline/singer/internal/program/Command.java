package dev.tapline.singer.internal.program;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Digests;
import java.io.File;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to start a Singer program.
 *
 * @param options values to pass in files, by the flag that names each file
 */
public record Command(
        List<String> arguments,
        Map<String, Json> options,
        Map<String, String> environment,
        @Nullable File directory) implements Serializable {
    public static Command of(List<String> arguments) {
        if (arguments.isEmpty()) {
            throw new ConfigException("A Singer program needs a command");
        }
        return new Command(List.copyOf(arguments), Map.of(), Map.of(), null);
    }

    public String name() {
        return arguments.get(0);
    }

    public Command withArgument(String last) {
        return new Command(
                Stream.concat(arguments.stream(), Stream.of(last)).toList(), options, environment, directory);
    }

    public Command withConfig(Map<String, ?> settings) {
        return new Command(arguments, Map.of("--config", Json.of(settings)), environment, directory);
    }

    public Command withEnvironment(Map<String, String> variables) {
        return new Command(arguments, options, Map.copyOf(variables), directory);
    }

    public Command withDirectory(Path folder) {
        return new Command(arguments, options, environment, folder.toFile());
    }

    /** Returns a digest of the settings that are not secret, if there are any. */
    public Optional<String> fingerprint() {
        Map<String, Json> told = new TreeMap<>(Json.of(environment).asObject().members());
        options.values().forEach(settings -> told.putAll(settings.asObject().members()));
        for (int i = 1; i + 1 < arguments.size(); i++) {
            if (List.of("--config", "-c").contains(arguments.get(i))
                    && arguments.get(i + 1).endsWith(".json")) {
                Path start = directory == null ? Path.of("") : directory.toPath();
                Path file = start.resolve(arguments.get(i + 1));
                told.put("--config " + i, Json.of(file.toAbsolutePath().normalize()));
            }
        }
        told.keySet().removeIf(ProgramLog::namesSecret);
        return told.isEmpty()
                ? Optional.empty()
                : Optional.of(Digests.hex(8, Json.of(told).toString()));
    }

    @Override
    public String toString() {
        return name();
    }
}
