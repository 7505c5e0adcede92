package dev.tapline.internal;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncHandle;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.Batch;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Row;
import dev.tapline.data.Rows;
import dev.tapline.internal.text.Names;
import dev.tapline.internal.threads.Threads;
import dev.tapline.spi.Relay;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.state.State;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Turns a tap, which pushes rows, into a lazy stream that a program pulls them from. */
public final class Pull implements Relay, Relay.Session, LogTap.Preview {
    private static final int BATCHES_AHEAD = 2;

    private final Predicate<String> wanted;
    /** An empty element follows the last batch, whatever the outcome. */
    private final BlockingQueue<Optional<Batch>> batches = new LinkedBlockingQueue<>();

    private final Semaphore room = new Semaphore(BATCHES_AHEAD);
    private final Set<String> seen = ConcurrentHashMap.newKeySet();

    private volatile Consumer<State> confirmed = state -> {};

    private Pull(Predicate<String> wanted) {
        this.wanted = wanted;
    }

    /** Reads the stream of this name, or the one stream in the catalog. */
    public static Stream<Row> rows(Tap tap, String stream, Supplier<Optional<Catalog>> catalog) {
        List<SyncHandle> started = new CopyOnWriteArrayList<>();
        Supplier<Spliterator<Row>> start = () -> {
            Optional<Catalog> chosen = catalog.get();
            Pull pull = new Pull(name ->
                    name.equals(stream) || chosen.filter(c -> isNamed(c, name)).isPresent());
            Sync sync = Sync.from(tap).to(pull).withState(StateStores.memory());
            Reader reader = pull
            .new Reader(
                    chosen.map(sync::withCatalog).orElse(sync),
                    chosen.isEmpty() ? Optional.of(stream) : Optional.empty());
            started.add(reader.handle);
            return Spliterators.spliteratorUnknownSize(reader, Spliterator.ORDERED);
        };
        return StreamSupport.stream(start, Spliterator.ORDERED, false)
                .onClose(() -> started.forEach(SyncHandle::close));
    }

    /** Runs a sync, which is made for the target given, until it has sent enough rows or ends. */
    public static Rows first(int count, Function<Target, Sync> sync) {
        Pull pull = new Pull(name -> true);
        Reader reader = pull.new Reader(sync.apply(pull), Optional.empty());
        try (reader.handle) {
            return new Rows(Stream.generate(() -> reader)
                    .takeWhile(Reader::hasNext)
                    .map(Reader::next)
                    .limit(count)
                    .toList());
        }
    }

    /** Returns the error for a stream that is not among those which a tap has sent. */
    public static ConfigException notSent(String stream, Set<String> seen) {
        return new ConfigException("The tap sent no stream \"" + stream + "\". " + Names.hint(stream, seen));
    }

    private static boolean isNamed(Catalog catalog, String name) {
        return catalog.streams().stream()
                .anyMatch(stream -> stream.name().equals(name) || stream.id().equals(name));
    }

    @Override
    public Session start(Consumer<State> confirmed) {
        this.confirmed = confirmed;
        return this;
    }

    @Override
    public void write(Batch batch) {
        seen.add(batch.schema().stream());
        if (wanted.test(batch.schema().stream())) {
            Threads.await(room::acquire);
            batches.add(Optional.of(batch));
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

    private final class Reader implements Iterator<Row> {
        private final SyncHandle handle;
        private final Optional<String> unchecked;
        private Iterator<Row> rows = Collections.emptyIterator();
        private boolean ended;

        /** Starts the sync. {@code unchecked} is the stream's name, if no catalog has vouched for it. */
        Reader(Sync sync, Optional<String> unchecked) {
            this.handle = sync.start();
            this.unchecked = unchecked;
            var unused = handle.future().whenComplete((report, failure) -> batches.add(Optional.empty()));
        }

        @Override
        public boolean hasNext() {
            while (!ended && !rows.hasNext()) {
                Optional<Batch> batch = take();
                room.release();
                ended = batch.isEmpty();
                batch.ifPresent(next -> rows = next.rows().iterator());
            }
            if (ended) {
                handle.await();
                unchecked.filter(name -> !seen.contains(name)).ifPresent(name -> {
                    throw notSent(name, seen);
                });
            }
            return !ended;
        }

        @Override
        public Row next() {
            return hasNext() ? rows.next() : Collections.<Row>emptyIterator().next();
        }

        private Optional<Batch> take() {
            try {
                return batches.take();
            } catch (InterruptedException e) {
                handle.close();
                throw Threads.cancelled();
            }
        }
    }
}
