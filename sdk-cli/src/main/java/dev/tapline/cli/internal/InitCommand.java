package dev.tapline.cli.internal;

import dev.tapline.cli.internal.pipeline.PipelineTemplate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code tapline init}. */
@Command(description = "Prints a pipeline file to fill in.")
final class InitCommand extends Subcommand implements Runnable {
    @Option(names = "--tap", required = true, paramLabel = "TYPE", description = "The source, such as postgres or s3.")
    String tap = "";

    @Option(
            names = "--target",
            required = true,
            paramLabel = "TYPE",
            description = "The destination, such as redshift or files.")
    String target = "";

    @Override
    public void run() {
        print(PipelineTemplate.of(tap, target));
    }
}
