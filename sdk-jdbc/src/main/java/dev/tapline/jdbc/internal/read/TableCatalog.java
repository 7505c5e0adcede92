package dev.tapline.jdbc.internal.read;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Tells what a database has for the user to read. */
public interface TableCatalog {
    String databaseName(Session session) throws SQLException;

    /** Returns whether the user may use each schema, by its name. */
    Map<String, Boolean> schemas(Session session) throws SQLException;

    /** Describes what the user can see in these schemas. */
    List<Relation> relations(Session session, Collection<String> schemas) throws SQLException;

    /** Says whether there is such a table or view, even one that the user cannot see. */
    boolean exists(Session session, TableName table) throws SQLException;
}
