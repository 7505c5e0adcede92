package dev.tapline.jdbc.internal.write.routing;

import dev.tapline.config.Settings;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.Coercions;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/** The options of a table that only one database has. */
public interface TableExtras extends Serializable {
    /** Reads one table's extras, which inherit from these. */
    TableExtras read(Settings table);

    Coercions coercions();

    /** Returns the columns that decide where rows are stored, and so can never be widened. */
    List<String> layoutKeys();

    /** Returns what follows the columns in CREATE TABLE. Throws {@link ConfigException} if it names another column. */
    String layoutSql(TableName table, Set<String> columns);

    /** Says whether TRUNCATE commits the transaction that it is in. */
    default boolean truncateCommits() {
        return false;
    }
}
