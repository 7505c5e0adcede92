package dev.tapline.jdbc.internal.write;

import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.write.columns.Coercions;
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

    /** Says whether the database computes a column, so that no record's value is loaded into it. */
    default boolean isComputed(String column) {
        return false;
    }

    /** Says whether a record may lack a value for a column that is NOT NULL. */
    default boolean takesAbsent(String column, boolean upserts) {
        return false;
    }

    /** Returns what becomes of values on their way into a column. */
    default Coercions coercions(String column, TableOptions options) {
        return options.extras().coercions();
    }

    /** Returns why deleting all the rows would do harm beyond the table, if it would. */
    default Optional<String> whyNotEmptied() {
        return Optional.empty();
    }

    /** Returns a warning if an upsert by this key would be needlessly slow. */
    default Optional<String> upsertWarning(List<String> key) {
        return Optional.empty();
    }

    /** Returns the views that depend on the table. */
    List<String> views();

    /** Returns why a column is not widened, if it is not; {@code ours} says whether Tapline created the table. */
    Optional<FixedTypeReason> whyFixed(String column, TableOptions options, boolean ours);

    /** Returns the changes that give a column a wider type, in the order to make them. */
    List<TableChange> widen(String column, SqlType to);

    /** Returns the statement that puts back a key which a change {@linkplain TableChange#lifted lifts}. */
    default String restoration(Json.Obj liftedKey) {
        throw new IllegalStateException("This database lifts no keys");
    }

    /** A key is not missing if the run was killed before it lifted it, or if the user has since changed the table. */
    default boolean isMissing(Json.Obj liftedKey) {
        return false;
    }
}
