package dev.tapline.singer.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Relay;
import dev.tapline.state.State;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The part of a relay's session that turns what it is given into Singer lines. */
public abstract class SingerSession implements Relay.Session {
    private record Ending(State current, Json member) {}

    private final SingerWriter writer;
    private Optional<Ending> ending = Optional.empty();

    public SingerSession(OutputStream lines) {
        this.writer = new SingerWriter(lines);
    }

    /** Explains why the lines can no longer be written. */
    protected abstract TaplineException broken(IOException cause);

    @Override
    public void write(Batch batch) {
        send(out -> out.write(batch));
    }

    @Override
    public void activate(String stream, long version) {
        send(out -> out.activate(stream, version));
    }

    @Override
    public void state(State state) {
        send(out -> ending.ifPresentOrElse(last -> out.writeLast(state, last.member()), () -> out.state(state)));
        ending = Optional.empty();
        send(SingerWriter::flush);
    }

    @Override
    public void notice(String stream, OutsideTap.Notice notice) {
        writer.frame(stream, Framing.ofSchema(notice));
    }

    @Override
    public void ending(State current, Map<String, String> incomplete) {
        ending = Optional.of(new Ending(current, Framing.ofLastState(incomplete)));
    }

    /** Writes all that is left, with the last STATE if that is still owed. */
    protected final void drain() {
        ending.ifPresent(last -> state(last.current()));
        send(SingerWriter::flush);
    }

    final void send(Consumer<SingerWriter> messages) {
        try {
            messages.accept(writer);
        } catch (UncheckedIOException e) {
            throw broken(requireNonNull(e.getCause()));
        }
    }
}
