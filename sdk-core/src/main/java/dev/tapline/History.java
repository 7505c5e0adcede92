package dev.tapline;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.spi.TableChanges;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The reports of a pipeline's recent runs, newest first, in the store beside its state. No run depends on them. */
final class History {
    private static final Logger LOG = LoggerFactory.getLogger(Sync.class);
    private static final StoredFormat FORMAT = new StoredFormat("history of runs", 1);
    private static final int MOST_RUNS = 100;
    private static final int MOST_CHARS = 500_000;
    private static final int MOST_FILES = 1_000;
    private static final int MOST_IDLE_STREAMS = 20;
    private static final int MOST_MESSAGES = 10;
    private static final int LONGEST_MESSAGE = 2_000;
    private static final int ATTEMPTS = 5;

    /** What is kept of a report, with its times in milliseconds. */
    private record Entry(
            String runId,
            Instant startedAt,
            SyncReport.Outcome outcome,
            Optional<String> error,
            List<SyncReport.StreamReport> streams,
            long recoveredRows,
            int commits,
            int retries,
            long elapsed,
            List<Long> waits,
            List<String> schemaChanges,
            List<String> warnings) {}

    private final StateStore store;

    History(StateStore store) {
        this.store = store;
    }

    List<SyncReport> reports() {
        try {
            return runs(store.load()).stream()
                    .map(run -> report(RecordJson.read(run, Entry.class)))
                    .toList();
        } catch (DataException | DateTimeException | IndexOutOfBoundsException e) {
            throw damaged(e);
        }
    }

    /** Adds a report, in place of any earlier one of its run. A failure is only logged. */
    void record(SyncReport report) {
        try {
            Json entry = RecordJson.write(entry(report));
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                SavedState saved = store.load();
                State next = new State(FORMAT.stamp().with("runs", with(runs(saved), entry)));
                if (store.compareAndSet(saved.next(report.runId(), next, Optional.empty()))) {
                    return;
                }
            }
            LOG.warn("This run is not in the history, which other runs kept changing");
        } catch (RuntimeException e) {
            LOG.warn("This run is not in the history. {}", (e instanceof DataException ? damaged(e) : e).getMessage());
        }
    }

    /** Returns a failure's message if it is Tapline's own. Any other may quote a value that is to be hidden. */
    static String describe(Throwable failure) {
        boolean own = failure instanceof TaplineException
                || failure instanceof CancellationException
                || failure instanceof OutOfMemoryError;
        return own && failure.getMessage() != null
                ? failure.getMessage()
                : failure.getClass().getName();
    }

    private static List<Json> runs(SavedState saved) {
        Json.Obj json = saved.state().json();
        return json.members().isEmpty() ? List.of() : FORMAT.open(json).listAt("runs");
    }

    /** A run keeps the place that it got when it began, and the oldest make room. */
    private static List<Json> with(List<Json> earlier, Json entry) {
        List<Json> runs = new ArrayList<>(earlier);
        int place = runs.stream().map(History::id).toList().indexOf(id(entry));
        if (place < 0) {
            runs.add(0, entry);
        } else {
            runs.set(place, entry);
        }
        int kept = 1;
        long chars = runs.get(0).toString().length();
        while (kept < Math.min(MOST_RUNS, runs.size())
                && (chars += runs.get(kept).toString().length()) <= MOST_CHARS) {
            kept++;
        }
        return runs.subList(0, kept);
    }

    private static Json id(Json run) {
        return run.asObject().get("run_id");
    }

    private static Entry entry(SyncReport report) {
        List<String> warnings = new ArrayList<>(shortened(report.warnings()));
        List<SyncReport.StreamReport> streams = report.streams().stream()
                .filter(stream -> report.streams().size() <= MOST_IDLE_STREAMS || !isIdle(stream))
                .toList();
        long withFiles =
                streams.stream().filter(stream -> !stream.sources().isEmpty()).count();
        long files =
                streams.stream().mapToLong(stream -> stream.sources().size()).sum();
        int share = (int) (files <= MOST_FILES ? MOST_FILES : Math.max(1, MOST_FILES / withFiles));
        if (files > MOST_FILES) {
            warnings.add(
                    "The run read " + files + " files, and the history names only the last " + share + " of a stream");
        }
        SyncReport.Waits waits = report.waits();
        return new Entry(
                report.runId(),
                report.startedAt(),
                report.outcome(),
                report.error().map(History::shortened),
                streams.stream().map(stream -> withLastSources(stream, share)).toList(),
                report.recoveredRows(),
                report.commits(),
                report.retries(),
                report.elapsed().toMillis(),
                Stream.of(waits.tap(), waits.transforms(), waits.target())
                        .map(Duration::toMillis)
                        .toList(),
                shortened(report.schemaChanges()),
                warnings);
    }

    private static SyncReport report(Entry run) {
        List<Duration> waits = run.waits().stream().map(Duration::ofMillis).toList();
        return new SyncReport(
                run.runId(),
                run.startedAt(),
                run.outcome(),
                run.error(),
                run.streams(),
                run.recoveredRows(),
                run.commits(),
                run.retries(),
                Duration.ofMillis(run.elapsed()),
                new SyncReport.Waits(waits.get(0), waits.get(1), waits.get(2)),
                run.schemaChanges(),
                run.warnings(),
                State.EMPTY,
                Optional.empty());
    }

    private static boolean isIdle(SyncReport.StreamReport stream) {
        return stream.read() == 0 && stream.table().orElse(TableChanges.NONE).equals(TableChanges.NONE);
    }

    private static SyncReport.StreamReport withLastSources(SyncReport.StreamReport stream, int most) {
        List<String> sources = stream.sources();
        return new SyncReport.StreamReport(
                stream.name(),
                stream.read(),
                stream.written(),
                stream.rejected(),
                stream.filtered(),
                stream.skipped(),
                stream.table(),
                stream.bytes(),
                sources.subList(Math.max(0, sources.size() - most), sources.size()),
                stream.readAsNull());
    }

    private static List<String> shortened(List<String> messages) {
        return Stream.concat(
                        messages.stream().limit(MOST_MESSAGES).map(History::shortened),
                        Stream.of("And " + (messages.size() - MOST_MESSAGES) + " more")
                                .filter(more -> messages.size() > MOST_MESSAGES))
                .toList();
    }

    private static String shortened(String message) {
        return message.length() <= LONGEST_MESSAGE ? message : message.substring(0, LONGEST_MESSAGE) + "...";
    }

    private DataException damaged(RuntimeException cause) {
        return new DataException(
                "The history in " + store.location()
                        + " is damaged. No run depends on it: delete it to start a new one.",
                cause);
    }
}
