package dev.tapline.reconcile.internal;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.Columns;
import dev.tapline.internal.engine.Revisit;
import dev.tapline.reconcile.internal.Fingerprint.Side;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.TwoPhaseTarget.Contents.Query;
import dev.tapline.spi.internal.KeyRanges;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What both sides have in a range, before a backfill replaces it. A row's value may have changed in the source, or be
 * missing from the table, so the two need not agree on which rows are in it.
 */
final class RangeSurvey {
    private final Revisit revisit;
    private final CatalogStream stream;
    private final Scope.Range range;
    private final boolean upserts;
    private final KeyDigests keys;
    private long sourceRows;
    private long tableRows;
    private long tableNulls;
    // The sorted digests of the keys that only the table has in the range.
    private long[] leavers = {};

    /** Reads the range on both sides, within an {@link Revisit#attempt}. */
    RangeSurvey(Revisit revisit, CatalogStream stream, Scope.Range range) {
        Schema output = revisit.output(stream);
        TwoPhaseTarget.Contents table = revisit.contents(stream, output);
        this.revisit = revisit;
        this.stream = stream;
        this.range = range;
        this.upserts = revisit.target().upserts(output);
        this.keys = new KeyDigests(output, table);
        try (Buckets buckets = new Buckets()) {
            table.read(new Query(false, Set.of(), false, Optional.of(range)), batch -> {
                tableNulls += nulls(batch);
                tableRows += addKeys(batch, Side.DESTINATION, buckets);
            });
            if (tableRows > 0) {
                revisit.look(planRange(), batch -> sourceRows += addKeys(batch, Side.SOURCE, buckets));
                LongStream.Builder found = LongStream.builder();
                buckets.forEachDoubtfulKey(() -> new KeyRows(true, order -> false), rows -> {
                    if (rows.example().side() == Side.DESTINATION) {
                        found.add(rows.example().high());
                    }
                });
                leavers = found.build().sorted().toArray();
            }
        }
    }

    long tableRows() {
        return tableRows;
    }

    /** Returns why replacing the range could lose or repeat rows, as a sentence. */
    Optional<String> objection() {
        if (tableRows > 0 && sourceRows == 0) {
            return Optional.of("the source has no rows in that range, and the table has " + tableRows
                    + ", which would only be removed. If the source has not just purged them, use Sync.repair.");
        } else if (!upserts && tableNulls > 0 && tableNulls > sourceNulls()) {
            return Optional.of("the table has no key, and " + tableNulls + " of its rows have no " + range.column()
                    + ", so they could be loaded a second time. Use Sync.repair or Sync.rebuild.");
        } else if (!upserts && revisit.hasBookmark(stream) && hasUnsentRows()) {
            return Optional.of("the table has no key, and the next sync will send rows of that range, which could then"
                    + " be loaded a second time. Sync first, or end the range earlier.");
        }
        return Optional.empty();
    }

    /** Plans to read the range, and wherever else the source may have the keys that the table has in it. */
    List<Split> plan() {
        return leavers.length == 0 ? planRange() : revisit.planAll(stream);
    }

    /** Picks the rows in the range, and those that have left it, which are to be updated and not removed. */
    Batch toLoad(Batch batch) {
        IntPredicate within = within(batch);
        if (leavers.length == 0) {
            return Columns.filter(batch, within);
        }
        long[] digests = keys.of(batch);
        return Columns.filter(batch, row -> within.test(row) || Arrays.binarySearch(leavers, digests[row]) >= 0);
    }

    /** Returns how many of the rows are in the range. */
    private int addKeys(Batch batch, Side side, Buckets buckets) {
        Batch rows = Columns.filter(batch, within(batch));
        if (upserts) {
            for (long key : keys.of(rows)) {
                buckets.add(new Fingerprint(key, 0, CellDigest.mix(key), side, 0, -1, new int[0], new byte[0], "", ""));
            }
        }
        return rows.rows().size();
    }

    private boolean hasUnsentRows() {
        AtomicLong unsent = new AtomicLong();
        revisit.look(
                revisit.job().tap().plan(Catalog.of(stream), revisit.state()),
                batch -> unsent.addAndGet(IntStream.range(0, batch.rows().size())
                        .filter(within(batch))
                        .count()));
        return unsent.get() > 0;
    }

    private long sourceNulls() {
        AtomicLong nulls = new AtomicLong();
        revisit.look(revisit.planAll(stream), batch -> nulls.addAndGet(nulls(batch)));
        return nulls.get();
    }

    private long nulls(Batch batch) {
        return IntStream.range(0, batch.rows().size())
                .mapToObj(values(batch))
                .filter(Objects::isNull)
                .count();
    }

    private IntPredicate within(Batch batch) {
        IntFunction<@Nullable Object> values = values(batch);
        return row -> range.contains(values.apply(row));
    }

    private IntFunction<@Nullable Object> values(Batch batch) {
        int position = batch.schema().indexOf(range.column());
        return position < 0 ? row -> null : Columns.of(batch).vector(position)::get;
    }

    /** The range is of the table's values, so the source can pick its rows only if no transform changes them. */
    private List<Split> planRange() {
        return revisit.job().tap() instanceof KeyRanges ranges
                        && revisit.passesUnchanged(
                                stream, stream.replicationKey().orElseThrow())
                ? ranges.planRange(stream, range.lower(), range.upper())
                : revisit.planAll(stream);
    }
}
