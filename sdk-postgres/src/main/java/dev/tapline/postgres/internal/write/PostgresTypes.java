package dev.tapline.postgres.internal.write;

import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.write.columns.ColumnNeed;
import dev.tapline.jdbc.internal.write.columns.ColumnTypes;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.postgres.internal.dialect.NativeTypes;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** PostgreSQL's column types. */
final class PostgresTypes implements ColumnTypes {
    static final PostgresTypes TYPES = new PostgresTypes();

    static final int MOST_DIGITS = 131_072;
    static final int MOST_SCALE = 16_383;
    private static final int MOST_DECLARED_DIGITS = 1_000;
    private static final int LONGEST_VARCHAR = 10_485_760;
    private static final int FRACTION_DIGITS = 6;

    static final SqlType TEXT = new SqlType(Family.VARCHAR, "text", Integer.MAX_VALUE, 0, "TEXT", true);
    static final SqlType UUID = new SqlType(Family.OTHER, "uuid", 0, 0);
    private static final SqlType NUMERIC =
            new SqlType(Family.DECIMAL, "numeric", MOST_DIGITS + MOST_SCALE, MOST_SCALE, "NUMERIC", false);
    private static final Pattern MODIFIER = Pattern.compile("\\( *(\\d{1,8}) *(?:, *(-?\\d{1,4}) *)?\\)");
    private static final Pattern DEFINITION =
            Pattern.compile("((?:character varying|\\w+) ?(?:\\([\\d, ]*\\))?)( ?\\[])?.*");

    private PostgresTypes() {}

    /**
     * Reads a type as {@code format_type} gives it without its modifier, and with it. The scale of a time is how many
     * digits it rounds away.
     */
    static SqlType read(String name, String spelling) {
        Matcher modifier = MODIFIER.matcher(spelling);
        boolean sized = modifier.find();
        int size = sized ? Integer.parseInt(modifier.group(1)) : Integer.MAX_VALUE;
        String upper = spelling.toUpperCase(Locale.ROOT);
        Family family = SqlType.familyOf(name);
        return switch (name) {
            case "text", "character varying" -> new SqlType(Family.VARCHAR, name, size, 0, upper, true);
            case "bpchar" -> new SqlType(Family.CHAR, name, size, 0, upper, true);
            case "numeric" ->
                sized
                        ? SqlType.of(family, size, Integer.parseInt(Objects.requireNonNullElse(modifier.group(2), "0")))
                        : NUMERIC;
            case "json", "jsonb" -> new SqlType(Family.JSON, name, 0, 0);
            case "bytea" -> new SqlType(Family.BINARY, name, 0, 0);
            case "uuid" -> UUID;
            default ->
                family == Family.OTHER
                        ? new SqlType(family, name, 0, 0, spelling, false)
                        : new SqlType(
                                family,
                                name,
                                0,
                                sized ? FRACTION_DIGITS - Math.min(size, FRACTION_DIGITS) : 0,
                                sized ? upper : "",
                                false);
        };
    }

    /** Returns the type that keeps what a source has declared. */
    static SqlType of(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> SqlType.of(Family.BOOLEAN);
            case INTEGER -> SqlType.of(Family.INTEGER).narrowedTo(type, 0);
            case DOUBLE -> SqlType.of(Family.FLOAT).narrowedTo(type, 0);
            case TIMESTAMP -> SqlType.of(Family.TIMESTAMP).narrowedTo(type, 0);
            case DECIMAL ->
                type.precision() > 0 && type.precision() <= MOST_DECLARED_DIGITS
                        ? SqlType.of(Family.DECIMAL, type.precision(), type.scale())
                        : NUMERIC;
            case TEXT ->
                type.width() > 0 && type.width() <= LONGEST_VARCHAR
                        ? read("character varying", "character varying(" + type.width() + ")")
                        : type.equals(Type.UUID) ? UUID : TEXT;
            case DATE -> SqlType.of(Family.DATE);
            case TIME -> SqlType.of(Family.TIME);
            case BINARY -> read("bytea", "bytea");
            case JSON -> read("jsonb", "jsonb");
        };
    }

    /** Returns the type that {@link #of} makes this column for, if there is one. */
    static Optional<Type> declared(SqlType column) {
        Stream<Type> candidates = switch (column.family()) {
            case VARCHAR -> Stream.of(Type.TEXT, Type.text(column.size()));
            case DECIMAL ->
                column.scale() < 0 || column.scale() > column.size()
                        ? Stream.of()
                        : Stream.of(Type.DECIMAL, Type.decimal(column.size(), column.scale()));
            default ->
                Stream.concat(
                        Stream.of(Type.Kind.values()).map(Type::of),
                        Stream.of(Type.INT16, Type.INT32, Type.FLOAT, Type.UUID, Type.LOCAL_TIMESTAMP));
        };
        return candidates.filter(type -> of(type).equals(column)).findFirst();
    }

    @Override
    public SqlType newType(ColumnNeed need, boolean isKey) {
        return of(need.type());
    }

    @Override
    public Optional<SqlType> nativeType(String name, Type values) {
        return NativeTypes.known(name, values).map(known -> read(known, known));
    }

    /** Returns the type of an array's items. */
    static SqlType item(SqlType array) {
        return read(array.name().replace("[]", ""), array.sql().replace("[]", ""));
    }

    @Override
    public String definition(SqlType type) {
        return type.sql();
    }

    @Override
    public Optional<SqlType> parse(String definition) {
        String words = definition.toLowerCase(Locale.ROOT).replaceAll(" +", " ");
        Matcher parts = DEFINITION.matcher(words);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String type = parts.group(1).strip();
        if (parts.group(2) != null) {
            return Optional.of(read(type + "[]", type + "[]"));
        } else if (Set.of("json", "jsonb", "bytea", "uuid").contains(type)) {
            return Optional.of(read(type, type));
        }
        return SqlType.parse(words, 0, 0)
                .map(known -> known.family() == Family.CHAR
                        ? read("bpchar", "character(" + known.size() + ")")
                        : known.family() == Family.FLOAT ? known : read(known.name(), type));
    }

    /** The length of a value that is not text is not measured, nor is the range of an integer. */
    @Override
    public boolean fits(ColumnNeed need, SqlType column) {
        return need.sizes().isEmpty()
                || (need.fits(column)
                        && switch (column.family()) {
                            case INTEGER -> column.hasRoomFor(need.type());
                            case VARCHAR -> column.equals(TEXT) || need.type().kind() == Type.Kind.TEXT;
                            case OTHER -> need.type().equals(Type.UUID);
                            default -> true;
                        });
    }

    @Override
    public Optional<SqlType> wider(SqlType column, ColumnNeed need) {
        return declared(column).map(held -> of(held.widen(need.type())));
    }

    @Override
    public String asText(SqlType type, String column) {
        String cast = "CAST(" + column + " AS text)";
        // Fractions come in groups of three digits, as everywhere in Tapline.
        UnaryOperator<String> clock =
                day -> "regexp_replace(to_char(" + column + ", '" + day + "HH24:MI:SS.US'), '([.]000)?000$', '')";
        return switch (type.family()) {
            case TIMESTAMP ->
                "CASE WHEN EXTRACT(year FROM " + column + ") BETWEEN 1 AND 9999 THEN " + clock.apply("YYYY-MM-DD\"T\"")
                        + " || 'Z' ELSE " + cast + " END";
            case TIME -> clock.apply("");
            case BINARY -> "encode(" + column + ", 'hex')";
            default -> cast;
        };
    }

    /** Returns an expression that gives a column as a wider type. A REAL goes by its digits, and gains none. */
    String widened(SqlType from, String column, SqlType to) {
        boolean viaText = to.family() == Family.VARCHAR
                || to.family() == Family.CHAR
                || from.name().equals("real");
        return "CAST(" + (viaText ? asText(from, column) : column) + " AS " + to.name() + ")";
    }
}
