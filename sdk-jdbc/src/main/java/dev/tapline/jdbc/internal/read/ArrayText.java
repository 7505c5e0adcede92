package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns an array as PostgreSQL prints it, such as <code>{{1,NULL},{"a b",4}}</code>, into JSON. */
final class ArrayText {
    private final String text;
    private final Function<String, Json> element;
    private int at;

    private ArrayText(String text, Function<String, Json> element) {
        this.text = text;
        this.element = element;
    }

    /** Returns null for an array that does not start at 1, since JSON cannot say where it starts. */
    static @Nullable Json parse(String text, Function<String, Json> element) {
        return text.startsWith("{") && text.endsWith("}") ? new ArrayText(text, element).list() : null;
    }

    private Json list() {
        List<Json> items = new ArrayList<>();
        if (text.charAt(++at) == '}') {
            at++;
        } else {
            do {
                items.add(item());
            } while (text.charAt(at++) == ',');
        }
        return new Json.Arr(items);
    }

    private Json item() {
        if (text.charAt(at) == '{') {
            return list();
        } else if (text.charAt(at) == '"') {
            StringBuilder quoted = new StringBuilder();
            while (text.charAt(++at) != '"') {
                quoted.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
            }
            at++;
            return element.apply(quoted.toString());
        }
        int start = at;
        while (text.charAt(at) != ',' && text.charAt(at) != '}') {
            at++;
        }
        String bare = text.substring(start, at);
        return bare.equals("NULL") ? Json.Null.INSTANCE : element.apply(bare);
    }
}
