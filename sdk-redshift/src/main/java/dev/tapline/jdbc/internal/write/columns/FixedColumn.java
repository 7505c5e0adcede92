package dev.tapline.jdbc.internal.write.columns;

import dev.tapline.data.DataException;
import dev.tapline.data.Type;
import dev.tapline.data.Type.Kind;
import dev.tapline.data.internal.Limits;
import dev.tapline.data.internal.Times;
import dev.tapline.data.internal.Values;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.redshift.internal.dialect.CopyOptions;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column whose type will not change. Values are converted to that type, and one that it cannot hold is a bad record. */
public record FixedColumn(TableName table, String name, SqlType type, FixedTypeReason obstacle, CopyOptions copy) {
    private static final int INT64_PRECISION = 19;
    private static final Set<String> TRUE = Set.of("t", "true", "y", "yes", "1");
    private static final Set<String> FALSE = Set.of("f", "false", "n", "no", "0");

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

    /** Returns the same value in a {@linkplain #staged staged} type, or null if that type has no such value. */
    static @Nullable Object convert(Object value, Type staged) {
        String text = Values.text(value).strip();
        try {
            return switch (staged.kind()) {
                case BOOLEAN -> flag(text.toLowerCase(Locale.ROOT));
                case INTEGER -> Long.valueOf(number(text).longValueExact());
                case DECIMAL -> number(text);
                case DATE -> day(Times.timestamp(text));
                case TIME -> Times.time(text);
                case TIMESTAMP -> Times.timestamp(text);
                default -> value;
            };
        } catch (NumberFormatException | ArithmeticException e) {
            return null;
        }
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
        if (type.family() == Family.VARCHAR && bytes <= type.size()) {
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

    private static @Nullable Boolean flag(String word) {
        return (TRUE.contains(word) || FALSE.contains(word)) ? Boolean.valueOf(TRUE.contains(word)) : null;
    }

    private static BigDecimal number(String text) {
        BigDecimal number = text.length() > Limits.NUMBER_DIGITS ? null : new BigDecimal(text);
        if (number == null || !Limits.allows(number)) {
            throw new ArithmeticException("too many digits");
        }
        return number;
    }

    private static @Nullable LocalDate day(@Nullable Instant time) {
        return time != null && time.equals(time.truncatedTo(ChronoUnit.DAYS))
                ? LocalDate.ofInstant(time, ZoneOffset.UTC)
                : null;
    }
}
