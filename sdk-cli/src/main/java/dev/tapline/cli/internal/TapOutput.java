package dev.tapline.cli.internal;

import dev.tapline.catalog.Catalog;
import dev.tapline.data.Batch;
import dev.tapline.singer.internal.SingerTarget;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Relay;
import dev.tapline.spi.Tap;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.state.State;
import java.io.OutputStream;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A tap executable's standard output. Even a run with nothing new sends each stream's SCHEMA and a STATE, or a pipe that
 * keeps its last line as the next state would be left with none.
 */
record TapOutput(OutputStream out, Tap tap, Catalog catalog, Metrics metrics) implements Relay, LogTap.Unconfirmed {
    @Override
    public Session start(Consumer<State> confirmed) {
        Session lines =
                new SingerTarget(out).withTimeExtracted(Clock.systemUTC()).start(confirmed);
        return new Session() {
            private final Set<String> announced = new HashSet<>();

            @Override
            public void write(Batch batch) {
                lines.write(batch);
                announced.add(batch.schema().stream());
                metrics.count(batch.schema().stream(), batch.rows().size());
            }

            @Override
            public void activate(String stream, long version) {
                lines.activate(stream, version);
            }

            @Override
            public void state(State state) {
                lines.state(state);
            }

            @Override
            public void notice(String stream, OutsideTap.Notice notice) {
                lines.notice(stream, notice);
            }

            @Override
            public void ending(State current, Map<String, String> incomplete) {
                catalog.selected().streams().stream()
                        .filter(stream -> !announced.contains(stream.name()))
                        .map(stream -> tap.schema(stream, current).keep(stream::isSelected))
                        .filter(schema -> !schema.columns().isEmpty())
                        .forEach(schema -> write(Batch.of(schema, List.of())));
                lines.ending(current, incomplete);
            }

            @Override
            public void finish() {
                lines.finish();
            }

            @Override
            public void close() {
                lines.close();
            }
        };
    }
}
