package dev.tapline.transform;

import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.spi.Transform;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A transform that knows which values it hides, so that a bad record can show the others. */
record Step(Transform binder, Fates fates) implements Transform {
    interface Fates extends Function<String, Fate>, Serializable {}

    static Step showing(Transform binder) {
        return new Step(binder, column -> new Fate(column, Fate.Kind.PASSED));
    }

    static Step hiding(List<String> columns, Transform binder) {
        return new Step(
                binder, column -> new Fate(column, columns.contains(column) ? Fate.Kind.HIDDEN : Fate.Kind.PASSED));
    }

    @Override
    public Bound bind(Schema input) {
        return binder.bind(input);
    }

    @Override
    public Json.Obj conceal(Json.Obj values) {
        Map<String, Json> shown = new LinkedHashMap<>();
        values.members().forEach((column, value) -> {
            if (fate(column).kind() != Fate.Kind.HIDDEN) {
                shown.put(fate(column).name(), value);
            }
        });
        return new Json.Obj(shown);
    }

    @Override
    public Fate fate(String column) {
        return fates.apply(column);
    }
}
