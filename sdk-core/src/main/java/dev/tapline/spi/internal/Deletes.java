package dev.tapline.spi.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import java.util.concurrent.CancellationException;

/** What transforms need so as not to lose a delete over values that it does not need. */
public final class Deletes {
    private Deletes() {}

    /** Returns a delete that has only nulls beside its key as one of the key alone, and any other row as it is. */
    public static Row withoutFiller(Row row) {
        Schema schema = row.schema();
        if (!row.isDelete()
                || schema.names().stream().anyMatch(name -> !schema.key().contains(name) && row.get(name) != null)) {
            return row;
        }
        return row.as(schema.keep(schema.key()::contains)).as(schema);
    }

    /** Says whether a transform's failure is no fault of one record, so that not even a delete outlives it. */
    public static boolean endsThePass(RuntimeException failure) {
        return (failure instanceof TaplineException
                        || failure instanceof CancellationException
                        || failure instanceof Replan)
                && !(failure instanceof DataException);
    }
}
