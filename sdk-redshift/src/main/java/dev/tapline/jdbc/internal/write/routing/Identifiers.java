package dev.tapline.jdbc.internal.write.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Digests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The names that streams and columns get in Redshift. Each depends on its source name alone, so it never changes. */
public final class Identifiers {
    public static final String VERSION = "_tapline_version";
    public static final String SOURCE = "_tapline_source";
    public static final String TAG = "_tapline_tag";
    public static final String ABSENT = "_tapline_absent";
    public static final String PART = "_tapline_part";
    public static final String ROW = "_tapline_row";
    public static final String RANK = "_tapline_rank";

    private static final int MOST_BYTES = 127;
    private static final int DIGEST_LENGTH = 8;
    private static final Set<String> OWN_COLUMNS = Set.of(VERSION, SOURCE, TAG, ABSENT, PART, ROW, RANK);
    private static final Set<String> SYSTEM_COLUMNS =
            Set.of("oid", "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid", "insertxid", "deletexid");

    private Identifiers() {}

    /** Folds ASCII letters as Redshift does, and ends a name that Redshift would cut with a digest of all of it. */
    public static String of(String source) {
        StringBuilder name = new StringBuilder();
        source.codePoints()
                .map(c -> c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c)
                .map(c -> c == 0 || Character.getType(c) == Character.SURROGATE ? '_' : c)
                .forEach(name::appendCodePoint);
        if (bytes(name) <= MOST_BYTES) {
            return name.isEmpty() ? "_" : name.toString();
        }
        String suffix = "_" + Digests.hex(DIGEST_LENGTH, name.toString());
        name.setLength(Math.min(name.length(), MOST_BYTES));
        while (bytes(name) + suffix.length() > MOST_BYTES) {
            name.setLength(name.offsetByCodePoints(name.length(), -1));
        }
        return name + suffix;
    }

    static String column(String source) {
        String name = of(source);
        return SYSTEM_COLUMNS.contains(name) || OWN_COLUMNS.contains(name) ? name + "_" : name;
    }

    public static boolean isOwnColumn(String name) {
        return OWN_COLUMNS.contains(name);
    }

    public static void requireDistinct(
            String what, String where, List<String> sources, Function<String, ? extends @Nullable Object> naming) {
        Map<Object, String> taken = new HashMap<>();
        for (String source : sources) {
            String other = taken.put(naming.apply(source), source);
            if (other != null) {
                throw new ConfigException(what + " \"" + other + "\" and \"" + source + "\"" + where + " would both be "
                        + naming.apply(source)
                        + " in Redshift. Exclude one, or give it another name under the target's tables.");
            }
        }
    }

    private static int bytes(CharSequence name) {
        return name.toString().getBytes(UTF_8).length;
    }
}
