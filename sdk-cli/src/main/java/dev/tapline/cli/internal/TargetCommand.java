package dev.tapline.cli.internal;

import dev.tapline.Sync;
import dev.tapline.cli.internal.pipeline.InputSettings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.internal.threads.Threads;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.TargetProvider;
import dev.tapline.singer.internal.SingerTap;
import dev.tapline.spi.Target;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A target as a Singer executable. */
@Command
final class TargetCommand extends SingerCommand<TargetProvider> {
    // Short, because the runner of a pipe learns of progress only from the states that are echoed.
    private static final Duration BETWEEN_COMMITS = Duration.ofSeconds(10);

    @Option(names = "--input", paramLabel = "FILE", description = "Read the messages from a file, not from stdin.")
    @Nullable
    Path input;

    TargetCommand(TargetProvider provider) {
        super(provider, "about", "batch", "schema-flattening", "validate-records");
    }

    @Override
    Json.Obj settingsSchema() {
        return InputSettings.addTo(super.settingsSchema());
    }

    @Override
    void run(Json.Obj settings) {
        InputSettings reading = InputSettings.of(settings);
        try (Target target = provider.create(
                        ConnectorConfig.of(InputSettings.removeFrom(settings).members()));
                PushbackInputStream lines = new PushbackInputStream(
                        input == null ? terminal().in() : Files.newInputStream(input), MeltanoProbe.MOST_BYTES)) {
            Sync sync = Sync.from(new SingerTap(lines).withOptions(reading.options()))
                    .to(target);
            if (MeltanoProbe.isAllOf(lines)) {
                sync.dryRun().warnings().forEach(this::warn);
                note("INFO Meltano's config test passed as a dry run. Nothing was written.");
            } else {
                Duration interval = reading.batchWait().orElse(BETWEEN_COMMITS);
                sync.withState(new EchoedState(terminal()))
                        .withCheckpoints(reading.batchRows(), interval)
                        .run();
            }
        } catch (ClosedByInterruptException e) {
            throw Threads.cancellation();
        } catch (IOException e) {
            throw new ConfigException("Cannot read the input: " + e, e);
        } catch (UnknownOutcomeException e) {
            // The rest of the message is about a pending load, which does not outlive this process.
            String finding = String.valueOf(e.getMessage()).split("\nIt stays pending", -1)[0];
            throw new UnknownOutcomeException(
                    finding
                            + "\nIts state was not echoed, so the next run sends these rows again. Look in the destination"
                            + " first, or use tapline sync, which settles such a load by itself.",
                    e);
        }
    }
}
