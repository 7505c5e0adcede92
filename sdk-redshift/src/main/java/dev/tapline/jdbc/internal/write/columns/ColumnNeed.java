package dev.tapline.jdbc.internal.write.columns;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.redshift.internal.dialect.CopyOptions;
import java.util.List;
import java.util.Optional;

/** What a load asks of one column: room for values of this type and extent. */
public record ColumnNeed(Type type, ValueSizes extent) {
    private static final int LEAST_TEXT_BYTES = 256;

    private static final int MOST_SCALE = 37;
    // Changing a decimal's scale rewrites the column, so an undeclared one starts with room to spare.
    private static final int ROOMY_SCALE = 9;

    public static ColumnNeed fromJson(Json json) {
        return new ColumnNeed(
                Type.parse(json.asList().get(0).asText()),
                ValueSizes.fromJson(json.asList().get(1)));
    }

    public Json toJson() {
        return Json.of(List.of(type.toString(), extent.toJson()));
    }

    public ColumnNeed plus(ColumnNeed other) {
        if (extent.isEmpty() != other.extent.isEmpty()) {
            return extent.isEmpty() ? other : this;
        }
        return new ColumnNeed(type.widen(other.type), extent.plus(other.extent));
    }

    /** Returns the type for a new column. Redshift cannot resize a key, so one of text is as wide as can be. */
    public SqlType newType(boolean isKey) {
        return switch (type.kind()) {
            case BOOLEAN -> SqlType.of(Family.BOOLEAN);
            case INTEGER -> SqlType.of(Family.INTEGER).narrowedTo(type);
            case DECIMAL -> decimal().orElseGet(() -> text(isKey));
            case DOUBLE -> SqlType.of(Family.FLOAT).narrowedTo(type);
            case TEXT -> isKey ? text(true) : text(false).narrowedTo(type);
            case DATE -> SqlType.of(Family.DATE);
            case TIME -> SqlType.of(Family.TIME);
            case TIMESTAMP -> SqlType.of(Family.TIMESTAMP).narrowedTo(type);
            case BINARY -> SqlType.of(Family.BINARY, SqlType.MOST_BINARY_BYTES, 0);
            case JSON -> SqlType.of(Family.SUPER);
        };
    }

    public SqlType text(boolean isKey) {
        int roomy = Math.max(LEAST_TEXT_BYTES, 4 * Integer.highestOneBit(Math.max(1, extent.bytes())));
        return SqlType.of(
                Family.VARCHAR, isKey ? SqlType.MOST_TEXT_BYTES : Math.min(roomy, SqlType.MOST_TEXT_BYTES), 0);
    }

    /** Says whether COPY would either store each value unchanged or fail. It cuts decimals and times silently. */
    public boolean fits(SqlType column) {
        Type.Kind kind = type.kind();
        boolean exact = isExact();
        return extent.isEmpty()
                || switch (column.family()) {
                    case VARCHAR, CHAR -> extent.bytes() <= column.size();
                    case BOOLEAN -> kind == Type.Kind.BOOLEAN;
                    case INTEGER -> kind == Type.Kind.INTEGER;
                    case DECIMAL ->
                        exact && extent.scale() <= column.scale() && extent.digits() <= column.size() - column.scale();
                    case FLOAT -> (exact || kind == Type.Kind.DOUBLE) && fitsFloat(column);
                    case DATE -> kind == Type.Kind.DATE;
                    case TIME -> kind == Type.Kind.TIME;
                    case TIMESTAMP -> kind == Type.Kind.DATE || kind == Type.Kind.TIMESTAMP;
                    case BINARY -> kind == Type.Kind.BINARY;
                    case SUPER -> kind == Type.Kind.JSON;
                    case OTHER -> kind == Type.Kind.TEXT;
                };
    }

    /** Says whether the user has asked COPY to cut, round or read values that do not {@linkplain #fits fit}. */
    boolean isLeftToCopy(SqlType column, CopyOptions copy) {
        return switch (column.family()) {
            case VARCHAR, CHAR -> copy.has("TRUNCATECOLUMNS");
            case DECIMAL -> copy.has("ROUNDEC") && isExact() && extent.digits() <= column.size() - column.scale();
            case DATE, TIMESTAMP -> type.kind() == Type.Kind.TEXT && copy.hasOwnFormat(column.family());
            default -> false;
        };
    }

    private boolean isExact() {
        return type.kind() == Type.Kind.INTEGER || type.kind() == Type.Kind.DECIMAL;
    }

    private boolean fitsFloat(SqlType column) {
        return column.name().equals("real") ? type.equals(Type.FLOAT) || !extent.beyondReal() : !extent.beyondDouble();
    }

    private Optional<SqlType> decimal() {
        if (type.precision() > 0 && type.precision() <= SqlType.MOST_DIGITS && type.scale() <= MOST_SCALE) {
            // Redshift caps precision 19 at 64 bits.
            return Optional.of(
                    SqlType.of(Family.DECIMAL, type.precision() == 19 ? 20 : type.precision(), type.scale()));
        }
        int mostScale = Math.min(MOST_SCALE, SqlType.MOST_DIGITS - extent.digits());
        if (extent.scale() > mostScale) {
            return Optional.empty();
        }
        int roomy = extent.scale() <= ROOMY_SCALE ? ROOMY_SCALE : Math.max(2 * ROOMY_SCALE + 2, extent.scale());
        return Optional.of(SqlType.of(Family.DECIMAL, SqlType.MOST_DIGITS, Math.min(mostScale, roomy)));
    }

    @Override
    public String toString() {
        if (extent.equals(ValueSizes.LEAST)) {
            return type + " values";
        }
        return switch (type.kind()) {
            case DECIMAL, INTEGER ->
                "numbers of " + extent.digits() + " digits before the point and " + extent.scale() + " after it";
            case TEXT -> "text of " + extent.bytes() + " bytes";
            default -> type + " values";
        };
    }
}
