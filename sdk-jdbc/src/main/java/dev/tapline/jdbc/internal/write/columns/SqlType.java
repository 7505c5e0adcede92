package dev.tapline.jdbc.internal.write.columns;

import static java.util.Map.entry;

import dev.tapline.data.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A column's type in a database.
 *
 * @param size the bytes of a text or binary type, or the precision of a decimal
 * @param name the catalog's name for the type
 * @param spelling the type in SQL, or empty if the other components tell it
 * @param inCharacters whether the size of text counts characters in place of bytes
 */
public record SqlType(Family family, String name, int size, int scale, String spelling, boolean inCharacters) {

    private static final int UUID_BYTES = 36;
    private static final Map<Type, String> NARROW = Map.ofEntries(
            entry(Type.INT16, "smallint"),
            entry(Type.INT32, "integer"),
            entry(Type.FLOAT, "real"),
            entry(Type.LOCAL_TIMESTAMP, "timestamp without time zone"));
    private static final Pattern DEFINITION =
            Pattern.compile("(character varying|\\w+)(?: *\\( *(\\d{1,8}) *(?:, *(\\d{1,2}) *)?\\))?.*");

    /** Types that hold the same kind of value. */
    public enum Family {
        BOOLEAN("boolean"),
        INTEGER("bigint", "integer", "smallint"),
        DECIMAL("numeric"),
        FLOAT("double precision", "real"),
        VARCHAR("character varying"),
        CHAR("character"),
        DATE("date"),
        TIME("time without time zone"),
        TIMESTAMP("timestamp with time zone", "timestamp without time zone"),
        /** Each database has its own names for this family and the next. */
        BINARY(""),
        JSON(""),
        /** Intervals, zoned times, spatial types and sketches, all of which travel as text. */
        OTHER("");

        private final String names;

        Family(String... names) {
            this.names = String.join(",", names);
        }

        private List<String> names() {
            return List.of(names.split(",", -1));
        }
    }

    public SqlType(Family family, String name, int size, int scale) {
        this(family, name, size, scale, "", false);
    }

    /** Returns the widest type of a family. */
    public static SqlType of(Family family) {
        return of(family, 0, 0);
    }

    public static SqlType of(Family family, int size, int scale) {
        return new SqlType(family, family.names().get(0), size, scale);
    }

    /** Returns the family of a type that the SQL standard names so. */
    public static Family familyOf(String name) {
        return Stream.of(Family.values())
                .filter(candidate -> candidate.names().contains(name))
                .findFirst()
                .orElse(Family.OTHER);
    }

    /** Reads a row like those of {@code information_schema.columns}. */
    public static SqlType read(ResultSet column) throws SQLException {
        String name = column.getString("data_type");
        Family family = familyOf(name);
        return family == Family.DECIMAL
                ? new SqlType(family, name, column.getInt("numeric_precision"), column.getInt("numeric_scale"))
                : new SqlType(family, name, column.getInt("character_maximum_length"), 0);
    }

    /** Reads the type at the start of a column's definition, with the database's sizes for one that gives none. */
    public static Optional<SqlType> parse(String definition, int textBytes, int digits) {
        Matcher parts = DEFINITION.matcher(definition.toLowerCase(Locale.ROOT).replaceAll(" +", " "));
        if (!parts.matches()) {
            return Optional.empty();
        }
        Optional<Integer> size = Optional.ofNullable(parts.group(2)).map(Integer::parseInt);
        int scale = Integer.parseInt(Objects.requireNonNullElse(parts.group(3), "0"));
        return Optional.ofNullable(
                switch (parts.group(1)) {
                    case "boolean", "bool" -> of(Family.BOOLEAN);
                    case "smallint", "int2" -> new SqlType(Family.INTEGER, "smallint", 0, 0);
                    case "integer", "int", "int4" -> new SqlType(Family.INTEGER, "integer", 0, 0);
                    case "bigint", "int8" -> of(Family.INTEGER);
                    case "decimal", "numeric" -> of(Family.DECIMAL, size.orElse(digits), scale);
                    case "real", "float4" -> new SqlType(Family.FLOAT, "real", 0, 0);
                    case "double", "float", "float8" -> of(Family.FLOAT);
                    case "varchar", "nvarchar", "character varying", "text" ->
                        of(Family.VARCHAR, size.orElse(textBytes), 0);
                    case "char", "nchar", "character" -> of(Family.CHAR, size.orElse(1), 0);
                    case "date" -> of(Family.DATE);
                    case "timestamp", "timestamptz" -> of(Family.TIMESTAMP);
                    case "time" -> parts.group().contains(" with ") ? null : of(Family.TIME);
                    default -> null;
                });
    }

    /** Returns the type of this family that keeps what a source has declared, or this one if it has declared nothing. */
    public SqlType narrowedTo(Type declared, int mostTextBytes) {
        if (family == Family.VARCHAR) {
            // The size counts bytes, of which a character has up to four.
            long bytes = declared.equals(Type.UUID) ? UUID_BYTES : 4L * declared.width();
            return bytes == 0 ? this : of(family, (int) Math.min(bytes, mostTextBytes), 0);
        }
        return new SqlType(family, NARROW.getOrDefault(declared, name), size, scale);
    }

    /** Says whether this integer type has room for a number. */
    boolean holds(long number) {
        return switch (name) {
            case "smallint" -> number == (short) number;
            case "integer" -> number == (int) number;
            default -> true;
        };
    }

    /** Says whether this is a SMALLINT, an INTEGER or a REAL. */
    public boolean isNarrow() {
        return (family == Family.INTEGER || family == Family.FLOAT) && !equals(of(family));
    }

    /** Says whether this is an integer type with room for every value of another. */
    public boolean hasRoomFor(Type integers) {
        return family == Family.INTEGER && holds(-1L << ((integers.width() == 0 ? Long.SIZE : integers.width()) - 1));
    }

    public boolean isArray() {
        return name.endsWith("[]");
    }

    public String sql() {
        if (!spelling.isEmpty()) {
            return spelling;
        }
        return switch (family) {
            case DECIMAL -> "DECIMAL(" + size + "," + scale + ")";
            case VARCHAR, CHAR -> family + "(" + size + ")";
            case BINARY -> name.toUpperCase(Locale.ROOT) + (size > 0 ? "(" + size + ")" : "");
            default -> name.toUpperCase(Locale.ROOT);
        };
    }

    @Override
    public String toString() {
        return sql();
    }
}
