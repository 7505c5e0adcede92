package dev.tapline.cli.internal;

import dev.tapline.Sync;
import dev.tapline.data.Batch;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Row;
import dev.tapline.data.Rows;
import dev.tapline.data.Schema;
import dev.tapline.internal.text.Names;
import dev.tapline.spi.Relay;
import dev.tapline.spi.Transform;
import dev.tapline.state.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A target that keeps the first rows of one stream and then ends the run. They pass through a real sync, so that an
 * error hides what the pipeline's masks hide.
 */
final class FirstRows implements Relay {
    private static final class Enough extends RuntimeException {}

    private final List<String> names;
    private final Transform transform;
    private final int wanted;
    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private final List<Row> rows = new ArrayList<>();

    /** The stream goes by any of these names. */
    FirstRows(List<String> names, Transform transform, int wanted) {
        this.names = names;
        this.transform = transform;
        this.wanted = wanted;
    }

    /** Runs a sync of which this is the target. */
    Rows read(Sync sync) {
        try {
            sync.map(this::bind).run();
        } catch (Enough e) {
            return new Rows(rows);
        }
        if (!seen.isEmpty() && Collections.disjoint(seen, names)) {
            throw new ConfigException(
                    "The tap sent no stream \"" + names.get(0) + "\". " + Names.hint(names.get(0), seen));
        }
        return new Rows(rows);
    }

    private Transform.Bound bind(Schema input) {
        seen.add(input.stream());
        return names.contains(input.stream()) ? transform.bind(input) : new Transform.Bound(input, row -> null);
    }

    @Override
    public Session start(Consumer<State> confirmed) {
        return new Collector(confirmed);
    }

    private final class Collector implements Session {
        private final Consumer<State> confirmed;

        Collector(Consumer<State> confirmed) {
            this.confirmed = confirmed;
        }

        @Override
        public void write(Batch batch) {
            batch.rows().stream().limit(wanted - rows.size()).forEach(rows::add);
            if (rows.size() == wanted) {
                throw new Enough();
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
    }
}
