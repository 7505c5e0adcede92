package dev.tapline.transform;

import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import dev.tapline.spi.Transform;
import dev.tapline.spi.Transform.Bound;
import dev.tapline.spi.Transform.Fate;
import dev.tapline.spi.internal.Deletes;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.spi.internal.Projection;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;

/**
 * The usual transforms, for {@code Sync.map}. The schema follows each one. A transform that names a column which the
 * stream lacks fails the run, so that a mistyped mask cannot let values through.
 */
public final class Transforms {
    /** Tests a row. An exception makes it a bad record. */
    @FunctionalInterface
    public interface Condition extends Serializable {
        boolean test(Row row);
    }

    /** Makes a value from a row. An exception makes the row a bad record. */
    @FunctionalInterface
    public interface Formula extends Serializable {
        @Nullable
        Object compute(Row row);
    }

    private static final String MASK = "****";
    private static final int NANO_DIGITS = 9;

    private Transforms() {}

    /**
     * Keeps the rows that pass the test. A delete is also kept if it lacks some of its values, has only nulls beside its
     * key, or makes the test throw.
     */
    public static Transform filter(Condition keep) {
        return Step.showing(input -> new Bound(input, row -> passes(keep, row) ? row : null));
    }

    /** Loads the stream under another name. Its bookmark and its line in the report keep the tap's name. */
    public static Transform renameStream(String name) {
        return Step.showing(input -> Projection.byName(input, input.named(name)).bound());
    }

    /** Renames a column, in the key too. */
    public static Transform rename(String column, String newName) {
        return new Step(
                input -> {
                    List<Column> columns = new ArrayList<>(input.columns());
                    Column old = input.column(column);
                    requireNew(input, newName);
                    columns.set(
                            input.require(column), new Column(newName, old.type(), old.nullable(), old.nativeType()));
                    List<String> key = input.key().stream()
                            .map(name -> name.equals(column) ? newName : name)
                            .toList();
                    return Projection.byPosition(new Schema(input.stream(), columns, key))
                            .bound();
                },
                name -> new Fate(name.equals(column) ? newName : name, Fate.Kind.PASSED));
    }

    /**
     * Folds the other names that the source has for a column into that column, in the key too. Aliases apply before all
     * other steps, wherever they are listed, so a mask, drop or exclusion of the column covers all its names. The stream
     * may have any of the names, or none. Types widen to hold them all, a value wins over null, and two different values
     * in one record make it a bad record. Names match whatever their case, accents and punctuation, except that
     * {@code _id} is not {@code id}.
     *
     * @throws ConfigException if no other name is given, or the column's own is among them
     */
    public static Transform alias(String column, String... otherNames) {
        return Alias.of(column, List.of(otherNames));
    }

    /** Leaves columns out. Their values appear in no dead letter or error. */
    public static Transform drop(String... columns) {
        List<String> dropped = List.of(columns);
        return Step.hiding(dropped, input -> {
            dropped.forEach(input::require);
            return keep(input, name -> !dropped.contains(name));
        });
    }

    /** Leaves out all other columns, also any that the source gains later. */
    public static Transform keepOnly(String... columns) {
        List<String> kept = List.of(columns);
        return new Step(
                input -> {
                    kept.forEach(input::require);
                    // Without these, the records of a log could not be put in order.
                    List<String> ofChange = input.indexOf(LogTap.CHANGE.name()) < 0 ? List.of() : LogTap.OF_A_CHANGE;
                    return keep(input, name -> kept.contains(name) || ofChange.contains(name));
                },
                name -> new Fate(name, kept.contains(name) ? Fate.Kind.ALLOWED : Fate.Kind.HIDDEN));
    }

    /**
     * Lets columns through although they came as a hidden one went missing, which otherwise stops the run, since they
     * may be that column under a new name. They need not be in the stream.
     */
    public static Transform allow(String... columns) {
        List<String> allowed = List.of(columns);
        return new Step(
                input -> Projection.byPosition(input).bound(),
                name -> new Fate(name, allowed.contains(name) ? Fate.Kind.ALLOWED : Fate.Kind.PASSED));
    }

    /** Makes these columns the key, or with none given leaves the stream without one. */
    public static Transform key(String... columns) {
        List<String> key = List.of(columns);
        return Step.showing(input -> {
            key.forEach(input::require);
            return Projection.byPosition(new Schema(input.stream(), input.columns(), key))
                    .bound();
        });
    }

    /**
     * Changes a column's type. A value with no exact form in the new type, such as 1.5 as an integer, is a bad record;
     * only a cast to a double or a float rounds.
     */
    public static Transform cast(String column, Type type) {
        return Step.showing(input -> replace(input, List.of(column), type, value -> {
            Object cast = Casts.to(type, value);
            if (cast == null) {
                throw new DataException("column " + column + " has a value that cannot be cast to " + type
                        + " exactly. Mend the value, or cast to another type.");
            }
            return cast;
        }));
    }

    /**
     * Cuts timestamps and times to so many digits of a second, and never rounds up. With no column given it cuts all
     * columns of those types. The run fails if one is in the key, or if a given column holds no dates or times.
     *
     * @throws ConfigException unless the digits are from 0 to 9
     */
    public static Transform truncateTimes(int digits, String... columns) {
        if (digits < 0 || digits > NANO_DIGITS) {
            throw new ConfigException("Times can be cut to 0 to 9 digits of a second, not to " + digits);
        }
        int unit = BigInteger.TEN.pow(NANO_DIGITS - digits).intValueExact();
        List<String> named = List.of(columns);
        return Step.showing(input -> {
            Projection projection = Projection.byPosition(input);
            for (String column : named.isEmpty() ? input.names() : named) {
                Type type = input.column(column).type();
                if (type.kind() == Type.Kind.TIMESTAMP || type.kind() == Type.Kind.TIME) {
                    refuseKey(input, column, "cut", "Name only other columns, or set the key after this step");
                    projection.changing(column, time -> truncated((Temporal) time, unit));
                } else if (!named.isEmpty() && type.kind() != Type.Kind.DATE) {
                    throw new ConfigException("Cannot cut the times in \"" + column + "\" of stream " + input.stream()
                            + ": it is of type " + type + ". Cast it to timestamp first.");
                }
            }
            return projection.bound();
        });
    }

    /** Replaces every value but null with the text {@code ****}. */
    public static Transform mask(String... columns) {
        List<String> masked = List.of(columns);
        return Step.hiding(masked, input -> {
            masked.forEach(column -> refuseKey(input, column, "mask", "Hash it instead"));
            return replace(input, masked, Type.TEXT, value -> MASK);
        });
    }

    /**
     * Replaces every value but null with the HMAC-SHA256 of its text, in hexadecimal. Equal values give equal hashes
     * under one secret, so keys and joins still work.
     */
    public static Transform hash(String secret, String... columns) {
        if (secret.isEmpty()) {
            throw new ConfigException("A keyed hash needs a secret, or anyone could recover the values by trying them");
        }
        List<String> hashed = List.of(columns);
        return Step.hiding(hashed, input -> replace(input, hashed, Type.TEXT, keyedHash(secret)));
    }

    /**
     * Adds a column, last. The formula returns null or a value of the type's {@linkplain Type.Kind#javaClass class}. A
     * delete for which it throws goes on without the value, and is a bad record only if the column becomes its key.
     */
    public static Transform compute(String column, Type type, Formula formula) {
        return Step.showing(input -> {
            Schema output = withNew(input, column, type);
            Projection copy = Projection.byName(input, output);
            int last = input.columns().size();
            return new Bound(output, row -> {
                try {
                    return Projection.build(copy.fill(row).set(last, formula.compute(row)), row);
                } catch (RuntimeException e) {
                    throwUnlessDelete(e, row);
                    return row.as(output);
                }
            });
        });
    }

    /**
     * Reads a list of declarative steps, such as {@code [{"rename": {"ssn": "id"}}, {"mask": ["card"]}]}.
     *
     * @throws ConfigException if a step is unknown or malformed
     */
    public static Transform fromJson(Json steps) {
        return Declared.parse(steps);
    }

    static Schema withNew(Schema input, String column, Type type) {
        requireNew(input, column);
        return input.with(Column.of(column, type));
    }

    /** The result is not thread-safe. */
    static UnaryOperator<Object> keyedHash(String secret) {
        HmacUtils mac = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret);
        // So that 5 still hashes the same after its column has widened and it arrives as 5.00.
        return value ->
                mac.hmacHex(Values.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value));
    }

    private static Temporal truncated(Temporal time, int unitNanos) {
        int nanos = time.get(ChronoField.NANO_OF_SECOND);
        return time.with(ChronoField.NANO_OF_SECOND, nanos - nanos % unitNanos);
    }

    private static boolean passes(Condition keep, Row row) {
        try {
            return isPartialDelete(Deletes.withoutFiller(row)) || keep.test(row);
        } catch (RuntimeException e) {
            throwUnlessDelete(e, row);
            return true;
        }
    }

    private static void throwUnlessDelete(RuntimeException failure, Row row) {
        if (!row.isDelete() || Deletes.endsThePass(failure)) {
            throw failure;
        }
    }

    private static boolean isPartialDelete(Row row) {
        return row.isDelete()
                && IntStream.range(0, row.schema().columns().size()).anyMatch(row::isAbsent);
    }

    private static Bound keep(Schema input, Predicate<String> names) {
        input.key().stream()
                .filter(names.negate())
                .forEach(column ->
                        refuseKey(input, column, "leave out", "Keep it, or give the stream another key first"));
        return Projection.byName(input, input.keep(names)).bound();
    }

    private static Bound replace(Schema input, List<String> columns, Type type, UnaryOperator<Object> change) {
        Schema output = input;
        for (String column : columns) {
            output = output.with(input.column(column).withType(type));
        }
        Projection projection = Projection.byPosition(output);
        columns.forEach(column -> projection.changing(column, change));
        return projection.bound();
    }

    private static void requireNew(Schema input, String column) {
        if (input.indexOf(column) >= 0) {
            throw new ConfigException("Stream " + input.stream() + " already has a column \"" + column
                    + "\". Drop or rename that one first.");
        }
    }

    private static void refuseKey(Schema input, String column, String verb, String advice) {
        if (input.key().contains(column)) {
            throw new ConfigException("Cannot " + verb + " \"" + column + "\": it is in the key of stream "
                    + input.stream() + ", so different rows would become one. " + advice + ".");
        }
    }
}
