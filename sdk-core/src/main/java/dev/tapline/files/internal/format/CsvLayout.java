package dev.tapline.files.internal.format;

import dev.tapline.files.internal.cells.Cells;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How one file is laid out, as found from its first lines.
 *
 * @param titles how many records come before the header, not counting blank ones
 * @param padded whether spaces around the separators are layout and not data
 */
record CsvLayout(char delimiter, int titles, boolean padded) {
    static final int HEAD_CHARS = 1 << 18;
    static final Pattern SEP_LINE = Pattern.compile("\"?sep=([^\"\r\n])\"?[,;\t]*\\R", Pattern.CASE_INSENSITIVE);

    private static final int LINES_EXAMINED = 100;
    private static final int MOST_TITLES = 30;
    private static final List<Character> CANDIDATES = List.of(',', '\t', ';', '|');
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    /** The first records that are not blank, as one separator cuts them, and how many have the usual width. */
    private record Reading(char delimiter, List<Line> lines, int width, long agreeing, long flawed) {
        /** Between separators that agree equally, as in {@code a;b\n1,5;2,5}, the one that leaves numbers whole. */
        long typedCells() {
            return lines.stream()
                    .flatMap(line -> line.filled().stream())
                    .filter(Cells::isTyped)
                    .count();
        }

        boolean cutsFirstLine() {
            return !lines.isEmpty() && lines.get(0).cells.length > 1;
        }
    }

    /**
     * Finds the layout from the start of a file.
     *
     * @param delimiter the separator that the file or the user gives, or empty
     * @param findsHeader false if the text is known to start with the header or the data
     */
    static CsvLayout of(String head, String delimiter, boolean findsHeader) throws IOException {
        Reading best = best(head, delimiter);
        int titles = findsHeader ? titles(best) : 0;
        boolean padded = titles < best.lines().size() && isPadded(best.lines().get(titles));
        // One name above "Smith, John" may as well be the header of a single column, so the rows must say what is
        // wrong.
        boolean mayBeOneColumn =
                titles == 1 && padded && best.lines().get(0).cells.length == 1 && best.typedCells() == 0;
        return mayBeOneColumn
                ? new CsvLayout(best.delimiter(), 0, false)
                : new CsvLayout(best.delimiter(), titles, padded);
    }

    /** Returns the separator that a first line such as {@code sep=;} announces, or empty. */
    static String announced(String head) {
        Matcher line = SEP_LINE.matcher(head);
        return line.lookingAt() ? line.group(1) : "";
    }

    /** Says whether a cell is unlikely to be a column's name. Years often are. */
    static boolean isData(String cell) {
        return Cells.isTyped(cell) && !YEAR.matcher(cell).matches();
    }

    private static Reading best(String head, String given) throws IOException {
        if (!given.isEmpty() && head.contains(given)) {
            return read(head, given.charAt(0));
        }
        List<Reading> readings = new ArrayList<>();
        for (char candidate : CANDIDATES) {
            if (candidate == ',' || head.indexOf(candidate) >= 0) {
                readings.add(read(head, candidate));
            }
        }
        Reading best = readings.stream()
                .max(Comparator.comparing((Reading r) -> r.width() > 1)
                        .thenComparing(r -> r.width() == 1 && r.cutsFirstLine())
                        .thenComparingLong(r -> r.agreeing() - r.flawed())
                        .thenComparingLong(Reading::typedCells)
                        .thenComparing(Reading::cutsFirstLine)
                        .thenComparingInt(Reading::width))
                .orElseThrow();
        // tap-s3 ignores its delimiter setting, so one that a file does not have gives way to one that it plainly has.
        return given.isEmpty() || best.cutsFirstLine() ? best : read(head, given.charAt(0));
    }

    private static Reading read(String head, char delimiter) throws IOException {
        CsvScanner scanner = new CsvScanner(new TextWindow(new StringReader(head)), 1, delimiter, false);
        List<Line> lines = new ArrayList<>();
        long flawed = 0;
        for (Line line; lines.size() < LINES_EXAMINED && (line = scanner.next()) != null; ) {
            if (line.extent() > 0) {
                lines.add(line);
                flawed += scanner.wasMended() ? 1 : 0;
            }
        }
        if (head.length() == HEAD_CHARS && lines.size() > 1 && lines.size() < LINES_EXAMINED) {
            lines.remove(lines.size() - 1);
        }
        Map.Entry<Integer, Long> usual = lines.stream()
                .collect(Collectors.groupingBy(line -> line.cells.length, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .orElse(Map.entry(1, 0L));
        return new Reading(delimiter, lines, usual.getKey(), usual.getValue(), flawed);
    }

    /**
     * Counts the records above the header. That is the first full one if it names numbers or dates below it, as under a
     * row of group names, and otherwise the first that reaches more than half way across.
     */
    private static int titles(Reading reading) {
        List<Line> lines = reading.lines();
        int width = lines.stream()
                .filter(line -> line.cells.length == reading.width())
                .mapToInt(Line::extent)
                .max()
                .orElse(0);
        int examined = Math.min(lines.size(), MOST_TITLES + 1);
        int full = IntStream.range(0, examined)
                .filter(i -> lines.get(i).filled().size() >= width)
                .findFirst()
                .orElse(0);
        if (full > 0 && full + 1 < lines.size() && names(lines.get(full), lines.get(full + 1))) {
            return full;
        }
        int wide = IntStream.range(0, examined)
                .filter(i -> lines.get(i).extent() * 2 > width)
                .findFirst()
                .orElse(0);
        return wide > 0 && lines.get(wide).filled().stream().noneMatch(CsvLayout::isData) ? wide : 0;
    }

    private static boolean names(Line header, Line below) {
        return header.filled().stream().noneMatch(cell -> isData(cell) || Cells.isUsuallyMissing(cell))
                && IntStream.range(0, header.extent())
                        .anyMatch(i -> Cells.isTyped(below.text(i)) && !Cells.isTyped(header.text(i)));
    }

    private static boolean isPadded(Line first) {
        return first.extent() > 1
                && IntStream.range(1, first.extent())
                        .allMatch(i -> (first.cell(i) instanceof String cell && cell.startsWith(" "))
                                || (first.cell(i - 1) instanceof String before && before.endsWith(" ")));
    }
}
