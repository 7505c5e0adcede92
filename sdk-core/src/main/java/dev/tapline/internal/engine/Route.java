package dev.tapline.internal.engine;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.spi.Transform;
import dev.tapline.spi.internal.ColumnFunction;
import dev.tapline.spi.internal.Deletes;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.spi.internal.Projection;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way from one of a tap's schemas to the target: select columns, transform, and insist on the key. */
public final class Route {
    private final Schema input;
    private final Schema output;
    private final Optional<Projection> selection;
    private final Optional<Transform.RowFunction> function;
    private final Optional<Transform> transform;
    private final int[] key;
    private final Optional<RowDigests> digests;

    /** With digests, which are asked for by the selected schema and the output, each row gets a tag of the values that the tap sent. */
    Route(Schema input, HiddenColumns hidden, BiFunction<Schema, Schema, Optional<RowDigests>> digestsFor) {
        Schema selected = input.keep(name -> input.key().contains(name) || hidden.isSelected(name));
        this.input = input;
        this.transform = hidden.transform();
        Optional<Transform.Bound> bound = transform.map(steps -> steps.bind(selected));
        this.output = bound.map(Transform.Bound::output).orElse(selected);
        this.selection = selection(input, selected, hidden);
        this.function = bound.map(Transform.Bound::function);
        this.key = output.key().stream().mapToInt(output::indexOf).toArray();
        this.digests = digestsFor.apply(selected, output);
    }

    /** Returns a route that only insists on the key. */
    public static Route direct(Schema schema) {
        return new Route(
                schema, new HiddenColumns(Optional.empty(), Optional.empty()), (selected, output) -> Optional.empty());
    }

    boolean accepts(Schema schema) {
        return input.equals(schema);
    }

    Schema output() {
        return output;
    }

    /** Says whether the transform may leave a row out, or make one of its values from another. */
    boolean weighsRows() {
        return function.filter(each -> !(each instanceof ColumnFunction whole) || whole.filters())
                .isPresent();
    }

    public Batch apply(Batch read, Consumer<BadRecord> rejects) {
        return apply(read, new BitSet(), rejects);
    }

    /** Takes the places of the rows that are known to be updates. */
    Batch apply(Batch read, BitSet updates, Consumer<BadRecord> rejects) {
        Batch selected = selection.map(columns -> columns.apply(read)).orElse(read);
        Batch tagged = digests.map(digest -> selected.withTags(digest.of(Columns.of(selected))))
                .orElse(selected);
        return byColumns(tagged)
                .filter(routed -> hasKeys(routed)
                        && (updates.isEmpty()
                                || routed.rows().size() == read.rows().size()))
                .orElseGet(() -> byRows(tagged, updates, rejects));
    }

    /** Returns nothing if the transform needs rows, or fails on one. */
    private Optional<Batch> byColumns(Batch batch) {
        if (function.isEmpty()) {
            return Optional.of(batch);
        }
        try {
            return function.get() instanceof ColumnFunction whole
                    ? Optional.of(whole.onColumns().apply(batch))
                    : Optional.empty();
        } catch (DataException e) {
            return Optional.empty();
        }
    }

    private boolean hasKeys(Batch batch) {
        for (int position : key) {
            ColumnVector cells = Columns.of(batch).vector(position);
            for (int row = batch.rows().size() - 1; row >= 0; row--) {
                if (!cells.hasValue(row)) {
                    return false;
                }
            }
        }
        return true;
    }

    private Batch byRows(Batch batch, BitSet updates, Consumer<BadRecord> rejects) {
        List<Row> rows = new ArrayList<>(batch.rows().size());
        List<String> tags = new ArrayList<>();
        for (int i = 0; i < batch.rows().size(); i++) {
            Row selected = batch.rows().get(i);
            Row row = function.isPresent() ? transformed(selected, updates.get(i), batch, rejects) : selected;
            if (row != null && hasKey(row, batch, rejects)) {
                rows.add(selected.isDelete() ? row.asDelete() : row);
                if (digests.isPresent()) {
                    tags.add(batch.tags().get(i));
                }
            }
        }
        return new Batch(output, rows, batch.source(), batch.version(), tags);
    }

    /** The destination may have the earlier version of a row whose update is left out, so that one is deleted. */
    private @Nullable Row transformed(Row row, boolean isUpdate, Batch batch, Consumer<BadRecord> rejects) {
        try {
            Row result = function.orElseThrow().apply(row);
            if (result != null || !isUpdate || input.key().isEmpty()) {
                return result;
            }
            Schema ofDelete =
                    row.schema().keep(name -> input.key().contains(name) || LogTap.OF_A_CHANGE.contains(name));
            Row delete = function.orElseThrow()
                    .apply(row.as(ofDelete).as(row.schema()).asDelete());
            return delete == null ? null : delete.asDelete();
        } catch (RuntimeException e) {
            if (Deletes.endsThePass(e)) {
                throw e;
            }
            Json.Obj values = row.toJson();
            Json.Obj shown = transform.orElseThrow().conceal(values);
            // The message of a library's exception may quote a value.
            boolean quotable = e instanceof NullPointerException
                    || shown.members().size() == values.members().size();
            rejects.accept(batch.bad(
                            row,
                            "",
                            e instanceof DataException ? String.valueOf(e.getMessage()) : describe(e, quotable))
                    .withValues(shown));
            return null;
        }
    }

    private static String describe(RuntimeException failure, boolean withMessage) {
        String place = Stream.of(failure.getStackTrace())
                .filter(frame ->
                        frame.getModuleName() == null || !frame.getModuleName().startsWith("java."))
                .filter(frame -> !frame.getClassName().startsWith(Row.class.getPackageName()))
                .findFirst()
                .map(frame -> " at " + frame)
                .orElse("");
        return "a transform threw "
                + (withMessage ? failure : failure.getClass().getName()) + place
                + (failure instanceof NullPointerException
                        ? ". Does it allow for a null value?"
                        : ". Mend it, or the record.");
    }

    private boolean hasKey(Row row, Batch batch, Consumer<BadRecord> rejects) {
        if (function.isPresent() && !row.schema().equals(output)) {
            throw new ConfigException(
                    "The transform of stream " + input.stream() + " promised rows of " + output.columns()
                            + " but returned one of " + row.schema().columns() + " in stream " + row.schema().stream());
        }
        for (int position : key) {
            if (row.get(position) == null) {
                String column = output.columns().get(position).name();
                rejects.accept(batch.bad(row, column, "the key has no value. Fill it in, or choose another key."));
                return false;
            }
        }
        return true;
    }

    private static Optional<Projection> selection(Schema input, Schema selected, HiddenColumns hidden) {
        Projection projection = Projection.byName(input, selected);
        boolean changes = !selected.equals(input);
        for (Column column : selected.columns()) {
            Optional<UnaryOperator<Json>> pruner =
                    column.type().equals(Type.JSON) ? hidden.pruner(column.name()) : Optional.empty();
            pruner.ifPresent(prune -> projection.changing(column.name(), json -> prune.apply((Json) json)));
            changes |= pruner.isPresent();
        }
        return changes ? Optional.of(projection) : Optional.empty();
    }
}
