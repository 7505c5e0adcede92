package dev.tapline.internal.engine;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.internal.engine.commit.Pending;
import dev.tapline.internal.engine.progress.Meter;
import dev.tapline.spi.Load;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one attempt at a split sends back from a cluster.
 *
 * @param destinations the names under which streams are loaded, by their names at the tap
 * @param failure what ended the attempt early, if anything
 */
record SplitResult(
        List<SentSegment> segments,
        Map<String, String> destinations,
        List<BadRecord> badRecords,
        List<String> warnings,
        long rowsRead,
        long weight,
        Map<Meter.Side, Duration> spent,
        @Nullable RuntimeException failure)
        implements Serializable {

    /** A segment whose steps travel in the form that a pending commit gives them. */
    record SentSegment(Segment withoutEntries, List<Schema> schemas, List<String> sources, List<Json> steps)
            implements Serializable {
        static SentSegment of(Segment segment) {
            List<Load.Step> steps =
                    segment.entries().stream().map(Segment.Entry::step).toList();
            List<Schema> schemas = steps.stream()
                    .flatMap(step -> step instanceof Load.Part part ? Stream.of(part.schema()) : Stream.empty())
                    .distinct()
                    .toList();
            return new SentSegment(
                    segment.withEntries(List.of()),
                    schemas,
                    segment.entries().stream().map(Segment.Entry::source).toList(),
                    steps.stream().map(step -> Pending.toJson(step, schemas)).toList());
        }

        Segment toSegment(UnaryOperator<Schema> shared) {
            List<Schema> known = schemas.stream().map(shared).toList();
            return withoutEntries.withEntries(IntStream.range(0, steps.size())
                    .mapToObj(i -> new Segment.Entry(
                            sources.get(i), Pending.step(steps.get(i).asObject(), known)))
                    .toList());
        }
    }
}
