package dev.tapline.jdbc.internal.read;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Digests;
import dev.tapline.internal.text.Names;
import dev.tapline.jdbc.internal.CatalogRace;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.state.internal.JdbcStateStore;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what the database offers, and what the entries of a catalog, which may be old, stand for in it now. */
record Discovery(ReadOptions config, ReadDialect dialect, Database database) {
    private static final String NO_PRIVILEGE = "42501";

    Catalog catalog() {
        List<CatalogStream> streams = new ArrayList<>(database.autocommit("discover tables", session -> {
            checkSchemas(session, schemas());
            String name = dialect.catalog().databaseName(session);
            Listing listing = list(session, schemas());
            return listing.relations().stream()
                    .filter(relation -> listing.readable().test(relation.name()))
                    .filter(relation -> !isBookkeeping(relation.name()))
                    .map(Relation::withoutBookkeeping)
                    .map(relation -> CatalogEntries.of(name, streamName(relation.name()), relation))
                    .toList();
        }));
        config.queries().forEach(query -> streams.add(CatalogEntries.of(query, columns(query))));
        return new Catalog(streams);
    }

    /** Returns the source of each stream, in the same order. */
    List<Source> resolve(List<CatalogStream> streams) {
        Set<String> schemas = streams.stream()
                .filter(stream -> query(stream).isEmpty())
                .flatMap(stream -> readings(stream).stream())
                .map(TableName::schema)
                .collect(Collectors.toSet());
        Listing listing = schemas.isEmpty()
                ? new Listing(List.of(), table -> false)
                : database.autocommit("describe the selected tables", session -> list(session, schemas));
        Map<TableName, Relation> relations = new HashMap<>();
        listing.relations().forEach(relation -> relations.put(relation.name(), relation));
        return streams.stream()
                .map(stream -> resolve(stream, relations, listing.readable()))
                .toList();
    }

    private Source resolve(CatalogStream stream, Map<TableName, Relation> relations, Predicate<TableName> readable) {
        ReadOptions.Query query = query(stream).orElse(null);
        if (query != null) {
            return source(stream, from(query), dialect.beforeQuerying(from(query)), columns(query));
        }
        Relation relation = readings(stream).stream()
                .map(relations::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> missing(stream));
        TableName table = relation.name();
        Source source = source(stream, dialect.table(table), dialect.beforeReading(relation), relation.columns());
        if (!readable.test(table)) {
            requireAccess(source, table);
        }
        return source;
    }

    private List<String> schemas() {
        return dialect.schemas(config.schemas());
    }

    private record Listing(List<Relation> relations, Predicate<TableName> readable) {}

    private Listing list(Session session, Collection<String> schemas) throws SQLException {
        return CatalogRace.retrying(
                session,
                same -> new Listing(dialect.catalog().relations(same, schemas), dialect.readable(same, schemas)));
    }

    /** A user without a privilege on the table may have one on the selected columns, which only a query tells. */
    private void requireAccess(Source source, TableName table) {
        String empty = dialect.firstRows(source.select(SourceColumn::sql, Source.EVERY_ROW), 0);
        // Asked apart, since a source's set-up may have to come first in its transaction.
        database.autocommit("read stream " + source.id(), session -> {
            checkSchemas(session, List.of(table.schema()));
            return true;
        });
        source.within(database, session -> {
            try {
                return session.inspect(empty, ResultSet::next);
            } catch (SQLException e) {
                if (NO_PRIVILEGE.equals(e.getSQLState())) {
                    throw new ConfigException("Cannot read stream " + source.id() + ": the user has no privilege on "
                            + table + ". Grant SELECT on it, or deselect the stream.");
                }
                throw e;
            }
        });
    }

    /** Tells Tapline's own tables, which selecting everything should not copy. */
    private static boolean isBookkeeping(TableName table) {
        return OwnNames.isTable(table.name()) || table.name().equals(JdbcStateStore.TABLE);
    }

    /** Names what a stream reads, without asking the database. A query is only digested, since it may hold a secret. */
    String name(CatalogStream stream) {
        return query(stream)
                .map(query -> "query-" + Digests.hex(16, query.sql().strip()))
                .orElseGet(() -> readings(stream).get(0).toString());
    }

    // The name depends on the config alone, so that no table made later can change it.
    private String streamName(TableName table) {
        return table.schema().equals(schemas().get(0)) ? table.name() : table.schema() + "__" + table.name();
    }

    private Optional<ReadOptions.Query> query(CatalogStream stream) {
        return config.queries().stream()
                .filter(query -> query.name().equals(stream.id()))
                .findFirst();
    }

    /**
     * Returns the tables that an entry may mean, the likeliest first, since either half of a name can hold dots.
     * Other taps' {@code schema-name} may be wrong, so that is only a hint.
     */
    private List<TableName> readings(CatalogStream stream) {
        String name = stream.toJson()
                .textAt("table_name")
                .orElseGet(() -> stream.id().substring(stream.id().indexOf('.') + 1));
        String hint = stream.metadata("schema-name").map(Json::asText).orElse("");
        List<TableName> readings = IntStream.range(0, name.length())
                .filter(i -> name.charAt(i) == '.')
                .mapToObj(dot -> new TableName(name.substring(0, dot), name.substring(dot + 1)))
                .toList();
        List<TableName> hinted =
                readings.stream().filter(table -> table.schema().equals(hint)).toList();
        // tap-postgres gives the table's name alone.
        TableName bare = new TableName(hint.isEmpty() ? schemas().get(0) : hint, name);
        return hinted.isEmpty()
                ? Stream.concat(readings.stream(), Stream.of(bare)).toList()
                : hinted;
    }

    // A column that the catalog does not list is left out: nobody has chosen to send it anywhere.
    private static Source source(CatalogStream stream, String from, List<String> setUp, List<SourceColumn> present) {
        Set<String> listed = new LinkedHashSet<>(stream.schema().names());
        List<String> presentNames = present.stream().map(SourceColumn::name).toList();
        if (stream.toJson().objectAt("schema").objectAt("properties").members().isEmpty()) {
            listed.addAll(presentNames);
        }
        stream.replicationKey()
                .filter(key -> stream.replication() == Replication.INCREMENTAL)
                .ifPresent(listed::add);
        listed.removeIf(name -> !stream.isSelected(name));
        List<SourceColumn> columns =
                present.stream().filter(column -> listed.remove(column.name())).toList();
        if (!listed.isEmpty()) {
            String gone = listed.iterator().next();
            throw new ConfigException("Cannot read stream " + stream.id() + ": it has no column \"" + gone
                    + "\" that the user may read. Deselect the column, or discover again. "
                    + Names.hint(gone, presentNames));
        }
        if (columns.isEmpty()) {
            throw new ConfigException("Cannot read stream " + stream.id() + ": none of its columns is selected");
        }
        return new Source(stream.id(), stream.name(), from, setUp, columns, stream.key());
    }

    private ConfigException missing(CatalogStream stream) {
        TableName table = readings(stream).get(0);
        boolean hidden = database.autocommit("look for table " + table, session -> {
            checkSchemas(session, List.of(table.schema()));
            return dialect.catalog().exists(session, table);
        });
        return new ConfigException("Cannot read stream " + stream.id() + ": "
                + (hidden
                        ? "the user has no privilege on " + table
                                + ", or it is a view of something that has gone. Grant SELECT on it."
                        : "there is no table or view " + table + ". Deselect the stream, or discover again."));
    }

    private void checkSchemas(Session session, List<String> wanted) throws SQLException {
        Map<String, Boolean> usable = new TreeMap<>(dialect.catalog().schemas(session));
        for (String schema : wanted) {
            Boolean allowed = usable.get(schema);
            if (allowed == null) {
                List<String> others = usable.keySet().stream()
                        .filter(name -> !name.startsWith("pg_"))
                        .toList();
                throw new ConfigException(
                        "There is no schema \"" + schema + "\" in this database. " + Names.hint(schema, others));
            } else if (!allowed) {
                throw new ConfigException("The user has no privilege on schema \"" + schema
                        + "\". Grant USAGE on it, and SELECT on its tables.");
            }
        }
    }

    private List<SourceColumn> columns(ReadOptions.Query query) {
        String empty = dialect.noRows("SELECT * FROM " + from(query) + " " + Source.ALIAS);
        return database.autocommit(
                "describe the query of stream " + query.name(),
                session -> session.inspect(empty, result -> {
                    ResultSetMetaData described = result.getMetaData();
                    List<SourceColumn> columns = new ArrayList<>();
                    for (int i = 1; i <= described.getColumnCount(); i++) {
                        columns.add(dialect.column(described, i));
                    }
                    return columns;
                }));
    }

    // The line break ends a comment on the query's last line.
    private static String from(ReadOptions.Query query) {
        return "(" + query.sql() + "\n)";
    }
}
