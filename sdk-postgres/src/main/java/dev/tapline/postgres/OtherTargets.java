package dev.tapline.postgres;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.util.List;
import java.util.Optional;

/** The keys of Meltano's and PipelineWise's target-postgres that Tapline spells otherwise, or does not need. */
final class OtherTargets {
    private static final String LOAD_METHOD = "load_method";
    private static final String READERS = "default_target_schema_select_permission";

    private OtherTargets() {}

    /** Adds Tapline's key for each of theirs, unless it is set too. */
    static Json translate(Json config) {
        if (!(config instanceof Json.Obj given)) {
            return config;
        }
        Json.Obj settings = given;
        // Meltano's target upserts a stream with a key under the other two methods, and appends any other.
        if (given.find(LOAD_METHOD).equals(Optional.of(Json.of("overwrite")))
                && given.find("mode").isEmpty()) {
            settings = settings.with("mode", "replace");
        }
        if (given.find(READERS).isPresent() && given.find(READERS + "s").isEmpty()) {
            settings = settings.with(READERS + "s", given.get(READERS));
        }
        return settings;
    }

    /** Refuses what would mean something else here, and accepts what has no effect. */
    static void check(Settings settings) {
        settings.choice(LOAD_METHOD, List.of("append-only", "upsert", "overwrite"));
        settings.ignore(READERS, "use_copy", "dialect+driver", "temp_dir", "interpret_content_encoding");
        if (!settings.flag("activate_version").orElse(true)) {
            settings.problem(
                    "activate_version",
                    "cannot be false: a whole read removes the rows that its source no longer has."
                            + " To keep them, read the stream incrementally.");
        }
        if (settings.flag("sanitize_null_text_characters").orElse(false)) {
            settings.problem(
                    "sanitize_null_text_characters",
                    "is invalid_characters here. Set that to replace, which loads NUL as U+FFFD.");
        }
    }
}
