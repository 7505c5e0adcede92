package dev.tapline.reconcile.internal;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.internal.engine.Amendment;
import dev.tapline.internal.engine.Revisit;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.progress.Counts.Count;
import dev.tapline.reconcile.VerifyReport;
import dev.tapline.spi.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares streams, refuses if it must, and only then removes and loads just the rows that are wrong. For one use. */
public final class Repair {

    /** A pending commit lists the rows that it removes, so it has to stay small. */
    private static final int MOST_LOCATORS = 50_000;

    private static final int MOST_ROWS = 500_000;
    private static final int SHARE_WITHOUT_FORCE = 10;

    private final List<String> streams;
    private final Set<String> ignored;
    private final boolean forced;
    private final List<VerifyReport.Comparison> found = new ArrayList<>();
    private Optional<Catalog> toRebuild = Optional.empty();

    // The load in the making.
    private final List<String> locators = new ArrayList<>();
    private final List<Long> rows = new ArrayList<>();
    private long located;
    private long refused;

    public Repair(List<String> streams, Set<String> ignored, boolean forced) {
        this.streams = streams;
        this.ignored = ignored;
        this.forced = forced;
    }

    public void run(Amendment amendment) {
        Revisit revisit = amendment.reading();
        boolean replaces = revisit.job().replaces();
        List<StreamComparison> comparisons = new ArrayList<>();
        try {
            List<StreamComparison> wrong = new ArrayList<>();
            for (CatalogStream stream : revisit.streams(streams)) {
                StreamComparison comparison = StreamComparison.of(revisit, stream, ignored, !replaces);
                comparisons.add(comparison);
                VerifyReport.Comparison report = comparison.report();
                found.add(report);
                if (report.isEqual()) {
                    comparison.close();
                    continue;
                }
                String objection = objection(amendment, comparison, report);
                if (objection != null) {
                    throw new ConfigException(
                            "Cannot repair stream " + stream.name() + ", so nothing was changed. " + objection);
                } else if (!replaces) {
                    amendment.loading().check(stream, comparison.schema());
                }
                wrong.add(comparison);
            }
            if (!replaces) {
                wrong.forEach(comparison -> mend(amendment, comparison));
            } else if (!wrong.isEmpty()) {
                Set<String> ids = wrong.stream()
                        .map(comparison -> comparison.stream().id())
                        .collect(Collectors.toSet());
                toRebuild = Optional.of(new Catalog(revisit.catalog().streams().stream()
                        .map(stream -> stream.selected(ids.contains(stream.id())))
                        .toList()));
            }
        } finally {
            comparisons.forEach(StreamComparison::close);
        }
    }

    /** Returns the streams that are left to a rebuild, since every load of their target replaces a table. */
    public Optional<Catalog> toRebuild() {
        return toRebuild;
    }

    /** Throws {@link DataException} if the target took some of the rows for bad records, so that it still differs. */
    public VerifyReport report() {
        if (refused > 0) {
            throw new DataException(
                    "The repair mended all that it could, but the target cannot hold " + refused
                            + " of the source's rows. They were set aside as bad records, and the destination still differs in them.");
        }
        return new VerifyReport(List.copyOf(found), true);
    }

    /** Returns why a stream must not be repaired, or null. */
    private @Nullable String objection(
            Amendment amendment, StreamComparison comparison, VerifyReport.Comparison report) {
        Revisit revisit = amendment.loading();
        Job job = revisit.job();
        CatalogStream stream = comparison.stream();

        if (!comparison.doubts().isEmpty()) {
            return comparison.doubts().get(0);
        } else if (report.rejected() > 0 && amendment.failsOnBadRecord()) {
            return "It has " + report.rejected()
                    + " bad record(s), whose rows would count as extra. Mend them, or set them aside with Sync.onBadRecord.";
        } else if (revisit.keepsBookmark(stream)
                && !revisit.hasBookmark(stream)
                && report.sourceRows() > 0
                && !job.replaces()) {
            return "It has no bookmark, so the next sync would send its rows again. Sync first, or replace its rows with Sync.rebuild.";
        } else if (stream.replication() == Replication.LOG_BASED
                && !revisit.target().upserts(comparison.schema())) {
            return "It is log-based and this target adds a row for each change, so the next sync could repeat what a repair adds. Sync, and verify again.";
        } else if (report.extra() > 0 && stream.hasSoftDeletes()) {
            return "It has soft deletes, and a repair would remove " + report.extra()
                    + " row(s) that are only to be marked. Sync, and if they are still extra, mark them with Sync.fullRefresh.";
        } else if (report.extra() > 0 && !job.replaces() && !job.canRemove(Scope.Kind.LOCATED)) {
            return "It has " + report.extra()
                    + " extra row(s), and this target only adds rows. Remove its files and reset the stream, or use the mode replace.";
        } else if (!forced && report.extra() * SHARE_WITHOUT_FORCE > report.destinationRows()) {
            return String.format(
                    Locale.ROOT,
                    "It would remove %,d of its %,d rows, which is more than a tenth. If that is right, use Sync.forceRepair.",
                    report.extra(),
                    report.destinationRows());
        } else if (!forced && comparison.goneFiles() > 0 && report.extra() + report.different() > 0) {
            return comparison.goneFiles()
                    + " of its loaded files are no longer there or were overwritten, and it would remove "
                    + report.extra() + " row(s) and update " + report.different()
                    + ". If the files were only archived, put them back first. If their rows are to go, use Sync.forceRepair.";
        } else if (!forced && report.rejected() > 0 && report.extra() > 0 && !job.replaces()) {
            return "It has " + report.rejected() + " bad record(s), whose earlier rows may be among the "
                    + report.extra()
                    + " that it would remove. Mend the records. If the rows are to go, use Sync.forceRepair.";
        }
        return null;
    }

    private void mend(Amendment amendment, StreamComparison comparison) {
        comparison.forEachVerdict((key, verdict) -> {
            locators.addAll(verdict.locators);
            located += verdict.located;
            rows.addAll(verdict.send);
            if (locators.size() >= MOST_LOCATORS || rows.size() >= MOST_ROWS) {
                commit(amendment, comparison);
            }
        });
        if (!locators.isEmpty() || !rows.isEmpty()) {
            commit(amendment, comparison);
        }
    }

    private void commit(Amendment amendment, StreamComparison comparison) {
        Revisit.Read staged = amendment.stage(
                comparison.stream(), batches -> comparison.kept().read(rows, comparison.schema(), batches));
        List<Scope> scopes =
                locators.isEmpty() ? List.of() : List.of(new Scope.Located(List.copyOf(locators), located));
        amendment.commit(
                comparison.stream(), scopes, staged, amendment.loading().state());
        refused += staged.counts().total(Count.REJECTED);
        locators.clear();
        rows.clear();
        located = 0;
    }
}
