package dev.tapline.jdbc.internal.write.columns;

import dev.tapline.jdbc.internal.write.columns.SqlType.Family;

/** What a table's bulk loader does to values on their way into a column, mostly because the user has asked it to. */
public interface Coercions {
    /** Says whether it reads text into columns of this family by a format of the user's. */
    boolean hasOwnFormat(Family family);

    boolean cutsText();

    boolean roundsDecimals();

    boolean loadsAsNull(String text);

    /** Says whether a number that has no more digits than its column is still out of the column's range. */
    boolean overflows(SqlType column, Object value);
}
