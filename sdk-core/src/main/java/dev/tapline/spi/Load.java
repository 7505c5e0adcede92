package dev.tapline.spi;

import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What one checkpoint commits to one stream's table.
 *
 * @param id unique within the run; lower-case letters, digits and hyphens
 */
public record Load(RunId run, String id, String stream, List<Step> steps, SourceStream source) {
    public Load {
        steps = List.copyOf(steps);
    }

    /** Makes a load from an {@linkplain SourceStream#UNKNOWN unknown} source. */
    public Load(RunId run, String id, String stream, List<Step> steps) {
        this(run, id, stream, steps, SourceStream.UNKNOWN);
    }

    /** A step of a load. */
    public sealed interface Step permits Part, Scope {}

    /** Adds the rows of one writer. With a key, each updates any earlier row of that key, in the columns that it has. */
    public record Part(Schema schema, OptionalLong version, long rows, Json receipt) implements Step {}

    /**
     * Removes the source's rows of every other version. Activating the active version, or one that it has retired,
     * removes nothing.
     *
     * @param wholeTable whether this run sent all of the version's rows, so that rows without a version go too
     */
    public record Activate(long version, boolean wholeTable) implements Scope {}

    /** Returns the steps that add rows, in order. */
    public List<Part> parts() {
        return steps.stream()
                .filter(Part.class::isInstance)
                .map(Part.class::cast)
                .toList();
    }

    /** Returns the number of rows in all the parts. */
    public long rows() {
        return parts().stream().mapToLong(Part::rows).sum();
    }

    /** Returns a schema that holds the rows of every part, or nothing if there are no parts. */
    public Optional<Schema> schema() {
        return parts().stream().map(Part::schema).reduce(Schema::merge);
    }
}
