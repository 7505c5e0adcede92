package dev.tapline.export.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

/**
 * Writes a header and rows as CSV in UTF-8. Null is an empty cell and empty text is a pair of quotes, a difference that
 * Commons CSV can keep only by quoting every cell.
 */
final class CsvWriter implements RowWriter {
    private static final String FORMULA_STARTS = "=+-@\t\r\n\uFF1D\uFF0B\uFF0D\uFF20";

    private final OutputStream out;
    private final boolean defuse;
    private final StringBuilder line = new StringBuilder();

    CsvWriter(OutputStream out, Schema schema, boolean defuse) throws IOException {
        this.out = out;
        this.defuse = defuse;
        for (String name : schema.names()) {
            text(name);
            line.append(',');
        }
        endLine();
    }

    /** Says why a row cannot be written as it is, if so. */
    static Optional<BadRecord> check(Batch batch, Row row) {
        List<Column> columns = batch.schema().columns();
        for (int i = 0; i < columns.size(); i++) {
            if (row.get(i) instanceof String text && hasLoneSurrogate(text)) {
                return Optional.of(
                        batch.bad(
                                row,
                                columns.get(i).name(),
                                "the text has half of a surrogate pair, which UTF-8 cannot hold. Mend it, or write JSON Lines."));
            }
        }
        return columns.isEmpty()
                ? Optional.of(batch.bad(row, "", "CSV cannot hold a record without fields. Write JSON Lines."))
                : Optional.empty();
    }

    @Override
    public void write(Row row) throws IOException {
        for (int i = 0; i < row.schema().columns().size(); i++) {
            Object value = row.get(i);
            if (value instanceof String text) {
                text(text);
            } else if (value != null) {
                cell(Values.text(value), false);
            }
            line.append(',');
        }
        endLine();
    }

    @Override
    public void flush() {}

    private void text(String text) {
        // Always quoted, since a spreadsheet may split a bare cell at a semicolon and find a formula after it.
        cell(defuse && isFormula(text) ? "'" + text : text, defuse);
    }

    private void cell(String text, boolean alwaysQuoted) {
        if (alwaysQuoted || needsQuotes(text)) {
            line.append('"').append(text.replace("\"", "\"\"")).append('"');
        } else {
            line.append(text);
        }
    }

    private void endLine() throws IOException {
        line.setCharAt(line.length() - 1, '\n');
        out.write(line.toString().getBytes(UTF_8));
        line.setLength(0);
    }

    private static boolean needsQuotes(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c == ',' || c == '"' || c == '\uFEFF') {
                return true;
            }
        }
        return text.isEmpty() || text.startsWith(" ") || text.endsWith(" ");
    }

    private static boolean isFormula(String text) {
        String visible = text.stripLeading();
        return !visible.isEmpty()
                && (FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 || FORMULA_STARTS.indexOf(visible.charAt(0)) >= 0);
    }

    private static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                return true;
            }
            i += Character.charCount(point);
        }
        return false;
    }
}
