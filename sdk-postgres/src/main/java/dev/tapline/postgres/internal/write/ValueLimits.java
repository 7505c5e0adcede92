package dev.tapline.postgres.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.jdbc.internal.write.columns.Coercions;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Set;

/**
 * What a column of PostgreSQL's would round, cut or refuse although a value is of the right kind. Nothing is coerced.
 *
 * @param labels those of its enum, if it has one
 */
record ValueLimits(Set<String> labels) implements Coercions {
    static final ValueLimits OF_ITS_TYPE = new ValueLimits(Set.of());

    private static final int NANOS_A_MICROSECOND = 1_000;

    @Override
    public boolean hasOwnFormat(Family family) {
        return false;
    }

    @Override
    public boolean cutsText() {
        return false;
    }

    @Override
    public boolean roundsDecimals() {
        return false;
    }

    @Override
    public boolean loadsAsNull(String text) {
        return false;
    }

    @Override
    public boolean mayOverflow(SqlType column) {
        return !labels.isEmpty() || column.isArray() || roundsTimes(column) || mostBytes(column) > 0;
    }

    @Override
    public boolean overflows(SqlType column, Object value) {
        if (column.isArray()) {
            return value instanceof Json json && changesAnItem(PostgresTypes.item(column), json);
        } else if (roundsTimes(column) && value instanceof TemporalAccessor time && !(value instanceof LocalDate)) {
            return time.get(ChronoField.NANO_OF_SECOND) % (NANOS_A_MICROSECOND * Math.pow(10, column.scale())) != 0;
        } else if (mostBytes(column) > 0) {
            return value.toString().getBytes(UTF_8).length > mostBytes(column);
        }
        return !labels.isEmpty() && !labels.contains(value.toString());
    }

    /** PostgreSQL itself reads text into the types that Tapline does not know. */
    @Override
    public Type staged(SqlType column, Type declared) {
        Type.Kind kind = declared.kind();
        return switch (column.family()) {
            case JSON -> Type.JSON;
            case BINARY -> kind == Type.Kind.TEXT ? Type.BINARY : declared;
            case VARCHAR, CHAR ->
                (kind == Type.Kind.TEXT || kind == Type.Kind.JSON) && !declared.equals(Type.UUID)
                        ? declared
                        : Type.TEXT;
            default ->
                column.equals(PostgresTypes.UUID)
                        ? Type.UUID
                        : (kind == Type.Kind.JSON && column.isArray()) || needsAUnit(column, kind)
                                ? declared
                                : Type.TEXT;
        };
    }

    /** PostgreSQL would take any bare number for seconds. */
    private static boolean needsAUnit(SqlType column, Type.Kind kind) {
        return column.name().equals("interval")
                && (kind == Type.Kind.INTEGER || kind == Type.Kind.DECIMAL || kind == Type.Kind.DOUBLE);
    }

    /** Finds an item that would be rounded, or a number that is out of range. What else does not fit fails the load. */
    private boolean changesAnItem(SqlType item, Json value) {
        if (value instanceof Json.Arr list) {
            return list.asList().stream().anyMatch(inner -> changesAnItem(item, inner));
        } else if (value instanceof Json.Num number) {
            return switch (item.family()) {
                case INTEGER -> Casts.to(PostgresTypes.declared(item).orElseThrow(), number.value()) == null;
                case DECIMAL ->
                    PostgresTypes.declared(item)
                            .filter(type -> !type.holds(number.value()))
                            .isPresent();
                case FLOAT -> item.isNarrow() && !Type.FLOAT.fits(number.value().doubleValue());
                default -> false;
            };
        } else if (value instanceof Json.Str text && (item.family() == Family.DATE || roundsTimes(item))) {
            Object time = Casts.to(item.family() == Family.TIME ? Type.TIME : Type.TIMESTAMP, text);
            return time != null
                    && (item.family() == Family.DATE ? Casts.to(Type.DATE, time) == null : overflows(item, time));
        }
        return false;
    }

    private static boolean roundsTimes(SqlType column) {
        return (column.family() == Family.TIME || column.family() == Family.TIMESTAMP) && column.scale() > 0;
    }

    /** Two types of the catalog's cut text in silence. */
    private static int mostBytes(SqlType column) {
        return switch (column.name()) {
            case "name" -> PostgresWriting.IDENTIFIERS.mostBytes();
            case "\"char\"" -> 1;
            default -> 0;
        };
    }
}
