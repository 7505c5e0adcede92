package dev.tapline.files.internal.infer;

import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.Notation;
import dev.tapline.files.internal.cells.Spelling;
import dev.tapline.files.internal.format.Line;
import dev.tapline.files.internal.format.RecordFile;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The decimal mark that one file as a whole suggests. It is worked out only if a column needs it. */
public final class SuggestedMark {
    private final RecordFile file;
    private @Nullable Notation mark;

    public SuggestedMark(RecordFile file) {
        this.file = file;
    }

    /** Returns the mark, or {@code PLAIN} if there is none. */
    public Notation get() {
        if (mark == null) {
            // Semicolons are used where a point groups thousands.
            boolean commas = IntStream.range(0, file.columns().size()).anyMatch(this::hasDecimalCommas);
            mark = commas ? Notation.DECIMAL_COMMA : file.isSeparatedBy(';') ? Notation.PLAIN : Notation.DECIMAL_POINT;
        }
        return mark;
    }

    private boolean hasDecimalCommas(int column) {
        for (Line line : file.sample()) {
            if (line.cell(column) instanceof String text && text.indexOf(',') >= 0) {
                return new ColumnSample(new Cells(Spelling.UNSAID), file, column).proven() == Notation.DECIMAL_COMMA;
            }
        }
        return false;
    }
}
