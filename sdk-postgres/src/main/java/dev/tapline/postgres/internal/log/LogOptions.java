package dev.tapline.postgres.internal.log;

import dev.tapline.config.Settings;
import java.io.Serializable;
import java.util.Optional;

/** The slot and the publication that the user has named, or empty texts. */
public record LogOptions(String slot, String publication) implements Serializable {
    public static LogOptions read(Settings settings) {
        return new LogOptions(
                name(settings, "replication_slot")
                        .or(() -> name(settings, "replication_slot_name"))
                        .orElse(""),
                settings.text("publication").orElse(""));
    }

    private static Optional<String> name(Settings settings, String key) {
        Optional<String> name = settings.text(key);
        if (name.isPresent() && !name.get().matches("[a-z0-9_]{1,63}")) {
            settings.problem(key, "must be at most 63 lower-case letters, digits and underscores");
        }
        return name;
    }
}
