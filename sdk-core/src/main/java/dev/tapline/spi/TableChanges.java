package dev.tapline.spi;

import java.io.Serializable;

/**
 * What loads did to a table's rows. Of several records of one key in a load, only the last need be counted.
 *
 * @param leftOut records that changed nothing, because the table had their rows already
 */
public record TableChanges(long inserted, long updated, long deleted, long leftOut) implements Serializable {
    public static final TableChanges NONE = new TableChanges(0, 0, 0, 0);

    /** Returns the sums of both. */
    public TableChanges plus(TableChanges more) {
        return new TableChanges(
                inserted + more.inserted, updated + more.updated, deleted + more.deleted, leftOut + more.leftOut);
    }

    /** Returns the changes of a step that only removes rows. */
    public static TableChanges deleted(long rows) {
        return new TableChanges(0, 0, rows, 0);
    }
}
