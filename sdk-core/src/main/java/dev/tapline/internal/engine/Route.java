package dev.tapline.internal.engine;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.data.Type;
import dev.tapline.spi.Replan;
import dev.tapline.spi.Transform;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way from one of a tap's schemas to the target: select columns, transform, and insist on the key. */
final class Route {
    private final Schema input;
    private final Schema output;
    private final Optional<UnaryOperator<Row>> selection;
    private final Optional<Transform.RowFunction> function;
    private final Optional<Transform> transform;
    private final int[] key;
    private final Optional<RowDigests> digests;

    /** With a salt, each row is tagged with a digest of its selected values, as the tap sent them. */
    Route(
            Schema input,
            Optional<CatalogStream> entry,
            Optional<Transform> transform,
            Function<Schema, Optional<String>> saltForOutput) {
        Schema selected = entry.map(e -> input.keep(name -> input.key().contains(name) || e.isSelected(name)))
                .orElse(input);
        Optional<Transform.Bound> bound = transform.map(t -> t.bind(selected));
        this.input = input;
        this.transform = transform;
        this.output = bound.map(Transform.Bound::output).orElse(selected);
        this.selection = entry.flatMap(e -> selection(input, selected, e));
        this.function = bound.map(Transform.Bound::function);
        this.key = output.key().stream().mapToInt(output::indexOf).toArray();
        this.digests = saltForOutput.apply(output).map(salt -> new RowDigests(selected, salt));
    }

    boolean accepts(Schema schema) {
        return input.equals(schema);
    }

    Schema output() {
        return output;
    }

    Batch apply(Batch batch, Consumer<BadRecord> rejects) {
        boolean changesRows = selection.isPresent() || function.isPresent();
        if (!changesRows && key.length == 0 && digests.isEmpty()) {
            return batch;
        }
        List<Row> rows = new ArrayList<>(batch.rows().size());
        List<String> tags = new ArrayList<>();
        for (Row read : batch.rows()) {
            Row selected = selection.isPresent() ? selection.get().apply(read) : read;
            Row row = function.isPresent() ? transformed(selected, batch, rejects) : selected;
            if (row != null && hasKey(row, batch, rejects)) {
                rows.add(row);
                digests.ifPresent(digest -> tags.add(digest.of(selected)));
            }
        }
        return !changesRows && tags.isEmpty() && rows.size() == batch.rows().size()
                ? batch
                : new Batch(output, rows, batch.source(), batch.version(), tags);
    }

    private @Nullable Row transformed(Row row, Batch batch, Consumer<BadRecord> rejects) {
        try {
            return function.orElseThrow().apply(row);
        } catch (RuntimeException e) {
            boolean endsThePass =
                    e instanceof TaplineException || e instanceof CancellationException || e instanceof Replan;
            if (endsThePass && !(e instanceof DataException)) {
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

    private static Optional<UnaryOperator<Row>> selection(Schema input, Schema selected, CatalogStream entry) {
        int[] from = selected.names().stream().mapToInt(input::indexOf).toArray();
        List<Optional<UnaryOperator<Json>>> nested = selected.columns().stream()
                .map(column -> column.type().equals(Type.JSON)
                        ? entry.nestedSelection(column.name())
                        : Optional.<UnaryOperator<Json>>empty())
                .toList();
        if (selected.equals(input) && nested.stream().allMatch(Optional::isEmpty)) {
            return Optional.empty();
        }
        return Optional.of(row -> {
            Row.Builder kept = Row.builder(selected);
            for (int i = 0; i < from.length; i++) {
                Object value = row.get(from[i]);
                if (value instanceof Json json && nested.get(i).isPresent()) {
                    kept.set(i, nested.get(i).get().apply(json));
                } else if (!row.isAbsent(from[i])) {
                    kept.set(i, value);
                }
            }
            return kept.build(row.line());
        });
    }
}
