package dev.tapline.cascading;

import cascading.tuple.Fields;
import cascading.tuple.Tuple;
import cascading.tuple.coerce.Coercions;
import cascading.tuple.type.CoercibleType;
import cascading.tuple.type.DateType;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns tuples into rows of one stream, exactly or not at all. */
final class TupleRows implements Serializable {
    private static final Map<Class<?>, Type> TYPES = Map.ofEntries(
            Map.entry(Boolean.class, Type.BOOLEAN),
            Map.entry(Byte.class, Type.INTEGER),
            Map.entry(Short.class, Type.INTEGER),
            Map.entry(Integer.class, Type.INTEGER),
            Map.entry(Long.class, Type.INTEGER),
            Map.entry(BigInteger.class, Type.DECIMAL),
            Map.entry(BigDecimal.class, Type.DECIMAL),
            Map.entry(Float.class, Type.DOUBLE),
            Map.entry(Double.class, Type.DOUBLE),
            Map.entry(Character.class, Type.TEXT),
            Map.entry(String.class, Type.TEXT),
            Map.entry(Object.class, Type.TEXT),
            Map.entry(LocalDate.class, Type.DATE),
            Map.entry(LocalTime.class, Type.TIME),
            Map.entry(Instant.class, Type.TIMESTAMP),
            Map.entry(byte[].class, Type.BINARY),
            Map.entry(Json.class, Type.JSON));

    private final Schema schema;
    private final boolean[] millis;

    TupleRows(String stream, Fields fields, List<String> key) {
        if (!fields.isDefined() || fields.size() == 0) {
            throw new ConfigException("The sink of stream " + stream + " needs fields with names, not " + fields);
        }
        List<Column> columns = new ArrayList<>();
        this.millis = new boolean[fields.size()];
        for (int i = 0; i < fields.size(); i++) {
            columns.add(column(fields, i));
            millis[i] = fields.getType(i) instanceof DateType;
        }
        this.schema = new Schema(stream, columns, key);
    }

    Schema schema() {
        return schema;
    }

    Row row(Tuple tuple) {
        Row.Builder row = Row.builder(schema);
        for (int i = 0; i < millis.length; i++) {
            Object value = tuple.getObject(i);
            row.set(i, value == null ? null : convert(value, i));
        }
        return row.build(0);
    }

    private Object convert(Object value, int position) {
        Column column = schema.columns().get(position);
        Object plain = value;
        if (millis[position] && value instanceof Long time) {
            plain = Instant.ofEpochMilli(time);
        } else if (value instanceof byte[] bytes) {
            // An operation may fill the same array again for the next tuple.
            plain = bytes.clone();
        }
        Object cast = column.type().kind().javaClass().isInstance(plain) ? plain : Casts.to(column.type(), plain);
        if (cast == null) {
            throw new DataException("Bad record in stream " + schema.stream() + ", column " + column.name() + ": a "
                    + value.getClass().getSimpleName() + " has no exact form as " + column.type()
                    + ". Mend the value, or give the field another type.");
        }
        return cast;
    }

    private static Column column(Fields fields, int position) {
        if (!(fields.get(position) instanceof String name)) {
            throw new ConfigException("Field " + position + " of the sink needs a name");
        }
        java.lang.reflect.Type declared = fields.getType(position);
        if (declared == null) {
            return Column.of(name, Type.TEXT);
        } else if (declared instanceof DateType) {
            return Column.of(name, Type.TIMESTAMP);
        }
        Class<?> held =
                declared instanceof CoercibleType<?> coercible ? coercible.getCanonicalType() : (Class<?>) declared;
        Type type = TYPES.get(Coercions.asNonPrimitive(held));
        if (type == null) {
            throw new ConfigException("Field " + name + " is a " + held.getName()
                    + ", for which Tapline has no type. Convert it, for instance to a String.");
        }
        return Column.of(name, type);
    }
}
