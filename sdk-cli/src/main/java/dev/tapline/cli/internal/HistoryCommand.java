package dev.tapline.cli.internal;

import dev.tapline.SyncReport;
import dev.tapline.cli.internal.pipeline.Pipeline;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Times;
import dev.tapline.internal.text.TextTable;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tapline history}. */
@Command(description = "Lists a pipeline's recent runs, or shows one with the files that it loaded.")
final class HistoryCommand extends PipelineCommand implements Runnable {
    private static final int LONGEST_ERROR = 100;

    @Parameters(index = "1", arity = "0..1", paramLabel = "RUN", description = "The id of a run to show, or its start.")
    @Nullable
    String run;

    @Option(names = "--json", description = "Print an array of the reports, newest first.")
    boolean json;

    @Override
    public void run() {
        try (Pipeline pipeline = new Pipeline(file, terminal().environment())) {
            List<SyncReport> reports = pipeline.withoutStreams().history().stream()
                    .filter(report -> run == null || report.runId().startsWith(run))
                    .toList();
            if (run != null && reports.isEmpty()) {
                throw new ConfigException(
                        "The history has no run " + run + ". To list them, run: tapline history " + file);
            } else if (json) {
                print(Json.of(reports.stream().map(SyncReport::toJson).toList()));
            } else if (run != null) {
                reports.forEach(report -> print(details(report)));
            } else {
                print(reports.isEmpty() ? "No run has been recorded." : table(reports));
            }
        }
    }

    private static String table(List<SyncReport> reports) {
        return TextTable.format(
                List.of("run", "started", "seconds", "outcome", "read", "written", "rejected", "from", "error"),
                reports.stream().map(HistoryCommand::line).toList());
    }

    private static List<String> line(SyncReport report) {
        boolean known = report.outcome() != SyncReport.Outcome.UNFINISHED;
        List<String> sources = report.streams().stream()
                .flatMap(stream -> stream.sources().stream())
                .toList();
        String last = sources.isEmpty() ? "" : sources.get(sources.size() - 1);
        String error = JavaAdvice.translate(report.error().orElse(""))
                .lines()
                .findFirst()
                .orElse("");
        return List.of(
                report.runId(),
                started(report),
                known ? String.format(Locale.ROOT, "%.1f", report.elapsed().toMillis() / 1_000.0) : "",
                report.outcome().toString(),
                known ? number(report.rowsRead()) : "",
                known ? number(report.rowsWritten()) : "",
                known ? number(report.rowsRejected()) : "",
                last.substring(last.lastIndexOf('/') + 1)
                        + (sources.size() > 1 ? " and " + number(sources.size() - 1) + " more" : ""),
                error.length() <= LONGEST_ERROR ? error : error.substring(0, LONGEST_ERROR) + "...");
    }

    private static String details(SyncReport report) {
        StringJoiner text = new StringJoiner("\n");
        text.add("Run " + report.runId() + ", started " + started(report));
        text.add(
                report.outcome() == SyncReport.Outcome.UNFINISHED
                        ? "It is still running, or was killed."
                        : JavaAdvice.translate(report.toString()));
        report.streams()
                .forEach(stream ->
                        stream.sources().forEach(source -> text.add("Loaded into " + stream.name() + ": " + source)));
        return text.toString();
    }

    private static String started(SyncReport report) {
        return Times.format(report.startedAt().truncatedTo(ChronoUnit.SECONDS));
    }

    private static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
