package dev.tapline.jdbc.internal.write.columns;

import java.util.Optional;

/** The types that a database gives to Tapline's values. */
public interface ColumnTypes {
    /** Returns the type for a new column. */
    SqlType newType(ColumnNeed need, boolean isKey);

    /** Returns a new column's type with any attributes that let it be widened later. */
    String definition(SqlType type);

    /** Reads the type at the start of a column's definition, if it is one that limits or converts values. */
    Optional<SqlType> parse(String definition);

    /** Returns an expression that gives a column as exact text. */
    String asText(SqlType type, String column);

    /** Returns the most that text can be widened to, if there is a limit. */
    Optional<SqlType> longestText();

    /** Says what to do about text that is longer. */
    String longTextAdvice();
}
