package dev.tapline.singer.internal;

import dev.tapline.data.Column;

/** What makes a record bad. The column is empty if the fault is in the whole record, and the reason holds no value. */
record RecordFault(String column, String reason) {
    static RecordFault missing(String column) {
        return new RecordFault(column, "the schema requires this field, and the record lacks it.");
    }

    static RecordFault notOfType(Column column) {
        return new RecordFault(
                column.name(), "the value is not a valid " + column.type() + ", as the tap's schema says it is.");
    }
}
