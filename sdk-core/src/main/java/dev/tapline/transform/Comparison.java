package dev.tapline.transform;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.Names;
import dev.tapline.spi.Transform;
import dev.tapline.spi.internal.ColumnFunction;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A declared filter on one column. Its values are cast to the column's type, so numbers and times compare as such. */
final class Comparison {
    private static final List<String> OPERATORS = List.of("is", "is_not", "at_least", "below");

    private Comparison() {}

    static Transform parse(String column, Json json) {
        Json.Obj tests = json.asObject();
        for (String name : tests.members().keySet()) {
            if (!OPERATORS.contains(name)) {
                throw new ConfigException("A filter has no test \"" + name + "\". " + Names.hint(name, OPERATORS));
            }
        }
        return Step.showing(input -> {
            int position = input.require(column);
            Predicate<Optional<Object>> passes = tests.members().entrySet().stream()
                    .map(test -> test(input.column(column), test.getKey(), test.getValue()))
                    .reduce(value -> true, Predicate::and);
            // A delete that lacks the value, or has null in its place, may be of a row that passed.
            Transform.RowFunction onRow = row -> {
                Optional<Object> value = Optional.ofNullable(row.get(position));
                return (row.isDelete() && value.isEmpty()) || passes.test(value) ? row : null;
            };
            UnaryOperator<Batch> onColumns = batch -> {
                Columns columns = Columns.of(batch);
                ColumnVector cells = columns.vector(position);
                return Columns.filter(
                        batch,
                        row -> (columns.isDelete(row) && !cells.hasValue(row))
                                || passes.test(Optional.ofNullable(cells.get(row))));
            };
            return new Transform.Bound(input, new ColumnFunction(onRow, onColumns, true));
        });
    }

    private static Predicate<Optional<Object>> test(Column column, String operator, Json operand) {
        if (operator.startsWith("is")) {
            List<Optional<Object>> choices = (operand instanceof Json.Arr list ? list.items() : List.of(operand))
                    .stream()
                            .map(item -> item instanceof Json.Null ? Optional.empty() : Optional.of(cast(column, item)))
                            .toList();
            Predicate<Optional<Object>> is = value -> choices.stream().anyMatch(choice -> same(choice, value));
            return operator.equals("is") ? is : is.negate();
        }
        Object bound = cast(column, operand);
        boolean below = operator.equals("below");
        return value -> value.isPresent() && (Values.compare(value.get(), bound) < 0) == below;
    }

    private static boolean same(Optional<Object> first, Optional<Object> second) {
        if (first.isEmpty() || second.isEmpty()) {
            return first.equals(second);
        }
        return Values.compare(first.get(), second.get()) == 0;
    }

    private static Object cast(Column column, Json operand) {
        Type type = Type.of(column.type().kind());
        Object value = type.equals(Type.JSON) ? operand : Casts.to(type, operand);
        if (value == null) {
            throw new ConfigException(
                    "The filter on " + column + " compares it with " + operand + ", which is not of that type");
        }
        return value;
    }
}
