package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.BadRecord;
import dev.tapline.data.internal.Limits;
import dev.tapline.files.internal.format.RecordFile;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesTest extends FolderFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"ID\":1,\"Full Name\":\"Zoë\"},\n{\"ID\":2,\"Full Name\":null}, \n",
                "{\"ID\":1,\"Full Name\":\"Zoë\"}\n{\"Full Name\":null,\"ID\":2}\n",
                "\ufeff{\"ID\":1,\"Full Name\":\"Zoë\"}\r\n\r\n{\"ID\":2,\"Full Name\":null}",
                "{\"ID\":1,\"Full Name\":\"Zoë\"}{\"ID\":2,\"Full Name\":null}",
                "[{\"ID\":1,\"Full Name\":\"Zoë\"},\n {\"ID\":2,\"Full Name\":null}]",
                "{\n  \"ID\": 1,\n  \"Full Name\": \"Zoë\"\n}\n{\n  \"ID\": 2,\n  \"Full Name\": null\n}\n"
            })
    void readsTheSameRowsHoweverTheFileWasSaved(String content) {
        write("a.json", content);

        sync().run();

        assertThat(rows()).containsExactly("{\"id\":1,\"full_name\":\"Zoë\"}", "{\"id\":2,\"full_name\":null}");
    }

    @Test
    void keepsValuesExactAndAbsentKeysApartFromNull() {
        String first =
                "{\"big\":12345678901234567890.123456789,\"code\":\"12\",\"tags\":[1,{\"a\":null}],\"on\":\"2024-01-31\"}";
        write("a.jsonl", first + "\n{\"code\":null}\n");

        sync().run();

        assertThat(rows()).containsExactly(first, "{\"code\":null}");
        assertThat(column("on")).startsWith(LocalDate.of(2024, 1, 31));
    }

    @Test
    void aKeyThatAppearsPastTheSampleBecomesAColumn() {
        write("a.jsonl", "{\"n\":1}\n".repeat(RecordFile.SAMPLE_ROWS) + "{\"n\":1.5,\"late\":true}\n");

        sync().run();

        assertThat(rows()).last().isEqualTo("{\"n\":1.5,\"late\":true}");
    }

    @Test
    void aLineThatIsNoObjectIsABadRecordWithItsNumber() {
        write("a.jsonl", "{\"n\":1}\n{\"n\":\n\n7\n{\"n\":2,\"N\":3}\n{\"n\":4}\n{\"n\":5");
        List<BadRecord> bad = new ArrayList<>();

        sync().onBadRecord(bad::add).run();

        assertThat(bad).map(BadRecord::line).containsExactly(2L, 4L, 5L, 7L);
        assertThat(column("n")).containsExactly(1L, 4L);
    }

    @Test
    void objectsMayRunTogetherOnAnyLineAndGrow() {
        write("a.json", "{\"id\":1}");
        sync().run();
        write("a.json", "{\"id\":1}{\"id\":2,\"s\":\"}{\"} {\"id\":3}\n{\"id\":4}{\"id\":\n{\"id\":5}{\"id\":6}");
        List<BadRecord> bad = new ArrayList<>();

        sync().onBadRecord(bad::add).run();

        assertThat(column("id")).containsExactly(1L, 2L, 3L, 5L, 6L);
        assertThat(bad).map(BadRecord::line).containsExactly(2L);
    }

    @Test
    void objectsThatRunTogetherMayBeLongerThanALine() {
        write("a.json", ("{\"s\":\"" + "x".repeat(Limits.RECORD_SIZE / 200) + "\"}").repeat(210));

        assertThat(sync().run().rowsWritten()).isEqualTo(210);
    }

    @Test
    void anArrayThatIsCutShortIsAnError() {
        write("a.json", "[{\"n\":1},\n{\"n\":2}");

        assertThatThrownBy(sync()::run).hasMessageContainingAll("a.json", "cut short");
    }
}
