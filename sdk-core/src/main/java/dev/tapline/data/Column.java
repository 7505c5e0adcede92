package dev.tapline.data;

import java.io.Serializable;

/** A named, typed column. One that is not nullable may still be absent from a row. */
public record Column(String name, Type type, boolean nullable) implements Serializable {
    /** Returns a nullable column. */
    public static Column of(String name, Type type) {
        return new Column(name, type, true);
    }

    /** Returns a copy of another type. */
    public Column withType(Type changed) {
        return new Column(name, changed, nullable);
    }

    @Override
    public String toString() {
        return name + " " + type + (nullable ? "" : " not null");
    }
}
