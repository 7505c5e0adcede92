package dev.tapline.td.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hc.core5.http.HttpStatus.SC_NOT_FOUND;
import static org.apache.hc.core5.http.HttpStatus.SC_OK;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.internal.threads.Threads;
import dev.tapline.td.internal.client.Transport.Reply;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends requests, retries transient errors and words failures. It throws no {@link TransientException}, since it has
 * already retried. A refusal is a {@link ConfigException} or {@link DataException}, and any other failure a plain
 * {@link TaplineException}.
 */
record RetryingClient(Transport transport, Connection connection) {
    private static final Logger LOG = LoggerFactory.getLogger(RetryingClient.class);
    private static final int SHOWN_LENGTH = 300;

    /** Sends a request that is safe to repeat. Returns a success, or a reply with one of the statuses given. */
    Reply send(Request request, Integer... accepted) {
        return send(request, () -> false, List.of(accepted));
    }

    /** Reads a JSON reply, or nothing if there is no such thing. */
    <T> Optional<T> find(Request request, Function<Json.Obj, T> reader) {
        Reply reply = send(request, SC_NOT_FOUND);
        return reply.status() == SC_NOT_FOUND ? Optional.empty() : Optional.of(read(request, reply, reader));
    }

    <T> T get(Request request, Function<Json.Obj, T> reader) {
        return read(request, send(request), reader);
    }

    /** Sends a request that is not safe to repeat: after any failure, it first asks whether the request took effect. */
    void sendOnce(Request request, BooleanSupplier tookEffect) {
        try {
            send(request, tookEffect, List.of());
        } catch (TaplineException e) {
            if (!tookEffect.getAsBoolean()) {
                throw e;
            }
        }
    }

    private Reply send(Request request, BooleanSupplier tookEffect, List<Integer> accepted) {
        AtomicBoolean repeated = new AtomicBoolean();
        AtomicReference<Instant> notBefore = new AtomicReference<>(Instant.EPOCH);
        Supplier<Reply> attempt = () -> {
            if (repeated.getAndSet(true)) {
                // Rounded up, so that a pause which a server asked for is never cut short.
                long millis = Duration.between(Instant.now(), notBefore.get())
                        .plusNanos(999_999)
                        .toMillis();
                Threads.await(() -> TimeUnit.MILLISECONDS.sleep(millis));
                if (tookEffect.getAsBoolean()) {
                    return new Reply(SC_OK, new byte[0], Duration.ZERO);
                }
            }
            Reply reply = exchange(request);
            if (reply.status() == SC_OK || accepted.contains(reply.status())) {
                return reply;
            }
            notBefore.set(Instant.now().plus(reply.retryAfter()));
            throw failure(request, reply);
        };
        try {
            return connection.retry().call(attempt, fault -> LOG.warn("Retrying: {}", fault.getMessage()));
        } catch (TransientException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw Threads.cancelled();
            }
            throw new TaplineException(
                    e.getMessage() + "\nThe retries are used up. Check endpoint and the network, and run again.",
                    e.getCause());
        }
    }

    private Reply exchange(Request request) {
        try {
            return transport.send(request);
        } catch (IOException e) {
            String message = "Cannot reach " + connection.endpoint() + " for " + request + ": " + shown(e.toString());
            if (e instanceof SSLException && !(e.getCause() instanceof IOException)) {
                throw new ConfigException(message + "\nCheck endpoint, use_ssl and ssl_ca_file.", e);
            }
            throw new TransientException(message, e);
        }
    }

    private TaplineException failure(Request request, Reply reply) {
        String message = connection.endpoint() + " answered " + request + " with " + reply.status() + ": "
                + shown(errorText(reply));
        if (reply.status() == 408 || reply.status() == 429 || reply.status() >= 500) {
            return reply.retryAfter().compareTo(connection.longestRetryAfter()) <= 0
                    ? new TransientException(message)
                    : new TaplineException(message + "\nIt asks for a pause of "
                            + reply.retryAfter().toSeconds()
                            + " seconds, longer than the retry settings allow. Run again later.");
        }
        return switch (reply.status()) {
            case 401 ->
                new ConfigException(message + "\nCheck apikey, and that endpoint is that of your account's region.");
            case 403 ->
                new ConfigException(message + "\nCheck that apikey is a master key with access to the database.");
            case 407 -> new ConfigException(message + "\nCheck the user and password in http_proxy.");
            default ->
                reply.status() < 400
                        ? new ConfigException(message + "\nCheck endpoint: the key is never sent on to another host.")
                        : new DataException(message);
        };
    }

    /** Returns an error's message, or all of its text if it is not the API's JSON, as from a proxy. */
    private static String errorText(Reply reply) {
        String text = new String(reply.body(), UTF_8);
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

    private <T> T read(Request request, Reply reply, Function<Json.Obj, T> reader) {
        try {
            return reader.apply(Json.parse(reply.body(), 0, reply.body().length).asObject());
        } catch (DataException e) {
            throw new TaplineException(
                    "Cannot read the reply of " + connection.endpoint() + " to " + request + ": " + e.getMessage()
                            + ". Check that endpoint is Treasure Data's API.",
                    e);
        }
    }

    private String shown(String text) {
        String line = connection.redact(text).replaceAll("\\s+", " ").strip();
        return line.length() <= SHOWN_LENGTH ? line : line.substring(0, SHOWN_LENGTH) + "...";
    }
}
