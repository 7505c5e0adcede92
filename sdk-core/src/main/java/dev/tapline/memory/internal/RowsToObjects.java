package dev.tapline.memory.internal;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import java.io.IOException;
import java.time.temporal.Temporal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes an object of each row. Thread-safe. */
public final class RowsToObjects<T> implements Function<Row, T> {
    /** Writes values as a JSON parser would find them, which is what users' own deserializers expect. */
    private static final ObjectMapper TOKENS = new ObjectMapper();

    /** The name under which each column of one schema is handed over, and those whose text is JSON to be parsed. */
    private record Binding(Schema schema, Map<String, Integer> positions, Set<String> parsed) {}

    private final Class<T> type;
    private final List<SettableBeanProperty> properties;
    private volatile @Nullable Binding binding;

    /** Throws {@link ConfigException} if Jackson cannot make the class. */
    public RowsToObjects(Class<T> type) {
        this.type = type;
        try {
            DeserializationContext context = ((DefaultDeserializationContext) Mappers.EXACT.getDeserializationContext())
                    .createDummyInstance(Mappers.EXACT.getDeserializationConfig());
            JsonDeserializer<?> reader = context.findRootValueDeserializer(context.constructType(type));
            this.properties = reader instanceof LooseNames bean ? bean.properties() : List.of();
        } catch (JsonMappingException e) {
            throw unusable(e);
        }
    }

    /**
     * @throws ConfigException if a property has no column
     * @throws DataException if a value does not fit its property exactly
     */
    @Override
    public T apply(Row row) {
        Binding known = binding;
        if (known == null || !known.schema().equals(row.schema())) {
            known = bind(row.schema());
            binding = known;
        }
        try (TokenBuffer tokens = new TokenBuffer(Mappers.EXACT, false)) {
            tokens.writeStartObject();
            for (Map.Entry<String, Integer> column : known.positions().entrySet()) {
                if (!properties.isEmpty() || !row.isAbsent(column.getValue())) {
                    tokens.writeFieldName(column.getKey());
                    write(tokens, row.get(column.getValue()), known.parsed().contains(column.getKey()));
                }
            }
            tokens.writeEndObject();
            return Mappers.EXACT.readValue(tokens.asParser(), type);
        } catch (InvalidDefinitionException e) {
            throw unusable(e);
        } catch (IOException e) {
            throw misfit(e);
        }
    }

    private void write(TokenBuffer tokens, @Nullable Object value, boolean parsed) throws IOException {
        Object json = parsed && value instanceof String ? Casts.to(Type.JSON, value) : null;
        Object plain = ExactValues.fromJson(json == null ? value : json);
        if (!(plain instanceof Temporal || plain instanceof byte[])) {
            TOKENS.writeValue(tokens, plain);
        } else if (Map.class.isAssignableFrom(type) || type == Object.class) {
            tokens.writeEmbeddedObject(plain);
        } else {
            tokens.writeString(Values.text(plain));
        }
    }

    private Binding bind(Schema schema) {
        Map<String, Integer> positions = new LinkedHashMap<>();
        Set<String> parsed = new HashSet<>();
        for (SettableBeanProperty property : properties) {
            positions.put(
                    property.getName(),
                    schema.require(LooseNames.fieldFor(property, schema.names()).orElse(property.getName())));
            if (!property.getType().isJavaLangObject()
                    && ObjectsToRows.columnType(property.getType()).equals(Type.JSON)) {
                parsed.add(property.getName());
            }
        }
        schema.names().stream()
                .filter(name -> !positions.containsValue(schema.indexOf(name)))
                .forEach(name -> positions.putIfAbsent(name, schema.indexOf(name)));
        return new Binding(schema, positions, parsed);
    }

    // Jackson's own messages quote the value, so they are never passed on.
    private DataException misfit(IOException failure) {
        if (failure instanceof ValueInstantiationException refusal) {
            return new DataException(
                    "Cannot make a " + refusal.getType().getRawClass().getName() + ": " + refusal.getCause(), refusal);
        }
        String property =
                failure instanceof JsonMappingException at && !at.getPath().isEmpty()
                        ? "." + at.getPath().get(0).getFieldName()
                        : "";
        String why = failure instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null
                ? "a value has no exact form as " + mismatch.getTargetType().getSimpleName()
                : failure.getCause() instanceof DataException own ? own.getMessage() : "it refused a value";
        return new DataException("Cannot fill " + type.getSimpleName() + property + ": " + why);
    }

    private ConfigException unusable(JsonMappingException e) {
        return new ConfigException("Cannot make a " + type.getName() + " of a row: " + e.getOriginalMessage(), e);
    }
}
