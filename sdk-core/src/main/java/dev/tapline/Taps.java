package dev.tapline;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Row;
import dev.tapline.data.Rows;
import dev.tapline.data.Schema;
import dev.tapline.files.FileTap;
import dev.tapline.files.FilesConfig;
import dev.tapline.internal.Pull;
import dev.tapline.json.JsonTap;
import dev.tapline.lookup.internal.DataSourceTaps;
import dev.tapline.memory.MemoryTap;
import dev.tapline.memory.internal.RowsToObjects;
import dev.tapline.singer.ProcessTap;
import dev.tapline.singer.SingerOptions;
import dev.tapline.singer.internal.SingerTap;
import dev.tapline.spi.ConnectorFactory;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Previewing;
import dev.tapline.spi.Tap;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The sources of rows. Close a tap when you are done with it. */
public final class Taps {
    private Taps() {}

    /** Reads Redshift tables, views and queries, in full or from a bookmark. */
    public static <T extends Tap> T redshift(ConnectorFactory<T> config) {
        return config.create();
    }

    /** Reads PostgreSQL tables, views and queries. It takes a {@code PostgresConfig}. */
    public static <T extends Tap> T postgres(ConnectorFactory<T> config) {
        return config.create();
    }

    /**
     * Reads the tables and views in the default schema of any database, in full or from a bookmark. It connects when first
     * used, and never closes the DataSource.
     *
     * @throws ConfigException if {@code tapline-jdbc} is not on the class path
     */
    public static Previewing jdbc(DataSource dataSource) {
        return ServiceLoader.load(DataSourceTaps.class, Taps.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new ConfigException("Taps.jdbc needs dev.tapline:tapline-jdbc on the class path"))
                .on(dataSource);
    }

    /** Reads any database as {@link #jdbc(DataSource)} does, with the schemas and queries of a {@code JdbcConfig}. */
    public static <T extends Tap> T jdbc(ConnectorFactory<T> config) {
        return config.create();
    }

    /** Reads CSV files from S3, each version of a file once. */
    public static <T extends Tap> T s3(ConnectorFactory<T> config) {
        return config.create();
    }

    /** Reads CSV files from local folders, each version of a file once. */
    public static FileTap files(FilesConfig config) {
        return config.create();
    }

    /**
     * Reads one stream from a function that returns pages of objects, such as one that calls a web API with the HTTP
     * client of your choice. By default it has no key, and every run reads every page.
     */
    public static JsonTap json(String stream, JsonTap.Fetch fetch) {
        return new JsonTap(stream, fetch);
    }

    /** Runs a Singer tap, given as a program and its arguments. No shell is involved. */
    public static ProcessTap process(String... command) {
        return new ProcessTap(List.of(command));
    }

    /** Reads Singer messages from a stream, once. The stream is closed only to cancel a blocked read. */
    public static Tap singer(InputStream lines) {
        return new SingerTap(lines);
    }

    /** Reads as {@link #singer(InputStream)} does, with options such as validation and flattening. */
    public static Tap singer(InputStream lines, SingerOptions options) {
        return new SingerTap(lines).withOptions(options);
    }

    /**
     * Sends records, plain objects, maps or Jackson's trees as one stream. Every run iterates them anew, and sends them all
     * unless the catalog makes the stream incremental. The columns are the class's properties, as Jackson's annotations
     * shape them. Those of maps and trees are inferred, by further passes over the objects. {@link
     * MemoryTap#withSnakeCaseColumns} names them as a database would.
     *
     * @throws ConfigException if a property's class has no column type
     */
    public static <T> MemoryTap of(String stream, Class<T> type, Iterable<? extends T> objects) {
        return MemoryTap.of(stream, type, objects);
    }

    /**
     * Sends objects in the columns of a given schema, in one pass a run. The field {@code updatedAt} may fill the
     * column {@code updated_at}. A field without a column, or a value that does not fit its column exactly, fails the run.
     */
    public static <T> MemoryTap of(Schema schema, Class<T> type, Iterable<? extends T> objects) {
        return MemoryTap.of(schema, type, objects);
    }

    /** Sends rows as one stream, as {@link #of(String, Class, Iterable)} sends records. */
    public static MemoryTap of(Schema schema, Iterable<Row> rows) {
        return new MemoryTap(schema, rows);
    }

    /**
     * Reads one stream from its start, by its id or name, without a target or a state. Nothing is read until the result is
     * used, and then only a few batches ahead. Close it, which stops the read; the tap stays open.
     */
    public static Stream<Row> rows(Tap tap, String stream) {
        return Pull.rows(
                tap,
                stream,
                () -> tap instanceof OutsideTap
                        ? Optional.empty()
                        : Optional.of(Catalog.of(tap.discover().stream(stream).selected(true))));
    }

    /** Reads a stream as {@link #rows(Tap, String)} does, with the columns that its catalog entry selects. */
    public static Stream<Row> rows(Tap tap, CatalogStream stream) {
        return Pull.rows(tap, stream.name(), () -> Optional.of(Catalog.of(stream.selected(true))));
    }

    /**
     * Reads a stream as {@link #rows(Tap, String)} does, into records, plain objects, maps or Jackson's trees. A property
     * is filled from the column of its name, ignoring case and underscores, so {@code orderId} takes {@code order_id}.
     * The result throws {@link ConfigException} if a property has no column, and {@link dev.tapline.data.DataException}
     * if a value does not fit exactly.
     */
    public static <T> Stream<T> records(Tap tap, String stream, Class<T> type) {
        return rows(tap, stream).map(new RowsToObjects<>(type));
    }

    /** Returns a stream's first rows, which print as a table. */
    public static Rows preview(Tap tap, String stream, int rows) {
        if (rows < 0) {
            throw new ConfigException("Cannot preview " + rows + " rows");
        }
        if (tap instanceof Previewing previewing) {
            return previewing.preview(stream, rows);
        }
        try (Stream<Row> all = rows(tap, stream)) {
            return new Rows(all.limit(rows).toList());
        }
    }
}
