package dev.tapline.jdbc.internal.write.columns;

import dev.tapline.data.DataException;
import dev.tapline.data.Type;
import dev.tapline.data.Type.Kind;
import dev.tapline.data.internal.Values;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.redshift.internal.dialect.CopyOptions;
import java.math.BigDecimal;

/** A column whose type will not change. Values are converted to that type, and one that it cannot hold is a bad record. */
public record FixedColumn(TableName table, String name, SqlType type, FixedTypeReason obstacle, CopyOptions copy) {
    private static final int INT64_PRECISION = 19;

    /** Returns the type in which a stream's column is staged. */
    Type staged(Type declared) {
        Kind kind = declared.kind();
        boolean text = kind == Kind.TEXT;
        boolean isoText = text && !copy.hasOwnFormat(type.family());
        if (!obstacle.chosen()) {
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
            default -> declared;
        };
    }

    /** Says whether the user has asked for this value to be loaded as NULL. */
    boolean isAskedNull(Object value) {
        return value instanceof String text
                && ((text.isEmpty() && copy.has("EMPTYASNULL")) || (text.isBlank() && copy.has("BLANKSASNULL")));
    }

    /** Refuses a load with values that COPY would change or could not read. */
    public void require(ColumnNeed demand) {
        if (!takes(demand)) {
            throw new DataException("Cannot load " + table + ": " + cannotHold(demand.toString()));
        }
    }

    /** Says whether the column holds one staged value, which is so many bytes long as text. */
    boolean holds(Object value, Type staged, int bytes) {
        if (holdsAny(bytes)) {
            return true;
        } else if (type.family() == Family.INTEGER && value instanceof Long whole) {
            return type.holds(whole);
        } else if (type.family() == Family.CHAR && !Values.text(value).chars().allMatch(c -> c < 0x80)) {
            return false;
        } else if (type.family() == Family.BINARY && value instanceof byte[] binary) {
            return type.size() <= 0 || binary.length <= type.size();
        }
        ValueSizes.Gauge gauge = new ValueSizes.Gauge();
        gauge.add(value, bytes);
        return takes(new ColumnNeed(staged, gauge.extent())) && !isPastInt64(value);
    }

    String cannotHold(String what) {
        return "column " + name + " is " + type + ", which cannot hold " + what + ". " + obstacle.advice();
    }

    boolean holdsAny(int bytes) {
        return type.family() == Family.VARCHAR && bytes <= type.size();
    }

    private boolean takes(ColumnNeed demand) {
        return demand.fits(type) || (obstacle.chosen() && demand.isLeftToCopy(type, copy));
    }

    // Redshift caps precision 19 at 64 bits.
    private boolean isPastInt64(Object value) {
        return type.family() == Family.DECIMAL
                && type.size() == INT64_PRECISION
                && new BigDecimal(Values.text(value))
                                .movePointRight(type.scale())
                                .toBigInteger()
                                .bitLength()
                        >= Long.SIZE;
    }
}
