package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Type;
import dev.tapline.data.Type.Kind;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ways in which the tap reads a column, each with the standard names of the types that it serves. */
public enum SourceType {
    BOOL(Kind.BOOLEAN, "boolean"),
    INT2(Kind.INTEGER, "smallint"),
    INT4(Kind.INTEGER, "integer|int|serial"),
    INT8(Kind.INTEGER, "bigint|bigserial|oid"),
    NUMERIC(Kind.DECIMAL, "decimal"),
    /** A decimal without a fraction that may be a replication key, such as an unsigned BIGINT. */
    WHOLE(Kind.DECIMAL, "bigint unsigned"),
    FLOAT4(Kind.DOUBLE, "real"),
    FLOAT8(Kind.DOUBLE, "double precision"),
    BPCHAR(Kind.TEXT, "character|char"),
    VARCHAR(Kind.TEXT, "character varying|text|name"),
    DATE(Kind.DATE, "date"),
    TIME(Kind.TIME, "time without time zone"),
    TIMETZ(Kind.TEXT, "time with time zone"),
    TIMESTAMP(Kind.TIMESTAMP, "timestamp without time zone"),
    TIMESTAMPTZ(Kind.TIMESTAMP, "timestamp with time zone"),
    INTERVAL(Kind.TEXT, "interval.*"),
    /** Bytes, which come as hexadecimal text. */
    BINARY(Kind.BINARY, "binary varying|varbinary|bytea"),
    JSON(Kind.JSON, "jsonb"),
    SPATIAL(Kind.TEXT, "geometry|geography"),
    /** An array, map or struct that no plain SELECT returns. */
    NESTED(Kind.JSON, "(array|map|struct)<.*"),
    /** An array as PostgreSQL prints it, which is made by {@link SourceColumn#asArray}. */
    ARRAY(Kind.JSON, "array"),
    /** Any other type, which is read as the text that the database gives. */
    OTHER(Kind.TEXT, ".*");

    private final Kind kind;
    private final Pattern names;

    SourceType(Kind kind, String otherNames) {
        this.kind = kind;
        this.names = Pattern.compile(name() + "|" + otherNames, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    public static SourceType named(String name) {
        return Stream.of(values())
                .filter(type -> type != ARRAY && type.names.matcher(name).matches())
                .findFirst()
                .orElseThrow();
    }

    public Type type() {
        return Type.of(kind);
    }

    public boolean isTime() {
        return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
    }

    boolean canBeReplicationKey() {
        return isTime() || kind == Kind.INTEGER || this == WHOLE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
