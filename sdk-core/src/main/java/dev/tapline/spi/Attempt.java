package dev.tapline.spi;

import java.util.OptionalLong;

/**
 * One writer's place in a run.
 *
 * @param id unique within the run; lower-case letters, digits and hyphens
 * @param order rises through the parts of a load, so that staged rows can carry which of two records came last
 * @param version the table version of all the writer's rows, if they have one
 * @param tagged whether the writer's rows have tags, which only a target that removes {@link Scope.Kind#TAGGED} is sent
 */
public record Attempt(RunId run, String id, long order, OptionalLong version, boolean tagged) {
    /** Makes the place of a writer whose rows have no tags. */
    public Attempt(RunId run, String id, long order, OptionalLong version) {
        this(run, id, order, version, false);
    }
}
