package dev.tapline.jdbc.internal.write.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Digests;
import dev.tapline.jdbc.internal.OwnNames;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The names that streams and columns get in a database. Each depends on its source name alone, so it never changes.
 *
 * @param product the database's name for a message
 * @param mostBytes of a name
 * @param mostColumns of a table
 * @param keepsCase whether the database tells quoted names apart by case
 */
public record Identifiers(String product, int mostBytes, int mostColumns, Set<String> systemColumns, boolean keepsCase)
        implements Serializable {

    private static final int DIGEST_LENGTH = 8;

    /** Folds ASCII letters to lower case if the database would, and ends a name that the database would cut with a digest of all of it. */
    public String of(String source) {
        StringBuilder folded = new StringBuilder();
        (keepsCase ? source : lowerCase(source))
                .codePoints()
                .map(c -> c == 0 || Character.getType(c) == Character.SURROGATE ? '_' : c)
                .forEach(folded::appendCodePoint);
        String name = folded.isEmpty() ? "_" : folded.toString();
        return name.getBytes(UTF_8).length <= mostBytes
                ? name
                : Digests.shortened(name, mostBytes, "_" + Digests.hex(DIGEST_LENGTH, name));
    }

    /** Folds ASCII letters, as SQL does in a name without quotes. */
    static String lowerCase(String name) {
        StringBuilder folded = new StringBuilder();
        name.chars().forEach(c -> folded.append((char) (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c)));
        return folded.toString();
    }

    public String column(String source) {
        String name = of(source);
        return systemColumns.contains(name) || OwnNames.isColumn(name) ? name + "_" : name;
    }

    public void requireDistinct(
            String what, String where, List<String> sources, Function<String, ? extends @Nullable Object> naming) {
        Map<Object, String> taken = new HashMap<>();
        for (String source : sources) {
            String other = taken.put(naming.apply(source), source);
            if (other != null) {
                throw new ConfigException(what + " \"" + other + "\" and \"" + source + "\"" + where + " would both be "
                        + naming.apply(source)
                        + " in " + product + ". Exclude one, or give it another name under the target's tables.");
            }
        }
    }
}
