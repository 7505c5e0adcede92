package dev.tapline.cli.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.lookup.Providers;
import dev.tapline.spi.Transform;
import dev.tapline.transform.Transforms;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What a pipeline file says. Reading it contacts nothing, and opens no other file. */
record PipelineFile(
        Endpoint tap,
        Optional<Endpoint> target,
        Optional<StateChoice> state,
        Optional<Path> catalog,
        Map<String, StreamChoice> select,
        Map<String, Transform> transforms,
        Optional<BadRecordChoice> onBadRecord,
        Tuning tuning) {
    /** Stands in place of a stream's name. */
    static final String EVERY_STREAM = "*";

    /** Unless it loads, a command uses only the tap, and so needs neither a target nor the target's secrets. */
    static PipelineFile read(Path file, Map<String, String> environment, boolean loads) {
        Json text = loads
                ? PipelineText.read(file, environment)
                : PipelineText.read(file, environment, "target", "state", "on_bad_record");
        if (!(text instanceof Json.Obj json)) {
            throw new ConfigException("Cannot read " + file + ": a pipeline file has the keys tap and target");
        }
        Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        return Settings.read("pipeline file " + file, json, settings -> read(settings, folder, loads));
    }

    private static PipelineFile read(Settings settings, Path folder, boolean loads) {
        PipelineFile pipeline = new PipelineFile(
                Endpoint.read(settings.section("tap"), Providers.taps(), folder),
                (loads ? Optional.of(settings.section("target")) : optional(settings, "target"))
                        .map(section -> Endpoint.read(section, Providers.targets(), folder)),
                optional(settings, "state").map(section -> StateChoice.read(section, folder)),
                settings.parsed("catalog", "the path of a file", path -> folder.resolve(path.asText())),
                StreamChoice.readAll(settings),
                transforms(settings.section("transform")),
                optional(settings, "on_bad_record").map(section -> BadRecordChoice.read(section, folder)),
                Tuning.read(settings));
        if (settings.keys().contains("select") && pipeline.select.isEmpty()) {
            settings.problem("select", "must name a stream");
        }
        // A mistyped "state" would repeat rows, and a mistyped "exclude" would let a column through.
        settings.refuseUnknownKeys();
        return pipeline;
    }

    private static Map<String, Transform> transforms(Settings section) {
        Map<String, Transform> transforms = new LinkedHashMap<>();
        for (String stream : section.keys()) {
            try {
                Json steps = section.parsed(stream, "steps", given -> given).orElse(Json.Null.INSTANCE);
                transforms.put(stream, Transforms.fromJson(steps));
            } catch (ConfigException e) {
                section.problem(stream, "is wrong. " + e.getMessage());
            }
        }
        return transforms;
    }

    static Optional<Settings> optional(Settings settings, String key) {
        return Optional.of(settings.section(key))
                .filter(section -> settings.keys().contains(key));
    }
}
