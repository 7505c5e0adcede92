package dev.tapline.files.internal.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.Spelling;
import dev.tapline.files.internal.infer.ColumnSample;
import java.io.IOException;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RecordFileTest {
    @Test
    void anUnexpectedExceptionNamesTheFileAndLineButNoValue() {
        RecordFile file = file(line -> row(line, line < 3 ? "x" : String.valueOf(Integer.parseInt("secret"))));

        assertThatThrownBy(() -> file.start(new RowDigest()))
                .isExactlyInstanceOf(TaplineException.class)
                .hasMessageContainingAll("a.csv, line 3", "NumberFormatException")
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void soDoesOneFromTypingACell() throws IOException {
        RecordFile file = file(line -> row(
                line,
                line == 2
                        ? new Object() {
                            @Override
                            public String toString() {
                                throw new IndexOutOfBoundsException();
                            }
                        }
                        : "x"));
        file.start(new RowDigest());

        assertThatThrownBy(() -> new ColumnSample(new Cells(Spelling.UNSAID), file, 0))
                .hasMessageContaining("a.csv, line 2: an unexpected");
    }

    @Test
    void aFailureOfTheStoreStaysOneToRetry() {
        RecordFile file = file(line -> {
            throw new TransientException("The connection dropped");
        });

        assertThatThrownBy(() -> file.start(new RowDigest())).isInstanceOf(TransientException.class);
    }

    private static Line row(long number, Object cell) {
        return new Line(number, 1, new Object[] {cell}, "");
    }

    private static RecordFile file(LongFunction<Line> rows) {
        return new RecordFile("a.csv") {
            private long line;

            @Override
            public List<String> columns() {
                return List.of("v");
            }

            @Override
            protected @Nullable Line read() {
                return line < 5 ? rows.apply(++line) : null;
            }
        };
    }
}
