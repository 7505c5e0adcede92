package dev.tapline.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.internal.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @ParameterizedTest
    @CsvSource({
        "2024-01-01T10:00:00Z, 2024-01-01T10:00:00Z",
        "2024-01-01 12:00+02, 2024-01-01T10:00:00Z",
        "2024-01-01T04:30:00.5-0530, 2024-01-01T10:00:00.500Z",
        "2019-02-01 15:12:45, 2019-02-01T15:12:45Z",
        "2024-01-01T10:00:00+00:00Z, 2024-01-01T10:00:00Z",
        "2024-01-01T10:00:00+00:00+00:00, 2024-01-01T10:00:00Z",
        "2024-01-01 10:00:00.000001 UTC, 2024-01-01T10:00:00.000001Z",
        "2024-02-29, 2024-02-29T00:00:00Z"
    })
    void readsTimestampsAsTapsWriteThem(String text, Instant expected) {
        assertThat(Times.timestamp(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2023-02-29",
                "2024-13-01",
                "2024-00-10",
                "2024-01-00",
                "2024-01-1x",
                "2024-01-01T10:00:00.1:2",
                "2024-01-01T",
                "2024-01-01T24:00",
                "2024-01-01T10:00:00.",
                "01/02/2024",
                "2024-01-01T10:00:00 EST",
                "2024-01-01T10:00:00.1234567890Z",
                "2024-01-01x10:00",
                "2024-01-01T10:00+25"
            })
    void readsNothingElse(String text) {
        assertThat(Times.timestamp(text)).isNull();
    }

    @Test
    void knowsTheLengthOfEveryMonth() {
        for (YearMonth month = YearMonth.of(0, 1); month.getYear() <= 9999; month = month.plusMonths(1)) {
            LocalDate last = month.atEndOfMonth();
            assertThat(Arrays.asList(Times.date(last.toString()), Times.date(month + "-" + (last.getDayOfMonth() + 1))))
                    .isEqualTo(Arrays.asList(last, null));
        }
    }

    @Test
    void agreesWithTheJdkOnRandomInstants() {
        Random random = new Random(1);
        for (int i = 0; i < 5_000; i++) {
            int nanos = random.nextInt(1_000_000_000);
            Instant instant = Instant.ofEpochSecond(
                    random.nextLong(-62_135_596_800L, 253_402_300_800L), nanos - nanos % (int) Math.pow(10, i % 10));

            assertThat(Times.format(instant)).isEqualTo(instant.toString());
            assertThat(Times.timestamp(instant.toString())).isEqualTo(instant);
        }
    }
}
