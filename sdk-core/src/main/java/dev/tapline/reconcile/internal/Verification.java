package dev.tapline.reconcile.internal;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.engine.Revisit;
import dev.tapline.reconcile.VerifyReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Compares streams with their destination, one after another. */
public final class Verification {

    private Verification() {}

    /** Compares the streams of these names, or all that are selected, except in the ignored columns. */
    public static VerifyReport run(Revisit revisit, List<String> streams, Set<String> ignored) {
        List<VerifyReport.Comparison> found = new ArrayList<>();
        for (CatalogStream stream : revisit.streams(streams)) {
            try (StreamComparison comparison = StreamComparison.of(revisit, stream, ignored, false)) {
                found.add(comparison.report());
            }
        }
        VerifyReport report = new VerifyReport(List.copyOf(found), false);
        if (!report.isEqual() && revisit.isOutdated()) {
            throw new TaplineException(
                    "A sync committed while the rows were compared, so the differences may not be real. Verify again when it has ended.");
        }
        return report;
    }
}
