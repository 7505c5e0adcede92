package dev.tapline;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.internal.engine.commit.Journal;
import dev.tapline.internal.engine.progress.Observer;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.memory.MemoryTap;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Checklist;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.StateStore;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The syncs of awkward values by which a check tries a target. Each builds on the last, so a failure ends them. */
final class TrialLoads {
    static final String AWKWARD_TEXT = "\"a\",'b'|c\\d\te\r\nf é 東京 😀";

    private final Checklist checklist;
    private final TwoPhaseTarget target;
    private final Checklist.Trial trial;
    private final RetryPolicy retry;
    private final StateStore store = StateStores.memory();
    private final Schema schema;

    TrialLoads(Checklist checklist, TwoPhaseTarget target, Checklist.Trial trial, RetryPolicy retry) {
        this.checklist = checklist;
        this.target = target;
        this.trial = trial;
        this.retry = retry;
        Schema columns = Schema.of(
                checklist.scratchName(),
                Column.of("id", Type.INTEGER),
                Column.of("note", Type.TEXT),
                Column.of("amount", Type.decimal(12, 4)),
                Column.of("order", Type.INTEGER),
                Column.of("ratio", Type.DOUBLE),
                Column.of("flag", Type.BOOLEAN),
                Column.of("day", Type.DATE),
                Column.of("moment", Type.TIMESTAMP),
                Column.of("document", Type.JSON));
        this.schema = trial.keyed() ? columns.withKey("id") : columns;
    }

    boolean run() {
        try {
            List<Row> rows = awkwardRows();
            boolean passed = attempt(
                            "load awkward values into " + trial.place(),
                            () -> sync(rows).runAsTrial())
                    && trial.verifier()
                            .map(verifier -> checklist.attempt("read them back", "", () -> verifier.accept(rows)))
                            .orElse(true)
                    && attempt(secondStep(), () -> sync(laterRows()).runAsTrial())
                    && (!target.removable().contains(Scope.Kind.WHOLE_SOURCE)
                            || attempt(
                                    "replace its rows",
                                    () -> sync(rows).rebuild().runAsTrial()));
            if (!passed) {
                checklist.skip("any later kind of load", "it builds on the step that failed");
            } else if (trial.verifier().isEmpty()) {
                checklist.skip("read the values back", "this target only writes");
            }
            return passed;
        } finally {
            if (!store.load().id().isEmpty()) {
                checklist.remove("what the loads staged", trial.needs(), this::discard);
            }
        }
    }

    private boolean attempt(String step, Runnable work) {
        return checklist.attempt(step, trial.needs(), work);
    }

    private Sync sync(List<Row> rows) {
        return Sync.from(new MemoryTap(rows.get(0).schema(), rows))
                .to(target)
                .withState(store)
                .withRetry(retry);
    }

    /** A run only warns if it cannot clear up, and keeps what a pending commit needs. */
    private void discard() {
        Journal journal = new Journal(Optional.of(store), retry, new RunStatistics(Observer.NONE));
        target.leftovers(journal.pipeline()).forEach(target::discard);
    }

    private List<Row> awkwardRows() {
        return List.of(
                Row.of(
                        schema,
                        1L,
                        AWKWARD_TEXT,
                        new BigDecimal("-99999999.9999"),
                        Long.MIN_VALUE,
                        1.0e-300,
                        true,
                        LocalDate.of(1900, 1, 1),
                        Instant.parse("1969-12-31T23:59:59.999999Z"),
                        Json.object().with("text", AWKWARD_TEXT)),
                Row.of(
                        schema,
                        2L,
                        "\\N",
                        new BigDecimal("0.0001"),
                        Long.MAX_VALUE,
                        -0.1,
                        false,
                        LocalDate.of(9999, 12, 31),
                        Instant.parse("2038-01-19T03:14:08Z"),
                        Json.object()),
                sparse(schema, 3, "NULL"),
                sparse(schema, 4, ""),
                sparse(schema, 5, null));
    }

    private String secondStep() {
        return (target.upserts(schema) ? "upsert and delete rows" : "load again")
                + (trial.reshaped() ? ", with new and wider columns" : "");
    }

    private List<Row> laterRows() {
        Schema later = trial.reshaped()
                ? schema.with(Column.of("amount", Type.decimal(14, 5))).with(Column.of("added", Type.TEXT))
                : schema;
        List<Row> rows = new ArrayList<>(
                List.of(sparse(later, 1, trial.reshaped() ? "é".repeat(2_000) : "changed"), sparse(later, 6, "new")));
        if (target.appliesDeletes(later)) {
            rows.add(sparse(later, 2, null).asDelete());
        }
        return rows;
    }

    private static Row sparse(Schema schema, long id, @Nullable String note) {
        @Nullable Object[] values = new Object[schema.columns().size()];
        values[0] = id;
        values[1] = note;
        return Row.of(schema, values);
    }
}
