package dev.tapline.jdbc.internal.write.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.io.Serializable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Which text a database holds, alone or nested in JSON, and how the user wants the rest mended.
 *
 * @param product the database's name for a message
 * @param replaceInvalid whether NUL and lone surrogates become U+FFFD
 * @param cutLong whether text is cut to {@code mostBytes}
 */
public record TextRules(String product, int mostBytes, boolean replaceInvalid, boolean cutLong)
        implements Serializable {

    /** The values of {@code invalid_characters}. */
    enum InvalidCharacters {
        REJECT,
        REPLACE
    }

    /** Reads whether the user wants invalid characters replaced. */
    public static boolean replacesInvalid(Settings settings) {
        return settings.choice("invalid_characters", InvalidCharacters.class)
                .equals(Optional.of(InvalidCharacters.REPLACE));
    }

    /** Returns what is wrong with the text in a value and what to do about it, or null if nothing is. */
    @Nullable
    public String problem(Object value) {
        if (value instanceof String text) {
            return inText(text);
        } else if (value instanceof Json.Str text) {
            return inText(text.value());
        }
        Collection<Json> nested = List.of();
        if (value instanceof Json.Arr array) {
            nested = array.items();
        } else if (value instanceof Json.Obj object) {
            for (String key : object.members().keySet()) {
                String problem = inText(key);
                if (problem != null) {
                    return problem + " It is a nested key, which is not mended if it would then equal another.";
                }
            }
            nested = object.members().values();
        }
        for (Json item : nested) {
            String problem = problem(item);
            if (problem != null) {
                return problem;
            }
        }
        return null;
    }

    /** Returns {@link #mend}, if it may change anything. */
    public Optional<UnaryOperator<Object>> mending() {
        return replaceInvalid || cutLong ? Optional.of(this::mend) : Optional.empty();
    }

    /** Returns a value with its text, nested or not, mended as the user has asked, which may be not at all. */
    public Object mend(Object value) {
        if (value instanceof String text) {
            return mendText(text);
        }
        return value instanceof Json json ? mendJson(json) : value;
    }

    private @Nullable String inText(String text) {
        String advice = " To have it mended, set ";
        if (text.indexOf('\0') >= 0) {
            return product + " cannot hold the character NUL." + advice + "invalid_characters.";
        } else if (text.codePoints().anyMatch(TextRules::isInvalid)) {
            return "the text has half of a surrogate pair, which UTF-8 cannot hold." + advice + "invalid_characters.";
        }
        // No character takes more than three bytes.
        int bytes = text.length() <= mostBytes / 3 ? 0 : text.getBytes(UTF_8).length;
        return bytes > mostBytes
                ? "the text has " + bytes + " bytes, and " + product + " holds " + mostBytes + "." + advice
                        + "long_text."
                : null;
    }

    private static boolean isInvalid(int codePoint) {
        return codePoint == 0 || Character.getType(codePoint) == Character.SURROGATE;
    }

    private Json mendJson(Json json) {
        if (json instanceof Json.Str text) {
            return new Json.Str(mendText(text.value()));
        } else if (json instanceof Json.Arr array) {
            return new Json.Arr(array.items().stream().map(this::mendJson).toList());
        } else if (json instanceof Json.Obj object) {
            Map<String, Json> members = new LinkedHashMap<>();
            object.members().forEach((key, value) -> {
                String mended = mendText(key);
                // Two keys that became one would lose a value. Left as it is, the key makes a bad record.
                boolean taken = members.containsKey(mended) || object.members().containsKey(mended);
                members.put(taken ? key : mended, mendJson(value));
            });
            return new Json.Obj(members);
        }
        return json;
    }

    private String mendText(String text) {
        String mended = text;
        if (replaceInvalid) {
            int[] points = text.codePoints().map(c -> isInvalid(c) ? 0xFFFD : c).toArray();
            mended = new String(points, 0, points.length);
        }
        byte[] bytes = mended.getBytes(UTF_8);
        if (!cutLong || bytes.length <= mostBytes || mended.codePoints().anyMatch(TextRules::isInvalid)) {
            return mended;
        }
        int end = mostBytes;
        while ((bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8);
    }
}
