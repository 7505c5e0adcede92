package dev.tapline.redshift.internal.copy;

import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import java.util.Optional;

/** How one column's nulls are written in a part's files. */
enum NullSpelling {
    /** The column has no null, or an earlier release staged it. */
    NONE,
    /** An empty field, which COPY takes for null in any column but one of text or SUPER. */
    EMPTY,
    MARKER;

    /** Chooses by the table's type where that cannot change, and otherwise by the type of the values. */
    static NullSpelling of(StagedColumn column) {
        Type.Kind kind = column.staged().kind();
        return column.fixedType()
                .map(NullSpelling::of)
                .orElse(kind == Type.Kind.TEXT || kind == Type.Kind.JSON ? MARKER : EMPTY);
    }

    private static NullSpelling of(SqlType type) {
        return isText(type) || type.family() == SqlType.Family.JSON ? MARKER : EMPTY;
    }

    /**
     * Returns the SQL that makes the column's value of its field, loaded as text, if this spelling does not suit the
     * type that the table has by now. Only text can take values that were staged for another type, and none is empty.
     */
    Optional<String> conversion(String field, SqlType type, boolean onlyNulls) {
        if (this == NONE || this == of(type)) {
            return Optional.empty();
        } else if (isText(type)) {
            return Optional.of("NULLIF(" + field + ", '')");
        }
        return onlyNulls ? Optional.of("CAST(NULL AS " + type.sql() + ")") : Optional.empty();
    }

    static boolean isText(SqlType type) {
        return type.family() == SqlType.Family.VARCHAR || type.family() == SqlType.Family.CHAR;
    }
}
