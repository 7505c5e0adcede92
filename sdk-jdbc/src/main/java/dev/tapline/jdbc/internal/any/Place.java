package dev.tapline.jdbc.internal.any;

import dev.tapline.data.ConfigException;
import dev.tapline.jdbc.internal.TableName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Objects;

/**
 * Where a connection leads, and how tables are named there.
 *
 * @param address names the server and the database, without a login
 * @param catalog the connection's own; empty unless the database has schemas
 * @param schema the connection's own schema, or else its catalog; empty if it has neither
 * @param quote what stands around a name; empty if nothing can
 */
record Place(String address, String catalog, String schema, Namespace namespace, String quote) {
    /** What a table's name is qualified by. */
    enum Namespace {
        SCHEMA,
        CATALOG,
        NONE
    }

    /** What is shown as the schema of a database that has none. */
    static final String ONLY_SCHEMA = "main";

    static Place of(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        String url = Access.withoutSecrets(Objects.requireNonNullElse(database.getURL(), "unknown"));
        String address = url.replaceFirst("^jdbc:", "");
        String catalog = Objects.requireNonNullElse(connection.getCatalog(), "");
        String quote = database.getIdentifierQuoteString().strip();
        if (database.supportsSchemasInDataManipulation()) {
            // Some drivers name the database only among the URL's parameters.
            return new Place(
                    address.endsWith(catalog) ? address : address + "/" + catalog,
                    catalog,
                    Objects.requireNonNullElse(connection.getSchema(), ""),
                    Namespace.SCHEMA,
                    quote);
        }
        return database.supportsCatalogsInDataManipulation()
                ? new Place(address, "", catalog, Namespace.CATALOG, quote)
                : new Place(address, "", ONLY_SCHEMA, Namespace.NONE, quote);
    }

    Place at(String otherAddress) {
        return new Place(otherAddress, catalog, schema, namespace, quote);
    }

    String name(String identifier) {
        if (quote.isEmpty() && !identifier.matches("\\w+")) {
            throw new ConfigException("The driver cannot quote the name \"" + identifier + "\"");
        }
        return quote.isEmpty() ? identifier : quote + identifier.replace(quote, quote + quote) + quote;
    }

    String table(TableName table) {
        return (namespace == Namespace.NONE ? "" : name(table.schema()) + ".") + name(table.name());
    }
}
