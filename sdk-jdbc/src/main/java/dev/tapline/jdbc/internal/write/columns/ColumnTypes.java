package dev.tapline.jdbc.internal.write.columns;

import dev.tapline.data.Type;
import java.util.Optional;

/** The types that a database gives to Tapline's values. */
public interface ColumnTypes {
    /** Returns the type for a new column. */
    SqlType newType(ColumnNeed need, boolean isKey);

    /** Returns the database's type for a column's {@linkplain dev.tapline.data.Column#nativeType native type}, if it has one. */
    default Optional<SqlType> nativeType(String name, Type values) {
        return Optional.empty();
    }

    /** Returns a new column's type with any attributes that let it be widened later. */
    String definition(SqlType type);

    /** Reads the type at the start of a column's definition, if it is one that limits or converts values. */
    Optional<SqlType> parse(String definition);

    /** Says whether a column takes these values as it is. If not it is widened, or else its fixed type decides. */
    default boolean fits(ColumnNeed need, SqlType column) {
        return need.fits(column);
    }

    /** Returns the type that a column widens to, if the database can tell without measuring what it holds. */
    default Optional<SqlType> wider(SqlType column, ColumnNeed need) {
        return Optional.empty();
    }

    /** Returns an expression that gives a column as exact text. */
    String asText(SqlType type, String column);

    /** The most that text can be widened to, and what to do about text that is longer. */
    record TextLimit(SqlType longest, String advice) {}

    default Optional<TextLimit> textLimit() {
        return Optional.empty();
    }
}
