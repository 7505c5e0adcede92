package dev.tapline.cli.internal;

import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a pipeline file. */
abstract class PipelineCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
    Path file = Path.of("");
}
