package dev.tapline.testkit.contract;

import dev.tapline.data.Row;
import dev.tapline.data.internal.Values;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV, for tests of taps that read files. */
public final class CsvText {
    private CsvText() {}

    /** Returns a header and the rows, which share a schema. Text is quoted, and null is an empty cell. */
    public static String of(List<Row> rows) {
        List<String> names = rows.get(0).schema().names();
        StringBuilder text = new StringBuilder(String.join(",", names)).append('\n');
        for (Row row : rows) {
            text.append(names.stream().map(name -> cell(row.get(name))).collect(Collectors.joining(",", "", "\n")));
        }
        return text.toString();
    }

    private static String cell(@Nullable Object value) {
        if (value instanceof String text) {
            return '"' + text.replace("\"", "\"\"") + '"';
        }
        return value == null ? "" : Values.text(value);
    }
}
