package dev.tapline.files.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/**
 * Turns paths into text and back. With no locale set, as under cron, the JDK does that only for ASCII. A URI carries a
 * name's bytes whatever the locale, so other names go through one, as UTF-8.
 */
public final class LocalNames {
    private static final char UNDECODED = '\ufffd';

    private LocalNames() {}

    public static Path resolve(Path base, String name) {
        try {
            return base.resolve(name);
        } catch (InvalidPathException notOfTheLocale) {
            String start =
                    name.startsWith("/") ? "file://" : base.toUri().toString().replaceFirst("/?$", "/");
            return Path.of(URI.create(
                    start + URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("%2F", "/")));
        }
    }

    /** Returns a path with {@code /} between its parts. */
    public static String text(Path path) {
        String text = path.toString().replace(path.getFileSystem().getSeparator(), "/");
        if (isDecoded(text)) {
            return text;
        }
        List<String> parts = List.of(path.toUri().getPath().split("/", 0));
        return String.join(
                "/", parts.subList(path.isAbsolute() ? 0 : parts.size() - path.getNameCount(), parts.size()));
    }

    static boolean isDecoded(String text) {
        return text.indexOf(UNDECODED) < 0;
    }
}
