package dev.tapline.internal.engine.progress;

import dev.tapline.spi.TableChanges;
import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What became of the rows that were read, by the stream's name at the tap. Not thread-safe. */
public final class Counts implements Serializable {
    /** One stream's counts. */
    public static final class OfStream implements Serializable {
        private long read;
        private long written;
        private long rejected;
        private long filtered;
        private long skipped;
        private long bytes;
        private @Nullable TableChanges table;
        private final Set<String> sources = new LinkedHashSet<>();
        private final Map<String, Long> readAsNull = new LinkedHashMap<>();

        public long read() {
            return read;
        }

        public long written() {
            return written;
        }

        public long rejected() {
            return rejected;
        }

        public long filtered() {
            return filtered;
        }

        public long skipped() {
            return skipped;
        }

        public Optional<TableChanges> table() {
            return Optional.ofNullable(table);
        }

        public long bytes() {
            return bytes;
        }

        public List<String> sources() {
            return List.copyOf(sources);
        }

        public Map<String, Long> readAsNull() {
            return Map.copyOf(readAsNull);
        }
    }

    private final Map<String, OfStream> streams = new LinkedHashMap<>();

    public Map<String, OfStream> streams() {
        return Collections.unmodifiableMap(streams);
    }

    public void read(String stream, long rows, String source) {
        OfStream counts = of(stream);
        counts.read += rows;
        if (!source.isEmpty()) {
            counts.sources.add(source);
        }
    }

    public void written(String stream, long rows) {
        of(stream).written += rows;
    }

    public long total(ToLongFunction<OfStream> count) {
        return streams.values().stream().mapToLong(count).sum();
    }

    public void bytes(String stream, long bytes) {
        of(stream).bytes += bytes;
    }

    public void rejected(String stream) {
        of(stream).rejected++;
    }

    public void filtered(String stream, long rows) {
        of(stream).filtered += rows;
    }

    public void skippedByTap(String stream, long lines) {
        of(stream).skipped += lines;
    }

    public void readAsNull(String stream, String column, long cells) {
        of(stream).readAsNull.merge(column, cells, Long::sum);
    }

    /** Takes rows that were staged, and then not needed or not wanted, off those written. */
    public void skipped(String stream, long rows) {
        of(stream).written -= rows;
        of(stream).skipped += rows;
    }

    public void changed(String stream, TableChanges more) {
        OfStream counts = of(stream);
        counts.table = counts.table().orElse(TableChanges.NONE).plus(more);
    }

    public void add(Counts other) {
        other.streams.forEach((stream, more) -> {
            OfStream counts = of(stream);
            counts.read += more.read;
            counts.written += more.written;
            counts.rejected += more.rejected;
            counts.filtered += more.filtered;
            counts.skipped += more.skipped;
            more.table().ifPresent(changes -> changed(stream, changes));
            counts.bytes += more.bytes;
            counts.sources.addAll(more.sources);
            more.readAsNull.forEach((column, cells) -> readAsNull(stream, column, cells));
        });
    }

    private OfStream of(String stream) {
        return streams.computeIfAbsent(stream, name -> new OfStream());
    }
}
