package dev.tapline.files.internal.format;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** How headers and JSON keys become column names. */
public enum ColumnNaming {
    /** As tap-s3 does it: {@code Body Mass (g)} becomes {@code body_mass_g_}. */
    CLEAN,
    /** As {@link #CLEAN}, but also splits {@code customerEmail}, and leaves no {@code _} for a sign at either end. */
    SNAKE_CASE,
    /** As they are, less any spaces around them. */
    KEEP;

    private static final Pattern CLEAN_ALREADY = Pattern.compile("[a-z0-9_]*");
    private static final Pattern SEPARATORS = Pattern.compile("[ /:,?().\\-\u00a0\r\n\t]");
    private static final String SIGN = "[^\\p{L}\\p{N}\\p{M}_]";
    private static final Pattern OTHER_SIGNS = Pattern.compile(SIGN);
    private static final Pattern LATIN_ACCENTS = Pattern.compile("(?<=\\p{IsLatin})\\p{M}+");
    private static final Pattern UNDERSCORES = Pattern.compile("_+");
    // The s of userIDs is a plural, and starts no word.
    private static final Pattern WORD_START = Pattern.compile(
            "(?<=[\\p{Ll}\\p{N}])(?=\\p{Lu}\\p{Ll})|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}(?!s(?!\\p{Ll}))\\p{Ll})");
    private static final Pattern APOSTROPHES = Pattern.compile("['\u2019]");
    private static final Pattern SIGNS_AT_ENDS = Pattern.compile("^" + SIGN + "+|(?<!" + SIGN + ")" + SIGN + "+$");

    public String of(String header) {
        return switch (this) {
            case CLEAN -> clean(header);
            case SNAKE_CASE -> clean(words(header));
            case KEEP -> header.strip();
        };
    }

    private static String words(String header) {
        String text = APOSTROPHES
                .matcher(Normalizer.normalize(header, Normalizer.Form.NFC))
                .replaceAll("");
        text = OTHER_SIGNS.matcher(SIGNS_AT_ENDS.matcher(text).replaceAll("")).replaceAll("_");
        return WORD_START.matcher(text).replaceAll("_");
    }

    private static String clean(String header) {
        if (CLEAN_ALREADY.matcher(header).matches() && !header.contains("__")) {
            return header;
        }
        String name = Normalizer.normalize(header.strip().toLowerCase(Locale.ROOT), Normalizer.Form.NFD);
        name = LATIN_ACCENTS.matcher(name).replaceAll("");
        name = OTHER_SIGNS.matcher(SEPARATORS.matcher(name).replaceAll("_")).replaceAll("");
        return Normalizer.normalize(UNDERSCORES.matcher(name).replaceAll("_"), Normalizer.Form.NFC);
    }

    /** Names a header's columns. A blank one is named by its position, and a repeated one gets a number. */
    public List<String> of(List<String> headers) {
        List<String> plain = headers.stream().map(this::of).toList();
        Set<String> spelledOut = new HashSet<>(plain);
        Map<String, Integer> uses = new HashMap<>();
        Set<String> names = new LinkedHashSet<>();
        for (String given : plain) {
            String base = given.isEmpty() ? "column_" + (names.size() + 1) : given;
            String name = base;
            while (names.contains(name) || (!name.equals(given) && spelledOut.contains(name))) {
                name = base + "_" + (uses.merge(base, 1, Integer::sum) + 1);
            }
            names.add(name);
        }
        return List.copyOf(names);
    }
}
