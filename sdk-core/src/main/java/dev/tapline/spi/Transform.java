package dev.tapline.spi;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.spi.internal.Chain;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Changes a stream's rows, and perhaps its schema, between the tap and the target. {@code Transforms} has the usual ones. */
@FunctionalInterface
public interface Transform extends Serializable {
    /**
     * Prepares for rows of one schema. Called again when the tap's schema changes, and from several threads; each
     * result is used by one thread at a time.
     */
    Bound bind(Schema input);

    /**
     * Returns what may be shown, in a dead letter or an error, of a record that did not get through this transform,
     * under the names that the columns would have had. By default that is nothing, since the transform may be a mask.
     */
    default Json.Obj conceal(Json.Obj values) {
        return Json.object();
    }

    /**
     * Says what becomes of a column's values, so that a run can stop when one that is hidden comes back under another
     * name. By default they pass.
     */
    default Fate fate(String column) {
        return new Fate(column, Fate.Kind.PASSED);
    }

    /** Changes values, as in {@code Transform.rows(row -> row.with("status", "new"))}, and keeps the schema. */
    static Transform rows(RowFunction function) {
        return input -> new Bound(input, function);
    }

    /** Returns a transform that applies this one and then another, except that aliases apply before all else. */
    default Transform andThen(Transform next) {
        return Chain.of(this, next);
    }

    /** The schema of the rows that come out, which may have another stream name, and how to make them. */
    record Bound(Schema output, RowFunction function) {}

    /** What a transform does with a column, which comes out under this name. */
    record Fate(String name, Kind kind) {
        /** From the least said to the most. */
        public enum Kind {
            /** The values go on, though nobody has asked for them. */
            PASSED,
            /** The user has asked for the values to go on. */
            ALLOWED,
            /** The values are masked, hashed or dropped. */
            HIDDEN
        }
    }

    /**
     * Maps one row. An exception makes it a bad record, except that a {@link TaplineException} other than {@link
     * DataException} ends the pass. The message of a {@code DataException} is always shown, so put no value in it.
     */
    @FunctionalInterface
    interface RowFunction extends Serializable {
        /** Returns the row to load, or null to leave it out. What it makes of a delete is a delete. */
        @Nullable
        Row apply(Row row);
    }
}
