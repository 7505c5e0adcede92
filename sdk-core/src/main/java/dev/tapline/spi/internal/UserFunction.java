package dev.tapline.spi.internal;

import com.fasterxml.jackson.core.JacksonException;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.internal.threads.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Calls the function that a tap or target is made of, and says what its exceptions mean for the run. */
public final class UserFunction {
    private UserFunction() {}

    /**
     * Returns the function's result. Another library's message may hold a URL with a token, so it stays in the cause.
     *
     * @param failed starts the message of a failure
     */
    public static <T> @Nullable T call(String failed, Callable<T> function) {
        try {
            return function.call();
        } catch (InterruptedException e) {
            throw Threads.cancelled();
        } catch (TransientException e) {
            TransientException placed = new TransientException(failed + ": " + e.getMessage(), e);
            throw e.retryAfter().map(placed::withRetryAfter).orElse(placed);
        } catch (DataException e) {
            throw new DataException(failed + ": " + e.getMessage(), e);
        } catch (ConfigException e) {
            throw new ConfigException(failed + ": " + e.getMessage(), e);
        } catch (TaplineException e) {
            // A subclass keeps its type, which the caller may act on.
            throw e.getClass() == TaplineException.class ? new TaplineException(failed + ": " + e.getMessage(), e) : e;
        } catch (CancellationException e) {
            throw e;
        } catch (Exception e) {
            Throwable fault = e instanceof UncheckedIOException ? e.getCause() : e;
            String message = failed + ": the function threw " + e.getClass().getName() + ". See the cause.";
            throw fault instanceof IOException && !(fault instanceof JacksonException)
                    ? new TransientException(message, e)
                    : new TaplineException(message, e);
        }
    }
}
