package dev.tapline.data;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The type of a column. Its {@link Kind} says what the values are, and the rest what the source has declared of them, so
 * that a table keeps its column types when it is copied. Code that only reads values needs only the kind.
 *
 * @param precision a decimal's digits; 0 if they are not declared, so that a value may have any number
 * @param scale how many of those follow the point
 * @param width the bits of an integer (16 or 32) or a double (32), or the most characters of text; 0 for the widest
 */
public record Type(Kind kind, int precision, int scale, int width, Variant variant) implements Serializable {
    public static final Type BOOLEAN = of(Kind.BOOLEAN);
    public static final Type INTEGER = of(Kind.INTEGER);
    public static final Type DECIMAL = of(Kind.DECIMAL);
    public static final Type DOUBLE = of(Kind.DOUBLE);
    public static final Type TEXT = of(Kind.TEXT);
    public static final Type DATE = of(Kind.DATE);
    public static final Type TIME = of(Kind.TIME);
    public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
    public static final Type BINARY = of(Kind.BINARY);
    public static final Type JSON = of(Kind.JSON);

    /** An integer of 16 bits. */
    public static final Type INT16 = new Type(Kind.INTEGER, 0, 0, Short.SIZE, Variant.PLAIN);

    /** An integer of 32 bits. */
    public static final Type INT32 = new Type(Kind.INTEGER, 0, 0, Integer.SIZE, Variant.PLAIN);

    /** A double that 32 bits give back. */
    public static final Type FLOAT = new Type(Kind.DOUBLE, 0, 0, Float.SIZE, Variant.PLAIN);

    /** Text that is a UUID, with its hyphens. */
    public static final Type UUID = new Type(Kind.TEXT, 0, 0, 0, Variant.UUID);

    /** A date and time without a zone. It is held, and written as text, as if its zone were UTC. */
    public static final Type LOCAL_TIMESTAMP = new Type(Kind.TIMESTAMP, 0, 0, 0, Variant.LOCAL);

    private static final Pattern SIZED_DECIMAL = Pattern.compile("decimal\\((\\d{1,4}), ?(\\d{1,4})\\)");
    private static final Pattern SIZED_TEXT = Pattern.compile("text\\(([1-9]\\d{0,9})\\)");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** What sets {@link #UUID} apart from other text, and {@link #LOCAL_TIMESTAMP} from other timestamps. */
    public enum Variant {
        PLAIN,
        UUID,
        LOCAL
    }

    /** The kinds of value, each held as exactly one Java class. */
    public enum Kind {
        BOOLEAN(Boolean.class),
        INTEGER(Long.class),
        DECIMAL(BigDecimal.class),
        DOUBLE(Double.class),
        TEXT(String.class),
        DATE(LocalDate.class),
        TIME(LocalTime.class),
        TIMESTAMP(Instant.class),
        BINARY(byte[].class),
        JSON(Json.class);

        private final Class<?> javaClass;

        Kind(Class<?> javaClass) {
            this.javaClass = javaClass;
        }

        /** Returns the class of the values. */
        public Class<?> javaClass() {
            return javaClass;
        }
    }

    /** Throws a {@link ConfigException} if the parts do not belong together. */
    public Type {
        if (scale < 0 || scale > precision || (precision > 0 && kind != Kind.DECIMAL)) {
            throw new ConfigException("There is no type " + kind + "(" + precision + "," + scale + ")");
        }
        boolean exists = switch (variant) {
            case UUID -> kind == Kind.TEXT && width == 0;
            case LOCAL -> kind == Kind.TIMESTAMP && width == 0;
            case PLAIN ->
                width == 0
                        || switch (kind) {
                            case INTEGER -> width == Short.SIZE || width == Integer.SIZE;
                            case DOUBLE -> width == Float.SIZE;
                            default -> kind == Kind.TEXT && width > 0;
                        };
        };
        if (!exists) {
            throw new ConfigException("There is no type " + kind + " of width " + width + " and variant " + variant);
        }
    }

    /** Makes a type of the full width. Throws a {@link ConfigException} if the kind has no such digits. */
    public Type(Kind kind, int precision, int scale) {
        this(kind, precision, scale, 0, Variant.PLAIN);
    }

    /** Returns the type that holds every value of a kind. */
    public static Type of(Kind kind) {
        return new Type(kind, 0, 0);
    }

    /** Returns a decimal type. Throws a {@link ConfigException} unless the scale is from 0 to the precision. */
    public static Type decimal(int precision, int scale) {
        return new Type(Kind.DECIMAL, precision, scale);
    }

    /** Returns text of at most so many characters, or of any length for 0. Throws a {@link ConfigException} for less. */
    public static Type text(int length) {
        return new Type(Kind.TEXT, 0, 0, length, Variant.PLAIN);
    }

    /**
     * Reads what {@link #toString} prints, such as {@code int32}, {@code text(40)} or {@code decimal(12,2)}, in any case.
     *
     * @throws ConfigException if there is no such type
     */
    public static Type parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        Matcher sized = SIZED_DECIMAL.matcher(name);
        if (sized.matches()) {
            return decimal(Integer.parseInt(sized.group(1)), Integer.parseInt(sized.group(2)));
        }
        Matcher limited = SIZED_TEXT.matcher(name);
        if (limited.matches() && Long.parseLong(limited.group(1)) <= Integer.MAX_VALUE) {
            return text(Integer.parseInt(limited.group(1)));
        }
        List<Type> types = Stream.concat(
                        Stream.of(Kind.values()).map(Type::of), Stream.of(INT16, INT32, FLOAT, UUID, LOCAL_TIMESTAMP))
                .toList();
        return types.stream()
                .filter(type -> type.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new ConfigException("There is no type \"" + text + "\"; the types are " + types));
    }

    /**
     * Returns the narrowest type that holds every value of both: a width grows, integer widens to decimal, date to timestamp, and any
     * other mix to text.
     */
    public Type widen(Type other) {
        if (equals(other)) {
            return this;
        } else if (precision > 0 && other.precision > 0) {
            int widerScale = Math.max(scale, other.scale);
            return decimal(Math.max(precision - scale, other.precision - other.scale) + widerScale, widerScale);
        } else if (kind == other.kind) {
            return width == 0 || other.width == 0 ? of(kind) : width > other.width ? this : other;
        }
        Set<Kind> kinds = EnumSet.of(kind, other.kind);
        if (EnumSet.of(Kind.INTEGER, Kind.DECIMAL).containsAll(kinds)) {
            return DECIMAL;
        }
        if (EnumSet.of(Kind.DATE, Kind.TIMESTAMP).containsAll(kinds)) {
            return kind == Kind.DATE ? other : this;
        }
        return TEXT;
    }

    /** Says whether a number fits this decimal type without losing a digit. */
    public boolean holds(BigDecimal number) {
        if (precision == 0 || number.signum() == 0) {
            return true;
        }
        return number.precision() - number.scale() <= precision - scale
                && (number.scale() <= scale || number.stripTrailingZeros().scale() <= scale);
    }

    /** Says whether a value is of the kind's {@linkplain Kind#javaClass class}, and within what this type declares. */
    public boolean fits(Object value) {
        return kind.javaClass.isInstance(value) && (!limitsValues() || isWithinLimits(value));
    }

    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        if (variant != Variant.PLAIN) {
            return variant == Variant.UUID ? "uuid" : "local_timestamp";
        } else if (width > 0) {
            return kind == Kind.TEXT ? "text(" + width + ")" : kind == Kind.INTEGER ? "int" + width : "float";
        }
        return precision == 0 ? name : name + "(" + precision + "," + scale + ")";
    }

    boolean limitsValues() {
        return precision > 0 || width > 0 || variant == Variant.UUID;
    }

    private boolean isWithinLimits(Object value) {
        if (value instanceof Long whole) {
            return whole == (width == Short.SIZE ? whole.shortValue() : whole.intValue());
        } else if (value instanceof Double real) {
            float narrow = real.floatValue();
            // Java 17 does not always print the fewest digits, as other systems do.
            return Double.compare(narrow, real) == 0
                    || Double.parseDouble(Float.toString(narrow)) == real
                    || Double.parseDouble(NumberOutput.toString(narrow, true)) == real;
        } else if (value instanceof String text) {
            return variant == Variant.UUID
                    ? UUID_TEXT.matcher(text).matches()
                    : text.codePointCount(0, text.length()) <= width;
        }
        return holds((BigDecimal) value);
    }
}
