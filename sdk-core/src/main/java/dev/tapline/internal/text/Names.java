package dev.tapline.internal.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Helps a user who has mistyped a name. */
public final class Names {
    private static final int LISTED = 20;
    private static final int LONGEST_COMPARED = 200;

    private Names() {}

    /** Returns a sentence that suggests the nearest known name or, if none is near, lists them. */
    public static String hint(String wrong, Collection<String> known) {
        return nearest(wrong, known)
                .or(() -> nearestByWord(wrong, known))
                .map(name -> "Did you mean \"" + name + "\"?")
                .orElseGet(() -> known.isEmpty() ? "There are none." : "Choose from: " + list(known) + ".");
    }

    /** Joins the first few names and counts the rest. */
    public static String list(Collection<String> names) {
        String first = names.stream().limit(LISTED).collect(Collectors.joining(", "));
        return names.size() <= LISTED ? first : first + " and " + (names.size() - LISTED) + " more";
    }

    /** Returns the known name that is only a slip of the hand away, if any. */
    public static Optional<String> nearest(String wrong, Collection<String> known) {
        return known.stream()
                .filter(name -> Math.max(name.length(), wrong.length()) <= LONGEST_COMPARED)
                .min(Comparator.comparingInt(name -> distance(wrong, name)))
                .filter(name -> isSlip(wrong, name));
    }

    /**
     * Returns the known key that a key can only have been meant for: it is the same but for case, separators and at most
     * one letter in four, up to three. This is stricter than {@link #nearest}, since it is grounds for a refusal. A key
     * such as {@code _mode} or {@code $schema} is meant for none.
     */
    public static Optional<String> meant(String key, Collection<String> known) {
        String bare = bare(key);
        if (bare.isEmpty()
                || bare.length() > LONGEST_COMPARED
                || !Character.isLetterOrDigit(key.strip().charAt(0))) {
            return Optional.empty();
        }
        return known.stream()
                .filter(name -> distance(bare, bare(name))
                        <= Math.max(1, Math.min(3, bare(name).length() / 4)))
                .min(Comparator.comparingInt(name -> distance(bare, bare(name))));
    }

    private static String bare(String key) {
        return key.strip().replaceAll("[-_.\\s]", "");
    }

    /** Finds {@code customer_id} for {@code custmer}, if no other name has such a word. */
    private static Optional<String> nearestByWord(String wrong, Collection<String> known) {
        List<String> found = known.stream()
                .filter(name -> wrong.length() > 2 && Math.max(name.length(), wrong.length()) <= LONGEST_COMPARED)
                .filter(name -> Stream.of(name.split("[_. -]", -1)).anyMatch(word -> isSlip(wrong, word)))
                .toList();
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    private static boolean isSlip(String wrong, String name) {
        return distance(wrong, name) <= Math.max(1, wrong.length() / 3);
    }

    /** Counts the letters to add, drop or change, and the neighbours to swap, ignoring case. */
    private static int distance(String first, String second) {
        String a = first.toLowerCase(Locale.ROOT);
        String b = second.toLowerCase(Locale.ROOT);
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int changed = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(changed, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
