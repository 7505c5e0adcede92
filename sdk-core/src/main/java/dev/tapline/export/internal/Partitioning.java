package dev.tapline.export.internal;

import dev.tapline.config.Settings;
import dev.tapline.data.Schema;
import dev.tapline.internal.text.Names;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The setting {@code partition_by}: the levels of folders of all streams, or else of each stream that it names. */
record Partitioning(List<String> ofAll, Map<String, List<String>> byStream) implements Serializable {
    static final Partitioning NONE = new Partitioning(List.of(), Map.of());

    private static final String KEY = "partition_by";

    static Partitioning read(Settings settings) {
        if (!settings.isSection(KEY)) {
            return new Partitioning(settings.texts(KEY), Map.of());
        }
        Settings streams = settings.section(KEY);
        return new Partitioning(
                List.of(), streams.keys().stream().collect(Collectors.toUnmodifiableMap(name -> name, streams::texts)));
    }

    /** Returns a stream's levels, outermost first. Throws {@link ConfigException} if its columns do not allow them. */
    List<PartitionLevel> of(Schema schema) {
        List<PartitionLevel> levels = byStream.getOrDefault(schema.stream(), ofAll).stream()
                .map(term -> PartitionLevel.of(term, schema))
                .toList();
        if (levels.stream().map(PartitionLevel::name).distinct().count() < levels.size()) {
            throw PartitionLevel.refusal(schema, "two levels of folders would have one name.");
        }
        return levels;
    }

    /** Returns a warning for each name that seems to be a slip for one of these streams. */
    List<String> slips(Set<String> streams) {
        List<String> unnamed =
                streams.stream().filter(stream -> !byStream.containsKey(stream)).toList();
        return byStream.keySet().stream()
                .filter(name -> !streams.contains(name))
                .flatMap(name -> Names.nearest(name, unnamed).stream()
                        .map(stream -> "Stream " + stream + " is not partitioned, since partition_by names " + name))
                .toList();
    }
}
