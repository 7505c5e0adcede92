package dev.tapline.reconcile.internal;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import dev.tapline.internal.engine.Revisit;
import dev.tapline.internal.engine.progress.Counts.Count;
import dev.tapline.internal.text.Names;
import dev.tapline.reconcile.VerifyReport;
import dev.tapline.reconcile.VerifyReport.Kind;
import dev.tapline.reconcile.internal.Fingerprint.Side;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.TwoPhaseTarget.Contents.Query;
import dev.tapline.spi.internal.LoadedFiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One stream's source and destination, each read once. What is past the bookmark is whatever the tap would send next, so that
 * is read too: it needs no knowledge of any tap's state, and takes in late rows and ties.
 */
final class StreamComparison implements AutoCloseable {

    private static final int EXAMPLES = 10;
    private static final int ROW_BITS = 40;

    private final Revisit revisit;
    private final CatalogStream stream;
    private final boolean forRepair;
    private final boolean upserts;
    private final Fingerprinter fingerprints;
    private final Buckets buckets = new Buckets();
    private final KeptRows kept = new KeptRows();
    private final List<String> doubts = new ArrayList<>();
    // The first and last place in the order of each batch of a file that grew after others were loaded.
    private final NavigableMap<Long, Long> unordered = new TreeMap<>();
    private List<String> interleaved = List.of();
    private long sourceRows;
    private long destinationRows;
    private long pending;
    private long rejected;
    private int goneFiles;

    private StreamComparison(Revisit revisit, CatalogStream stream, Set<String> ignored, boolean forRepair) {
        Schema output = revisit.output(stream);
        this.revisit = revisit;
        this.stream = stream;
        this.forRepair = forRepair;
        this.upserts = revisit.target().upserts(output);
        this.fingerprints = new Fingerprinter(output, schema -> revisit.contents(stream, schema), ignored);
    }

    /** Reads both sides. For a repair it also keeps the source's rows, and locates the destination's. */
    static StreamComparison of(Revisit revisit, CatalogStream stream, Set<String> ignored, boolean forRepair) {
        return revisit.attempt(() -> {
            StreamComparison comparison = new StreamComparison(revisit, stream, ignored, forRepair);
            try {
                comparison.read();
                return comparison;
            } catch (RuntimeException | Error e) {
                comparison.close();
                throw e;
            }
        });
    }

    CatalogStream stream() {
        return stream;
    }

    Schema schema() {
        return fingerprints.schema();
    }

    KeptRows kept() {
        return kept;
    }

    /** Returns why the differences may not be real, each as a sentence. */
    List<String> doubts() {
        return doubts;
    }

    int goneFiles() {
        return goneFiles;
    }

    void forEachVerdict(BiConsumer<KeyRows, KeyRows.Verdict> wrong) {
        buckets.forEachDoubtfulKey(() -> new KeyRows(upserts, this::mayBeEarlier), rows -> {
            KeyRows.Verdict verdict = rows.judge();
            if (verdict.missing + verdict.extra + verdict.different > 0) {
                wrong.accept(rows, verdict);
            }
        });
    }

    VerifyReport.Comparison report() {
        Predicate<String> shown = revisit.shown(stream);
        Map<Kind, Long> counts = new EnumMap<>(Kind.class);
        Map<Kind, List<VerifyReport.Example>> examples = new EnumMap<>(Kind.class);
        Map<String, Long> columns = new TreeMap<>();
        forEachVerdict((rows, verdict) -> {
            List<String> differing =
                    verdict.columns.stream().mapToObj(fingerprints::column).toList();
            differing.forEach(column -> columns.merge(column, 1L, Long::sum));
            Map.of(Kind.MISSING, verdict.missing, Kind.EXTRA, verdict.extra, Kind.DIFFERENT, verdict.different)
                    .forEach((kind, count) -> {
                        counts.merge(kind, count, Long::sum);
                        List<VerifyReport.Example> ofKind = examples.computeIfAbsent(kind, unused -> new ArrayList<>());
                        if (count > 0 && ofKind.size() < EXAMPLES) {
                            ofKind.add(new VerifyReport.Example(
                                    kind,
                                    fingerprints.label(rows.example(), shown),
                                    kind == Kind.DIFFERENT ? differing : List.of()));
                        }
                    });
        });
        return new VerifyReport.Comparison(
                stream.name(),
                sourceRows,
                destinationRows,
                pending,
                rejected,
                counts.getOrDefault(Kind.MISSING, 0L),
                counts.getOrDefault(Kind.EXTRA, 0L),
                counts.getOrDefault(Kind.DIFFERENT, 0L),
                Collections.unmodifiableMap(columns),
                examples.values().stream().flatMap(List::stream).toList(),
                warnings(counts.getOrDefault(Kind.EXTRA, 0L) + counts.getOrDefault(Kind.DIFFERENT, 0L) > 0));
    }

    @Override
    public void close() {
        buckets.close();
        kept.close();
    }

    private boolean mayBeEarlier(long order) {
        Map.Entry<Long, Long> batch = unordered.floorEntry(order);
        return batch != null && order <= batch.getValue();
    }

    private void read() {
        readSource();
        Set<String> replacedTags =
                revisit.hasBookmark(stream) && stream.replication() != Replication.LOG_BASED ? readPending() : Set.of();
        boolean located = forRepair && revisit.job().canRemove(Scope.Kind.LOCATED);
        boolean marksDeletes = !schema().key().isEmpty()
                && (stream.hasSoftDeletes() || !revisit.target().appliesDeletes(schema()));
        destinationRows = fingerprints.ofDestination(
                new Query(false, replacedTags, located, Optional.empty()), marksDeletes, buckets::add);
        if (upserts) {
            fingerprints.ofDestination(new Query(true, Set.of(), false, Optional.empty()), false, buckets::add);
        }
        if (forRepair) {
            // It waits while the other streams are compared.
            buckets.flush();
        }
    }

    private void readSource() {
        List<Split> splits;
        if (revisit.job().tap() instanceof LoadedFiles files) {
            LoadedFiles.Plan plan = files.planEveryFile(stream, revisit.state());
            splits = plan.splits();
            interleaved = plan.interleaved();
            goneFiles = revisit.keepsBookmark(stream) ? plan.gone() : 0;
        } else {
            splits = revisit.planAll(stream.replication() == Replication.LOG_BASED ? stream.fullTable() : stream);
        }
        Revisit.Read read = forRepair
                ? revisit.read(splits, writers(Side.SOURCE), UnaryOperator.identity())
                : revisit.readUntagged(splits, writers(Side.SOURCE));
        sourceRows = read.counts().total(Count.WRITTEN);
        rejected = read.counts().total(Count.REJECTED);
        read.incomplete()
                .ifPresent(reason ->
                        doubts.add("The read of stream " + stream.name() + " was not whole: " + reason + "."));
    }

    /** Returns the tags of the rows that the next sync will remove. */
    private Set<String> readPending() {
        try {
            Revisit.Read read = revisit.read(
                    revisit.job().tap().plan(Catalog.of(stream), revisit.state()),
                    writers(Side.PENDING),
                    UnaryOperator.identity());
            pending = read.counts().total(Count.WRITTEN);
            return read.steps().stream()
                    .flatMap(step -> step instanceof Scope.Tagged tagged ? Stream.of(tagged.tag()) : Stream.empty())
                    .collect(Collectors.toSet());
        } catch (ConfigException refusal) {
            doubts.add("Rows that are new count as differences, since the next sync would be refused: "
                    + refusal.getMessage());
            return Set.of();
        }
    }

    private Revisit.Writers writers(Side side) {
        Map<Long, Long> rowsBySplit = new HashMap<>();
        return Revisit.Writers.showing((attempt, batch) -> {
            long split = attempt.order() >>> Integer.SIZE;
            int rows = batch.rows().size();
            long first = (split << ROW_BITS) + rowsBySplit.merge(split, (long) rows, Long::sum) - rows;
            if (side == Side.SOURCE && rows > 0 && interleaved.stream().anyMatch(batch.source()::startsWith)) {
                unordered.put(first, first + rows - 1);
            }
            long[] places = forRepair && side == Side.SOURCE ? kept.add(batch) : null;
            fingerprints.ofSource(batch, side, first, row -> places == null ? -1 : places[row], buckets::add);
        });
    }

    private List<String> warnings(boolean holdsOthers) {
        List<String> warnings = new ArrayList<>(doubts);
        String name = stream.name();
        if (goneFiles > 0 && holdsOthers && doubts.isEmpty()) {
            warnings.add("Of stream " + name + ", " + goneFiles
                    + " loaded file(s) are no longer there or were overwritten, so their rows count as differences.");
        }
        if (rejected > 0) {
            warnings.add("Stream " + name + " has " + rejected
                    + " bad record(s), which the destination is not expected to have.");
        }
        if (revisit.keepsBookmark(stream) && !revisit.hasBookmark(stream) && sourceRows > 0) {
            warnings.add("Stream " + name + " has no bookmark, so the destination is expected to have all its rows.");
        }
        if (stream.replication() == Replication.LOG_BASED) {
            warnings.add("Stream " + name + " is log-based, so any change since its last sync counts as a difference.");
        }
        if (!fingerprints.leftOut().isEmpty()) {
            warnings.add("Of stream " + name + ", " + Names.list(fingerprints.leftOut())
                    + " were not compared, since the target's settings let them differ.");
        }
        return warnings;
    }
}
