package dev.tapline.spark;

import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a tap's rows into Spark's, exactly or not at all. Not thread-safe. */
final class ToSpark {
    /** The key in a field's metadata that keeps a type which a write would not choose for it, so that it is restored. */
    static final String TYPE = "tapline.type";

    private static final Logger LOG = LoggerFactory.getLogger(ToSpark.class);
    private static final DataType UNDECLARED_DECIMAL = DataTypes.createDecimalType(38, 18);

    /** How to fill a Spark column: cast to a type of Tapline's, and then pack, which may throw ArithmeticException. */
    private record Filler(Type type, UnaryOperator<Object> pack) {}

    private final Schema discovered;
    private final StructField[] fields;
    private final Filler[] fillers;
    private final int[] positions;
    private @Nullable Schema bound;

    ToSpark(Schema discovered, StructType columns) {
        this.discovered = discovered;
        this.fields = columns.fields();
        this.fillers = Stream.of(fields).map(ToSpark::filler).toArray(Filler[]::new);
        this.positions = new int[fields.length];
    }

    /** Every field is nullable, since a row may leave out any value. */
    static StructType schema(Schema schema) {
        return new StructType(schema.columns().stream().map(ToSpark::field).toArray(StructField[]::new));
    }

    /** Refuses a user's schema that the stream cannot fill. */
    static void check(Schema offered, StructType columns) {
        for (StructField field : columns.fields()) {
            offered.require(field.name());
            Filler unused = filler(field);
        }
    }

    InternalRow row(Row row) {
        if (!row.schema().equals(bound)) {
            bind(row.schema());
        }
        @Nullable Object[] values = new Object[fields.length];
        for (int i = 0; i < values.length; i++) {
            Object value = positions[i] < 0 ? null : row.get(positions[i]);
            if (value == null && !fields[i].nullable()) {
                throw misfit(row, i);
            }
            values[i] = value == null ? null : convert(value, row, i);
        }
        return new GenericInternalRow(values);
    }

    private void bind(Schema schema) {
        bound = schema;
        Arrays.setAll(positions, i -> schema.indexOf(fields[i].name()));
        schema.names().stream()
                .filter(name -> discovered.indexOf(name) < 0)
                .forEach(name -> LOG.warn(
                        "Stream {} has a column {} that discovery did not see, and the DataFrame lacks",
                        schema.stream(),
                        name));
    }

    private Object convert(Object value, Row row, int i) {
        Type type = fillers[i].type();
        // A tap falls back to text for what the type would change, such as 007 among integers.
        if (value instanceof String
                && type.kind() != Type.Kind.TEXT
                && discovered.column(fields[i].name()).type().kind() != Type.Kind.TEXT) {
            throw misfit(row, i);
        }
        Object cast = type.fits(value) ? value : Casts.to(type, value);
        if (cast == null) {
            throw misfit(row, i);
        }
        try {
            return fillers[i].pack().apply(cast);
        } catch (ArithmeticException e) {
            throw misfit(row, i);
        }
    }

    private DataException misfit(Row row, int i) {
        return new DataException("Column " + fields[i].name() + " of stream " + row.schema().stream()
                + (row.line() > 0 ? ", line " + row.line() + "," : "") + " has a value that Spark's "
                + fields[i].dataType().sql()
                + " cannot hold exactly. Give the column another type, such as STRING, with"
                + " spark.read().schema(...), or set its type in the tap's config.");
    }

    static StructField field(Column column) {
        Type type = column.type();
        boolean sized = type.precision() > 0 && type.precision() <= DecimalType.MAX_PRECISION();
        Optional<DataType> same = Optional.ofNullable(
                switch (type.kind()) {
                    case BOOLEAN -> DataTypes.BooleanType;
                    case INTEGER ->
                        type.equals(Type.INT16)
                                ? DataTypes.ShortType
                                : type.equals(Type.INT32) ? DataTypes.IntegerType : DataTypes.LongType;
                    case DECIMAL -> sized ? DataTypes.createDecimalType(type.precision(), type.scale()) : null;
                    case DOUBLE -> type.equals(Type.FLOAT) ? DataTypes.FloatType : DataTypes.DoubleType;
                    case TEXT -> DataTypes.StringType;
                    case DATE -> DataTypes.DateType;
                    case TIMESTAMP ->
                        type.equals(Type.LOCAL_TIMESTAMP) ? DataTypes.TimestampNTZType : DataTypes.TimestampType;
                    case BINARY -> DataTypes.BinaryType;
                    case TIME, JSON -> null;
                });
        return new StructField(
                column.name(),
                same.orElse(type.equals(Type.DECIMAL) ? UNDECLARED_DECIMAL : DataTypes.StringType),
                true,
                same.isPresent() && type.width() == 0 && type.variant() == Type.Variant.PLAIN
                        ? Metadata.empty()
                        : new MetadataBuilder().putString(TYPE, type.toString()).build());
    }

    private static Filler filler(StructField field) {
        DataType type = field.dataType();
        if (type instanceof StringType) {
            return new Filler(Type.TEXT, value -> UTF8String.fromString((String) value));
        } else if (type instanceof DecimalType decimal) {
            return new Filler(
                    Type.decimal(decimal.precision(), decimal.scale()),
                    value -> Decimal.apply((BigDecimal) value, decimal.precision(), decimal.scale()));
        }
        return switch (type.typeName()) {
            case "boolean" -> new Filler(Type.BOOLEAN, value -> value);
            case "long" -> new Filler(Type.INTEGER, value -> value);
            case "integer" -> new Filler(Type.INTEGER, value -> Math.toIntExact((Long) value));
            case "short" -> new Filler(Type.INT16, value -> ((Long) value).shortValue());
            case "float" -> new Filler(Type.DOUBLE, value -> exactFloat((Double) value));
            case "double" -> new Filler(Type.DOUBLE, value -> value);
            case "binary" -> new Filler(Type.BINARY, value -> value);
            case "date" -> new Filler(Type.DATE, value -> Math.toIntExact(((LocalDate) value).toEpochDay()));
            case "timestamp", "timestamp_ntz" -> new Filler(Type.TIMESTAMP, value -> micros((Instant) value));
            default ->
                throw new ConfigException("Cannot read column " + field.name() + " as " + type.sql() + ". Read it as"
                        + " STRING, BIGINT or DOUBLE, and convert it in Spark.");
        };
    }

    private static float exactFloat(Double value) {
        if (!Type.FLOAT.fits(value)) {
            throw new ArithmeticException();
        }
        return value.floatValue();
    }

    private static long micros(Instant instant) {
        if (!instant.equals(instant.truncatedTo(ChronoUnit.MICROS))) {
            throw new ArithmeticException();
        }
        return DateTimeUtils.instantToMicros(instant);
    }
}
