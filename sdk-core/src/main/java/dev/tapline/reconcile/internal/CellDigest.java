package dev.tapline.reconcile.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Values;
import dev.tapline.spi.TwoPhaseTarget;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/**
 * Digests one column's values in 128 bits, so that the source's and the destination's forms of a value agree. It holds the
 * digest of the last. Not thread-safe.
 */
final class CellDigest {

    private static final long SECONDS_A_DAY = 86_400;
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    final String name;
    final Type type;
    long high;
    long low;

    private final @Nullable UnaryOperator<@Nullable Object> change;
    private final long seed;

    /** Values compare in the table's type. Where that is text, it holds the text of the source's type. */
    CellDigest(Column column, TwoPhaseTarget.Contents.Form form) {
        Type held = form.type().kind() == Type.Kind.TEXT
                        && !form.type().equals(Type.UUID)
                        && form.change().isEmpty()
                ? Type.of(column.type().kind())
                : form.type();
        this.name = column.name();
        // The wider types, since either side may have been widened since the other was.
        this.type = switch (held.kind()) {
            case INTEGER, DECIMAL -> Type.DECIMAL;
            case DATE, TIMESTAMP -> Type.TIMESTAMP;
            default -> held.equals(Type.FLOAT) || held.equals(Type.UUID) ? held : Type.of(held.kind());
        };
        this.change = form.change().orElse(null);
        this.seed = MurmurHash3.hash128x64(name.getBytes(UTF_8))[0];
    }

    /** Returns false for a null, which has no digest. */
    boolean take(ColumnVector vector, int row) {
        if (change != null || !vector.isPacked(row)) {
            return take(vector.get(row));
        }
        Type.Kind kind = vector.kind();
        long number = vector.number(row);
        if (kind == Type.Kind.TEXT && type.kind() == kind && type.variant() == Type.Variant.PLAIN) {
            bytes(vector.utf8(), (int) number, vector.detail(row));
        } else if ((kind == Type.Kind.INTEGER || kind == Type.Kind.DECIMAL) && type.kind() == Type.Kind.DECIMAL) {
            decimal(number, kind == Type.Kind.INTEGER ? 0 : vector.detail(row));
        } else if (kind == Type.Kind.TIMESTAMP && type.kind() == kind) {
            set(number, vector.detail(row));
        } else if (kind == Type.Kind.DATE && type.kind() == Type.Kind.TIMESTAMP) {
            set(number * SECONDS_A_DAY, 0);
        } else if (kind == Type.Kind.BOOLEAN && type.kind() == kind) {
            set(number, 0);
        } else {
            return take(vector.get(row));
        }
        return true;
    }

    /** Returns false for a null, which has no digest. A value that is not of the column's type counts as its text. */
    private boolean take(@Nullable Object given) {

        Object value = given == null || given instanceof Json.Null ? null : cast(given);
        value = value == null || change == null ? value : change.apply(value);
        if (value == null || value instanceof Json.Null) {
            return false;
        } else if (value instanceof String text) {
            text(type.equals(Type.UUID) ? text.toLowerCase(Locale.ROOT) : text);
        } else if (value instanceof BigDecimal number) {
            decimal(number);
        } else if (value instanceof Instant time) {
            set(time.getEpochSecond(), time.getNano());
        } else if (value instanceof Double real) {
            // Adding zero makes the two zeros one, as a text format does.
            set(Double.doubleToLongBits((type.equals(Type.FLOAT) ? real.floatValue() : real) + 0.0), 0);
        } else if (value instanceof Boolean flag) {
            set(flag ? 1 : 0, 0);
        } else {
            text(Values.text(value instanceof Json json ? normal(json) : value));
        }
        return true;
    }

    static long mix(long bits) {
        long mixed = (bits ^ bits >>> 30) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
        return mixed ^ mixed >>> 31;
    }

    private Object cast(Object value) {
        Object bare = type.kind() == Type.Kind.JSON ? value : Values.unwrapped(value);
        if (type.kind().javaClass().isInstance(bare)) {
            return bare;
        } else if (value instanceof LocalDate && type.kind() == Type.Kind.TIMESTAMP) {
            return Values.widen(value, type);
        }
        Object cast = Casts.to(type, value);
        return cast != null ? cast : value instanceof Json.Str text ? text.value() : Values.text(value);
    }

    private void decimal(BigDecimal given) {
        if (given.precision() <= ColumnVector.DECIMAL_DIGITS) {
            decimal(given.scaleByPowerOfTen(given.scale()).longValue(), given.scale());
            return;
        }
        BigDecimal number = given.stripTrailingZeros();
        BigInteger unscaled = number.unscaledValue();
        if (unscaled.bitLength() < Long.SIZE) {
            decimal(unscaled.longValue(), number.scale());
        } else {
            text(number.toString());
        }
    }

    private void decimal(long unscaled, int scale) {
        long digits = unscaled;
        long places = unscaled == 0 ? 0 : scale;
        for (; digits != 0 && digits % 10 == 0; digits /= 10) {
            places--;
        }
        set(digits, places);
    }

    private void text(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        bytes(bytes, 0, bytes.length);
    }

    private void bytes(byte[] bytes, int from, int length) {
        long[] hash = MurmurHash3.hash128x64(bytes, from, length, 0);
        set(hash[0], hash[1]);
    }

    private void set(long first, long second) {
        high = mix(mix(first + seed) + second);
        low = mix(mix(second + GOLDEN * seed) ^ first);
    }

    /** Databases keep neither the order of an object's members nor the spelling of a number. */
    private static Json normal(Json json) {
        if (json instanceof Json.Obj object) {
            Map<String, Json> members = new TreeMap<>(object.members());
            members.replaceAll((key, member) -> normal(member));
            return new Json.Obj(members);
        } else if (json instanceof Json.Arr array) {
            return new Json.Arr(array.items().stream().map(CellDigest::normal).toList());
        }
        return json instanceof Json.Num number ? new Json.Num(number.value().stripTrailingZeros()) : json;
    }
}
