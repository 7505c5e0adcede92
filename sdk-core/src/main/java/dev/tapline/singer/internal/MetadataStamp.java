package dev.tapline.singer.internal;

import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.spi.Transform;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds the {@code _sdc_} columns to the rows of one schema. */
public final class MetadataStamp {
    private static final Column DELETED_AT = DeletedAt.COLUMN;

    private static final Column EXTRACTED_AT = Column.of("_sdc_extracted_at", Type.TIMESTAMP);
    private static final Column RECEIVED_AT = Column.of("_sdc_received_at", Type.TIMESTAMP);
    private static final Column BATCHED_AT = Column.of("_sdc_batched_at", Type.TIMESTAMP);
    private static final Column SEQUENCE = Column.of("_sdc_sequence", Type.INTEGER);
    private static final Column TABLE_VERSION = Column.of("_sdc_table_version", Type.INTEGER);
    private static final Column SYNC_STARTED_AT = Column.of("_sdc_sync_started_at", Type.INTEGER);

    private final Schema input;
    private final Schema output;
    private final Optional<Instant> syncStarted;

    /** Without {@code syncStarted}, the columns that only a Singer message can fill are left out. */
    MetadataStamp(Schema input, Optional<Instant> syncStarted) {
        List<Column> added = new ArrayList<>(List.of(EXTRACTED_AT, RECEIVED_AT, BATCHED_AT, DELETED_AT, SEQUENCE));
        if (syncStarted.isPresent()) {
            added.addAll(List.of(TABLE_VERSION, SYNC_STARTED_AT));
        }
        added.removeIf(column -> input.indexOf(column.name()) >= 0);
        this.input = input;
        this.output = new Schema(
                input.stream(),
                Stream.concat(input.columns().stream(), added.stream()).toList(),
                input.key());
        this.syncStarted = syncStarted;
    }

    /** Stamps rows that no Singer message brought. */
    public static Transform.Bound bind(Schema input) {
        MetadataStamp columns = new MetadataStamp(input, Optional.empty());
        return new Transform.Bound(columns.output, row -> columns.stamp(row, OptionalLong.empty(), Optional.of(now())));
    }

    boolean accepts(Schema schema) {
        return input.equals(schema);
    }

    Schema output() {
        return output;
    }

    Row stamp(Row row, OptionalLong version, Optional<Instant> timeExtracted) {
        Row.Builder stamped = Row.builder(output);
        for (int i = 0; i < input.columns().size(); i++) {
            if (!row.isAbsent(i)) {
                stamped.set(i, row.get(i));
            }
        }
        Instant now = now();
        set(
                stamped,
                EXTRACTED_AT,
                timeExtracted.map(time -> time.truncatedTo(ChronoUnit.MICROS)).orElse(null));
        set(stamped, RECEIVED_AT, now);
        set(stamped, BATCHED_AT, now);
        set(stamped, DELETED_AT, null);
        set(stamped, SEQUENCE, now.toEpochMilli());
        set(stamped, TABLE_VERSION, version.isPresent() ? version.getAsLong() : null);
        set(stamped, SYNC_STARTED_AT, syncStarted.map(Instant::toEpochMilli).orElse(null));
        return stamped.build(row.line());
    }

    private void set(Row.Builder row, Column column, @Nullable Object value) {
        int position = output.indexOf(column.name());
        if (position >= input.columns().size()) {
            row.set(position, value);
        }
    }

    // Warehouses keep microseconds, and more digits would make a bad record.
    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MICROS);
    }
}
