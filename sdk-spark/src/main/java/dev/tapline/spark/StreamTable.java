package dev.tapline.spark;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.slf4j.LoggerFactory;

/** One stream as a Spark table. Each side is looked up only when it is used. */
record StreamTable(String name, StructType struct, Supplier<Source> source, Supplier<Connector<Target>> target)
        implements SupportsRead, SupportsWrite, StagedTable {
    /** A stream and the tap that offers it. */
    record Source(Connector<Tap> tap, CatalogStream stream) {
        static Catalog discover(Connector<Tap> connector) {
            try (Tap tap = connector.create()) {
                if (tap instanceof OutsideTap || tap.recipe().isEmpty()) {
                    throw new ConfigException(
                            "Spark cannot read the tap " + connector.provider().name()
                                    + ", which is an outside program or has no recipe to build it on an executor");
                }
                tap.warnings().forEach(LoggerFactory.getLogger(StreamTable.class)::warn);
                return RetryPolicy.exponential().call(tap::discover, fault -> {});
            }
        }
    }

    static void refusePartitions(Transform[] partitioning) {
        if (partitioning.length > 0) {
            throw new ConfigException(
                    "Tapline's tables have no partitions or buckets. For Redshift, set distribution_key and sort_keys.");
        }
    }

    @Override
    public Column[] columns() {
        return Stream.of(struct.fields())
                .map(field -> Column.create(
                        field.name(),
                        field.dataType(),
                        field.nullable(),
                        null,
                        field.metadata().json()))
                .toArray(Column[]::new);
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ, TableCapability.BATCH_WRITE, TableCapability.TRUNCATE);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        return new SupportsPushDownRequiredColumns() {
            private StructType required = struct;

            @Override
            public void pruneColumns(StructType columns) {
                required = columns;
            }

            @Override
            public Scan build() {
                return new StreamScan(source.get(), required);
            }
        };
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        return new SupportsTruncate() {
            private boolean overwrite;

            @Override
            public WriteBuilder truncate() {
                overwrite = true;
                return this;
            }

            @Override
            public Write build() {
                List<String> key = TableSettings.names(info.options().getOrDefault("key", ""));
                return new StreamWrite(target.get(), new FromSpark(name, struct, key), overwrite);
            }
        };
    }

    // The write of CREATE TABLE AS creates the table in its own commit, so there is nothing more to do or undo.
    @Override
    public void commitStagedChanges() {}

    @Override
    public void abortStagedChanges() {}
}
