package dev.tapline.state.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import java.util.Iterator;
import java.util.Optional;

/** Finds the state in a file: one JSON object, or one a line, as a Singer target's redirected output has them. */
final class StateFile {
    private StateFile() {}

    static Json.Obj lastState(byte[] content) {
        try {
            return unwrap(Json.parse(content, 0, content.length));
        } catch (DataException notOneValue) {
            return lastCompleteLine(content).orElseThrow(() -> notOneValue);
        }
    }

    /** Only the final line may be cut short. Otherwise a fragment of a damaged file could pass for a state. */
    private static Optional<Json.Obj> lastCompleteLine(byte[] content) {
        Iterator<String> lines = new String(content, UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .iterator();
        Optional<Json.Obj> last = Optional.empty();
        while (lines.hasNext()) {
            try {
                last = Optional.of(unwrap(Json.parse(lines.next())));
            } catch (DataException incomplete) {
                return lines.hasNext() ? Optional.empty() : last;
            }
        }
        return last;
    }

    private static Json.Obj unwrap(Json json) {
        Json.Obj object = json.asObject();
        boolean message =
                object.textAt("type").filter("STATE"::equalsIgnoreCase).isPresent()
                        && object.members().get("value") instanceof Json.Obj;
        return message ? object.objectAt("value") : object;
    }
}
