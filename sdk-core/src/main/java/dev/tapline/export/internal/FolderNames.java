package dev.tapline.export.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.internal.text.Digests;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Gives each stream the name of a folder that is valid, visible and the same on every system. */
final class FolderNames {
    private static final String RESERVED = "/\\:*?\"<>|%";
    private static final Pattern WINDOWS_DEVICE = Pattern.compile("(?i)(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?");
    private static final int LONGEST = 200;
    private static final int DIGEST_LENGTH = 16;

    private FolderNames() {}

    /** Returns the stream's name with what is unsafe escaped as in a URL, and a digest in place of a long ending. */
    static String of(String stream) {
        byte[] bytes = stream.getBytes(UTF_8);
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < bytes.length; i++) {
            char c = (char) (bytes[i] & 0xFF);
            boolean unsafe = c < ' '
                    || c > '~'
                    || RESERVED.indexOf(c) >= 0
                    || ((i == 0 || i == bytes.length - 1) && (c == '.' || c == ' '))
                    || (i == 0 && WINDOWS_DEVICE.matcher(stream).matches());
            name.append(unsafe ? "%" + HexFormat.of().withUpperCase().toHexDigits(bytes[i]) : String.valueOf(c));
        }
        if (name.isEmpty() || name.length() > LONGEST) {
            String ending = "%-" + Digests.hex(DIGEST_LENGTH, stream);
            return Digests.shortened(name.toString(), LONGEST + ending.length(), ending);
        }
        return name.toString();
    }
}
