package dev.tapline.singer.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.TaplineException;
import dev.tapline.spi.Relay;
import dev.tapline.state.State;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Writes Singer messages to a stream. A state counts as confirmed once the stream has taken it and been flushed. Every
 * state is written, but since saving one is slow, at most one a second is confirmed, and always the last.
 */
public final class SingerTarget implements Relay {
    private static final Duration BETWEEN_SAVES = Duration.ofSeconds(1);

    private final OutputStream lines;
    private final Optional<Clock> clock;

    public SingerTarget(OutputStream lines) {
        this(lines, Optional.empty());
    }

    private SingerTarget(OutputStream lines, Optional<Clock> clock) {
        this.lines = lines;
        this.clock = clock;
    }

    /** Returns a target that gives each RECORD a {@code time_extracted}, from this clock. */
    public SingerTarget withTimeExtracted(Clock now) {
        return new SingerTarget(lines, Optional.of(now));
    }

    @Override
    public Session start(Consumer<State> confirmed) {
        return new SingerSession(lines) {
            private Optional<State> unconfirmed = Optional.empty();
            private long nextSave = System.nanoTime();

            @Override
            public void write(Batch batch) {
                send(out -> out.write(batch, clock.map(now -> now.instant().truncatedTo(ChronoUnit.MICROS))));
                throwIfClosed();
            }

            @Override
            public void state(State state) {
                super.state(state);
                throwIfClosed();
                unconfirmed = Optional.of(state);
                if (System.nanoTime() - nextSave >= 0) {
                    confirm();
                }
            }

            @Override
            public void finish() {
                drain();
                throwIfClosed();
                confirm();
            }

            private void confirm() {
                unconfirmed.ifPresent(confirmed);
                unconfirmed = Optional.empty();
                nextSave = System.nanoTime() + BETWEEN_SAVES.toNanos();
            }

            // A PrintStream, as standard output is, swallows its failures.
            private void throwIfClosed() {
                if (lines instanceof PrintStream print && print.checkError()) {
                    throw broken(new IOException("the stream is closed"));
                }
            }

            @Override
            protected TaplineException broken(IOException cause) {
                return new TaplineException("Cannot write Singer messages: " + cause.getMessage(), cause);
            }

            @Override
            public void close() {}
        };
    }
}
