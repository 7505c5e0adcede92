package dev.tapline.cli.internal;

import dev.tapline.SyncPlan;
import dev.tapline.SyncReport;
import dev.tapline.cli.internal.pipeline.Pipeline;
import dev.tapline.data.ConfigException;
import dev.tapline.reconcile.Backfill;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tapline backfill}. */
@Command(
        description =
                "Loads a range or some files again, in place of their rows. Leaves the bookmark and other rows alone.",
        customSynopsis =
                "tapline backfill PIPELINE STREAM (--from X --to Y | --file KEY | --rejected) [--dry-run] [--json]")
final class BackfillCommand extends PipelineCommand implements Runnable {
    @Parameters(index = "1", paramLabel = "STREAM", description = "The stream.")
    String stream = "";

    @Option(names = "--from", paramLabel = "X", description = "The first value of the replication key.")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "Y", description = "The value at which to stop, which is not included.")
    @Nullable
    String to;

    @Option(names = "--file", paramLabel = "KEY", description = "A loaded file, by its key or its full name.")
    @Nullable
    String key;

    @Option(names = "--rejected", description = "Every loaded file that had bad records.")
    boolean rejected;

    @Option(names = "--dry-run", description = "Print what could be deleted. Changes nothing.")
    boolean dryRun;

    @Option(names = "--json", description = "Print the report, or the plan, as JSON.")
    boolean json;

    @Override
    public void run() {
        Backfill what = what();
        try (Pipeline pipeline = new Pipeline(file, terminal().environment())) {
            if (dryRun) {
                SyncPlan plan = pipeline.sync().dryRun(what);
                print(json ? SyncCommand.toJson(plan) : plan);
            } else {
                SyncReport report = pipeline.sync().backfill(what);
                print(json ? report.toJson() : JavaAdvice.translate(report.toString()));
            }
        }
    }

    private Backfill what() {
        if (from != null && to != null && key == null && !rejected) {
            return new Backfill.Range(stream, from, to);
        } else if (from == null && to == null && (key != null) != rejected) {
            return key != null ? new Backfill.File(stream, key) : new Backfill.Rejected(stream);
        }
        throw new ConfigException("Give --from with --to, or --file, or --rejected. See: tapline backfill --help");
    }
}
