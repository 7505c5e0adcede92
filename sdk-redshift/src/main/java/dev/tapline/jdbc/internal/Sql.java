package dev.tapline.jdbc.internal;

import java.util.Collection;
import java.util.stream.Collectors;

/** Quotes names and text for Redshift. */
public final class Sql {
    private Sql() {}

    static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    static String names(Collection<String> identifiers) {
        return identifiers.stream().map(Sql::name).collect(Collectors.joining(", "));
    }

    /** Redshift treats a backslash in a literal as an escape. */
    static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
