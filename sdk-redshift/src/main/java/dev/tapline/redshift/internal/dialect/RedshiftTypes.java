package dev.tapline.redshift.internal.dialect;

import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.write.columns.ColumnNeed;
import dev.tapline.jdbc.internal.write.columns.ColumnTypes;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.jdbc.internal.write.columns.ValueSizes;
import java.util.Optional;

/** Redshift's column types and their limits. */
public final class RedshiftTypes implements ColumnTypes {
    public static final int MOST_TEXT_BYTES = 65_535;
    static final int MOST_BINARY_BYTES = 16_777_216;
    public static final int MOST_DIGITS = 38;
    private static final int LEAST_TEXT_BYTES = 256;
    private static final int MOST_SCALE = 37;
    // Changing a decimal's scale rewrites the column, so an undeclared one starts with room to spare.
    private static final int ROOMY_SCALE = 9;
    private static final SqlType SUPER = new SqlType(Family.JSON, "super", 0, 0);

    /** Tells Redshift's own types among those that the catalog has named. */
    public static SqlType known(SqlType read) {
        return switch (read.name()) {
            case "binary varying" -> binary(read.size());
            case "super" -> SUPER;
            default -> read;
        };
    }

    /** Redshift cannot resize a key, so one of text is as wide as can be. */
    @Override
    public SqlType newType(ColumnNeed need, boolean isKey) {
        return switch (need.type().kind()) {
            case BOOLEAN -> SqlType.of(Family.BOOLEAN);
            case INTEGER -> narrowed(SqlType.of(Family.INTEGER), need);
            case DECIMAL -> decimal(need.type(), need.sizes()).orElseGet(() -> text(need.sizes(), isKey));
            case DOUBLE -> narrowed(SqlType.of(Family.FLOAT), need);
            case TEXT -> isKey ? text(need.sizes(), true) : narrowed(text(need.sizes(), false), need);
            case DATE -> SqlType.of(Family.DATE);
            case TIME -> SqlType.of(Family.TIME);
            case TIMESTAMP -> narrowed(SqlType.of(Family.TIMESTAMP), need);
            case BINARY -> binary(0);
            case JSON -> SUPER;
        };
    }

    private static SqlType narrowed(SqlType widest, ColumnNeed need) {
        return widest.narrowedTo(need.type(), MOST_TEXT_BYTES);
    }

    private static SqlType text(ValueSizes sizes, boolean isKey) {
        int roomy = Math.max(LEAST_TEXT_BYTES, 4 * Integer.highestOneBit(Math.max(1, sizes.bytes())));
        return SqlType.of(Family.VARCHAR, isKey ? MOST_TEXT_BYTES : Math.min(roomy, MOST_TEXT_BYTES), 0);
    }

    private static Optional<SqlType> decimal(Type type, ValueSizes sizes) {
        if (type.precision() > 0 && type.precision() <= MOST_DIGITS && type.scale() <= MOST_SCALE) {
            // Redshift caps precision 19 at 64 bits.
            return Optional.of(
                    SqlType.of(Family.DECIMAL, type.precision() == 19 ? 20 : type.precision(), type.scale()));
        }
        int mostScale = Math.min(MOST_SCALE, MOST_DIGITS - sizes.digits());
        if (sizes.scale() > mostScale) {
            return Optional.empty();
        }
        int roomy = sizes.scale() <= ROOMY_SCALE ? ROOMY_SCALE : Math.max(2 * ROOMY_SCALE + 2, sizes.scale());
        return Optional.of(SqlType.of(Family.DECIMAL, MOST_DIGITS, Math.min(mostScale, roomy)));
    }

    /** Where the catalog gives no size, a plain VARBYTE would hold only 64 KB. */
    private static SqlType binary(int size) {
        return new SqlType(Family.BINARY, "varbyte", size > 0 ? size : MOST_BINARY_BYTES, 0);
    }

    /** Left to itself Redshift may encode text as BYTEDICT, after which the column can never grow. */
    @Override
    public String definition(SqlType type) {
        return type.family() == Family.VARCHAR ? type.sql() + " ENCODE ZSTD" : type.sql();
    }

    @Override
    public Optional<SqlType> parse(String definition) {
        return SqlType.parse(definition.replaceFirst("(?i)\\( *max\\b", "(" + MOST_TEXT_BYTES), 256, 18);
    }

    @Override
    public String asText(SqlType type, String column) {
        String cast = "CAST(" + column + " AS VARCHAR(" + MOST_TEXT_BYTES + "))";
        return switch (type.family()) {
            case BOOLEAN -> "CASE WHEN " + column + " THEN 'true' WHEN NOT " + column + " THEN 'false' END";
            case DECIMAL -> type.scale() == 0 ? cast : "RTRIM(RTRIM(" + cast + ", '0'), '.')";
            case TIMESTAMP -> "REPLACE(TO_CHAR(" + column + ", 'YYYY-MM-DD\"T\"HH24:MI:SS.US'), '.000000', '') || 'Z'";
            case BINARY -> "TO_HEX(" + column + ")";
            case JSON -> "JSON_SERIALIZE(" + column + ")";
            default -> cast;
        };
    }

    @Override
    public Optional<TextLimit> textLimit() {
        return Optional.of(new TextLimit(
                SqlType.of(Family.VARCHAR, MOST_TEXT_BYTES, 0), "Make it a SUPER or a VARBYTE, or exclude it."));
    }
}
