package dev.tapline.data;

import java.io.Serializable;

/**
 * A named, typed column. One that is not nullable may still be absent from a row.
 *
 * @param nativeType the source's name for a type that {@link Type} lacks, such as {@code inet} or {@code integer[]}, or
 *     empty. It says nothing of the values. A target that has the type gives it to a new column.
 */
public record Column(String name, Type type, boolean nullable, String nativeType) implements Serializable {
    /** Makes a column without a native type. */
    public Column(String name, Type type, boolean nullable) {
        this(name, type, nullable, "");
    }

    /** Returns a nullable column. */
    public static Column of(String name, Type type) {
        return new Column(name, type, true);
    }

    /** Returns a copy of another type, and without a native type. */
    public Column withType(Type changed) {
        return new Column(name, changed, nullable);
    }

    @Override
    public String toString() {
        return name + " " + type + (nullable ? "" : " not null");
    }
}
