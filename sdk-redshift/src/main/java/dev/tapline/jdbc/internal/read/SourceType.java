package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Type;
import dev.tapline.data.Type.Kind;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Redshift types as the tap reads them, each under its short name and the names that the catalog views use. */
enum SourceType {
    BOOL(Kind.BOOLEAN, "boolean"),
    INT2(Kind.INTEGER, "smallint|tinyint"),
    INT4(Kind.INTEGER, "integer|int|serial"),
    INT8(Kind.INTEGER, "bigint|bigserial|oid"),
    NUMERIC(Kind.DECIMAL, "decimal"),
    FLOAT4(Kind.DOUBLE, "real|float"),
    FLOAT8(Kind.DOUBLE, "double precision|double"),
    BPCHAR(Kind.TEXT, "character|char"),
    VARCHAR(Kind.TEXT, "character varying|text|string|name"),
    DATE(Kind.DATE, "date"),
    TIME(Kind.TIME, "time without time zone"),
    TIMETZ(Kind.TEXT, "time with time zone"),
    TIMESTAMP(Kind.TIMESTAMP, "timestamp without time zone"),
    TIMESTAMPTZ(Kind.TIMESTAMP, "timestamp with time zone"),
    INTERVAL(Kind.TEXT, "interval.*"),
    VARBYTE(Kind.BINARY, "binary varying|varbinary|binary"),
    SUPER(Kind.JSON, "super"),
    GEOMETRY(Kind.TEXT, "geometryhex"),
    GEOGRAPHY(Kind.TEXT, "geography"),
    /** An external table's array, map or struct, which no plain SELECT returns. */
    NESTED(Kind.JSON, "(array|map|struct)<.*"),
    /** Any other type, such as HLLSKETCH, which is read as the text that Redshift gives. */
    OTHER(Kind.TEXT, ".*");

    private final Kind kind;
    private final Pattern names;

    SourceType(Kind kind, String otherNames) {
        this.kind = kind;
        this.names = Pattern.compile(name() + "|" + otherNames, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    static SourceType named(String name) {
        return Stream.of(values())
                .filter(type -> type.names.matcher(name).matches())
                .findFirst()
                .orElseThrow();
    }

    Type type() {
        return Type.of(kind);
    }

    boolean isTime() {
        return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
    }

    boolean canBeReplicationKey() {
        return isTime() || kind == Kind.INTEGER;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
