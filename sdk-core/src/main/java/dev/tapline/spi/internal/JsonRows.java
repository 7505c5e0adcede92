package dev.tapline.spi.internal;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Times;
import dev.tapline.data.internal.Values;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows of JSON objects, under a schema that grows. A new field takes the type that suits its first values. That
 * widens from integer to decimal and from date to timestamp, but never to text, so that one stray value cannot retype
 * a table's column. Columns keep their positions. Not thread-safe.
 */
public final class JsonRows {
    /** Starts the name of the digests by which a table knows such rows. They stay the same when a column is added. */
    public static final String BY_FIELDS = "fields-";

    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final Pattern ZONE = Pattern.compile("([Zz]|[+-]\\d\\d(:?\\d\\d)?)$");

    private final String stream;
    private final List<String> key;
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Set<String> declared;
    private final Set<String> fixed = new HashSet<>();
    private Schema schema;

    /** Starts with the declared columns, and those inferred earlier, of which the first of a name counts. */
    public JsonRows(Schema declared, List<String> key, List<Column> inferred) {
        this.stream = declared.stream();
        this.key = key;
        this.declared = new HashSet<>(declared.names());
        inferred.forEach(column -> columns.putIfAbsent(column.name(), Column.of(column.name(), column.type())));
        declared.columns().forEach(column -> columns.put(column.name(), column));
        this.schema = current(hasKey() ? key : List.of());
    }

    /** Returns the columns so far. They have no key until its columns are among them. */
    public Schema schema() {
        return schema;
    }

    public boolean hasKey() {
        return columns.keySet().containsAll(key);
    }

    /** Keeps a column from widening. */
    public void fix(String name) {
        fixed.add(name);
    }

    /**
     * Grows the schema for these objects.
     *
     * @param stated the columns of their class. Text is still inferred, since it may hold times.
     * @throws DataException if no object so far has had the key's fields
     */
    public void learn(List<Json.Obj> objects, List<Column> stated) {
        Map<String, Optional<Type>> added = new LinkedHashMap<>();
        boolean widened = false;
        for (Column column : stated) {
            if (!column.type().equals(Type.TEXT) && declared.add(column.name())) {
                widened |=
                        columns.computeIfPresent(column.name(), (name, known) -> known.withType(column.type())) != null;
            }
        }
        for (Json.Obj object : objects) {
            for (Map.Entry<String, Json> field : object.members().entrySet()) {
                Column known = columns.get(field.getKey());
                if (known == null) {
                    added.merge(
                            field.getKey(),
                            typeOf(field.getValue()),
                            (a, b) -> Stream.concat(a.stream(), b.stream()).reduce(JsonRows::mixed));
                } else {
                    widened |= widen(known, field.getValue());
                }
            }
        }
        stated.stream()
                .filter(column -> declared.contains(column.name()))
                .forEach(column -> added.replace(column.name(), Optional.of(column.type())));
        added.forEach((name, type) -> columns.put(name, Column.of(name, type.orElse(Type.TEXT))));
        if (widened || !added.isEmpty() || (!objects.isEmpty() && !hasKey())) {
            schema = current(key);
        }
    }

    /** Returns the row of an object that has been {@linkplain #learn learned}, or rejects it. */
    public Optional<Row> row(Json.Obj object, String source, long line, Consumer<BadRecord> rejects) {
        Row.Builder row = Row.builder(schema);
        for (Map.Entry<String, Json> field : object.members().entrySet()) {
            int position = schema.indexOf(field.getKey());
            Column column = schema.columns().get(position);
            boolean isNull = field.getValue() instanceof Json.Null;
            Object value = isNull ? null : convert(column, field.getValue());
            if (value == null && !(isNull && column.nullable())) {
                String reason = isNull
                        ? "the column cannot be null. Mend the record, or declare the column nullable."
                        : "the value is not of type " + column.type() + ". Mend it, or declare another type.";
                rejects.accept(new BadRecord(stream, source, line, column.name(), reason, key, object));
                return Optional.empty();
            }
            row.set(position, value);
        }
        return Optional.of(row.build(line));
    }

    private Schema current(List<String> withKey) {
        return new Schema(stream, List.copyOf(columns.values()), withKey);
    }

    private boolean widen(Column column, Json value) {
        Type type = column.type();
        if (!(type.equals(Type.INTEGER) || type.equals(Type.DATE) || type.equals(Type.LOCAL_TIMESTAMP))
                || declared.contains(column.name())
                || fixed.contains(column.name())) {
            return false;
        }
        Type wider = typeOf(value).map(type::widen).orElse(type);
        if (wider.equals(type) || wider.equals(Type.TEXT)) {
            return false;
        }
        columns.put(column.name(), column.withType(wider));
        return true;
    }

    /** Text such as "007" is read as a number, and 1 as true, only where the column is declared so. */
    private @Nullable Object convert(Column column, Json value) {
        Type.Kind kind = column.type().kind();
        boolean isNumber = Number.class.isAssignableFrom(kind.javaClass());
        boolean isGuess = !declared.contains(column.name())
                && ((isNumber && !(value instanceof Json.Num))
                        || (kind == Type.Kind.BOOLEAN && !(value instanceof Json.Bool)));
        return isGuess ? null : Casts.to(column.type(), value);
    }

    private static Type mixed(Type first, Type second) {
        return first.equals(Type.JSON) || second.equals(Type.JSON) ? Type.JSON : first.widen(second);
    }

    private static Optional<Type> typeOf(Json value) {
        if (value instanceof Json.Str text && Times.timestamp(text.value()) != null) {
            return Optional.of(
                    text.value().length() == DATE_LENGTH
                            ? Type.DATE
                            : ZONE.matcher(text.value()).find() ? Type.TIMESTAMP : Type.LOCAL_TIMESTAMP);
        }
        return value instanceof Json.Null ? Optional.empty() : Optional.of(Values.typeOf(value));
    }
}
