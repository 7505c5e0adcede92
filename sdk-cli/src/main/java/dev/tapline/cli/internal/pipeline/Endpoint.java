package dev.tapline.cli.internal.pipeline;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Names;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.Providers;
import dev.tapline.lookup.TapProvider;
import dev.tapline.lookup.TargetProvider;
import dev.tapline.singer.ProcessTap;
import dev.tapline.singer.ProcessTarget;
import dev.tapline.singer.SingerOptions;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tap or target as a pipeline file gives it: one of Tapline's by name, or an outside Singer program.
 *
 * @param config the settings themselves, or the path of their file
 * @param override takes the place of some of the config's keys
 * @param program present if the type is {@code process}
 * @param folder where relative paths start
 */
public record Endpoint(String type, Optional<Json> config, Json.Obj override, Optional<Program> program, Path folder) {
    static final String PROCESS = "process";

    record Program(List<String> command, Map<String, String> environment, boolean propertiesFlag) {}

    static Endpoint read(Settings section, Providers<?> providers, Path folder) {
        String type = type(section, types(providers));
        Json.Obj override = section.parsed(
                        "override", "the settings that take the place of the config's", Json::asObject)
                .orElse(Json.object());
        Optional<Json> config = config(section);
        Optional<Program> program = type.equals(PROCESS) ? Optional.of(program(section)) : Optional.empty();
        return new Endpoint(type, config, override, program, folder);
    }

    static List<String> types(Providers<?> providers) {
        return Stream.concat(providers.names().stream(), Stream.of(PROCESS)).toList();
    }

    static String type(Settings section, List<String> types) {
        String typed = section.requiredText("type");
        Optional<String> type =
                types.stream().filter(typed.strip()::equalsIgnoreCase).findFirst();
        if (!typed.isEmpty() && type.isEmpty()) {
            section.problem("type", "is not known. " + Names.hint(typed, types));
        }
        return type.orElse(typed);
    }

    static Optional<Json> config(Settings section) {
        return section.parsed(
                "config",
                "the path of a file, or the settings themselves",
                value -> value instanceof Json.Obj || value instanceof Json.Str ? value : null);
    }

    private static Program program(Settings section) {
        List<String> command = section.parsed("command", "a list of the program and its arguments", Endpoint::words)
                .orElse(List.of());
        if (!section.keys().contains("command")) {
            section.problem("command", "is required");
        }
        Settings variables = section.section("env");
        Map<String, String> environment = new HashMap<>();
        for (String name : variables.keys()) {
            environment.put(name, variables.parsed(name, "text", Endpoint::word).orElse(""));
        }
        return new Program(command, environment, section.flag("properties_flag").orElse(false));
    }

    // No shell splits a command, so one text may be only the program.
    private static @Nullable List<String> words(Json value) {
        if (value instanceof Json.Str one) {
            return one.value().contains(" ") ? null : List.of(one.value());
        }
        return value.asList().isEmpty()
                ? null
                : value.asList().stream().map(Endpoint::word).toList();
    }

    private static String word(Json value) {
        return value instanceof Json.Num || value instanceof Json.Bool ? value.toString() : value.asText();
    }

    public static Json.Obj readConfig(Path file, Function<Path, Json> reader) {
        if (reader.apply(file) instanceof Json.Obj settings) {
            return settings;
        }
        throw new ConfigException("Cannot read " + file + ": a config must be a JSON object");
    }

    /** Builds the tap. The options apply to an outside one, whose rows arrive as Singer messages. */
    Tap tap(SingerOptions options) {
        if (program.isEmpty()) {
            TapProvider provider = Providers.taps().named(type);
            return provider.create(new ConnectorConfig(settings(provider::readConfig), folder));
        }
        ProcessTap tap = new ProcessTap(program.get().command())
                .withEnvironment(program.get().environment())
                .withDirectory(folder)
                .withOptions(options);
        tap = program.get().propertiesFlag() ? tap.withPropertiesFlag() : tap;
        return !hasSettings() ? tap : tap.withConfig(settings(Json::read).members());
    }

    Target target() {
        if (program.isEmpty()) {
            TargetProvider provider = Providers.targets().named(type);
            return provider.create(
                    new ConnectorConfig(InputSettings.removeFrom(settings(provider::readConfig)), folder));
        }
        ProcessTarget target = new ProcessTarget(program.get().command())
                .withEnvironment(program.get().environment())
                .withDirectory(folder);
        return !hasSettings() ? target : target.withConfig(settings(Json::read).members());
    }

    /** Returns what a target's config says about its input. An outside target applies that itself. */
    InputSettings inputSettings() {
        return InputSettings.of(
                program.isEmpty() ? settings(Providers.targets().named(type)::readConfig) : Json.object());
    }

    Json.Obj settings(Function<Path, Json> reader) {
        Json.Obj base = config.map(given -> given instanceof Json.Str path
                        ? readConfig(folder.resolve(path.value()), reader)
                        : given.asObject())
                .orElse(Json.object());
        return overridden(base, override);
    }

    private boolean hasSettings() {
        return config.isPresent() || !override.members().isEmpty();
    }

    /** Merges objects key by key, at any depth. A null removes its key, and any other value replaces the old one. */
    private static Json.Obj overridden(Json.Obj base, Json.Obj changes) {
        Map<String, Json> merged = new LinkedHashMap<>(base.members());
        changes.members()
                .forEach((key, value) -> merged.compute(key, (same, old) -> {
                    if (old instanceof Json.Obj inner && value instanceof Json.Obj innerChanges) {
                        return overridden(inner, innerChanges);
                    }
                    return value instanceof Json.Null ? null : value;
                }));
        return new Json.Obj(merged);
    }

    @Override
    public String toString() {
        return type;
    }
}
