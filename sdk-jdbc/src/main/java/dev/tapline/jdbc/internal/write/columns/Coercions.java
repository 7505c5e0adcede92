package dev.tapline.jdbc.internal.write.columns;

import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;

/** What a table's bulk loader does to values on their way into a column, mostly because the user has asked it to. */
public interface Coercions {
    /** Says whether it reads text into columns of this family by a format of the user's. */
    boolean hasOwnFormat(Family family);

    boolean cutsText();

    /** Says whether it drops the spaces at the end of text. */
    default boolean trimsText() {
        return false;
    }

    boolean roundsDecimals();

    boolean loadsAsNull(String text);

    /** Says whether a value of the right kind and size is still beyond the column, as a number may be out of its range. */
    boolean overflows(SqlType column, Object value);

    /** Says whether any value {@link #overflows} the column. */
    boolean mayOverflow(SqlType column);

    /** Returns the type to stage values in for a column of text, of JSON, or of a type that only this database has. */
    default Type staged(SqlType column, Type declared) {
        return declared;
    }
}
