package dev.tapline.jdbc.internal.write.routing;

import dev.tapline.config.Settings;
import dev.tapline.internal.text.Redaction;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The user's SQL that runs in the transaction of each load of a table, before and after its rows. */
public record Hooks(List<String> before, List<String> after) implements Serializable {
    public static final String BEFORE = "before_load";
    public static final String AFTER = "after_load";
    static final Hooks NONE = new Hooks(List.of(), List.of());

    // Comments, quoted names and dollar quotes. Whether a backslash escapes in text depends on the database.
    private static final String QUOTED = "--[^\\n]*+|/\\*(?s:.*?)\\*/|\"[^\"]*+\"|(?<![\\w$])(\\$\\w*+\\$)(?s:.*?)\\1|";
    private static final List<Pattern> NOT_CODE =
            List.of(Pattern.compile(QUOTED + "'[^']*+'"), Pattern.compile(QUOTED + "'(?:[^'\\\\]++|\\\\(?s:.))*+'"));
    private static final Pattern START = Pattern.compile("(?:^|;)\\s*+([A-Z]++)\\s*+([A-Z]*+)");
    private static final Set<String> ENDING = Set.of("BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT");

    // As UNLOAD, COPY, dblink and user mappings take them.
    private static final Pattern SECRET = Pattern.compile(
            "(?i)(?:password|secret_access_key|token|symmetric_key)(?:=([^\\s;&']++)|=?\\s*+'++([^']++))|://[^\\s/:@']*+:([^\\s/@']++)@");

    /** Returns a statement, or what a server has said of one, without the passwords and keys that the hooks have. */
    public String hide(String text) {
        return Redaction.hide(
                text,
                Stream.concat(before.stream(), after.stream())
                        .flatMap(sql -> SECRET.matcher(sql).results())
                        .flatMap(found -> Stream.of(found.group(1), found.group(2), found.group(3)))
                        .filter(Objects::nonNull));
    }

    @Override
    public String toString() {
        return hide("Hooks[before=" + before + ", after=" + after + "]");
    }

    static Hooks read(Settings table, TableExtras extras) {
        return new Hooks(read(table, BEFORE, extras), read(table, AFTER, extras));
    }

    private static List<String> read(Settings table, String key, TableExtras extras) {
        List<String> statements = table.texts(key);
        statements.stream()
                .flatMap(sql ->
                        NOT_CODE.stream().map(notCode -> notCode.matcher(sql).replaceAll(" ")))
                .flatMap(code -> START.matcher(code.toUpperCase(Locale.ROOT)).results())
                .flatMap(start -> objection(start.group(1), start.group(2), extras).stream())
                .findFirst()
                .ifPresent(objection -> table.problem(key, objection));
        return statements;
    }

    private static Optional<String> objection(String verb, String next, TableExtras extras) {
        if (ENDING.contains(verb) || (verb.equals("PREPARE") && next.equals("TRANSACTION"))) {
            return Optional.of("runs in the load's transaction, so it cannot have " + verb);
        } else if (verb.equals("TRUNCATE") && extras.truncateCommits()) {
            return Optional.of("cannot have TRUNCATE, which would commit half of the load. Use DELETE.");
        } else if (verb.equals("SET") && !next.equals("LOCAL") && !next.equals("CONSTRAINTS")) {
            return Optional.of("cannot have SET, which would outlast the load. Use SET LOCAL.");
        }
        return Optional.empty();
    }
}
