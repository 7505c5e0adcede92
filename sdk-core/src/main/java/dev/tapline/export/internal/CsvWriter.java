package dev.tapline.export.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.data.internal.Values;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes a header and rows as CSV in UTF-8. Null is an empty cell and empty text is a pair of quotes, a difference that
 * Commons CSV can keep only by quoting every cell.
 */
final class CsvWriter implements OutputFormat.BatchWriter {
    private static final String FORMULA_STARTS = "=+-@\t\r\n\uFF1D\uFF0B\uFF0D\uFF20";

    private final OutputStream out;
    private final boolean defuse;
    private final TextBuffer line = new TextBuffer();

    CsvWriter(OutputStream out, Schema schema, boolean defuse) throws IOException {
        this.out = out;
        this.defuse = defuse;
        for (String name : schema.names()) {
            text(name);
            line.put(',');
        }
        endLine();
    }

    @Override
    public void write(Batch batch) throws IOException {
        ColumnVector[] vectors = Columns.of(batch).vectors();
        for (int row = 0; row < batch.rows().size(); row++) {
            for (ColumnVector vector : vectors) {
                if (vector.hasValue(row)) {
                    switch (vector.kind()) {
                        case TEXT -> text((String) vector.value(row));
                        case DOUBLE, BINARY, JSON -> cell(Values.text(vector.value(row)), false);
                        default -> line.cell(vector, row);
                    }
                }
                line.put(',');
            }
            endLine();
        }
    }

    @Override
    public void finish() {}

    private void text(String text) {
        // Always quoted, since a spreadsheet may split a bare cell at a semicolon and find a formula after it.
        cell(defuse ? defused(text) : text, defuse);
    }

    static String defused(String text) {
        return isFormula(text) ? "'" + text : text;
    }

    private void cell(String text, boolean alwaysQuoted) {
        line.value(alwaysQuoted || needsQuotes(text) ? '"' + text.replace("\"", "\"\"") + '"' : text);
    }

    private void endLine() throws IOException {
        line.truncate(line.size() - 1);
        line.put('\n');
        line.drainTo(out);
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
}
