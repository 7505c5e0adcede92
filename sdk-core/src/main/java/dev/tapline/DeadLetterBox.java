package dev.tapline;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.data.Type;
import dev.tapline.internal.engine.job.BadRecords;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.text.Digests;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** One run's dead letters: turns bad records into rows that any target can hold, and delivers them in batches. */
final class DeadLetterBox implements BadRecords {
    /** At three bytes a character, this fits the longest VARCHAR. */
    private static final int PART_LENGTH = 20_000;

    private static final long MOST_WAITING_CHARACTERS = 4_000_000;
    private static final int CHARACTERS_A_ROW = 200;
    private static final Pattern UNSTORABLE = Pattern.compile("[\\x00\\p{Cs}]");

    private final Schema schema;
    private final long limit;
    private final Job job;
    private final Target target;
    private final List<Row> waiting = new ArrayList<>();
    private String pipeline = RunId.NO_PIPELINE;
    private long characters;

    DeadLetterBox(String stream, long limit, Job job, Target target) {
        this.schema = Schema.of(
                stream,
                Column.of("id", Type.TEXT),
                Column.of("rejected_at", Type.TIMESTAMP),
                Column.of("stream", Type.TEXT),
                Column.of("source", Type.TEXT),
                Column.of("line", Type.INTEGER),
                Column.of("column", Type.TEXT),
                Column.of("reason", Type.TEXT),
                Column.of("part", Type.INTEGER),
                Column.of("record", Type.TEXT));
        this.limit = limit;
        this.job = job;
        this.target = target;
    }

    @Override
    public void accept(BadRecord bad, long number) {
        if (number > limit) {
            flush();
            throw new DataException(
                    "More than " + limit + " bad records, which is the limit of dead letters. The next is in " + bad
                            + "\nMend the source, or raise the limit.");
        }
        String record = storable(bad.values().toString());
        String id = Digests.hex(32, bad.stream(), bad.source(), Long.toString(bad.line()), record);
        Instant now = job.host().clock().instant().truncatedTo(ChronoUnit.MILLIS);
        for (int start = 0, part = 1; start < record.length(); part++) {
            int end = Math.min(record.length(), start + PART_LENGTH);
            end -= Character.isHighSurrogate(record.charAt(end - 1)) ? 1 : 0;
            waiting.add(Row.of(
                    schema,
                    id,
                    now,
                    storable(bad.stream()),
                    storable(bad.source()),
                    bad.line() == 0 ? null : bad.line(),
                    storable(bad.column()),
                    storable(bad.reason()),
                    part,
                    record.substring(start, end)));
            start = end;
        }
        characters += record.length() + CHARACTERS_A_ROW;
        if (characters >= MOST_WAITING_CHARACTERS) {
            flush();
        }
    }

    @Override
    public void flush() {
        if (waiting.isEmpty()) {
            return;
        }
        try {
            deliver(List.copyOf(waiting));
        } catch (TaplineException e) {
            // Not as a transient error, whose retries are used up, nor as a fault of the rows being loaded.
            throw new TaplineException(
                    "Cannot store the dead letters, so the run stops short of their records: " + e.getMessage(), e);
        }
        restart();
    }

    @Override
    public void restart() {
        waiting.clear();
        characters = 0;
    }

    @Override
    public Optional<TwoPhaseTarget> target() {
        return target instanceof TwoPhaseTarget staging ? Optional.of(staging) : Optional.empty();
    }

    @Override
    public void stageAs(String id) {
        pipeline = id;
    }

    private void deliver(List<Row> rows) {
        if (target instanceof TwoPhaseTarget twoPhase) {
            // Not as a sync, which without a state tells the target that every run sends these same rows.
            Delivery delivery = new Delivery(twoPhase, schema, job.retry(), pipeline);
            try {
                delivery.commit(List.of(job.retry().call(() -> delivery.stage(rows), fault -> {})));
            } finally {
                delivery.abort();
            }
        } else {
            Sync.from(Taps.of(schema, rows)).to(target).withRetry(job.retry()).run();
        }
    }

    /** Writes NUL and lone surrogates, which may be why the record is here, as JSON escapes. */
    private static String storable(String text) {
        return UNSTORABLE
                .matcher(text)
                .replaceAll(found -> String.format(
                        Locale.ROOT, "\\\\u%04x", (int) found.group().charAt(0)));
    }
}
