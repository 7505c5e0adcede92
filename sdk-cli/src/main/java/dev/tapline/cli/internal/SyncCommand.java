package dev.tapline.cli.internal;

import dev.tapline.Sync;
import dev.tapline.SyncPlan;
import dev.tapline.SyncReport;
import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.cli.internal.pipeline.Pipeline;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tapline sync}. */
@Command(
        description = "Runs a pipeline file's tap and target in one process.",
        customSynopsis =
                "tapline sync PIPELINE [--dry-run] [--follow] [--full-refresh [STREAM...] | --rebuild [STREAM...]] [--json]")
final class SyncCommand extends Subcommand implements Runnable {
    @Parameters(arity = "0..1", paramLabel = "PIPELINE", description = "The pipeline file, in YAML or JSON.")
    @Nullable
    Path file;

    @Option(
            names = "--dry-run",
            description =
                    "Check the connections, and print the streams, the DDL and what could be deleted. Changes nothing.")
    boolean dryRun;

    @Option(
            names = "--full-refresh",
            arity = "0..*",
            paramLabel = "STREAM",
            description = "Read these streams, or every selected one, from the start. Deletes no more than any run.")
    @Nullable
    List<String> refreshed;

    @Option(
            names = "--rebuild",
            arity = "0..*",
            paramLabel = "STREAM",
            description = "Read them from the start, and delete their earlier rows in the same commit.")
    @Nullable
    List<String> rebuilt;

    @Option(
            names = "--follow",
            description = "Keep running, and commit the changes of log-based streams every two seconds.")
    boolean follow;

    @Option(names = "--json", description = "Print the report, or the plan, as JSON.")
    boolean json;

    @Override
    public void run() {
        if (refreshed != null && rebuilt != null) {
            throw new ConfigException("Give --full-refresh or --rebuild, not both");
        }
        List<String> words =
                new ArrayList<>(Objects.requireNonNullElse(rebuilt != null ? rebuilt : refreshed, List.of()));
        Path path = file != null ? file : takeFile(words);
        String[] streams = words.toArray(String[]::new);
        try (Pipeline pipeline = new Pipeline(path, terminal().environment())) {
            Sync sync = rebuilt != null
                    ? pipeline.sync().rebuild(streams)
                    : refreshed != null ? pipeline.sync().fullRefresh(streams) : pipeline.sync();
            if (dryRun) {
                SyncPlan plan = sync.dryRun();
                print(json ? toJson(plan) : plan);
                return;
            }
            if (pipeline.store().isEmpty()) {
                note("This pipeline has no \"state\", so every run reads everything.");
            } else if (refreshed != null) {
                note("Starting over. " + StateCommand.ROWS_STAY);
            }
            StatusStream err = terminal().err();
            SyncReport report = Progress.follow(follow ? sync.follow() : sync, err, Progress.interval(err));
            print(json ? report.toJson() : JavaAdvice.translate(report.toString()));
        }
    }

    /** In {@code sync --full-refresh orders pipeline.yml} the option has taken the file's name for a stream's. */
    private static Path takeFile(List<String> words) {
        if (words.isEmpty()) {
            throw new ConfigException("Name the PIPELINE file. See: tapline sync --help");
        }
        return Path.of(words.remove(words.size() - 1));
    }

    static Json toJson(SyncPlan plan) {
        List<Json> streams = plan.streams().stream().map(SyncCommand::toJson).toList();
        return Json.object()
                .with("streams", streams)
                .with("statements", plan.statements())
                .with("deletions", plan.deletions())
                .with("warnings", plan.warnings());
    }

    private static Json toJson(Schema schema) {
        return Json.object()
                .with("stream", schema.stream())
                .with("schema", JsonSchema.of(schema))
                .with("key_properties", schema.key());
    }
}
