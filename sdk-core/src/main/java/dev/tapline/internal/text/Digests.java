package dev.tapline.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Short, stable fingerprints of text, for names and ledgers that are stored. */
public final class Digests {
    private Digests() {}

    /** Returns the SHA-256 of the parts, each preceded by its length so that no two lists give the same bytes. */
    public static byte[] of(String... parts) {
        MessageDigest digest = sha256();
        for (String part : parts) {
            digest.update((part.length() + ":" + part).getBytes(UTF_8));
        }
        return digest.digest();
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    /**
     * Returns as much of the start of a name as leaves room for an ending, such as a digest, and then that ending.
     *
     * @param mostBytes of the result in UTF-8
     */
    public static String shortened(String name, int mostBytes, String ending) {
        CharBuffer rest = CharBuffer.wrap(name);
        UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(mostBytes - ending.length()), true);
        return name.substring(0, rest.position()) + ending;
    }

    /** Returns the first {@code length} hexadecimal digits of {@link #of}. */
    public static String hex(int length, String... parts) {
        return HexFormat.of().formatHex(of(parts)).substring(0, length);
    }
}
