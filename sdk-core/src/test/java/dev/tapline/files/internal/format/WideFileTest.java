package dev.tapline.files.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Column;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.spi.internal.ColumnBatcher;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a reading thread holds is bounded in bytes, however many columns there are. */
class WideFileTest {
    @ParameterizedTest
    @CsvSource({"10,1000", "200,1000", "1000,200"})
    void aWideFileHasAShorterSample(int width, int rows) throws IOException {
        RecordFile file = new RecordFile("a.csv") {
            @Override
            public List<String> columns() {
                return Collections.nCopies(width, "c");
            }

            @Override
            protected Line read() {
                return new Line(1, 2L * width, Collections.nCopies(width, "1").toArray(), "");
            }
        };

        file.start(new RowDigest());

        assertThat(file.sample()).hasSize(rows);
    }

    @Test
    void aWideFileHasShorterBatches() {
        List<Column> columns = IntStream.range(0, 1_000)
                .mapToObj(i -> Column.of("c" + i, Type.INTEGER))
                .toList();
        Schema schema = new Schema("t", columns, List.of());

        assertThat(ColumnBatcher.isFull(schema, 10, 10 * 2_000)).isFalse();
        assertThat(ColumnBatcher.isFull(schema, 50, 50 * 2_000)).isTrue();
    }
}
