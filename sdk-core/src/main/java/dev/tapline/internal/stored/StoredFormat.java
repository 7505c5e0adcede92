package dev.tapline.internal.stored;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import java.nio.BufferUnderflowException;
import java.util.function.Function;

/** The version of something that Tapline stores. A release refuses to read a version newer than its own. */
public record StoredFormat(String name, int version) {
    private static final String KEY = "format";

    /** Returns an object that holds only this format's version. */
    public Json.Obj stamp() {
        return Json.object().with(KEY, version);
    }

    /** Returns a stored object once its version is known to be readable. */
    public Json.Obj open(Json stored) {
        check(stored.asObject().get(KEY).asLong());
        return stored.asObject();
    }

    /** Opens and decodes a stored object. Whatever the decoder cannot make sense of is a {@link DataException} that names this format. */
    public <T> T read(Json stored, Function<Json.Obj, T> decoder) {
        long found = 0;
        try {
            // Another connector's version says nothing, so only what decodes is known to be a later release's.
            found = stored.asObject().get(KEY).asLong();
            T decoded = decoder.apply(stored.asObject());
            check(found);
            return decoded;
        } catch (DataException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | BufferUnderflowException
                | ArithmeticException e) {
            throw new DataException(
                    found > version
                            ? tooNew(found) + " Or it is another connector's."
                            : "Cannot read the " + name + " in the state: it is damaged, or another connector's ("
                                    + e.getMessage() + ")",
                    e);
        }
    }

    /** Throws {@link ConfigException} if a stored version is newer than this one. */
    public void check(long stored) {
        if (stored > version) {
            throw new ConfigException(tooNew(stored));
        }
    }

    private String tooNew(long stored) {
        return "Cannot read the " + name + ": it has format " + stored + ", and this release reads up to format "
                + version + ". Upgrade Tapline.";
    }
}
