package dev.tapline.cli.internal.pipeline;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.config.Settings;
import dev.tapline.spi.Transform;
import dev.tapline.spi.internal.Chain;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One name, pattern or exclusion of a pipeline file's {@code select}. */
record StreamChoice(
        String stream,
        Optional<String> incremental,
        boolean fullTable,
        boolean logBased,
        boolean softDelete,
        List<String> exclude,
        List<String> lacks) {

    /** Reads a list of names, or an object of names and their options. */
    static List<StreamChoice> readAll(Settings pipeline) {
        if (pipeline.isSection("select")) {
            Settings streams = pipeline.section("select");
            return streams.keys().stream()
                    .map(name -> read(name, streams.section(name)))
                    .toList();
        }
        return pipeline.texts("select").stream()
                .map(name -> new StreamChoice(name, Optional.empty(), false, false, false, List.of(), List.of()))
                .toList();
    }

    private static StreamChoice read(String stream, Settings options) {
        StreamChoice choice = new StreamChoice(
                stream,
                options.text("incremental"),
                options.flag("full_table").orElse(false),
                options.flag("log_based").orElse(false),
                options.flag("soft_delete").orElse(false),
                options.texts("exclude"),
                options.texts("lacks"));
        if (choice.fullTable && choice.incremental.isPresent()) {
            options.problem("full_table", "cannot be given together with incremental");
        }
        if (choice.logBased && (choice.fullTable || choice.incremental.isPresent())) {
            options.problem("log_based", "cannot be given together with full_table or incremental");
        }
        if (choice.softDelete && !choice.logBased) {
            options.problem("soft_delete", "needs log_based");
        }
        return choice;
    }

    /** Returns the choices as {@link Catalog#select(Map)} takes them. */
    static Map<String, UnaryOperator<CatalogStream>> adjustments(
            List<StreamChoice> choices, Function<CatalogStream, Transform> transforms) {
        Map<String, UnaryOperator<CatalogStream>> adjustments = new LinkedHashMap<>();
        choices.forEach(
                choice -> adjustments.put(choice.stream, entry -> choice.adjust(entry, transforms.apply(entry))));
        return adjustments;
    }

    private CatalogStream adjust(CatalogStream entry, Transform transform) {
        CatalogStream adjusted = incremental.map(entry::incremental).orElse(fullTable ? entry.fullTable() : entry);
        adjusted = logBased ? adjusted.logBased() : adjusted;
        adjusted = softDelete ? adjusted.softDeletes() : adjusted;
        for (String column : exclude) {
            adjusted = without(adjusted, column, transform);
        }
        return adjusted.lacks(lacks.toArray(String[]::new));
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
