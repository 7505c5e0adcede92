package dev.tapline;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import java.util.List;
import java.util.Locale;

/** What {@link Sync#check} found, in the order in which it tried things. */
public record CheckReport(List<Finding> findings) {
    /** How a step ended. */
    public enum Status {
        PASSED,
        FAILED,
        NOT_CHECKED
    }

    /**
     * One step.
     *
     * @param part {@code tap}, {@code target}, {@code state}, {@code dead letters} or {@code pipeline}
     * @param reason why it failed or was not checked; empty if it passed
     * @param needs the privileges that a failed step takes, if any are known; otherwise empty
     */
    public record Finding(String part, String step, Status status, String reason, String needs) {}

    /** Copies the list. */
    public CheckReport {
        findings = List.copyOf(findings);
    }

    /** Says whether no step failed. A step that could not be checked is no failure. */
    public boolean passed() {
        return count(Status.FAILED) == 0;
    }

    /** Returns what {@code tapline check --json} prints. */
    public Json.Obj toJson() {
        List<Json.Obj> steps = findings.stream()
                .map(finding -> RecordJson.write(finding)
                        .with("status", finding.status().name().toLowerCase(Locale.ROOT)))
                .toList();
        return Json.object().with("passed", passed()).with("findings", steps);
    }

    /** Returns a line for each step, with any reason and privileges below it, and the totals. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Finding finding : findings) {
            String label = switch (finding.status()) {
                case PASSED -> "ok";
                case FAILED -> "FAILED";
                case NOT_CHECKED -> "not checked";
            };
            text.append(String.format(Locale.ROOT, "%-13s", label))
                    .append(finding.part() + ": " + finding.step() + "\n");
            text.append(finding.reason().indent(15));
            text.append(finding.needs().isEmpty() ? "" : ("Needs: " + finding.needs()).indent(15));
        }
        return text + "\n" + count(Status.PASSED) + " passed, " + count(Status.FAILED) + " failed, "
                + count(Status.NOT_CHECKED) + " not checked";
    }

    private long count(Status status) {
        return findings.stream().filter(finding -> finding.status() == status).count();
    }
}
