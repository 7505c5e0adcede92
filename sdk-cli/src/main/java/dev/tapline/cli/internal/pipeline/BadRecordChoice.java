package dev.tapline.cli.internal.pipeline;

import dev.tapline.DeadLetters;
import dev.tapline.config.Settings;
import dev.tapline.lookup.Providers;
import dev.tapline.spi.Target;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A pipeline file's {@code on_bad_record}.
 *
 * @param target where the dead letters go, if not to the pipeline's own target
 */
record BadRecordChoice(Optional<Endpoint> target, Optional<String> stream, OptionalInt limit) {
    static BadRecordChoice read(Settings section, Path folder) {
        int limit = section.integer("limit", 0, Integer.MAX_VALUE, -1);
        return new BadRecordChoice(
                PipelineFile.optional(section, "target")
                        .map(target -> Endpoint.read(target, Providers.targets(), folder)),
                section.text("stream"),
                limit < 0 ? OptionalInt.empty() : OptionalInt.of(limit));
    }

    DeadLetters to(Target destination) {
        DeadLetters letters = DeadLetters.to(destination);
        letters = stream.map(letters::stream).orElse(letters);
        return limit.isPresent() ? letters.limit(limit.getAsInt()) : letters;
    }
}
