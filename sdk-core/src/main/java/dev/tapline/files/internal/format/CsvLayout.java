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

    static final int LINES_EXAMINED = 100;
    private static final int MOST_TITLES = 30;
    private static final List<Character> CANDIDATES = List.of(',', '\t', ';', '|');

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
            return !lines.isEmpty() && lines.get(0).width() > 1;
        }
    }

    /**
     * Finds the layout from the start of a file.
     *
     * @param delimiter the separator that the file or the user gives, or empty
     * @param findsHeader false if the text is known to start with the header or the data
     */
    static CsvLayout of(String head, CsvOptions options, String delimiter, boolean findsHeader) throws IOException {
        Reading best = best(head, options, delimiter);
        List<Line> lines = best.lines();
        int titles = findsHeader ? titles(lines) : 0;
        return new CsvLayout(best.delimiter(), titles, titles < lines.size() && isPadded(lines.get(titles)));
    }

    /** Returns the separator that a first line such as {@code sep=;} announces, or empty. */
    static String announced(TextWindow text) throws IOException {
        Matcher line = SEP_LINE.matcher(text.peek(5).contains("=") ? text.peek(HEAD_CHARS) : "");
        return line.lookingAt() ? line.group(1) : "";
    }

    private static Reading best(String head, CsvOptions options, String given) throws IOException {
        if (!given.isEmpty() && head.contains(given)) {
            return read(head, options, given.charAt(0), false);
        }
        List<Character> candidates = CANDIDATES.stream()
                .filter(candidate ->
                        candidate == ',' || (head.indexOf(candidate) >= 0 && options.maySeparate(candidate)))
                .toList();
        List<Reading> readings = new ArrayList<>();
        for (char candidate : candidates) {
            readings.add(read(head, options, candidate, candidates.size() > 1));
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
        return given.isEmpty() || best.cutsFirstLine() ? best : read(head, options, given.charAt(0), false);
    }

    /** Without a rival, it stops once no line that could be the header has turned out wider than the first. */
    private static Reading read(String head, CsvOptions options, char delimiter, boolean hasRival) throws IOException {
        CsvScanner scanner = new CsvScanner(new TextWindow(new StringReader(head)), 1, options, delimiter, false);
        List<Line> lines = new ArrayList<>();
        long flawed = 0;
        int widest = 0;
        for (Line line; lines.size() < LINES_EXAMINED && (line = scanner.next()) != null; ) {
            if (line.extent() > 0) {
                lines.add(line);
                flawed += scanner.wasMended() ? 1 : 0;
                widest = Math.max(widest, line.extent());
                if (!hasRival
                        && lines.size() > MOST_TITLES
                        && widest == lines.get(0).extent()) {
                    break;
                }
            }
        }
        if (head.length() == HEAD_CHARS && lines.size() > 1 && lines.size() < LINES_EXAMINED) {
            lines.remove(lines.size() - 1);
        }
        Map.Entry<Integer, Long> usual = lines.stream()
                .collect(Collectors.groupingBy(line -> line.width(), Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .orElse(Map.entry(1, 0L));
        return new Reading(delimiter, lines, usual.getKey(), usual.getValue(), flawed);
    }

    /** Counts the records above the first that spans the table, if two of three signs show that it is the header. */
    static int titles(List<Line> lines) {
        // The later half is below any titles.
        int[] extents = lines.stream()
                .skip(lines.size() / 2)
                .mapToInt(Line::extent)
                .sorted()
                .toArray();
        int width = extents.length == 0 ? 0 : extents[extents.length / 2];
        List<Line> above =
                lines.stream().takeWhile(line -> line.extent() < width).toList();
        int count = above.size();
        // Spaces after the commas are as likely those of "Berg, Ole" in a single column.
        if (count == 0 || count > MOST_TITLES || isPadded(lines.get(count)) || CsvShape.hasData(lines.get(count))) {
            return 0;
        }
        boolean unlikeHeader = above.stream().allMatch(line -> line.filled().size() == 1)
                || (count > 1 && above.stream().allMatch(line -> line.width() < width));
        boolean blankBetween = lines.get(count).number > above.get(count - 1).number + 1;
        boolean namesValues = CsvShape.namesValues(lines.get(count), lines.subList(count, lines.size()));
        return (unlikeHeader ? blankBetween || namesValues : blankBetween && namesValues) ? count : 0;
    }

    private static boolean isPadded(Line first) {
        return first.extent() > 1
                && IntStream.range(1, first.extent())
                        .allMatch(i -> (first.cell(i) instanceof String cell && cell.startsWith(" "))
                                || (first.cell(i - 1) instanceof String before && before.endsWith(" ")));
    }
}
