package dev.tapline.reconcile.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.Redaction;
import dev.tapline.reconcile.internal.Fingerprint.Side;
import dev.tapline.spi.TwoPhaseTarget;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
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
    // UTF-8 has neither byte.
    private static final char END_OF_VALUE = 0xFF;
    private static final char NO_VALUE = 0xFE;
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
    private String newestBy = "";

    // The row in the making.
    private long high;
    private long low;
    private long digest;
    private String recency = "";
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
        boolean marked = deletesMarkedRows || Columns.of(batch).isDeletedAtAdded();
        of(batch, side, marked, firstOrder, kept, rows);
    }

    /** With {@code marked}, a row that has a value in {@code _sdc_deleted_at} stands for a delete. */
    private void of(
            Batch batch,
            Side side,
            boolean marked,
            long firstOrder,
            IntToLongFunction kept,
            Consumer<Fingerprint> rows) {
        boolean held = side == Side.DESTINATION || side == Side.OTHER_SOURCE;
        List<String> locators = held ? batch.tags() : List.of();
        Columns columns = Columns.of(batch);
        @Nullable ColumnVector[] vectors = new ColumnVector[compared.size()];
        for (int i = 0; i < vectors.length; i++) {
            int position = batch.schema().indexOf(column(i));
            vectors[i] = position < 0 ? null : columns.vector(position);
        }
        int newest = newestBy.isEmpty() ? -1 : batch.schema().indexOf(newestBy);
        int marks = marked ? batch.schema().indexOf(DeletedAt.COLUMN.name()) : -1;
        for (int row = 0; row < columns.size(); row++) {
            begin();
            recency = newest < 0 ? "" : recency(columns.vector(newest).get(row));
            for (int i = 0; i < vectors.length; i++) {
                ColumnVector vector = vectors[i];
                if (vector != null && !vector.isAbsent(row)) {
                    add(i, compared.get(i).take(vector, row));
                } else if (held) {
                    add(i, false);
                }
                if (inLabel.get(i)) {
                    addToLabel(vector, row);
                }
            }
            boolean deletes = (!held && columns.isDelete(row))
                    || (marks >= 0 && isMark(columns.vector(marks).get(row)));
            // A mark in the destination comes before the source's records, and so explains none of them away.
            recency = held && deletes ? "" : recency;
            rows.accept(end(
                    deletes && side != Side.PENDING ? Side.DELETE : side,
                    held && deletes ? -1 : firstOrder + row,
                    kept.applyAsLong(row),
                    locators.isEmpty() ? "" : locators.get(row)));
        }
    }

    /** Passes on the fingerprint of each of the destination's rows that a query finds, and returns their number. */
    long ofDestination(TwoPhaseTarget.Contents.Query query, boolean marksDeletes, Consumer<Fingerprint> rows) {
        Schema read =
                marksDeletes && schema.indexOf(DeletedAt.COLUMN.name()) < 0 ? schema.with(DeletedAt.COLUMN) : schema;
        boolean marked = !read.equals(schema);
        Side side = query.ofOthers() ? Side.OTHER_SOURCE : Side.DESTINATION;
        AtomicLong count = new AtomicLong();
        Consumer<Batch> each =
                batch -> of(batch, side, marked, count.getAndAdd(batch.rows().size()), row -> -1, rows);
        tables.apply(read).read(query, each);
        return count.get();
    }

    /** Returns the values that name a row. The destination may have got some before a transform hid them. */
    Json.Obj label(Fingerprint row, Predicate<String> shown) {
        String[] values = new String(row.label(), ISO_8859_1).split(String.valueOf(END_OF_VALUE), -1);
        int[] columns = inLabel.stream().limit(values.length - 1L).toArray();
        Json.Obj named = Json.object();
        for (int i = 0; i < columns.length; i++) {
            String name = column(columns[i]);
            String text = new String(values[i].getBytes(ISO_8859_1), UTF_8);
            Object value = values[i].equals(String.valueOf(NO_VALUE))
                    ? null
                    : Objects.requireNonNullElse(Casts.to(schema.column(name).type(), text), text);
            named = named.with(
                    name, row.side() == Side.SOURCE || shown.test(name) ? Values.json(value) : Redaction.STARS);
        }
        return named;
    }

    private void learnColumns() {
        TwoPhaseTarget.Contents table = tables.apply(schema);
        deletesMarkedRows = table.deletesMarkedRows();
        newestBy = table.newestBy().orElse("");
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

    private void addToLabel(@Nullable ColumnVector vector, int row) {
        int start = label.size();
        if (vector == null || !vector.hasValue(row)) {
            label.put(NO_VALUE);
        } else if (!vector.isPacked(row)) {
            label.value(vector.value(row) instanceof Json.Str text ? text.value() : vector.value(row));
        } else if (vector.kind() == Type.Kind.TEXT) {
            label.put(vector.utf8(), (int) vector.number(row), (int) vector.number(row) + vector.detail(row));
        } else {
            label.cell(vector, row);
        }
        label.truncate(Math.min(label.size(), start + LABEL_BYTES));
        label.put(END_OF_VALUE);
    }

    /** The digest is mixed, or values that have changed rows would leave a bucket's sum as it was. */
    private Fingerprint end(Side side, long order, long kept, String locator) {
        return new Fingerprint(
                high, low, CellDigest.mix(digest), side, order, kept, cells, label.toByteArray(), locator, recency);
    }

    private static String recency(@Nullable Object value) {
        if (value == null) {
            return "";
        } else if (Casts.to(Type.DECIMAL, value) instanceof BigDecimal number) {
            return number.round(MathContext.DECIMAL128).toString();
        }
        return Casts.to(Type.TIMESTAMP, value) instanceof Instant time
                ? BigDecimal.valueOf(time.getEpochSecond())
                        .add(BigDecimal.valueOf(time.getNano(), 9))
                        .toString()
                : "";
    }

    private static boolean isMark(@Nullable Object deletedAt) {
        return deletedAt != null && !(deletedAt instanceof Json.Null) && !deletedAt.equals("");
    }
}
