package dev.tapline.jdbc.internal.write.columns;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import java.util.List;

/** What a load asks of one column: room for values of this type and these sizes. */
public record ColumnNeed(Type type, ValueSizes sizes) {

    public static ColumnNeed fromJson(Json json) {
        return new ColumnNeed(
                Type.parse(json.asList().get(0).asText()),
                ValueSizes.fromJson(json.asList().get(1)));
    }

    public Json toJson() {
        return Json.of(List.of(type.toString(), sizes.toJson()));
    }

    public ColumnNeed plus(ColumnNeed other) {
        if (sizes.isEmpty() != other.sizes.isEmpty()) {
            return sizes.isEmpty() ? other : this;
        }
        return new ColumnNeed(type.widen(other.type), sizes.plus(other.sizes));
    }

    /** Says whether a bulk load would either store each value unchanged or fail. It may cut decimals and times silently. */
    public boolean fits(SqlType column) {
        Type.Kind kind = type.kind();
        boolean exact = isExact();
        return sizes.isEmpty()
                || switch (column.family()) {
                    case VARCHAR, CHAR -> sizes.bytes() <= column.size();
                    case BOOLEAN -> kind == Type.Kind.BOOLEAN;
                    case INTEGER -> kind == Type.Kind.INTEGER;
                    case DECIMAL ->
                        exact && sizes.scale() <= column.scale() && sizes.digits() <= column.size() - column.scale();
                    case FLOAT -> (exact || kind == Type.Kind.DOUBLE) && fitsFloat(column);
                    case DATE -> kind == Type.Kind.DATE;
                    case TIME -> kind == Type.Kind.TIME;
                    case TIMESTAMP -> kind == Type.Kind.DATE || kind == Type.Kind.TIMESTAMP;
                    case BINARY -> kind == Type.Kind.BINARY;
                    case JSON -> kind == Type.Kind.JSON;
                    case OTHER -> kind == Type.Kind.TEXT || (kind == Type.Kind.JSON && column.isArray());
                };
    }

    /** Says whether the user has asked the loader to cut, round or read values that do not {@linkplain #fits fit}. */
    boolean isLeftToLoader(SqlType column, Coercions coercions) {
        return switch (column.family()) {
            case VARCHAR, CHAR -> coercions.cutsText();
            case DECIMAL -> coercions.roundsDecimals() && isExact() && sizes.digits() <= column.size() - column.scale();
            case DATE, TIMESTAMP -> type.kind() == Type.Kind.TEXT && coercions.hasOwnFormat(column.family());
            default -> false;
        };
    }

    private boolean isExact() {
        return type.kind() == Type.Kind.INTEGER || type.kind() == Type.Kind.DECIMAL;
    }

    private boolean fitsFloat(SqlType column) {
        return column.name().equals("real") ? type.equals(Type.FLOAT) || !sizes.beyondReal() : !sizes.beyondDouble();
    }

    @Override
    public String toString() {
        if (sizes.equals(ValueSizes.LEAST)) {
            return type + " values";
        }
        return switch (type.kind()) {
            case DECIMAL, INTEGER ->
                "numbers of " + sizes.digits() + " digits before the point and " + sizes.scale() + " after it";
            case TEXT -> "text of " + sizes.bytes() + " bytes";
            default -> type + " values";
        };
    }
}
