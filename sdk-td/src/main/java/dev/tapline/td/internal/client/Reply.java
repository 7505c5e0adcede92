package dev.tapline.td.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import java.time.Duration;

/** An HTTP response. */
final class Reply {
    static final int OK = 200;
    static final int NOT_FOUND = 404;
    static final int CONFLICT = 409;

    final int status;
    final byte[] body;

    /** How long the server asks to be left alone; zero or less if it does not. */
    final Duration retryAfter;

    Reply(int status, byte[] body, Duration retryAfter) {
        this.status = status;
        this.body = body;
        this.retryAfter = retryAfter;
    }

    boolean isTransientError() {
        return status == 408 || status == 429 || status >= 500;
    }

    /** Returns an error's message, or all of its text if it is not the API's JSON, as from a proxy. */
    String message() {
        String text = new String(body, UTF_8);
        try {
            Json.Obj error = Json.parse(text).asObject();
            return error.textAt("message")
                    .or(() -> error.textAt("text"))
                    .or(() -> error.textAt("error"))
                    .orElse(text);
        } catch (DataException e) {
            return text;
        }
    }
}
