package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rewords the ways out that the library's messages name in Java, for a user of the command line. */
public final class JavaAdvice {
    private static final Pattern CALL = Pattern.compile(
            "\\b((?:Sync|SingerOptions|Transforms)\\.[a-z]\\w+)(?:\\((?:[^()]|\\([^()]{0,80}\\)){0,80}\\))?");
    private static final Pattern RESOLVE =
            Pattern.compile("call resolve\\((\".*\"), Resolution\\.LOADED\\) on this Sync");

    private static final Map<String, String> WAYS = Map.ofEntries(
            Map.entry("Sync.onBadRecord", "\"on_bad_record\" in a pipeline file"),
            Map.entry("Sync.map", "\"transform\" in a pipeline file"),
            Map.entry("Sync.withState", "\"state\" in a pipeline file"),
            Map.entry("Sync.withCatalog", "\"select\" or \"catalog\" in a pipeline file, or a tap's --catalog"),
            Map.entry("Sync.select", "\"select\" in a pipeline file, or a tap's --catalog"),
            Map.entry("Sync.withLease", "\"lease\" in a pipeline file"),
            Map.entry("Sync.repair", "tapline verify --repair"),
            Map.entry("Sync.forceRepair", "--repair --force"),
            Map.entry("Sync.reset", "tapline state reset"),
            Map.entry("Sync.fullRefresh", "tapline sync --full-refresh"),
            Map.entry("Sync.rebuild", "tapline sync --rebuild"),
            Map.entry(
                    "Transforms.alias",
                    "the step alias: {COLUMN: [OTHER_NAME]} under \"transform\" in a pipeline file"),
            Map.entry("Transforms.truncateTimes", "the step truncate_times: 6 under \"transform\" in a pipeline file"),
            Map.entry("Transforms.cast", "the step cast: {COLUMN: TYPE} under \"transform\" in a pipeline file"),
            Map.entry("Transforms.allow", "the step allow: [COLUMN] under \"transform\" in a pipeline file"),
            Map.entry("SingerOptions.withBatchFiles", "\"batch_s3\" in the target's config"));

    private JavaAdvice() {}

    /** Returns a stream for the log, which rewords each line. */
    public static PrintStream translating(PrintStream err) {
        return new PrintStream(err, true, UTF_8) {
            @Override
            public void println(@Nullable String line) {
                err.println(translate(String.valueOf(line)));
            }
        };
    }

    static String translate(String message) {
        String reworded = CALL.matcher(message)
                .replaceAll(call -> Matcher.quoteReplacement(WAYS.getOrDefault(call.group(1), call.group())));
        return RESOLVE.matcher(reworded)
                .replaceAll("run tapline state resolve PIPELINE $1 with --loaded")
                .replace("Resolution.NOT_LOADED", "with --not-loaded");
    }
}
