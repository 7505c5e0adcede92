package dev.tapline.internal.engine.progress;

import dev.tapline.spi.TableChanges;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What became of the rows that were read, by the stream's name at the tap. Not thread-safe. */
public final class Counts implements Serializable {
    /** What is counted. All but the bytes are rows. */
    public enum Count {
        READ,
        WRITTEN,
        REJECTED,
        FILTERED,
        SKIPPED,
        BYTES
    }

    /** One stream's counts. */
    public record OfStream(Map<Count, Long> numbers, Set<String> sources, Map<String, Long> readAsNull)
            implements Serializable {
        public long get(Count count) {
            return numbers.getOrDefault(count, 0L);
        }
    }

    private final Map<String, OfStream> streams = new LinkedHashMap<>();
    private final Map<String, TableChanges> tables = new HashMap<>();
    private final Map<String, String> incomplete = new LinkedHashMap<>();

    public Map<String, OfStream> streams() {
        return Collections.unmodifiableMap(streams);
    }

    public Optional<TableChanges> table(String stream) {
        return Optional.ofNullable(tables.get(stream));
    }

    /** Returns the first reason, by stream, why a read was not whole. */
    public Map<String, String> incomplete() {
        return Collections.unmodifiableMap(incomplete);
    }

    public long total(Count count) {
        return streams.values().stream().mapToLong(stream -> stream.get(count)).sum();
    }

    public void add(String stream, Count count, long more) {
        of(stream).numbers.merge(count, more, Long::sum);
    }

    public void read(String stream, long rows, String source) {
        add(stream, Count.READ, rows);
        if (!source.isEmpty()) {
            of(stream).sources.add(source);
        }
    }

    public void readAsNull(String stream, String column, long cells) {
        of(stream).readAsNull.merge(column, cells, Long::sum);
    }

    public void notWhole(String stream, String reason) {
        incomplete.putIfAbsent(stream, reason);
    }

    /** Takes rows that were staged, and then not needed or not wanted, off those written. */
    public void skipped(String stream, long rows) {
        add(stream, Count.WRITTEN, -rows);
        add(stream, Count.SKIPPED, rows);
    }

    /** Enters what a load did to the stream's table. */
    public void changed(String stream, TableChanges more) {
        tables.merge(stream, more, TableChanges::plus);
        skipped(stream, more.leftOut());
    }

    public void addAll(Counts other) {
        other.streams.forEach((stream, more) -> {
            more.numbers.forEach((count, number) -> add(stream, count, number));
            of(stream).sources.addAll(more.sources);
            more.readAsNull.forEach((column, cells) -> readAsNull(stream, column, cells));
        });
        other.tables.forEach((stream, more) -> tables.merge(stream, more, TableChanges::plus));
        other.incomplete.forEach(this::notWhole);
    }

    private OfStream of(String stream) {
        return streams.computeIfAbsent(
                stream, name -> new OfStream(new HashMap<>(), new LinkedHashSet<>(), new HashMap<>()));
    }
}
