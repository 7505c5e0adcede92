package dev.tapline.internal.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays out rows for a terminal. Columns of numbers are aligned to the right. */
public final class TextTable {
    private static final Pattern NUMBER = Pattern.compile("-?[0-9][0-9,]*(\\.[0-9]+)?|");
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private TextTable() {}

    /** Returns the header, a rule and the rows, each with as many cells as the header, without a final line break. */
    public static String format(List<String> header, List<List<String>> rows) {
        List<StringBuilder> lines =
                Stream.generate(StringBuilder::new).limit(rows.size() + 2L).toList();
        for (int i = 0; i < header.size(); i++) {
            int position = i;
            List<String> cells = Stream.concat(Stream.of(header), rows.stream())
                    .map(row -> CONTROL.matcher(row.get(position)).replaceAll(" "))
                    .collect(Collectors.toCollection(ArrayList::new));
            boolean numeric =
                    cells.stream().skip(1).allMatch(cell -> NUMBER.matcher(cell).matches());
            int width = cells.stream().mapToInt(String::length).max().orElse(0);
            cells.add(1, "-".repeat(width));
            for (int line = 0; line < cells.size(); line++) {
                String cell = cells.get(line);
                String padding = " ".repeat(width - cell.length());
                lines.get(line)
                        .append(numeric ? padding + cell : cell + padding)
                        .append("  ");
            }
        }
        return lines.stream().map(line -> line.toString().stripTrailing()).collect(Collectors.joining("\n"));
    }
}
