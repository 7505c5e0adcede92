package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class TargetCommandTest extends CommandFixture {
    @Test
    void echoesAStateOnlyOnceItsRowsAreVisibleEvenWhileTheTapIsSilent() throws Exception {
        Pipe tap = Pipe.open();
        BlockingQueue<List<String>> rowsAtEcho = new LinkedBlockingQueue<>();
        ByteArrayOutputStream echoes = new ByteArrayOutputStream() {
            @Override
            public void flush() {
                rowsAtEcho.add(lines("out/s"));
            }
        };
        List<?> arguments = List.of("target-files", "-c", filesTarget("'batch_wait_limit_seconds':1"));
        FutureTask<Result> target =
                new FutureTask<>(() -> run(Channels.newInputStream(tap.source()), echoes, arguments));
        new Thread(target).start();

        try (OutputStream input = Channels.newOutputStream(tap.sink())) {
            input.write((SCHEMA + record(1) + state(1) + record(2)).getBytes(UTF_8));
            assertThat(rowsAtEcho.take()).containsExactly(json("{'n':1}"));
        }

        target.get().succeeded();
        assertThat(echoes.toString(UTF_8)).isEqualTo(json("{'n':1}\n"));
        assertThat(lines("out/s")).hasSize(2);
    }

    @Test
    void inputCutInsideAMessageLoadsAndEchoesNothing() {
        Result result = pipe(SCHEMA + record(1) + state(1) + "{\"type\":\"REC", "target-files", "-c", filesTarget(""));

        assertThat(result.failedWith(1)).contains("line 4");
        assertThat(result.out()).isEmpty();
        assertThat(lines("out/s")).isEmpty();
    }

    @Test
    void echoesAnEmptyStateAndNoStateThatWasNotSent() {
        String empty = json("{'type':'STATE','value':{}}\n");

        assertThat(pipe(SCHEMA + record(1) + empty, "target-files", "-c", filesTarget(""))
                        .succeeded())
                .isEqualTo("{}\n");
        assertThat(pipe(SCHEMA + record(1), "target-files", "-c", filesTarget(""))
                        .succeeded())
                .isEmpty();
    }

    @Test
    void commitsAtTheFirstStateAfterBatchSizeRows() {
        String input = SCHEMA + record(1) + state(1) + record(2) + state(2) + record(3) + state(3);

        assertThat(pipe(input, "target-files", "-c", filesTarget("'batch_size_rows':2"))
                        .succeeded()
                        .lines())
                .containsExactly(json("{'n':2}"), json("{'n':3}"));
    }

    @Test
    void validatesOnlyOnRequestAndNamesTheCommandLineWayOut() {
        Path input = write("input.singer", SCHEMA + record(10));

        run("target-files", "-c", filesTarget(""), "--input", input).succeeded();

        assertThat(run("target-files", "-c", filesTarget("'validate_records':true"), "--input", input)
                        .failedWith(1))
                .contains("maximum", "on_bad_record")
                .doesNotContain("Sync.");
    }

    @Test
    void refusesABatchOnS3UnlessItHasBeenGivenS3() {
        String batch = json("{'type':'BATCH','stream':'s','encoding':{'format':'jsonl'},'manifest':['s3://b/k']}\n");

        assertThat(pipe(SCHEMA + batch, "target-files", "-c", filesTarget("")).failedWith(2))
                .contains("batch_s3");
    }
}
