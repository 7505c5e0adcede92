package dev.tapline.spi;

/**
 * The step of a load that removes rows, in the load's own transaction. A target says with {@link
 * TwoPhaseTarget#removable} which kinds it can remove. No scope reaches the rows of another {@link SourceStream}.
 */
public sealed interface Scope extends Load.Step permits Load.Activate, Scope.Tagged, Scope.WholeSource {
    /** The kinds of scope. */
    enum Kind {
        /** {@link Load.Activate} */
        OTHER_VERSIONS,
        /** {@link Tagged} */
        TAGGED,
        /** {@link WholeSource} */
        WHOLE_SOURCE
    }

    /** The rows that were loaded with this {@linkplain Output#tag tag}, such as those of one file. */
    record Tagged(String tag) implements Scope {}

    /** Every row of the load's source. */
    record WholeSource() implements Scope {}
}
