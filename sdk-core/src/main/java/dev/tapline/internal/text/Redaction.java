package dev.tapline.internal.text;

import java.util.Comparator;
import java.util.stream.Stream;

/** Keeps secrets out of text that another program or a server has written. */
public final class Redaction {
    /** What stands for a hidden value. */
    public static final String STARS = "****";

    private static final int SHORTEST_SECRET = 4;

    private Redaction() {}

    /** Replaces each secret, the longest first. A very short one is left, or it would garble the text and so show itself. */
    public static String hide(String text, Stream<String> secrets) {
        return secrets.filter(secret -> secret.length() >= SHORTEST_SECRET)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(text, (shown, secret) -> shown.replace(secret, STARS));
    }
}
