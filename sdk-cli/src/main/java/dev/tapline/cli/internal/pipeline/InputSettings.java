package dev.tapline.cli.internal.pipeline;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Names;
import dev.tapline.s3.S3BatchFiles;
import dev.tapline.singer.BatchFiles;
import dev.tapline.singer.SingerOptions;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The settings that a Singer target's config holds about its input. In Tapline they belong to the tap and the sync, so
 * the command line takes them out of the config and applies them there.
 */
public record InputSettings(SingerOptions options, long batchRows, Optional<Duration> batchWait) {
    private static final int DEFAULT_BATCH_ROWS = 1_000_000;
    private static final Json.Obj PROPERTIES =
            Settings.describe(settings -> read(settings, Json.object())).objectAt("properties");

    public static InputSettings of(Json.Obj config) {
        return Settings.read(
                "target config", meantFor(config, PROPERTIES.members().keySet()), settings -> read(settings, config));
    }

    public static Json.Obj removeFrom(Json.Obj config) {
        return only(config, key -> !PROPERTIES.members().containsKey(key));
    }

    public static Json.Obj addTo(Json.Obj settingsSchema) {
        Map<String, Json> properties =
                new LinkedHashMap<>(settingsSchema.objectAt("properties").members());
        properties.putAll(PROPERTIES.members());
        return settingsSchema.with("properties", properties);
    }

    /** Keeps these keys and their near misses, which their reader then refuses. */
    static Json.Obj meantFor(Json.Obj config, Set<String> keys) {
        return only(config, key -> Names.meant(key, keys).isPresent());
    }

    private static Json.Obj only(Json.Obj config, Predicate<String> keys) {
        Map<String, Json> kept = new LinkedHashMap<>(config.members());
        kept.keySet().removeIf(keys.negate());
        return new Json.Obj(kept);
    }

    private static InputSettings read(Settings settings, Json.Obj config) {
        int waitSeconds = settings.integer("batch_wait_limit_seconds", 1, Integer.MAX_VALUE, 0);
        // A target that is on S3 anyway reads batch files with its own access.
        Optional<Json.Obj> s3 = settings.parsed("batch_s3", "an object of aws_ settings", Json::asObject)
                .or(() -> Optional.of(only(config, key -> key.matches("aws_(?!redshift_).*")))
                        .filter(aws -> Stream.of("s3_bucket", "s3_path").anyMatch(config.members()::containsKey)));
        return new InputSettings(
                SingerOptions.read(settings)
                        .withBatchFiles(s3.map(InputSettings::onS3).orElseGet(BatchFiles::none)),
                settings.integer("batch_size_rows", 1, Integer.MAX_VALUE, DEFAULT_BATCH_ROWS),
                Optional.of(Duration.ofSeconds(waitSeconds)).filter(wait -> !wait.isZero()));
    }

    private static BatchFiles onS3(Json.Obj aws) {
        return url -> S3BatchFiles.fromMap(aws.members()).open(url);
    }
}
