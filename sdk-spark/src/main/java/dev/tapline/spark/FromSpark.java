package dev.tapline.spark;

import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/** Turns Spark's rows into rows of one stream. */
final class FromSpark implements Serializable {
    /** Takes a value in Spark's inner form, never null, to one of its Tapline type. */
    private interface Unpacker extends UnaryOperator<Object>, Serializable {}

    private record Mapping(Type type, Unpacker unpacker) implements Serializable {
        Json json(@Nullable Object value) {
            return Values.json(value == null ? null : unpacker.apply(value));
        }
    }

    private final StructField[] fields;
    private final List<Mapping> mappings;
    private final Schema schema;

    FromSpark(String stream, StructType columns, List<String> key) {
        this.fields = columns.fields();
        this.mappings = Stream.of(fields).map(FromSpark::mapping).toList();
        this.schema = new Schema(
                stream,
                IntStream.range(0, fields.length)
                        .mapToObj(i ->
                                new Column(fields[i].name(), mappings.get(i).type(), fields[i].nullable()))
                        .toList(),
                key);
    }

    Schema schema() {
        return schema;
    }

    Row row(InternalRow row) {
        Row.Builder builder = Row.builder(schema);
        for (int i = 0; i < fields.length; i++) {
            try {
                builder.set(
                        i, row.isNullAt(i) ? null : mappings.get(i).unpacker().apply(row.get(i, fields[i].dataType())));
            } catch (DataException e) {
                throw new DataException(
                        "Bad record in stream " + schema.stream() + ", column " + fields[i].name() + ": "
                                + e.getMessage(),
                        e);
            }
        }
        return builder.build(0);
    }

    private static Mapping mapping(StructField field) {
        Mapping plain = mapping(field.name(), field.dataType());
        if (!field.metadata().contains(ToSpark.TYPE)) {
            return plain;
        }
        Type original = Type.parse(field.metadata().getString(ToSpark.TYPE));
        if (original.equals(Type.DECIMAL) && plain.type().kind() == Type.Kind.DECIMAL) {
            return new Mapping(
                    original,
                    value -> withoutPadding((BigDecimal) plain.unpacker().apply(value)));
        } else if (!plain.type().equals(Type.TEXT)) {
            boolean narrow = original.kind() == plain.type().kind()
                    && original.precision() == 0
                    && ToSpark.field(Column.of(field.name(), original))
                            .dataType()
                            .equals(field.dataType());
            Unpacker unpacker =
                    original.equals(Type.FLOAT) ? value -> Double.valueOf(value.toString()) : plain.unpacker();
            return narrow ? new Mapping(original, unpacker) : plain;
        }
        return new Mapping(original, value -> {
            Object restored = Casts.to(original, plain.unpacker().apply(value));
            if (restored == null) {
                throw new DataException("the column is of the type " + original + ", and this text is not");
            }
            return restored;
        });
    }

    private static Mapping mapping(String column, DataType type) {
        if (type instanceof StringType || type instanceof NullType) {
            return new Mapping(Type.TEXT, value -> text((UTF8String) value));
        } else if (type instanceof DecimalType decimal) {
            return new Mapping(
                    Type.decimal(decimal.precision(), decimal.scale()), value -> ((Decimal) value).toJavaBigDecimal());
        } else if (type instanceof ArrayType array) {
            return new Mapping(Type.JSON, array(mapping(column, array.elementType()), array.elementType()));
        } else if (type instanceof MapType map) {
            return new Mapping(Type.JSON, map(column, map));
        } else if (type instanceof StructType struct) {
            return new Mapping(Type.JSON, struct(struct));
        } else if (type instanceof TimeType) {
            return new Mapping(Type.TIME, value -> LocalTime.ofNanoOfDay((Long) value));
        }
        return switch (type.typeName()) {
            case "boolean" -> new Mapping(Type.BOOLEAN, value -> value);
            case "byte", "short", "integer", "long" -> new Mapping(Type.INTEGER, value -> ((Number) value).longValue());
            case "float", "double" -> new Mapping(Type.DOUBLE, value -> ((Number) value).doubleValue());
            // Spark may fill the same array again for the next row.
            case "binary" -> new Mapping(Type.BINARY, value -> ((byte[]) value).clone());
            case "date" -> new Mapping(Type.DATE, value -> LocalDate.ofEpochDay((Integer) value));
            case "timestamp", "timestamp_ntz" ->
                new Mapping(Type.TIMESTAMP, value -> DateTimeUtils.microsToInstant((Long) value));
            case "variant" -> new Mapping(Type.JSON, value -> Json.parse(((VariantVal) value).toJson(ZoneOffset.UTC)));
            default ->
                throw new ConfigException("Cannot write column " + column + ": Tapline has no type for " + type.sql()
                        + ". Cast it, for instance to STRING.");
        };
    }

    private static Unpacker array(Mapping items, DataType type) {
        return value -> {
            ArrayData array = (ArrayData) value;
            return new Json.Arr(IntStream.range(0, array.numElements())
                    .mapToObj(i -> items.json(array.isNullAt(i) ? null : array.get(i, type)))
                    .toList());
        };
    }

    private static Unpacker map(String column, MapType type) {
        Mapping keys = mapping(column, type.keyType());
        Unpacker values = array(mapping(column, type.valueType()), type.valueType());
        return value -> {
            MapData map = (MapData) value;
            List<Json> items = ((Json) values.apply(map.valueArray())).asList();
            Map<String, Json> members = new LinkedHashMap<>();
            for (int i = 0; i < items.size(); i++) {
                members.put(Values.text(keys.unpacker().apply(map.keyArray().get(i, type.keyType()))), items.get(i));
            }
            return new Json.Obj(members);
        };
    }

    private static Unpacker struct(StructType type) {
        FromSpark members = new FromSpark("of a struct", type, List.of());
        return value -> members.row((InternalRow) value).toJson();
    }

    private static String text(UTF8String value) {
        if (!value.isValid()) {
            throw new DataException("the text is not UTF-8. Cast it to BINARY, or mend it with make_valid_utf8.");
        }
        return value.toString();
    }

    private static BigDecimal withoutPadding(BigDecimal number) {
        BigDecimal stripped = number.stripTrailingZeros();
        return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    }
}
