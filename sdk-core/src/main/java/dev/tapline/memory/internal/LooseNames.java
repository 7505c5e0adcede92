package dev.tapline.memory.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.tapline.data.Column;
import dev.tapline.data.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Lets a property, at any depth, take the one field whose name differs from its own only in case and separators. */
public final class LooseNames extends DelegatingDeserializer {
    static final BeanDeserializerModifier MODIFIER = new BeanDeserializerModifier() {
        @Override
        public JsonDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> reader) {
            return reader instanceof BeanDeserializerBase ? new LooseNames(reader) : reader;
        }
    };

    private static final Pattern SEPARATORS = Pattern.compile("[_\\- ]");

    private LooseNames(JsonDeserializer<?> bean) {
        super(bean);
    }

    /** Returns the field that fills a property, by the property's name or an alias. */
    static Optional<String> fieldFor(SettableBeanProperty property, Collection<String> fields) {
        if (fields.contains(property.getName())) {
            return Optional.of(property.getName());
        }
        return property.findAliases(Mappers.EXACT.getDeserializationConfig()).stream()
                .map(PropertyName::getSimpleName)
                .filter(fields::contains)
                .findFirst()
                .or(() -> among(fields, property.getName()));
    }

    /** Returns the name itself, or else the only one that differs from it just in case and separators. */
    public static Optional<String> among(Collection<String> names, String name) {
        String wanted = loose(name);
        List<String> alike = names.contains(name)
                ? List.of(name)
                : names.stream().filter(other -> loose(other).equals(wanted)).toList();
        return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
    }

    public static Schema inSnakeCase(Schema schema) {
        UnaryOperator<String> snake = new PropertyNamingStrategies.SnakeCaseStrategy()::translate;
        // Jackson would drop a leading underscore, as that of _sdc_deleted_at.
        UnaryOperator<String> rename = name -> name.startsWith("_") ? "_" + snake.apply(name) : snake.apply(name);
        return new Schema(
                schema.stream(),
                schema.columns().stream()
                        .map(column -> new Column(rename.apply(column.name()), column.type(), column.nullable()))
                        .toList(),
                schema.key().stream().map(rename).toList());
    }

    /** Returns what is filled by name, which is nothing if the class is made from one value. */
    List<SettableBeanProperty> properties() {
        List<SettableBeanProperty> properties = new ArrayList<>();
        if (_delegatee instanceof BeanDeserializerBase bean
                && !bean.getValueInstantiator().canCreateUsingDelegate()) {
            bean.properties().forEachRemaining(properties::add);
        }
        properties.removeIf(property -> property.isIgnorable() || property.isInjectionOnly());
        return properties;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> bean) {
        return new LooseNames(bean);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
        if (!in.hasToken(JsonToken.START_OBJECT) && !in.hasToken(JsonToken.FIELD_NAME)) {
            return _delegatee.deserialize(in, context);
        }
        Map<String, TokenBuffer> fields = new LinkedHashMap<>();
        for (String name = in.hasToken(JsonToken.FIELD_NAME) ? in.currentName() : in.nextFieldName();
                name != null;
                name = in.nextFieldName()) {
            in.nextToken();
            fields.put(name, context.bufferAsCopyOfValue(in));
        }
        Map<String, TokenBuffer> renamed = new LinkedHashMap<>();
        Set<String> spare = new LinkedHashSet<>(fields.keySet());
        for (SettableBeanProperty property : properties()) {
            fieldFor(property, fields.keySet()).ifPresent(field -> {
                renamed.put(property.getName(), fields.get(field));
                spare.remove(field);
            });
        }
        spare.forEach(field -> renamed.put(field, fields.get(field)));
        TokenBuffer object = context.bufferForInputBuffering(in);
        object.writeStartObject();
        for (Map.Entry<String, TokenBuffer> field : renamed.entrySet()) {
            object.writeFieldName(field.getKey());
            object.append(field.getValue());
        }
        object.writeEndObject();
        return _delegatee.deserialize(object.asParserOnFirstToken(), context);
    }

    private static String loose(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
