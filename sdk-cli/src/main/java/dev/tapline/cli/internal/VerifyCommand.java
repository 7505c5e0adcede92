package dev.tapline.cli.internal;

import dev.tapline.Sync;
import dev.tapline.cli.internal.pipeline.Pipeline;
import dev.tapline.data.ConfigException;
import dev.tapline.reconcile.VerifyReport;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tapline verify}. */
@Command(
        description =
                "Compares the destination with the source. Exits with 0 if they are equal or repaired, and 3 if not.",
        customSynopsis =
                "tapline verify PIPELINE [STREAM...] [--ignore COLUMN]... [--repair [--force] [--dry-run]] [--json]")
final class VerifyCommand extends PipelineCommand implements Callable<Integer> {
    static final int DIFFERS = 3;

    @Parameters(
            index = "1..*",
            paramLabel = "STREAM",
            description = "The streams to compare; by default every selected one.")
    String[] streams = {};

    @Option(names = "--ignore", paramLabel = "COLUMN", description = "Leave this column out of the comparison.")
    String[] ignored = {};

    @Option(
            names = "--repair",
            description = "Add the missing rows, update the different ones and remove the extra ones.")
    boolean repair;

    @Option(
            names = "--force",
            description = "Let the repair remove more than a tenth of a table, or the rows of files that have gone.")
    boolean force;

    @Option(names = "--dry-run", description = "Say what the repair would add, update and remove. Changes nothing.")
    boolean dryRun;

    @Option(names = "--json", description = "Print the report as JSON.")
    boolean json;

    @Override
    public Integer call() {
        if (force && !repair) {
            throw new ConfigException("--force goes with --repair");
        }
        try (Pipeline pipeline = new Pipeline(file, terminal().environment())) {
            Sync sync = pipeline.sync().withUnverifiedColumns(ignored);
            VerifyReport report =
                    !repair || dryRun ? sync.verify(streams) : force ? sync.forceRepair(streams) : sync.repair(streams);
            print(json ? report.toJson() : JavaAdvice.translate(report.toString()));
            return report.isEqual() || report.repaired() ? ExitCode.OK : DIFFERS;
        }
    }
}
