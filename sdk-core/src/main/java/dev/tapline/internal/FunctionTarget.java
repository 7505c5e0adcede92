package dev.tapline.internal;

import dev.tapline.Targets;
import dev.tapline.data.Batch;
import dev.tapline.spi.Relay;
import dev.tapline.spi.internal.RepeatableWrites;
import dev.tapline.spi.internal.UserFunction;
import dev.tapline.state.State;
import java.util.function.Consumer;

/** Hands each batch to a function. Its rows count as stored once the function has returned. */
public record FunctionTarget(Targets.BatchWriter function) implements Relay {
    @Override
    public Session start(Consumer<State> confirmed) {
        return new RepeatableWrites() {
            @Override
            public void write(Batch batch) {
                if (!batch.rows().isEmpty()) {
                    UserFunction.call("Cannot write a batch of stream " + batch.schema().stream(), () -> {
                        function.write(batch);
                        return true;
                    });
                }
            }

            @Override
            public void activate(String stream, long version) {}

            @Override
            public void state(State state) {
                confirmed.accept(state);
            }

            @Override
            public void finish() {}

            @Override
            public void close() {}
        };
    }
}
