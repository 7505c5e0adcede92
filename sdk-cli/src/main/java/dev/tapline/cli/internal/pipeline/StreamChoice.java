package dev.tapline.cli.internal.pipeline;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.config.Settings;
import dev.tapline.spi.Transform;
import dev.tapline.spi.internal.Chain;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a pipeline file's {@code select} says of one name, pattern or exclusion. */
interface StreamChoice {
    /** Takes a stream's catalog entry, and its transforms. */
    CatalogStream adjust(CatalogStream entry, Transform transform);

    /** Reads a list of names, or an object of names and their options. */
    static Map<String, StreamChoice> readAll(Settings pipeline) {
        Map<String, StreamChoice> choices = new LinkedHashMap<>();
        if (pipeline.isSection("select")) {
            Settings streams = pipeline.section("select");
            streams.keys().forEach(name -> choices.put(name, read(streams.section(name))));
        } else {
            pipeline.texts("select").forEach(name -> choices.put(name, (entry, transform) -> entry));
        }
        return choices;
    }

    private static StreamChoice read(Settings options) {
        Optional<String> incremental = options.text("incremental");
        boolean fullTable = options.flag("full_table").orElse(false);
        boolean logBased = options.flag("log_based").orElse(false);
        boolean softDelete = options.flag("soft_delete").orElse(false);
        List<String> exclude = options.texts("exclude");
        List<String> lacks = options.texts("lacks");
        if (fullTable && incremental.isPresent()) {
            options.problem("full_table", "cannot be given together with incremental");
        }
        if (logBased && (fullTable || incremental.isPresent())) {
            options.problem("log_based", "cannot be given together with full_table or incremental");
        }
        if (softDelete && !logBased) {
            options.problem("soft_delete", "needs log_based");
        }
        return (entry, transform) -> {
            CatalogStream adjusted = incremental.map(entry::incremental).orElse(fullTable ? entry.fullTable() : entry);
            adjusted = logBased ? adjusted.logBased() : adjusted;
            adjusted = softDelete ? adjusted.softDeletes() : adjusted;
            for (String column : exclude) {
                adjusted = without(adjusted, column, transform);
            }
            return adjusted.lacks(lacks.toArray(String[]::new));
        };
    }

    /** The source may by now have a column only under its aliases. Its own name stays excluded, should it return. */
    private static CatalogStream without(CatalogStream entry, String column, Transform transform) {
        String[] names = entry.schema().names().stream()
                .filter(name ->
                        name.equals(column) || Chain.foldedName(transform, name).equals(column))
                .toArray(String[]::new);
        return names.length == 0
                ? entry.exclude(column)
                : entry.exclude(names).withColumnMetadata(column, "selected", false);
    }
}
