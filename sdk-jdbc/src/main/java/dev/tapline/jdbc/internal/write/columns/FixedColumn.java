package dev.tapline.jdbc.internal.write.columns;

import dev.tapline.data.DataException;
import dev.tapline.data.Type;
import dev.tapline.data.Type.Kind;
import dev.tapline.data.internal.Values;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;

/** A column whose type will not change. Values are converted to that type, and one that it cannot hold is a bad record. */
public record FixedColumn(TableName table, String name, SqlType type, FixedTypeReason reason, Coercions coercions) {

    /** Returns the type in which a stream's column is staged. */
    Type staged(Type declared) {
        Kind kind = declared.kind();
        boolean text = kind == Kind.TEXT;
        boolean isoText = text && !coercions.hasOwnFormat(type.family());
        if (!reason.chosen()) {
            return declared;
        }
        return switch (type.family()) {
            case BOOLEAN -> text || kind == Kind.INTEGER ? Type.BOOLEAN : declared;
            case INTEGER -> text || kind == Kind.DECIMAL || kind == Kind.DOUBLE ? Type.INTEGER : declared;
            case DECIMAL -> text || kind == Kind.DOUBLE ? Type.DECIMAL : declared;
            case FLOAT -> text ? Type.DECIMAL : declared;
            case DATE -> isoText || kind == Kind.TIMESTAMP ? Type.DATE : declared;
            case TIME -> text ? Type.TIME : declared;
            case TIMESTAMP -> isoText ? Type.TIMESTAMP : declared;
            default -> coercions.staged(type, declared);
        };
    }

    /** Says whether the user has asked for this value to be loaded as NULL. */
    boolean isAskedNull(Object value) {
        return value instanceof String text && coercions.loadsAsNull(text);
    }

    /** Refuses a load with values that the loader would change or could not read. */
    public void require(ColumnNeed need) {
        if (!takes(need)) {
            throw new DataException("Cannot load " + table + ": " + cannotHold(need.toString()));
        }
    }

    /** Says whether the column holds one staged value, which is so many bytes long as text. */
    boolean holds(Object value, Type staged, int bytes) {
        if (holdsAny(bytes)) {
            return true;
        } else if (type.family() == Family.INTEGER && value instanceof Long whole) {
            return type.holds(whole);
        } else if (type.family() == Family.CHAR
                && !type.inCharacters()
                && !Values.text(value).chars().allMatch(c -> c < 0x80)) {
            return false;
        } else if (type.family() == Family.BINARY && value instanceof byte[] binary) {
            return type.size() <= 0 || binary.length <= type.size();
        }
        ValueSizes.Gauge gauge = new ValueSizes.Gauge();
        gauge.add(value, bytes);
        return takes(new ColumnNeed(staged, gauge.sizes())) && !coercions.overflows(type, value);
    }

    String cannotHold(String what) {
        return "column " + name + " is " + type + ", which cannot hold "
                + (type.inCharacters() ? what.replace(" bytes", " characters") : what) + ". " + reason.advice();
    }

    /** Says whether the column holds every value of a type, so that none need be looked at. */
    boolean holdsAll(Type staged) {
        return !coercions.mayOverflow(type)
                && switch (staged.kind()) {
                    case INTEGER -> type.hasRoomFor(staged);
                    case DECIMAL ->
                        type.family() == Family.DECIMAL
                                && staged.precision() > 0
                                && staged.scale() <= type.scale()
                                && staged.precision() - staged.scale() <= type.size() - type.scale();
                    case DOUBLE -> type.family() == Family.FLOAT && (!type.isNarrow() || staged.equals(Type.FLOAT));
                    case BOOLEAN -> type.family() == Family.BOOLEAN;
                    case DATE -> type.family() == Family.DATE;
                    case TIMESTAMP -> type.family() == Family.TIMESTAMP;
                    case TEXT -> type.family() == Family.OTHER;
                    default -> false;
                };
    }

    boolean holdsAny(int bytes) {
        return type.family() == Family.VARCHAR && bytes <= type.size();
    }

    private boolean takes(ColumnNeed need) {
        return need.fits(type) || (reason.chosen() && need.isLeftToLoader(type, coercions));
    }
}
