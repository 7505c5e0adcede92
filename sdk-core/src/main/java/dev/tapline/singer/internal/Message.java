package dev.tapline.singer.internal;

import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.state.State;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A Singer message, in typed form. */
public sealed interface Message {
    /** SCHEMA: the shape of the stream's records from here on. */
    record SchemaMessage(Schema schema) implements Message {}

    /**
     * RECORD: one row, as its place among others. Its schema is the last one sent, or a wider one where the record did not
     * fit that.
     */
    record RecordMessage(
            Schema schema, List<Row> among, int index, OptionalLong version, Optional<Instant> timeExtracted)
            implements Message {
        public RecordMessage(Row row, OptionalLong version, Optional<Instant> timeExtracted) {
            this(row.schema(), List.of(row), 0, version, timeExtracted);
        }

        public Row row() {
            return among.get(index);
        }
    }

    /** STATE: where to resume once every earlier record is stored. */
    record StateMessage(State state) implements Message {}

    /** ACTIVATE_VERSION: the stream's table is to hold only the rows of this version. */
    record ActivateVersionMessage(String stream, long version) implements Message {}
}
