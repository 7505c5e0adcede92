package dev.tapline.files.internal.infer;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Values;
import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.Currency;
import dev.tapline.files.internal.cells.ErrorCell;
import dev.tapline.files.internal.cells.Notation;
import dev.tapline.files.internal.cells.PlainSpelling;
import dev.tapline.files.internal.cells.Spelling;
import dev.tapline.files.internal.format.CellBlock;
import dev.tapline.files.internal.format.Line;
import dev.tapline.files.internal.format.RecordFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one column of one file. It chooses a notation at the first value that needs one, and then keeps to it. */
public final class ColumnReader {
    private final RecordFile file;
    private final SuggestedMark suggestedMark;
    private final int position;
    private final Cells cells;
    private final boolean declared;
    private final Notation elsewhere;
    private final String currency;
    private Type type;
    private Notation notation = Notation.PLAIN;
    private Cells.Reader reader;
    private PlainSpelling plain = PlainSpelling.NONE;
    // What the plain spelling makes of the user's null_values, such as -999.
    private List<Object> mayBeNull = List.of();
    private boolean takesAllPlain;
    private List<Notation> doubt = List.of();
    private @Nullable Notation sampleNotation;

    /** Takes the column's type in the table, and with it the notation of the table's other files. */
    public ColumnReader(
            RecordFile file,
            SuggestedMark suggestedMark,
            int position,
            Cells cells,
            boolean declared,
            ColumnType ofTable) {
        this.file = file;
        this.suggestedMark = suggestedMark;
        this.position = position;
        this.cells = cells;
        this.declared = declared;
        this.elsewhere = ofTable.notation();
        this.currency = ofTable.currency();
        this.type = ofTable.type();
        this.reader = reader(type, notation);
        choosePlain();
    }

    public ColumnType type() {
        return new ColumnType(type, notation, currency).with(type);
    }

    public boolean isDeclared() {
        return declared;
    }

    /** Says whether a cell is null, or has a value in the column's type and notation so far. */
    public boolean canRead(Object cell) {
        return reader.read(cell) != null || isNull(cell);
    }

    /** Sets a cell's value if that can be had straight from its bytes, as it mostly can. */
    public boolean readBytes(Line line, ColumnVector into, int row) {
        return line.readBytes(position, plain, into, row) && (takesAllPlain || stands(into, row));
    }

    /** As {@link #readBytes(Line, ColumnVector, int)}, for a record of a block. */
    public boolean readBytes(CellBlock block, int record, ColumnVector into, int row) {
        return block.read(block.cell(record, position), plain, into, row) && (takesAllPlain || stands(into, row));
    }

    /** Sets a cell's value or null, or returns false if it {@linkplain #canRead cannot}. */
    public boolean read(Object cell, ColumnVector into, int row) {
        Object value = null;
        if (cell instanceof ErrorCell) {
            into.set(row, null);
            return cells.isListedAsNull(cell);
        } else if (!cells.isListedAsNull(cell)
                || type.kind() == Type.Kind.TEXT
                || type.equals(Type.JSON)
                || !isNull(cell)) {
            String text = cell instanceof Json.Str json && readsJsonText()
                    ? json.value()
                    : cell instanceof String csv ? csv : null;
            if (text != null && plain.read(text, into, row) && (takesAllPlain || stands(into, row))) {
                return true;
            }
            value = reader.read(cell);
        }
        if (value == null && !isNull(cell)) {
            return false;
        }
        into.set(row, value);
        return true;
    }

    /** Says whether a cell that has no value stands for null. */
    private boolean isNull(Object cell) {
        boolean wordsAreData = type.equals(Type.BOOLEAN) && !declared;
        return wordsAreData ? Cells.text(cell).isBlank() : cells.isMissing(cell);
    }

    /** Looks for the notation and, unless it is declared, the type in the same family that can read a cell. */
    public boolean adaptTo(Object cell, boolean mayBecomeText) {
        Type widest = declared ? type : widest();
        Notation chosen = notation;
        doubt = List.of();
        if (notation == Notation.PLAIN && reader(widest, notation).read(cell) == null) {
            chosen = choose(widest, cell);
            if (chosen == Notation.DECIMAL_COMMA && mayHoldLists()) {
                doubt = List.of(chosen);
                return false;
            }
        }
        boolean code = !declared
                && !hasTypedCells()
                && cells.typeOf(Currency.without(cell, currency), chosen).equals(Type.TEXT);
        if (reader(widest, chosen).read(cell) == null || (code && mayBecomeText && !widest.equals(type))) {
            return false;
        }
        notation = chosen;
        setType(reader(type, chosen).read(cell) == null ? widest : type);
        return true;
    }

    /** Says whether what becomes of a cell depends on a notation or a wider type that rows not yet seen may bring. */
    public boolean isUndecidedOn(Object cell) {
        Type widest = declared ? type : widest();
        return (notation == Notation.PLAIN || !widest.equals(type))
                && !canRead(cell)
                && !fitting(widest, cell).isEmpty();
    }

    public void setType(Type changed) {
        type = changed;
        reader = reader(type, notation);
        choosePlain();
    }

    private void choosePlain() {
        Type whole = Type.of(type.kind());
        plain = cells.plain(whole, notation);
        mayBeNull = new ArrayList<>();
        for (String word : plain == PlainSpelling.TEXT ? List.<String>of() : cells.nullValues()) {
            ColumnVector cell = new ColumnVector(Column.of("", whole), 1);
            if (plain.read(word, cell, 0)) {
                mayBeNull.add(cell.value(0));
            }
        }
        takesAllPlain = type.equals(whole) && mayBeNull.isEmpty();
    }

    /** Takes a value back that is too large for its column or may stand for null. */
    private boolean stands(ColumnVector into, int row) {
        Object value = into.value(row);
        boolean stands = type.fits(value) && !mayBeNull.contains(value);
        if (!stands) {
            into.clear(row);
        }
        return stands;
    }

    /** A JSON string is never taken for a number or boolean that has been inferred. */
    private boolean readsJsonText() {
        return plain == PlainSpelling.TEXT || plain == PlainSpelling.DATE || plain == PlainSpelling.TIMESTAMP;
    }

    /** Says why the last cell that {@link #adaptTo} refused is in doubt, or is empty if it simply does not fit. */
    public String doubt() {
        return doubt.isEmpty() ? "" : Notation.doubt(doubt);
    }

    private boolean mayHoldLists() {
        return !declared
                && currency.isEmpty()
                && file.isSeparatedBy(',')
                && !Notation.expectsDecimalCommas(elsewhere, suggestedMark.get());
    }

    private Notation choose(Type widest, Object cell) {
        List<Notation> fitting = fitting(widest, cell);
        if (fitting.size() != 2) {
            return fitting.size() == 1 ? fitting.get(0) : Notation.PLAIN;
        }
        Notation shown = sampleNotation(widest);
        Notation chosen = shown != Notation.PLAIN
                ? shown
                : Notation.settle(
                        fitting,
                        elsewhere,
                        suggestedMark.get(),
                        !currency.isEmpty() || Cells.text(cell).contains(","));
        doubt = fitting.contains(chosen) ? List.of() : fitting;
        return doubt.isEmpty() ? chosen : Notation.PLAIN;
    }

    /** Returns the notation that cells of the file's first rows have beyond doubt. */
    private Notation sampleNotation(Type widest) {
        if (sampleNotation == null) {
            Notation shown = Notation.PLAIN;
            Cells.Reader asShown = reader(widest, shown);
            ColumnVector scratch = new ColumnVector(Column.of("", Type.of(widest.kind())), 1);
            PlainSpelling usual = cells.plain(widest, shown);
            for (Line line : file.sample()) {
                Object cell = line.fault.isEmpty() && !line.readBytes(position, usual, scratch, 0)
                        ? line.cell(position)
                        : null;
                // A cell that fits the notation so far shows no other.
                List<Notation> fitting = cell == null || asShown.read(cell) != null ? List.of() : fitting(widest, cell);
                if (fitting.size() == 1) {
                    shown = shown.and(fitting.get(0));
                    asShown = reader(widest, shown);
                    usual = cells.plain(widest, shown);
                }
            }
            sampleNotation = shown;
        }
        return sampleNotation;
    }

    private List<Notation> fitting(Type widest, Object cell) {
        return Notation.CHOICES.stream()
                .filter(choice -> reader(widest, choice).read(cell) != null)
                .toList();
    }

    private Type widest() {
        return switch (type.kind()) {
            case INTEGER, DECIMAL -> Type.DECIMAL;
            case DATE -> Type.TIMESTAMP;
            default -> type;
        };
    }

    private boolean hasTypedCells() {
        return file.statedType(position)
                .filter(stated -> stated.kind() != Type.Kind.TEXT)
                .isPresent();
    }

    /** Takes a value of the type that the file states as it is, and reaches any other type through its exact text. */
    private Cells.Reader converter(Type as) {
        Cells unsaid = new Cells(Spelling.UNSAID);
        Cells.Reader ofText =
                declared ? unsaid.declared(as, Notation.DECIMAL_POINT) : unsaid.inferred(as, Notation.DECIMAL_POINT);
        return file.statedType(position).equals(Optional.of(as))
                ? cell -> cell
                : cell -> ofText.read(Values.text(cell));
    }

    private Cells.Reader reader(Type as, Notation in) {
        if (hasTypedCells()) {
            return converter(as);
        }
        Cells.Reader bare = declared ? cells.declared(as, in) : cells.inferred(as, in);
        boolean amounts = !currency.isEmpty() && (as.kind() == Type.Kind.DECIMAL || as.kind() == Type.Kind.INTEGER);
        return amounts ? cell -> bare.read(Currency.without(cell, currency)) : bare;
    }
}
