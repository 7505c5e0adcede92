package dev.tapline.jdbc.internal;

import java.util.Collection;
import java.util.stream.Collectors;

/** Quotes names as standard SQL does. */
public final class Sql {
    private Sql() {}

    public static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public static String names(Collection<String> identifiers) {
        return identifiers.stream().map(Sql::name).collect(Collectors.joining(", "));
    }
}
