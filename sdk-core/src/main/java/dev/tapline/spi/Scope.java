package dev.tapline.spi;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.DataException;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The step of a load that removes rows, in the load's own transaction. A target says with {@link
 * TwoPhaseTarget#removable} which kinds it can remove; it is given a {@link Range} or a {@link Located} only if it also has {@link
 * TwoPhaseTarget#contents}. No scope reaches the rows of another {@link SourceStream}.
 */
public sealed interface Scope extends Load.Step
        permits Load.Activate, Scope.Tagged, Scope.WholeSource, Scope.MarkedDeleted, Scope.Range, Scope.Located {
    /** The kinds of scope. */
    enum Kind {
        /** {@link Load.Activate} */
        OTHER_VERSIONS,
        /** {@link Tagged} */
        TAGGED,
        /** {@link WholeSource} */
        WHOLE_SOURCE,
        /** {@link Range} */
        RANGE,
        /** {@link Located} */
        LOCATED
    }

    /** The rows that were loaded with this {@linkplain Output#tag tag}, such as those of one file. */
    record Tagged(String tag) implements Scope {}

    /** Every row of the load's source. */
    record WholeSource() implements Scope {}

    /**
     * Every row of the load's source, which stays, and gets this time in {@code _sdc_deleted_at} unless it has one. It
     * comes only for a stream with soft deletes, to a target that removes {@link Kind#WHOLE_SOURCE}.
     */
    record MarkedDeleted(Instant at) implements Scope {}

    /**
     * The source's rows with a value in a column from one bound, which is included, to another, which is not.
     *
     * @param column as the load's parts name it
     * @param type an integer, a date or a timestamp, of which the bounds are the text
     */
    record Range(String column, Type type, String from, String to) implements Scope {

        /** Returns the lower bound as a value of the type. */
        public Object lower() {
            return requireNonNull(Casts.to(type, from));
        }

        /** Returns the upper bound as a value of the type. */
        public Object upper() {
            return requireNonNull(Casts.to(type, to));
        }

        /** Says whether a value is in the range. Null is in none. */
        public boolean contains(@Nullable Object value) {
            Type common = type.kind() == Type.Kind.INTEGER ? Type.DECIMAL : Type.TIMESTAMP;
            Object cast = value == null ? null : Casts.to(common, value);
            return cast != null
                    && Values.compare(cast, requireNonNull(Casts.to(common, from))) >= 0
                    && Values.compare(cast, requireNonNull(Casts.to(common, to))) < 0;
        }
    }

    /**
     * The source's rows that have one of these {@linkplain TwoPhaseTarget.Contents#read locators}.
     *
     * @param rows how many they were when they were read
     */
    record Located(List<String> locators, long rows) implements Scope {

        /** Throws a {@link DataException}, which must undo the load, unless just so many rows were found. */
        public void require(long found, String table) {
            if (found != rows) {
                throw new DataException("Cannot repair " + table + ": it has changed since it was compared, so that "
                        + found + " rows would go in place of " + rows + ". None was removed. Try again.");
            }
        }
    }
}
