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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a pipeline file says. Reading it contacts nothing, and opens no other file. */
record PipelineFile(
        Endpoint tap,
        Optional<Endpoint> target,
        Optional<StateChoice> state,
        Optional<Path> catalog,
        List<StreamChoice> select,
        Map<String, Transform> transforms,
        Optional<BadRecordChoice> onBadRecord,
        Tuning tuning) {
    /** Stands in place of a stream's name. */
    static final String EVERY_STREAM = "*";

    static PipelineFile read(Path file, Map<String, String> environment) {
        return read(file, PipelineText.read(file, environment), true);
    }

    /** Reads a file for a command that uses only its tap, and so needs neither a target nor the target's secrets. */
    static PipelineFile readForTap(Path file, Map<String, String> environment) {
        return read(file, PipelineText.read(file, environment, Set.of("target", "state", "on_bad_record")), false);
    }

    private static PipelineFile read(Path file, Json text, boolean needsTarget) {
        if (!(text instanceof Json.Obj json)) {
            throw new ConfigException("Cannot read " + file + ": a pipeline file has the keys tap and target");
        }
        Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        return Settings.read("pipeline file " + file, json, settings -> read(settings, folder, needsTarget));
    }

    private static PipelineFile read(Settings settings, Path folder, boolean needsTarget) {
        PipelineFile pipeline = new PipelineFile(
                Endpoint.read(settings.section("tap"), Providers.taps(), folder),
                (needsTarget ? Optional.of(settings.section("target")) : optional(settings, "target"))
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
                transforms.put(
                        stream,
                        Transforms.fromJson(
                                section.parsed(stream, "steps", steps -> steps).orElse(Json.Null.INSTANCE)));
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
