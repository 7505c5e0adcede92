package dev.tapline.spark;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Names;
import dev.tapline.spi.Tap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The format {@code tapline}, which reads a tap's stream as a DataFrame and writes a DataFrame to a target. The options
 * are {@code stream}, {@code tap} or {@code target} with their settings, and for a write {@code key}.
 */
public final class TaplineSource implements TableProvider, DataSourceRegister {
    private static final String STREAM = "stream";

    // Spark makes an instance for each load, and asks it for the schema first.
    private Optional<StreamTable.Source> discovered = Optional.empty();

    @Override
    public String shortName() {
        return "tapline";
    }

    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        StreamTable.Source source = discover(options);
        discovered = Optional.of(source);
        return ToSpark.schema(source.stream().selectedSchema());
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> properties) {
        CaseInsensitiveStringMap options = new CaseInsensitiveStringMap(properties);
        StreamTable.refusePartitions(partitioning);
        if (!options.containsKey(STREAM)) {
            throw new ConfigException("Set the option \"stream\" to the name of the stream or table");
        }
        return new StreamTable(
                options.get(STREAM),
                schema,
                () -> discovered.orElseGet(() -> discover(options)),
                () -> Connector.target(options));
    }

    private static StreamTable.Source discover(CaseInsensitiveStringMap options) {
        Connector<Tap> connector = Connector.tap(options);
        Catalog catalog = StreamTable.Source.discover(connector);
        if (!options.containsKey(STREAM)) {
            throw new ConfigException("Set the option \"stream\" to one of "
                    + Names.list(
                            catalog.streams().stream().map(CatalogStream::name).toList()));
        }
        return new StreamTable.Source(
                connector, catalog.stream(options.get(STREAM)).selected(true));
    }
}
