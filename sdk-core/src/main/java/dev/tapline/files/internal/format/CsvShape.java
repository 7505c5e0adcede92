package dev.tapline.files.internal.format;

import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.Notation;
import dev.tapline.files.internal.cells.Numbers;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells headers, units and totals from data, by the rows around them. */
final class CsvShape {
    private static final int ROWS_EXAMINED = 50;
    private static final int ANY_CASE = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
    private static final Pattern TOTAL =
            Pattern.compile("((grand )?totals?|sum|summe|gesamt|totaal|totale|итого|合计|合計):?", ANY_CASE);
    private static final Pattern UNIT = Pattern.compile(
            "[(\\[]?([\\p{Sc}%‰]|°[CF]?|[kcmµ]?[glms](/[a-z]{1,2}\\d?)?|km/h|lbs?|oz|ft|min|sec|h|hrs|days"
                    + "|kwh?|pcs|units|usd|eur|gbp|jpy|chf|yyyy-mm-dd)[)\\]]?",
            ANY_CASE);
    private static final List<Notation> MARKS = List.of(Notation.DECIMAL_POINT, Notation.DECIMAL_COMMA);

    private CsvShape() {}

    /** Says whether a record has a cell that is unlikely to be a column's name. Years often are. */
    static boolean hasData(Line line) {
        return line.filled().stream().anyMatch(cell -> Cells.isTyped(cell) && !isYear(cell));
    }

    /** Says whether a header has a word above a column whose other values are mostly numbers or dates. */
    static boolean namesValues(Line header, List<Line> rows) {
        List<Line> others = rows.stream()
                .limit(ROWS_EXAMINED)
                .filter(row -> !row.filled().equals(header.filled()))
                .toList();
        return columns(header).anyMatch(i -> isWord(header.text(i)) && typedShare(others, i) > 0.5);
    }

    /** Says whether a header has numbers or dates wherever the row below has them, other than as pandas numbers columns. */
    static boolean isFirstRow(Line header, Line below) {
        boolean numbered = columns(header).allMatch(i -> header.text(i).equals(i == 0 ? "" : String.valueOf(i - 1)));
        return !numbered
                && (hasData(header) || columns(header).anyMatch(i -> isYear(header.text(i)) && isYear(below.text(i))))
                && columns(header).noneMatch(i -> Cells.isTyped(below.text(i)) && isWord(header.text(i)));
    }

    /** Says whether a header lacks names, other than an index column's, that the first row could well supply. */
    static boolean hasRival(Line header, List<Line> rows) {
        Line first = rows.get(0);
        return columns(first)
                        .anyMatch(i ->
                                i > 0 && i < header.width() && header.text(i).isEmpty() && isWord(first.text(i)))
                && !hasData(first)
                && (header.filled().size() == 1 || namesValues(first, rows));
    }

    /** Says whether the first of some rows holds nothing but units, each above numbers or dates. */
    static boolean startsWithUnits(List<Line> rows) {
        Line first = rows.get(0);
        int[] filled = columns(first)
                .filter(i -> !first.text(i).isEmpty() && !first.text(i).equals("-"))
                .toArray();
        return first.width() > 1
                && filled.length > 0
                && IntStream.of(filled)
                        .allMatch(i -> UNIT.matcher(first.text(i)).matches()
                                && typedShare(rows.subList(1, rows.size()), i) > 0.5);
    }

    /** Says whether a row is a word such as "Total" and numbers, and nothing else. */
    static boolean looksLikeTotal(Line line) {
        // Most rows start with a number, and are known by that.
        if (!line.text(0).isEmpty() && !Character.isLetter(line.text(0).charAt(0))) {
            return false;
        }
        List<String> cells = line.filled();
        return cells.size() > 1
                && TOTAL.matcher(cells.get(0)).matches()
                && cells.stream()
                        .skip(1)
                        .allMatch(cell -> MARKS.stream().anyMatch(mark -> Numbers.declared(cell, mark) != null));
    }

    /** Says whether such a row has its word where all those above have a number or date. */
    static boolean hasLabelAmongValues(Line total, List<Line> above) {
        return columns(total).anyMatch(i -> TOTAL.matcher(total.text(i)).matches() && typedShare(above, i) == 1);
    }

    /** Says whether each number of such a row is the sum of those above it. */
    static boolean addsUp(Line total, List<Line> above) {
        return MARKS.stream()
                .anyMatch(mark -> columns(total)
                        .filter(i -> !total.text(i).isEmpty())
                        .skip(1)
                        .allMatch(i -> isSum(total, above, i, mark)));
    }

    /** Says whether a row is blank in a column in which none of those above is. */
    static boolean lacksUsualCell(Line line, List<Line> above) {
        return IntStream.range(0, line.width())
                .anyMatch(i -> line.text(i).isEmpty()
                        && above.stream().noneMatch(row -> row.text(i).isEmpty()));
    }

    private static boolean isSum(Line total, List<Line> above, int column, Notation mark) {
        BigDecimal stated = Numbers.declared(total.text(column), mark);
        return above.stream()
                .map(row -> Numbers.declared(row.text(column), mark))
                .filter(Objects::nonNull)
                .reduce(BigDecimal::add)
                .filter(sum -> stated != null && sum.compareTo(stated) == 0)
                .isPresent();
    }

    /** Returns the share of a column's values that are numbers, dates or booleans. */
    private static double typedShare(List<Line> rows, int column) {
        return rows.stream()
                .map(row -> row.text(column))
                .filter(cell -> !Cells.isUsuallyMissing(cell))
                .mapToInt(cell -> Cells.isTyped(cell) ? 1 : 0)
                .average()
                .orElse(0);
    }

    private static IntStream columns(Line line) {
        return IntStream.range(0, line.extent());
    }

    private static boolean isWord(String cell) {
        return !Cells.isTyped(cell) && !Cells.isUsuallyMissing(cell);
    }

    private static boolean isYear(String cell) {
        return YEAR.matcher(cell).matches();
    }
}
