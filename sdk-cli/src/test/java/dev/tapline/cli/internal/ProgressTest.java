package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.SyncProgress;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void showsRowsRateAndAnEstimateWhereTheTotalIsKnown() {
        Duration minute = Duration.ofMinutes(1);

        assertThat(Progress.line(new SyncProgress(120_000, 100_000, 3, minute, OptionalDouble.of(0.25))))
                .isEqualTo("1:00 120,000 read (2,000/s), 100,000 written, 3 bad, 25%, ETA 3:00");
        assertThat(Progress.line(new SyncProgress(0, 0, 0, minute.multipliedBy(61), OptionalDouble.empty())))
                .isEqualTo("1:01:00 0 read (0/s), 0 written");
    }

    @Test
    void printsPlainLinesWhileASyncRuns() throws IOException {
        Pipe tap = Pipe.open();
        tap.sink().write(UTF_8.encode(CommandFixture.SCHEMA + CommandFixture.record(1) + CommandFixture.state(1)));
        ByteArrayOutputStream shown = new ByteArrayOutputStream() {
            @Override
            public void flush() throws IOException {
                if (toString(UTF_8).contains(" 1 read")) {
                    tap.sink().close();
                }
            }
        };
        Sync sync =
                Sync.from(Taps.singer(Channels.newInputStream(tap.source()))).to(Targets.memory());

        SyncReport report = Progress.follow(sync, new StatusStream(shown, false), Duration.ofMillis(10));

        assertThat(report.rowsWritten()).isOne();
        assertThat(shown.toString(UTF_8).lines())
                .isNotEmpty()
                .allMatch(line -> line.matches("0:\\d\\d [01] read .* written"));
    }
}
