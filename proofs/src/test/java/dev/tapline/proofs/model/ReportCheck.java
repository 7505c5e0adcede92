package dev.tapline.proofs.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.SyncReport.StreamReport;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Promise 29: the report accounts for every row. */
final class ReportCheck {
    private ReportCheck() {}

    static void assertRowsAddUp(StreamReport report, Reading reading, boolean skipped) {
        assertThat(report.read())
                .as("read, in %s", report)
                .isEqualTo(report.written() + report.rejected() + report.filtered() + report.skipped())
                .isGreaterThanOrEqualTo(skipped ? 0 : reading.leastRead());
        assertThat(report.rejected() + report.filtered())
                .as("rejected and filtered, in %s", report)
                .isZero();
        assertThat(report.written()).as("written, in %s", report).isLessThanOrEqualTo(skipped ? 0 : reading.rows());
    }

    /**
     * A row that is removed and put back may count as deleted and inserted, and one that is upserted as it was, or again
     * after a checkpoint, may count as updated. All else is exact.
     *
     * @param removed the earlier rows that the run was to remove, including those that it puts back
     */
    static void assertChangesAreReal(
            StreamReport report, boolean keyed, List<Item> before, List<Item> after, int removed) {
        var table = report.table().orElseThrow(() -> new AssertionError("No table changes in " + report));
        List<Item> goneOrChanged = Item.minus(before, after);
        Set<Long> keys = keyed ? after.stream().map(Item::id).collect(Collectors.toSet()) : Set.of();
        long gone =
                goneOrChanged.stream().filter(row -> !keys.contains(row.id())).count();
        assertThat(table.deleted()).as("deleted, in %s", report).isBetween(gone, (long) removed);
        assertThat(table.inserted())
                .as("inserted, in %s", report)
                .isEqualTo(after.size() - before.size() + table.deleted());
        assertThat(table.updated())
                .as("updated, in %s", report)
                .isGreaterThanOrEqualTo(Math.max(0, goneOrChanged.size() - table.deleted()))
                .isLessThanOrEqualTo(keyed ? report.written() : 0);
        assertThat(report.written())
                .as("written, in %s", report)
                .isGreaterThanOrEqualTo(table.inserted() + table.updated());
    }
}
