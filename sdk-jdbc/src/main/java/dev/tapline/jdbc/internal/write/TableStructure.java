package dev.tapline.jdbc.internal.write;

import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.write.columns.FixedTypeReason;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table's columns as they are now, and what its database can do to them. */
public interface TableStructure {
    /** Returns the columns in order; none if there is no such table. */
    Map<String, SqlType> columns();

    /** Says whether a column is NOT NULL. */
    boolean isRequired(String column);

    /** Says whether widening a column would take off a sort or distribution key, and so rewrite the table. */
    default boolean isLayoutKey(String column) {
        return false;
    }

    /** Returns the views that depend on the table. */
    List<String> views();

    /** Returns why the database cannot widen a column, if it cannot. */
    Optional<FixedTypeReason> whyFixed(String column, TableOptions options);

    /** Returns the changes that give a column a wider type, in the order to make them. */
    List<TableChange> widen(String column, SqlType to);

    /** Returns the statement that puts back a key which a change {@linkplain TableChange#lifted lifts}. */
    String restoration(Json.Obj liftedKey);

    /** A key is not missing if the run was killed before it lifted it, or if the user has since changed the table. */
    boolean isMissing(Json.Obj liftedKey);
}
