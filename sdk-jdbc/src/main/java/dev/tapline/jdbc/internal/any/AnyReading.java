package dev.tapline.jdbc.internal.any;

import dev.tapline.data.ConfigException;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.Relation;
import dev.tapline.jdbc.internal.read.RowSink;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.SourceType;
import dev.tapline.jdbc.internal.read.TableCatalog;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tap's queries, as the endpoint's {@link Product} wants them. */
record AnyReading(AnyEndpoint endpoint) implements ReadDialect {
    private Product product() {
        return endpoint.identified();
    }

    @Override
    public TableCatalog catalog() {
        return new MetaDataCatalog(product());
    }

    @Override
    public List<String> schemas(List<String> configured) {
        if (!configured.equals(List.of(AnyTap.DEFAULT_SCHEMA))) {
            return configured;
        } else if (product().place().schema().isEmpty()) {
            throw new ConfigException("The connection has no default schema or database. Name one in schemas.");
        }
        return List.of(product().place().schema());
    }

    @Override
    public SourceColumn column(String name, String typeName, int size, int scale, boolean nullable) {
        return product().column(new Declared(name, Types.OTHER, typeName, size, scale, nullable));
    }

    @Override
    public SourceColumn column(ResultSetMetaData result, int position) throws SQLException {
        return product().column(product().describe(result, position));
    }

    @Override
    public List<String> beforeReading(Relation relation) {
        return List.of();
    }

    @Override
    public long read(Session session, Source source, String select, RowSink rows) throws SQLException {
        return read(session, source, select, 0, rows);
    }

    /** No clause for this is common to all databases, so the driver is asked. */
    @Override
    public void readFirst(Session session, Source source, int count, RowSink rows) throws SQLException {
        if (count > 0) {
            read(session, source, source.select(SourceColumn::selected, "1 = 1"), count, rows);
        }
    }

    private long read(Session session, Source source, String select, int mostRows, RowSink rows) throws SQLException {
        Product product = product();
        List<Session.Fetcher> fetchers = source.columns().stream()
                .<Session.Fetcher>map(column -> (row, position) -> product.fetch(column, row, position))
                .toList();
        return session.stream(select, mostRows, Session.fetching(fetchers, cells -> {
            try {
                rows.send(source.decode(cells));
            } catch (RuntimeException e) {
                if (product.drainsResults()) {
                    cancel(session, e);
                }
                throw e;
            }
        }));
    }

    private static void cancel(Session session, RuntimeException reason) {
        try {
            session.cancel();
        } catch (SQLException e) {
            reason.addSuppressed(e);
        }
    }

    @Override
    public Optional<String> shortResultAdvice() {
        return Optional.empty();
    }

    @Override
    public String table(TableName name) {
        return product().place().table(name);
    }

    @Override
    public String value(SourceType type, Object value) {
        return product().literal(type, value);
    }

    @Override
    public String asText(String expression) {
        return product().asText(expression);
    }

    @Override
    public @Nullable String text(ResultSet row, int position, SourceColumn column) throws SQLException {
        return Objects.toString(product().fetch(column, row, position), null);
    }

    @Override
    public Optional<String> nonValues(SourceColumn key) {
        return product().nonValues(key);
    }

    @Override
    public String valueOrNull(SourceColumn key) {
        return product().valueOrNull(key);
    }

    @Override
    public String noRows(String query) {
        return query + " WHERE 1 = 0";
    }
}
