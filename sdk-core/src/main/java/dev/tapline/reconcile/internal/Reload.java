package dev.tapline.reconcile.internal;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.Batch;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.engine.Amendment;
import dev.tapline.internal.engine.Revisit;
import dev.tapline.reconcile.Backfill;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.internal.LoadedFiles;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** Loads part of a stream again, in place of that part's rows and in one commit. */
public final class Reload {

    private final Revisit revisit;
    private final Backfill what;
    private final CatalogStream stream;
    private final Schema output;
    private final TwoPhaseTarget.Contents table;

    /** Refuses what cannot be done. */
    public Reload(Revisit revisit, Backfill what) {
        this.revisit = revisit;
        this.what = what;
        this.stream = revisit.streams(List.of(what.stream())).get(0);
        this.output = revisit.output(stream);
        if (revisit.job().replaces()) {
            throw refusal("each load of this target replaces the whole table. Sync, or use another mode.");
        } else if (!revisit.job().canRemove(Scope.Kind.RANGE)) {
            throw refusal(
                    "this target only adds rows, so they would repeat. To add just those that it lacks, use Sync.repair.");
        }
        this.table = revisit.attempt(() -> revisit.contents(stream, output));
        revisit.check(stream, output);
    }

    public Schema output() {
        return output;
    }

    /** Describes the rows that would go, for a dry run. */
    public List<String> deletions() {
        String start = "Of stream " + output.stream() + ": ";
        if (what instanceof Backfill.Range range) {
            Scope.Range scope = scope(range);
            return List.of(start + "its source's rows with " + scope.column() + " from " + scope.from() + " to before "
                    + scope.to() + ", of which there are "
                    + survey(revisit, scope).tableRows());
        }
        List<String> files = revisit.attempt(() -> plan(upserts())).files();
        return upserts()
                ? List.of()
                : files.stream()
                        .map(file -> start + "the earlier rows of " + file)
                        .toList();
    }

    public void run(Amendment amendment) {
        if (what instanceof Backfill.Range range) {
            Scope.Range scope = scope(range);
            RangeSurvey survey = survey(amendment.reading(), scope);
            Revisit.Read read =
                    revisit.attempt(() -> revisit.read(survey.plan(), revisit.target()::open, survey::toLoad));
            // The part without rows tells the target which of its columns the scope means.
            Revisit.Read whole = whole(read).steps().isEmpty()
                    ? amendment.stage(stream, rows -> rows.accept(Batch.of(output, List.of())))
                    : read;
            amendment.commit(stream, List.of(scope), whole, revisit.state());
            return;
        }
        Revisit.Read read = whole(revisit.attempt(() -> {
            LoadedFiles.Plan plan = plan(upserts());
            return revisit.read(
                    plan.splits(),
                    revisit.target()::open,
                    upserts() ? keysOfTheFiles(amendment.reading()) : UnaryOperator.identity());
        }));
        if (read.marks().isEmpty()) {
            amendment.warn("Nothing was loaded: none of the files that stream " + stream.name()
                    + " has now is known to have had bad records.");
        } else {
            amendment.commit(stream, List.of(), read, revisit.job().tap().advance(revisit.state(), read.marks()));
        }
    }

    private Scope.Range scope(Backfill.Range range) {
        String key = stream.replicationKey()
                .filter(any -> stream.replication() == Replication.INCREMENTAL)
                .orElseThrow(() ->
                        refusal("it has no replication key, and so no range. Of a stream of files, name a file."));
        String column = revisit.outputName(stream, key);
        Type.Kind kind = output.indexOf(column) < 0
                ? Type.Kind.TEXT
                : output.column(column).type().kind();
        if (!Set.of(Type.Kind.INTEGER, Type.Kind.DATE, Type.Kind.TIMESTAMP).contains(kind)) {
            throw refusal("its replication key " + key
                    + " does not reach the table as an integer, a date or a timestamp, so the rows of a range"
                    + " cannot be found there. Use Sync.repair.");
        } else if (!upserts() && !revisit.isDigested(stream)) {
            throw refusal(
                    "the table has no key and would not know this tap's rows again, so a later sync could repeat them. Use Sync.repair.");
        }
        Type type = Type.of(kind);
        Object from = bound(type, range.from());
        Object to = bound(type, range.to());
        if (Values.compare(from, to) >= 0) {
            throw refusal("the range from " + range.from() + " to " + range.to()
                    + " is empty. Its end is not included, and must be after its start.");
        }
        return new Scope.Range(column, type, Values.text(from), Values.text(to));
    }

    private Object bound(Type type, Object given) {
        Object value = Casts.to(type, given instanceof ZonedDateTime time ? time.toInstant() : given);
        if (value == null) {
            throw refusal(given + " is no " + type + ", which its replication key is. Write it like "
                    + (type.equals(Type.INTEGER)
                            ? "1000."
                            : type.equals(Type.DATE) ? "2024-02-01." : "2024-02-01 or 2024-02-01T09:30:00Z."));
        }
        return value;
    }

    private RangeSurvey survey(Revisit reading, Scope.Range scope) {
        return reading.attempt(() -> {
            RangeSurvey survey = new RangeSurvey(reading, stream, scope);
            survey.objection().ifPresent(objection -> {
                throw refusal(objection);
            });
            return survey;
        });
    }

    private LoadedFiles.Plan plan(boolean withLaterFiles) {
        if (!(revisit.job().tap() instanceof LoadedFiles files)) {
            throw refusal("it is not read from files. Give a range of its replication key.");
        } else if (revisit.job().store().isEmpty()) {
            throw refusal("only a state knows which files were loaded. Add Sync.withState(...).");
        }
        LoadedFiles.Plan plan = files.planReload(
                stream,
                revisit.state(),
                what instanceof Backfill.File file ? Optional.of(file.key()) : Optional.empty(),
                withLaterFiles);
        boolean mayUndo = withLaterFiles && table.newestBy().isEmpty();
        if (mayUndo && plan.gone() > 0) {
            throw refusal(
                    plan.gone()
                            + " file(s) that were loaded later are no longer there or were overwritten, so it might undo their updates."
                            + " Put them back, or deliver the rows in a new file. If a changed file is always a correction, set on_changed_file: replace.");
        } else if (mayUndo && !plan.interleaved().isEmpty()) {
            throw refusal(plan.interleaved().get(0)
                    + " grew after later files were loaded, so it might undo their updates. Use Sync.repair.");
        }
        return plan;
    }

    /**
     * Later files may have updated the files' keys, so their records of those keys follow again. One that only shares a
     * key's digest does no harm.
     */
    private UnaryOperator<Batch> keysOfTheFiles(Revisit reading) {
        KeyDigests digests = new KeyDigests(output, table);
        long[] wanted = reading.attempt(() -> {
            LongStream.Builder found = LongStream.builder();
            reading.look(
                    plan(false).splits(),
                    batch -> LongStream.of(digests.of(batch)).forEach(found));
            return found.build().sorted().toArray();
        });
        return batch -> {
            long[] keys = digests.of(batch);
            return Columns.filter(batch, row -> Arrays.binarySearch(wanted, keys[row]) >= 0);
        };
    }

    private boolean upserts() {
        return revisit.target().upserts(output);
    }

    private Revisit.Read whole(Revisit.Read read) {
        read.incomplete().ifPresent(reason -> {
            throw new DataException("Cannot backfill stream " + stream.name()
                    + ", so nothing was changed. The read was not whole: " + reason);
        });
        return read;
    }

    private ConfigException refusal(String reason) {
        return new ConfigException("Cannot backfill stream " + stream.name() + ": " + reason);
    }
}
