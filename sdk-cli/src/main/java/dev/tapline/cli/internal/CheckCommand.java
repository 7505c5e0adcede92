package dev.tapline.cli.internal;

import dev.tapline.CheckReport;
import dev.tapline.CheckReport.Finding;
import dev.tapline.cli.internal.pipeline.Pipeline;
import dev.tapline.data.TaplineException;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code tapline check}. */
@Command(description = "Tries what a run needs on a scratch table and prefix, and prints what to grant.")
final class CheckCommand extends PipelineCommand implements Callable<Integer> {
    @Option(names = "--json", description = "Print the findings as JSON.")
    boolean json;

    @Override
    public Integer call() {
        try (Pipeline pipeline = new Pipeline(file, terminal().environment())) {
            CheckReport report = check(pipeline);
            print(json ? report.toJson() : JavaAdvice.translate(report.toString()));
            return report.passed() ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private static CheckReport check(Pipeline pipeline) {
        try {
            return pipeline.sync().check();
        } catch (TaplineException e) {
            // The streams could not be chosen, but the target and the state can still be tried.
            String why = String.valueOf(e.getMessage());
            Finding failure = new Finding("tap", "list and select the streams", CheckReport.Status.FAILED, why, "");
            Stream<Finding> others = pipeline.withoutStreams().check().findings().stream()
                    .filter(finding -> !Set.of("pipeline", "tap").contains(finding.part()));
            return new CheckReport(Stream.concat(Stream.of(failure), others).toList());
        }
    }
}
