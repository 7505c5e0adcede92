package dev.tapline.files.internal.store;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which keys belong to a table. A key must pass every test that is not empty.
 *
 * @param text what the key must contain
 * @param regex what must be found somewhere in the key
 * @param glob what the whole key must match or, if it has no slash, the file's name
 */
public record KeyFilter(String prefix, String text, String regex, String glob) implements Serializable {
    private static final Pattern GLOB_PART = Pattern.compile("\\*\\*/|\\*\\*|\\[!?[^\\]]+]|.", Pattern.DOTALL);
    private static final List<String> UNFINISHED = List.of(
            ".part",
            ".partial",
            ".filepart",
            ".tmp",
            ".temp",
            ".crdownload",
            ".download",
            ".opdownload",
            "._copying_",
            ".inprogress",
            ".in-progress",
            ".incomplete",
            ".uploading");

    /** Reads the settings, in which {@code search_pattern} is a regular expression if they are tap-s3-csv's. */
    public static KeyFilter read(Settings table, boolean patternIsRegex) {
        return new KeyFilter(
                table.text("search_prefix").orElse(""),
                patternIsRegex ? "" : table.text("search_pattern").orElse(""),
                table.parsed(
                                patternIsRegex ? "search_pattern" : "search_regex",
                                "a regular expression",
                                regex -> Pattern.compile(regex.asText()).pattern())
                        .orElse(""),
                table.parsed("search_glob", "a glob such as **/orders-*.csv", KeyFilter::checkedGlob)
                        .orElse(""));
    }

    /** Tells the files and folders of editors, file managers and unfinished jobs, Tapline's own among them. */
    public static boolean isHidden(String path) {
        String rooted = "/" + path;
        return Stream.of("/.", "/~$", "/__MACOSX/", "/_temporary/", "/lost+found/")
                        .anyMatch(rooted::contains)
                || Stream.of("/", "/_SUCCESS", "/_metadata", "/_common_metadata", "/Thumbs.db", "/desktop.ini")
                        .anyMatch(rooted::endsWith);
    }

    /** Tells the keys that are hidden below the prefix's folder, which itself may have any name. */
    public static boolean isHidden(String prefix, String key) {
        return isHidden(key.substring(prefix.lastIndexOf('/') + 1));
    }

    /** Returns the keys that a file may have had while it was being uploaded. */
    public static Stream<String> unfinishedKeys(String key) {
        return UNFINISHED.stream().flatMap(ending -> Stream.of(key + ending, key + ending.toUpperCase(Locale.ROOT)));
    }

    /** Returns the key that an unfinished upload is to get, or nothing for any other file. */
    static Optional<String> finishedKey(String key) {
        int dot = key.lastIndexOf('.');
        return dot >= 0 && UNFINISHED.contains(key.substring(dot).toLowerCase(Locale.ROOT))
                ? Optional.of(key.substring(0, dot))
                : Optional.empty();
    }

    /** Returns the test for keys that start with the prefix. */
    public Predicate<String> compile() {
        Predicate<String> found = Pattern.compile(regex).asPredicate();
        Predicate<String> matches =
                glob.isEmpty() ? key -> true : compileGlob(glob).asMatchPredicate();
        // Whoever searches for such an ending by name wants those files.
        List<String> unfinished = UNFINISHED.stream()
                .filter(ending -> Stream.of(text, regex.replaceFirst("\\$$", ""), glob)
                        .noneMatch(test -> test.toLowerCase(Locale.ROOT).endsWith(ending)))
                .toList();
        String literal = longestLiteral(glob);
        // Every table of a folder tests every key, so the cheapest tests come first.
        return key -> key.contains(text)
                && key.contains(literal)
                && found.test(key)
                && matches.test(key)
                && !isHidden(prefix, key)
                && unfinished.stream().noneMatch(key.toLowerCase(Locale.ROOT)::endsWith);
    }

    /** Returns a text that is in every key which matches a glob. */
    private static String longestLiteral(String glob) {
        return Stream.of(glob.replaceFirst("(?s)[\\[{].*", "").split("\\*\\*/|[*?]"))
                .max(Comparator.comparingInt(String::length))
                .orElse("");
    }

    /** Completes the sentence "No key ...", or is empty if every key passes. */
    public String describe() {
        List<String> tests = new ArrayList<>();
        if (!text.isEmpty()) {
            tests.add("contains the text \"" + text + "\"");
        }
        Stream.of(regex, glob).filter(test -> !test.isEmpty()).forEach(test -> tests.add("matches \"" + test + "\""));
        return String.join(" and ", tests);
    }

    private static String checkedGlob(Json glob) {
        var unused = compileGlob(glob.asText());
        return glob.asText();
    }

    // The JDK's globs match paths, whose syntax and characters depend on the platform and the locale.
    private static Pattern compileGlob(String glob) {
        StringBuilder regex = new StringBuilder(glob.contains("/") ? "" : "(?:.*/)?");
        int depth = 0;
        for (String part :
                GLOB_PART.matcher(glob).results().map(found -> found.group()).toList()) {
            depth += part.equals("{") ? 1 : part.equals("}") ? -1 : 0;
            regex.append(
                    switch (part) {
                        case "**/" -> "(?:.*/)?";
                        case "**" -> ".*";
                        case "*" -> "[^/]*";
                        case "?" -> "[^/]";
                        case "{" -> "(?:";
                        case "}" -> ")";
                        case "," -> depth > 0 ? "|" : ",";
                        default -> part.startsWith("[") ? part.replace("[!", "[^") : Pattern.quote(part);
                    });
        }
        return Pattern.compile(regex.toString(), Pattern.DOTALL);
    }
}
