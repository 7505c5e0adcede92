package dev.tapline.files.internal.cells;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Times;
import dev.tapline.data.internal.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads cells as typed values. A cell is a {@code String} from a CSV file, or a {@link Json} value. Thread-safe. */
public final class Cells {
    private static final Cells DEFAULT = new Cells(Spelling.UNSAID);
    private static final Set<String> MISSING = Set.of("na", "n/a", "#n/a", "nan", "null", "none", "\\n");
    private static final int LONGEST_MISSING = 4;

    /** Returns a cell's value in one type and notation, or null if it has none. */
    public interface Reader {
        @Nullable
        Object read(Object cell);
    }

    private final Spelling spelling;
    private final @Nullable DatePattern pattern;
    private final Notation patternOrder;
    private final boolean hasNullValues;

    public Cells(Spelling spelling) {
        this.spelling = spelling;
        this.hasNullValues = !spelling.nullValues().isEmpty();
        this.pattern = spelling.dateFormat().isEmpty() || spelling.hasSerialDates()
                ? null
                : new DatePattern(spelling.dateFormat());
        this.patternOrder = pattern == null ? Notation.PLAIN : pattern.order();
    }

    /** Says whether a cell could be a number, date or boolean, for telling data from headers and notes. */
    public static boolean isTyped(String cell) {
        String bare = Currency.withoutAny(cell);
        return !DEFAULT.isWords(bare)
                && Notation.CHOICES.stream()
                        .anyMatch(notation -> !DEFAULT.typeOf(bare, notation).equals(Type.TEXT));
    }

    /** Says whether a cell is blank, or one of the usual words for "no value". */
    public static boolean isUsuallyMissing(String cell) {
        String text = cell.strip();
        return text.isEmpty() || (text.length() <= LONGEST_MISSING && MISSING.contains(text.toLowerCase(Locale.ROOT)));
    }

    /** Returns a cell as the file has it, less the quotes around a JSON string. */
    public static String text(Object cell) {
        if (cell instanceof Json.Num number) {
            return Values.text(number.value());
        }
        return cell instanceof Json.Str text ? text.value() : cell.toString();
    }

    /** Says whether a cell means "no value" among numbers or dates. */
    public boolean isMissing(Object cell) {
        return isListedAsNull(cell)
                || ((cell instanceof String || cell instanceof Json.Str) && isUsuallyMissing(text(cell)));
    }

    public List<String> nullValues() {
        return spelling.nullValues();
    }

    /** Says whether a cell is one of the user's {@code null_values}, which may well be a number or a date. */
    public boolean isListedAsNull(Object cell) {
        return hasNullValues
                && (cell instanceof String
                        || cell instanceof Json.Str
                        || cell instanceof Json.Num
                        || cell instanceof ErrorCell)
                && spelling.nullValues().contains(text(cell).strip());
    }

    /** Returns the narrowest type that loses nothing of a cell. {@code 007}, {@code +49} and 20-digit ids are text. */
    public Type typeOf(Object cell, Notation notation) {
        if (cell instanceof Json.Num number) {
            return integer(number) != null ? Type.INTEGER : Type.DECIMAL;
        } else if (cell instanceof Json json && !(cell instanceof Json.Str)) {
            return json instanceof Json.Bool ? Type.BOOLEAN : Type.JSON;
        }
        String text = text(cell).strip();
        if (isWords(text)) {
            return Type.TEXT;
        } else if (cell instanceof String) {
            BigDecimal number = Numbers.decimal(text, mark(notation));
            if (number != null && Numbers.isFractional(text, number)) {
                return Type.DECIMAL;
            } else if (number != null) {
                return Numbers.integer(text, mark(notation)) != null ? Type.INTEGER : Type.TEXT;
            } else if (trueOrFalse(text) != null) {
                return Type.BOOLEAN;
            }
        }
        return date(text, notation) != null
                ? Type.DATE
                : timestamp(text, notation) != null ? Type.TIMESTAMP : Type.TEXT;
    }

    /** Returns the reader of a column whose type was inferred. It never takes a JSON string for a number or boolean. */
    public Reader inferred(Type type, Notation notation) {
        Notation mark = mark(notation);
        return switch (type.kind()) {
            case INTEGER ->
                cell -> cell instanceof String text
                        ? Numbers.integer(text.strip(), mark)
                        : cell instanceof Json.Num number ? integer(number) : null;
            case DECIMAL ->
                cell -> within(
                        type,
                        cell instanceof String text
                                ? Numbers.decimal(text.strip(), mark)
                                : cell instanceof Json.Num number ? number.value() : null);
            case BOOLEAN ->
                cell -> cell instanceof String text
                        ? trueOrFalse(text.strip())
                        : cell instanceof Json.Bool flag ? Boolean.valueOf(flag.value()) : null;
            case JSON -> Json::of;
            default -> declared(type, notation);
        };
    }

    /** Returns the reader of a column whose type the user has declared, so that {@code 007} may be 7. */
    public Reader declared(Type type, Notation notation) {
        Reader wide = ofKind(type, notation);
        return type.equals(Type.of(type.kind()))
                ? wide
                : cell -> {
                    Object value = wide.read(cell);
                    return value == null ? null : Casts.to(type, value);
                };
    }

    private Reader ofKind(Type type, Notation notation) {
        return switch (type.kind()) {
            case TEXT -> cell -> cell instanceof String ? cell : text(cell);
            case INTEGER -> number(notation, Numbers::whole);
            case DECIMAL -> number(notation, number -> number);
            case DOUBLE -> real(number(notation, n -> Double.isFinite(n.doubleValue()) ? n.doubleValue() : null));
            case BOOLEAN -> cell -> Casts.to(type, text(cell));
            case DATE -> orSerial(cell -> date(text(cell).strip(), notation), SerialDates::date);
            case TIMESTAMP -> orSerial(cell -> timestamp(text(cell).strip(), notation), SerialDates::timestamp);
            case TIME -> cell -> Times.time(text(cell).strip());
            case BINARY -> cell -> Casts.to(type, text(cell));
            case JSON -> cell -> cell instanceof String text && text.isBlank() ? null : Casts.to(type, cell);
        };
    }

    /** Returns what reads the cells of a column that programs have written, to the same values as its reader. */
    public PlainSpelling plain(Type type, Notation notation) {
        if (!type.equals(Type.of(type.kind()))) {
            return PlainSpelling.NONE;
        }
        boolean isoDates = spelling.dateFormat().isEmpty();
        return switch (type.kind()) {
            case TEXT -> PlainSpelling.TEXT;
            case BOOLEAN -> PlainSpelling.BOOLEAN;
            case INTEGER -> PlainSpelling.INTEGER;
            case DECIMAL, DOUBLE ->
                switch (mark(notation)) {
                    case DECIMAL_POINT -> PlainSpelling.DECIMAL_POINT;
                    case DECIMAL_COMMA -> PlainSpelling.DECIMAL_COMMA;
                    default -> PlainSpelling.NONE;
                };
            case DATE -> isoDates ? PlainSpelling.DATE : PlainSpelling.NONE;
            case TIMESTAMP -> isoDates ? PlainSpelling.TIMESTAMP : PlainSpelling.NONE;
            default -> PlainSpelling.NONE;
        };
    }

    private Reader number(Notation notation, Function<BigDecimal, @Nullable Object> narrow) {
        Notation mark = mark(notation);
        return cell -> {
            BigDecimal number = cell instanceof Json.Num json
                    ? json.value()
                    : Numbers.declared(text(cell).strip(), mark);
            return number == null ? null : narrow.apply(number);
        };
    }

    private Reader orSerial(Reader spelled, Function<String, @Nullable Object> serial) {
        return !spelling.hasSerialDates()
                ? spelled
                : cell -> {
                    Object value = serial.apply(text(cell).strip());
                    return value != null ? value : spelled.read(cell);
                };
    }

    private static Reader real(Reader finite) {
        return cell -> switch (text(cell).strip()) {
            case "NaN" -> Double.NaN;
            case "Infinity", "inf" -> Double.POSITIVE_INFINITY;
            case "-Infinity", "-inf" -> Double.NEGATIVE_INFINITY;
            default -> finite.read(cell);
        };
    }

    /** Spares most text the search for a number or date, which only a month's name or a user's pattern starts with letters. */
    private boolean isWords(String text) {
        return pattern == null
                && !text.isEmpty()
                && Character.isLetter(text.charAt(0))
                && !Dates.mayStartWithMonth(text)
                && trueOrFalse(text.strip()) == null;
    }

    private @Nullable LocalDate date(String text, Notation notation) {
        LocalDate date = pattern == null ? null : pattern.date(text);
        return date != null ? date : Dates.date(text, order(notation));
    }

    private @Nullable Instant timestamp(String text, Notation notation) {
        Instant instant = pattern == null ? null : pattern.timestamp(text);
        return instant != null ? instant : Dates.timestamp(text, order(notation));
    }

    private Notation mark(Notation found) {
        return spelling.decimalMark() == Notation.PLAIN ? found : spelling.decimalMark();
    }

    private Notation order(Notation found) {
        return patternOrder == Notation.PLAIN ? found : patternOrder;
    }

    private static @Nullable Long integer(Json.Num number) {
        return number.value().scale() == 0 ? Numbers.whole(number.value()) : null;
    }

    private static @Nullable BigDecimal within(Type type, @Nullable BigDecimal number) {
        return number != null && type.holds(number) ? number : null;
    }

    private static @Nullable Boolean trueOrFalse(String text) {
        return text.equalsIgnoreCase("true") ? Boolean.TRUE : text.equalsIgnoreCase("false") ? Boolean.FALSE : null;
    }
}
