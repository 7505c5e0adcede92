package dev.tapline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.memory.MemoryTarget;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@SuppressWarnings("JavaUtilDate")
class LegacyTimesTest {
    private static final Instant FINE = Instant.parse("1960-01-01T00:00:00.123456789Z");
    private static final Instant COARSE = Instant.parse("2020-01-01T00:00:00.123Z");
    private static final LocalDate DAY = LocalDate.of(2020, 1, 2);

    record Legacy(Timestamp at, java.sql.Date day, Time time, Date date, Calendar calendar) {}

    record Coarse(Date at) {}

    private final MemoryTarget target = Targets.memory();

    @Test
    void theOldClassesOfTimeGoBothWaysExactly() {
        Legacy given = new Legacy(
                Timestamp.from(FINE),
                java.sql.Date.valueOf(DAY),
                new Time(Time.valueOf("01:02:03").getTime() + 45),
                Date.from(COARSE),
                GregorianCalendar.from(COARSE.atZone(ZoneOffset.UTC)));

        Sync.from(Taps.of("s", Legacy.class, List.of(given))).to(target).run();

        Row row = target.rows("s").get(0);
        assertThat(row).isEqualTo(Row.of(row.schema(), FINE, DAY, LocalTime.parse("01:02:03.045"), COARSE, COARSE));
        assertThat(target.rows("s", Legacy.class)).containsExactly(given);
    }

    @Test
    void aMapsValuesAreTypedByTheirOwnClasses() {
        Map<String, Date> given = Map.of("at", Timestamp.from(FINE), "day", java.sql.Date.valueOf(DAY));

        Sync.from(Taps.of("s", Map.class, List.of(given))).to(target).run();

        assertThat(target.rows("s").get(0).get("at")).isEqualTo(FINE);
        assertThat(target.rows("s").get(0).get("day")).isEqualTo(DAY);
    }

    @Test
    void aDateIsNotReadFromATimeThatItWouldCut() {
        Sync.from(Taps.of("s", Coarse.class, List.of(new Coarse(Timestamp.from(FINE)))))
                .to(target)
                .run();

        assertThat(target.rows("s").get(0).get("at")).isEqualTo(FINE);
        assertThatThrownBy(() -> target.rows("s", Coarse.class)).isInstanceOf(DataException.class);
    }
}
