package dev.tapline.jdbc.internal.write.routing;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.io.Serializable;
import java.util.List;

/** The settings that every database target has. */
public record TargetOptions(Routing routing, LoadPolicy policy) implements Serializable {
    private static final List<String> INPUT_OPTIONS =
            List.of("add_metadata_columns", "add_record_metadata", "data_flattening_max_level", "validate_records");

    public static TargetOptions read(Settings settings, Identifiers identifiers, TableExtras inherited) {
        TargetOptions options =
                new TargetOptions(new Routing(settings, identifiers, inherited), LoadPolicy.read(settings));
        // These tune the batching and threads of PipelineWise's targets, which are Sync's business here.
        settings.ignore("batch_size_rows", "flush_all_streams", "parallelism", "max_parallelism");
        for (String key : INPUT_OPTIONS) {
            if (settings.parsed(key, "a value", Json::toString)
                    .filter(value -> !value.matches("\"?(false|0)\"?"))
                    .isPresent()) {
                settings.problem(key, "is applied by the command line. In Java, set it on the tap or use Sync.map.");
            }
        }
        return options;
    }
}
