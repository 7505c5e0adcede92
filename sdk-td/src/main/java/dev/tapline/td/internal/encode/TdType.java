package dev.tapline.td.internal.encode;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The type of a column in Treasure Data. It prints as the API spells it. */
public sealed interface TdType {
    Pattern NESTED = Pattern.compile("array<(.{1,200})>|map<(\\w+),(.{1,200})>");

    enum Scalar implements TdType {
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        STRING;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record ArrayOf(TdType item) implements TdType {
        @Override
        public String toString() {
            return "array<" + item + ">";
        }
    }

    record MapOf(TdType key, TdType value) implements TdType {
        @Override
        public String toString() {
            return "map<" + key + "," + value + ">";
        }
    }

    /**
     * Reads a type in any case and spacing.
     *
     * @throws IllegalArgumentException if there is no such type
     */
    static TdType parse(String text) {
        Matcher nested = NESTED.matcher(text.replace(" ", "").toLowerCase(Locale.ROOT));
        if (!nested.matches()) {
            return Scalar.valueOf(text.strip().toUpperCase(Locale.ROOT));
        }
        return nested.group(1) != null
                ? new ArrayOf(parse(nested.group(1)))
                : new MapOf(parse(nested.group(2)), parse(nested.group(3)));
    }
}
