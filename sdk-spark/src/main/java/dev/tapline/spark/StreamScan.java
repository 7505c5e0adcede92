package dev.tapline.spark;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.spi.internal.DividingTap;
import dev.tapline.state.State;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads some columns of a stream from its start, with a partition for each of the tap's splits. */
final class StreamScan implements Scan, Batch {
    private record SplitPartition(Split split) implements InputPartition {}

    private record Readers(Recipe<Tap> recipe, CatalogStream stream, StructType columns)
            implements PartitionReaderFactory {
        @Override
        public PartitionReader<InternalRow> createReader(InputPartition partition) {
            return new SplitReader(recipe.build(), stream, ((SplitPartition) partition).split(), columns);
        }
    }

    private final Connector<Tap> connector;
    private final Readers readers;
    private @Nullable List<Split> plan;

    StreamScan(StreamTable.Source source, StructType columns) {
        ToSpark.check(source.stream().selectedSchema(), columns);
        this.connector = source.tap();
        try (Tap tap = connector.create()) {
            this.readers = new Readers(tap.recipe().orElseThrow(), pruned(source.stream(), columns), columns);
        }
    }

    @Override
    public StructType readSchema() {
        return readers.columns();
    }

    @Override
    public String description() {
        return "Tapline " + connector.provider().name() + " " + readers.stream().name();
    }

    /** Without this answer, Spark would plan the splits just to explain a query. */
    @Override
    public ColumnarSupportMode columnarSupportMode() {
        return ColumnarSupportMode.UNSUPPORTED;
    }

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public synchronized InputPartition[] planInputPartitions() {
        if (plan == null) {
            try (Tap tap = connector.create()) {
                plan = RetryPolicy.exponential().call(() -> plan(tap), fault -> {});
            }
            // Whatever can still read a split holds on to the readers.
            PlanRelease.after(readers, readers.recipe(), plan);
        }
        return plan.stream().map(SplitPartition::new).toArray(InputPartition[]::new);
    }

    private List<Split> plan(Tap tap) {
        return tap.plan(Catalog.of(readers.stream()), State.EMPTY).stream()
                .flatMap(split -> tap instanceof DividingTap dividing
                        ? dividing.divide(split, DividingTap.ANY_SHARE).stream()
                        : Stream.of(split))
                .toList();
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return readers;
    }

    private static CatalogStream pruned(CatalogStream stream, StructType columns) {
        List<String> offered = stream.selectedSchema().names();
        // A count asks for no column, and a tap needs one.
        Set<String> kept =
                Set.copyOf(columns.isEmpty() ? offered.stream().limit(1).toList() : List.of(columns.fieldNames()));
        CatalogStream pruned = stream;
        for (String name : offered) {
            pruned = kept.contains(name) ? pruned : pruned.withColumnMetadata(name, "selected", false);
        }
        return pruned;
    }
}
