package dev.tapline.files.internal.infer;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.Currency;
import dev.tapline.files.internal.cells.ErrorCell;
import dev.tapline.files.internal.cells.Notation;
import dev.tapline.files.internal.cells.Numbers;
import dev.tapline.files.internal.cells.PlainSpelling;
import dev.tapline.files.internal.cells.SerialDates;
import dev.tapline.files.internal.format.Line;
import dev.tapline.files.internal.format.RecordFile;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the first rows of one file show about one column: its type under each notation. */
public final class ColumnSample {
    static final String KEPT_AS_TEXT = "is kept as text: ";

    private static final int CELLS_WEIGHED = 100;
    private static final int LONGEST_VALUE = 40;
    private static final Pattern CODE = Pattern.compile("\\+[\\d ().-]+|0\\d[\\d ./-]*|\\d{19,}|\\d+(\\.\\d+){3}");
    private static final Pattern SHORT_YEAR =
            Pattern.compile("\\d{1,2}([/-])(\\d{1,2}|\\p{L}{3})\\1\\d\\d( .*)?|\\d\\d\\.\\d\\d\\.\\d\\d");
    private static final Pattern WITH_UNIT = Pattern.compile("-?\\d[\\d.,]*( ?%| \\p{L}{1,3})|[A-Z]{3} -?\\d[\\d.,]*");

    private static final Pattern NAME_OF_A_PHONE = Pattern.compile(
            "(phone|mobile|fax|telefon|(?<![a-z])tel)[_ ]?(no|nr|num|number)?[_ ]?\\d?$", Pattern.CASE_INSENSITIVE);
    private static final int SHORTEST_PHONE = 7;

    private final Cells cells;
    private final String source;
    private final boolean commaSeparated;
    private final String column;
    private final Optional<Type> stated;
    private final Map<Notation, Type> types = new EnumMap<>(Notation.class);
    private @Nullable Type ofListedNulls;
    private String currency = "";
    private boolean sawMissingWord;
    private boolean sawFormatting;
    private boolean sawNested;
    private boolean sawCode;
    private boolean sawText;
    private boolean sawMoreThanPair;
    private int values;
    private int serials;
    private int bracketed;
    private int withCommas;
    private int longAsPhones;
    private int lookalikes;
    private long firstText;
    private PlainSpelling expected = PlainSpelling.NONE;

    public ColumnSample(Cells cells, RecordFile file, int position) {
        this.cells = cells;
        this.source = file.name();
        this.column = file.columns().get(position);
        this.stated = file.statedType(position);
        this.commaSeparated = file.isSeparatedBy(',');
        for (Line line : file.sample()) {
            Object cell = line.fault.isEmpty() ? line.cell(position) : null;
            try {
                if (!(cell instanceof String text) || !expected.reads(text)) {
                    add(cell, line.number);
                }
            } catch (RuntimeException e) {
                throw file.unexpected(line.number, e);
            }
        }
    }

    public void add(@Nullable Object cell, long line) {
        if (cell == null || cell instanceof Json.Null || cell instanceof ErrorCell || stated.isPresent()) {
            return;
        } else if (cells.isMissing(cell)) {
            sawMissingWord |= cell instanceof Json || !Cells.text(cell).isBlank();
            if (values == 0 && cells.isListedAsNull(cell)) {
                Type own = cells.typeOf(cell, Notation.DECIMAL_POINT);
                ofListedNulls = ofListedNulls == null ? own : ofListedNulls.widen(own);
            }
            return;
        }
        currency = currency.isEmpty() ? Currency.sign(cell) : currency;
        Type plain = typeOf(cell, Notation.PLAIN);
        sawText |= cell instanceof String || cell instanceof Json.Str;
        sawNested |= plain.equals(Type.JSON);
        sawFormatting |= !currency.isEmpty() || (cell instanceof String text && text.contains(","));
        types.merge(Notation.PLAIN, plain, Type::widen);
        boolean fitted = false;
        for (Notation notation : Notation.CHOICES) {
            if (!Type.TEXT.equals(types.get(notation))) {
                Type own = plain.equals(Type.TEXT) ? typeOf(cell, notation) : plain;
                fitted |= !types.merge(notation, own, Type::widen).equals(Type.TEXT);
            }
        }
        firstText = firstText == 0 && !fitted ? line : firstText;
        if (values < CELLS_WEIGHED) {
            values++;
            String text = Cells.text(cell).strip();
            lookalikes += fitted || looksTyped(text) ? 1 : 0;
            serials += fitted && serials == values - 1 && SerialDates.isLikelyValue(text) ? 1 : 0;
            withCommas += text.contains(",") ? 1 : 0;
            sawMoreThanPair |= text.contains(",") && !text.chars().allMatch(c -> c == ',' || Character.isDigit(c));
            longAsPhones += cell instanceof String && text.length() >= SHORTEST_PHONE ? 1 : 0;
            bracketed += text.startsWith("(") ? 1 : 0;
        }
        expected = values < CELLS_WEIGHED ? PlainSpelling.NONE : spellingOfTypesSoFar();
    }

    /** Returns a spelling whose cells show nothing new, since they fit every notation that is still possible. */
    private PlainSpelling spellingOfTypesSoFar() {
        Type plain = types.getOrDefault(Notation.PLAIN, Type.TEXT);
        if (firstText > 0 || !plain.equals(Type.TEXT)) {
            return cells.plain(firstText > 0 ? Type.TEXT : plain, Notation.PLAIN);
        }
        List<Notation> fitting = fitting();
        return fitting.size() == 1
                ? cells.plain(requireNonNull(types.get(fitting.get(0))), fitting.get(0))
                : PlainSpelling.NONE;
    }

    public boolean hasValues() {
        return values > 0 || stated.isPresent();
    }

    /** Returns the type that a null value such as {@code -999} suggests for a column that holds nothing else. */
    Optional<ColumnType> typeOfNulls() {
        return Optional.ofNullable(ofListedNulls)
                .filter(type -> !type.equals(Type.TEXT) && !type.equals(Type.BOOLEAN))
                .filter(type -> !CodeNames.includes(column))
                .map(ColumnType::of);
    }

    boolean sawMissingWord() {
        return sawMissingWord;
    }

    /** Returns the notation that the values allow and no other, or {@code PLAIN}. */
    Notation proven() {
        List<Notation> fitting = fitting();
        return fitting.size() == 1 && !mayBeLists() ? fitting.get(0) : Notation.PLAIN;
    }

    /** Returns the column's type, which is text if it is in doubt. The arguments are those of {@link Notation#settle}. */
    public ColumnType type(Notation elsewhere, Notation ofFile) {
        if (stated.isPresent()) {
            return ColumnType.of(stated.get());
        } else if (!hasValues()) {
            return typeOfNulls().orElse(ColumnType.TEXT);
        }
        List<Notation> fitting = fitting();
        Notation notation = fitting.size() == 2 ? Notation.settle(fitting, elsewhere, ofFile, sawFormatting) : proven();
        if (mayBeLists() && Notation.expectsDecimalCommas(elsewhere, ofFile)) {
            notation = Notation.DECIMAL_COMMA;
        }
        Type type = sawNested ? Type.JSON : types.getOrDefault(notation, Type.TEXT);
        // Where every number is in brackets, they may be remarks or margins of error and not debits.
        boolean inDoubt = (type.equals(Type.BOOLEAN) && sawMissingWord)
                || (!sawNested && bracketed == values && currency.isEmpty());
        boolean phones = type.equals(Type.INTEGER)
                && longAsPhones * 2 > values
                && NAME_OF_A_PHONE.matcher(column).find();
        boolean codes = !type.equals(Type.BOOLEAN) && !sawNested && holdsCodes();
        return inDoubt || phones || codes
                ? ColumnType.TEXT
                : new ColumnType(type, notation, type.equals(Type.DECIMAL) ? currency : "").with(type);
    }

    /** Completes the sentence "The column ...", if a user might not expect the type that it has been given. */
    public Optional<String> remark(ColumnType given) {
        if (given.equals(ColumnType.TEXT)) {
            return whyText().map(reason -> KEPT_AS_TEXT + reason);
        } else if (!given.currency().isEmpty()) {
            return Optional.of("is read as numbers, without their sign " + given.currency()
                    + ". To keep that, declare it as text in column_types.");
        } else if (values > 0 && serials == values && SerialDates.isLikelyColumn(column)) {
            return Optional.of(
                    "is read as numbers, but in " + source + " they look like a spreadsheet's serial dates. If they"
                            + " are, declare it as a date or timestamp in column_types, with date_format "
                            + SerialDates.FORMAT + ".");
        }
        return Optional.empty();
    }

    /** Returns a cell's type. An amount in the column's currency is a decimal, even if it is whole. */
    private Type typeOf(Object cell, Notation notation) {
        Object bare = Currency.without(cell, currency);
        Type type = cells.typeOf(bare, notation);
        return bare.equals(cell) ? type : type.widen(Type.DECIMAL);
    }

    private Optional<String> whyText() {
        if (holdsCodes()) {
            return Optional.empty();
        } else if (fitting().size() == 2 || mayBeLists()) {
            return Optional.of("in " + source + " " + Notation.doubt(fitting()));
        } else if (firstText == 0 || sawCode || lookalikes * 2 <= values) {
            return Optional.empty();
        }
        return Optional.of("it looks like numbers or dates, but the value in " + source + ", line " + firstText
                + " is not plainly one, as a word, a spreadsheet error, a second currency, a unit, quotes or a"
                + " two-digit year is not. Correct the file, or declare the type in column_types, with date_format or"
                + " null_values if need be.");
    }

    /** A JSON number is a number whatever its name, since its writer could have quoted it. */
    private boolean holdsCodes() {
        return sawText && CodeNames.includes(column);
    }

    /** Among whole numbers in a comma-separated file, a quoted {@code 2,2} is as likely two of them as a decimal. */
    private boolean mayBeLists() {
        return commaSeparated
                && !sawMoreThanPair
                && withCommas * 2 <= values
                && fitting().equals(List.of(Notation.DECIMAL_COMMA));
    }

    private List<Notation> fitting() {
        return Notation.CHOICES.stream()
                .filter(notation -> !types.getOrDefault(notation, Type.TEXT).equals(Type.TEXT))
                .toList();
    }

    private boolean looksTyped(String text) {
        if (text.length() > LONGEST_VALUE) {
            return false;
        } else if (Cells.isTyped(text) || SHORT_YEAR.matcher(text).matches()) {
            return true;
        }
        sawCode |= CODE.matcher(text).matches();
        return Numbers.declared(text, Notation.DECIMAL_POINT) != null
                || Numbers.declared(text, Notation.DECIMAL_COMMA) != null
                || WITH_UNIT.matcher(text).matches();
    }
}
