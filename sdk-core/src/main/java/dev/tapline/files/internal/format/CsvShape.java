package dev.tapline.files.internal.format;

import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.Notation;
import dev.tapline.files.internal.cells.Numbers;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a CSV file's rows look like, going by its first ones, so that those which are not data can be told apart. */
final class CsvShape {
    private static final int ROWS_EXAMINED = 50;
    private static final int ANY_CASE = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
    private static final Pattern TOTAL =
            Pattern.compile("((grand )?totals?|sum|summe|gesamt|totaal|totale|итого|合计|合計):?", ANY_CASE);
    private static final Pattern UNIT = Pattern.compile(
            "[(\\[].{1,20}[)\\]]|[\\p{Sc}%‰]|°[CF]?|[kcmµ]?[glms](/[a-z]{1,2}\\d?)?|km/h|lbs?|oz|ft|min|sec|h|hrs|days"
                    + "|kwh?|pcs|units|usd|eur|gbp|jpy|chf|yyyy-mm-dd",
            ANY_CASE);

    private final List<Line> first;
    private final int width;
    private @Nullable BitSet typed;

    CsvShape(List<Line> first, int width) {
        this.first = first;
        this.width = width;
    }

    boolean hasTypedColumn() {
        return !typed().isEmpty();
    }

    /** Says whether a row has nothing but units, at least one of them above numbers or dates. */
    boolean isUnits(Line line) {
        return line.filled().stream()
                        .allMatch(cell -> cell.equals("-") || UNIT.matcher(cell).matches())
                && typed().stream().anyMatch(i -> UNIT.matcher(line.text(i)).matches())
                && line.filled().stream()
                        .noneMatch(cell -> cell.chars().allMatch(c -> "()[].,0123456789".indexOf(c) >= 0));
    }

    /** Says whether a row is a word such as "Total" and numbers, and nothing else. */
    boolean looksLikeTotal(Line line) {
        List<String> cells = line.filled();
        return cells.size() > 1
                && TOTAL.matcher(cells.get(0)).matches()
                && cells.stream()
                        .skip(1)
                        .allMatch(cell -> number(cell, Notation.DECIMAL_POINT) != null
                                || number(cell, Notation.DECIMAL_COMMA) != null);
    }

    /** Says whether a row has a word such as "Total" among numbers or dates. */
    boolean hasLabelInTypedColumn(Line line) {
        return typed().stream().anyMatch(i -> TOTAL.matcher(line.text(i)).matches());
    }

    /** Says whether a row is blank in a column in which none of the first rows is. */
    boolean lacksUsualCell(Line line) {
        return IntStream.range(0, width)
                .anyMatch(i -> line.text(i).isEmpty()
                        && first.stream().noneMatch(row -> row.text(i).isEmpty()));
    }

    /** Says whether a number in the last of the first rows is the sum of several above it. */
    boolean addsUp(Line last) {
        return first.size() > 2
                && IntStream.range(0, width)
                        .anyMatch(i -> Stream.of(Notation.DECIMAL_POINT, Notation.DECIMAL_COMMA)
                                .anyMatch(mark -> isSum(last, i, mark)));
    }

    /**
     * Says whether a short row is data whose last, empty cells were left off, and not a note, half of a row that a line
     * break has cut in two, or the end of a file that was cut off.
     */
    boolean lacksOnlyEmptyCells(Line line, @Nullable Line next, boolean fileEndsWithLineEnd) {
        if (next == null) {
            return fileEndsWithLineEnd && agrees(line) && hasTypedCell(line);
        }
        return agrees(line) && (next.cells.length >= width || (agrees(next) && hasTypedCell(next)));
    }

    private boolean agrees(Line line) {
        return line.cells.length > 1
                && typed().stream().allMatch(i -> Cells.isUsuallyMissing(line.text(i)) || Cells.isTyped(line.text(i)));
    }

    private boolean hasTypedCell(Line line) {
        return typed().stream().anyMatch(i -> Cells.isTyped(line.text(i)));
    }

    private boolean isSum(Line last, int column, Notation mark) {
        BigDecimal total = number(last.text(column), mark);
        BigDecimal sum = first.subList(0, first.size() - 1).stream()
                .map(line -> number(line.text(column), mark))
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        return total != null && total.signum() != 0 && total.compareTo(sum) == 0;
    }

    private static @Nullable BigDecimal number(String cell, Notation mark) {
        return Numbers.declared(cell, mark);
    }

    /** Returns the columns that mostly hold numbers, dates or booleans. */
    private BitSet typed() {
        if (typed == null) {
            int[] balance = new int[width];
            BitSet found = new BitSet();
            for (Line line : first.subList(0, Math.min(first.size(), ROWS_EXAMINED))) {
                for (int i = 0; i < Math.min(width, line.cells.length) && line.cells.length > 1; i++) {
                    if (!Cells.isUsuallyMissing(line.text(i))) {
                        balance[i] += Cells.isTyped(line.text(i)) ? 1 : -1;
                        found.set(i, balance[i] >= 0);
                    }
                }
            }
            typed = found;
        }
        return typed;
    }
}
