package dev.tapline.files.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class FileStampTest {
    private static final Instant TIME = Instant.parse("1980-01-01T00:00:00Z");
    private static final FileStore.Entry FILE = new FileStore.Entry("a.csv", 5_000, TIME, "");

    @Test
    void aTimeOfChangeInWholeSecondsOrInTheFutureGivesNoStamp() {
        assertThat(FileStamp.of(2, TIME, FILE)).isEqualTo(FileStamp.NONE);
        assertThat(FileStamp.of(2, Instant.now().plusSeconds(60), FILE)).isEqualTo(FileStamp.NONE);
        assertThat(FileStamp.of(2, TIME.plusNanos(1), FILE)).isNotEqualTo(FileStamp.NONE);
    }
}
