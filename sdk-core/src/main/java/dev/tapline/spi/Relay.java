package dev.tapline.spi;

import dev.tapline.data.Batch;
import dev.tapline.state.State;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A target that hands rows on, in order, to something that decides for itself when they are stored, such as an outside
 * Singer target. Delivery is at least once.
 */
public non-sealed interface Relay extends Target {
    /**
     * Starts one run's delivery.
     *
     * @param confirmed to be called, from any thread, with a state once every row before it is stored
     */
    Session start(Consumer<State> confirmed);

    /** One run's delivery. Used by one thread at a time, except for {@link #close}. */
    interface Session extends AutoCloseable {
        void write(Batch batch);

        void activate(String stream, long version);

        /** Offers a state that accounts for every row so far. */
        void state(State state);

        /** Says, before a stream's first batch, where one of Tapline's own taps reads it from, and how. */
        default void notice(String stream, OutsideTap.Notice notice) {}

        /**
         * Says that one of Tapline's own taps has sent every row. At most one more state is offered.
         *
         * @param current the state as it stands, should none be
         * @param incomplete why the read of a stream was {@linkplain Output#incomplete not whole}, by stream
         */
        default void ending(State current, Map<String, String> incomplete) {}

        /** Ends the input, and returns once every row is stored and the last state is confirmed. */
        void finish();

        /** Abandons the delivery unless it has finished. May be called from another thread, and more than once. */
        @Override
        void close();
    }
}
