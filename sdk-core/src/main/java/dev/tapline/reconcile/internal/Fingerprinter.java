package dev.tapline.reconcile.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.Redaction;
import dev.tapline.reconcile.internal.Fingerprint.Side;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the fingerprints of one stream's rows, on both sides. It learns columns as the source shows them. Not thread-safe. */
final class Fingerprinter {

    private static final int LABEL_COLUMNS = 3;
    private static final int LABEL_BYTES = 200;
    private static final char END_OF_VALUE = 0;
    private static final char NO_VALUE = 1;
    private static final int[] NO_CELLS = {};
    /** They tell of the run or of the place where a row was found, and differ from one reading to the next. */
    private static final Pattern OF_THE_RUN = Pattern.compile("_sdc_(?!deleted_at$).*|_tapline_.*");

    private final Function<Schema, TwoPhaseTarget.Contents> tables;
    private final Set<String> ignored;
    private final List<CellDigest> compared = new ArrayList<>();
    private final Set<String> leftOut = new LinkedHashSet<>();
    private final BitSet inKey = new BitSet();
    private final BitSet inLabel = new BitSet();
    private final TextBuffer label = new TextBuffer();
    private Schema schema;
    private boolean deletesMarkedRows;

    // The row in the making.
    private long high;
    private long low;
    private long digest;
    private int[] cells = NO_CELLS;

    Fingerprinter(Schema expected, Function<Schema, TwoPhaseTarget.Contents> tables, Set<String> ignored) {
        this.tables = tables;
        this.ignored = ignored;
        this.schema = expected;
        learnColumns();
    }

    /** Returns every column that the source has shown. */
    Schema schema() {
        return schema;
    }

    /** Returns the columns whose values the table is not meant to have as the source has them. */
    Set<String> leftOut() {
        return leftOut;
    }

    String column(int position) {
        return compared.get(position).name;
    }

    /** Passes on the fingerprint of each row, given where each is in the order and where it is kept. */
    void ofSource(Batch batch, Side side, long firstOrder, IntToLongFunction kept, Consumer<Fingerprint> rows) {
        Schema merged = schema.merge(batch.schema());
        boolean grown = merged.columns().size() > schema.columns().size();
        schema = merged;
        if (grown) {
            learnColumns();
        }
        Columns columns = Columns.of(batch);
        @Nullable ColumnVector[] vectors = new ColumnVector[compared.size()];
        for (int i = 0; i < vectors.length; i++) {
            int position = batch.schema().indexOf(column(i));
            vectors[i] = position < 0 ? null : columns.vector(position);
        }
        int marks =
                deletesMarkedRows || columns.isDeletedAtAdded() ? batch.schema().indexOf(DeletedAt.COLUMN.name()) : -1;
        for (int row = 0; row < columns.size(); row++) {
            begin();
            for (int i = 0; i < vectors.length; i++) {
                ColumnVector vector = vectors[i];
                boolean present = vector != null && !vector.isAbsent(row);
                if (vector != null && present) {
                    add(i, compared.get(i).take(vector, row));
                }
                if (inLabel.get(i)) {
                    addToLabel(vector == null ? null : vector.get(row));
                }
            }
            boolean deletes = columns.isDelete(row)
                    || (marks >= 0 && isMark(columns.vector(marks).get(row)));
            rows.accept(end(
                    deletes && side == Side.SOURCE ? Side.DELETE : side, firstOrder + row, kept.applyAsLong(row), ""));
        }
    }

    /** Passes on the fingerprint of each of the destination's rows that a query finds, and returns their number. */
    long ofDestination(TwoPhaseTarget.Contents.Query query, boolean marksDeletes, Consumer<Fingerprint> rows) {
        Schema read =
                marksDeletes && schema.indexOf(DeletedAt.COLUMN.name()) < 0 ? schema.with(DeletedAt.COLUMN) : schema;
        int marks = read.equals(schema) ? -1 : schema.columns().size();
        int[] positions =
                compared.stream().mapToInt(cell -> read.indexOf(cell.name)).toArray();
        long[] count = {0};
        tables.apply(read).read(query, (values, locator) -> {
            begin();
            for (int i = 0; i < positions.length; i++) {
                add(i, compared.get(i).take(values[positions[i]]));
                if (inLabel.get(i)) {
                    addToLabel(values[positions[i]]);
                }
            }
            Side side = query.ofOthers()
                    ? Side.OTHER_SOURCE
                    : marks >= 0 && isMark(values[marks]) ? Side.DELETE : Side.DESTINATION;
            rows.accept(end(side, count[0]++, -1, locator));
        });
        return count[0];
    }

    /** Returns the values that name a row. The destination may have got some before a transform hid them. */
    Json.Obj label(Fingerprint row, Predicate<String> shown) {
        String[] values = new String(row.label(), UTF_8).split(String.valueOf(END_OF_VALUE), -1);
        int[] columns = inLabel.stream().limit(values.length - 1L).toArray();
        Json.Obj named = Json.object();
        for (int i = 0; i < columns.length; i++) {
            String name = column(columns[i]);
            Object value = values[i].equals(String.valueOf(NO_VALUE))
                    ? null
                    : Objects.requireNonNullElse(Casts.to(schema.column(name).type(), values[i]), values[i]);
            named = named.with(
                    name, row.side() == Side.SOURCE || shown.test(name) ? Values.json(value) : Redaction.STARS);
        }
        return named;
    }

    private void learnColumns() {
        TwoPhaseTarget.Contents table = tables.apply(schema);
        deletesMarkedRows = table.deletesMarkedRows();
        Set<String> known = compared.stream().map(cell -> cell.name).collect(Collectors.toSet());
        for (Column column : schema.columns()) {
            String name = column.name();
            boolean isKey = schema.key().contains(name);
            if (known.contains(name)
                    || (!isKey
                            && (ignored.contains(name)
                                    || OF_THE_RUN.matcher(name).matches()))) {
                continue;
            }
            Optional<TwoPhaseTarget.Contents.Form> form = table.form(column);
            if (form.isPresent()) {
                inKey.set(compared.size(), isKey);
                inLabel.set(compared.size(), schema.key().isEmpty() ? compared.size() < LABEL_COLUMNS : isKey);
                compared.add(new CellDigest(column, form.get()));
            } else if (isKey) {
                throw new ConfigException("Cannot compare stream " + schema.stream() + ": the target reads its key "
                        + name + " by a format of yours. Give the column its type with Transforms.cast.");
            } else {
                leftOut.add(name);
            }
        }
    }

    private void begin() {
        high = 0;
        low = 0;
        digest = 0;
        cells = inKey.isEmpty() ? NO_CELLS : new int[compared.size()];
        label.truncate(0);
    }

    private void add(int column, boolean hasValue) {
        CellDigest cell = compared.get(column);
        if (cells.length > 0) {
            int brief = (int) cell.high;
            cells[column] = !hasValue
                    ? Fingerprint.NULL
                    : brief == Fingerprint.ABSENT || brief == Fingerprint.NULL ? ~brief : brief;
        }
        if (hasValue) {
            digest += cell.high;
            if (cells.length == 0 || inKey.get(column)) {
                high += cell.high;
                low += cell.low;
            }
        }
    }

    private void addToLabel(@Nullable Object value) {
        int start = label.size();
        if (value == null || value instanceof Json.Null) {
            label.put(NO_VALUE);
        } else {
            Object plain = value instanceof Json.Str text ? text.value() : value;
            label.value(plain instanceof String text ? text.replace(END_OF_VALUE, ' ') : plain);
            label.truncate(Math.min(label.size(), start + LABEL_BYTES));
        }
        label.put(END_OF_VALUE);
    }

    /** The digest is mixed, or values that have changed rows would leave a bucket's sum as it was. */
    private Fingerprint end(Side side, long order, long kept, String locator) {
        return new Fingerprint(
                high, low, CellDigest.mix(digest), side, order, kept, cells, label.toByteArray(), locator);
    }

    private static boolean isMark(@Nullable Object deletedAt) {
        return deletedAt != null && !(deletedAt instanceof Json.Null) && !deletedAt.equals("");
    }
}
