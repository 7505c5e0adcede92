package dev.tapline.cli.internal;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.TapProvider;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Tap;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A tap as a Singer executable. */
@Command
final class TapCommand extends SingerCommand<TapProvider> {
    // A target can commit only at a STATE, so these come more often than a sync's checkpoints.
    private static final long ROWS_A_STATE = 100_000;
    private static final Duration BETWEEN_STATES = Duration.ofSeconds(30);

    @Option(
            names = {"-d", "--discover"},
            description = "Print the catalog.")
    boolean discover;

    @Option(
            names = {"--catalog", "-p", "--properties"},
            paramLabel = "FILE",
            description = "The catalog that selects the streams.")
    @Nullable
    Path catalogFile;

    @Option(
            names = {"-s", "--state"},
            paramLabel = "FILE",
            description = "The state to resume from. It is only read.")
    @Nullable
    Path stateFile;

    TapCommand(TapProvider provider) {
        super(provider, "about", "catalog", "discover", "state", "activate-version");
    }

    @Override
    void run(Json.Obj settings) {
        try (Tap tap = provider.create(ConnectorConfig.of(settings.members()))) {
            if (discover) {
                tap.warnings().forEach(this::warn);
                print(discover(tap).toJson().pretty());
            } else {
                State from = state();
                sync(tap, catalogFile == null ? discover(tap) : Catalog.fromFile(catalogFile), from);
            }
        }
    }

    private Catalog discover(Tap tap) {
        return RetryPolicy.exponential().call(tap::discover, fault -> warn(fault.getMessage()));
    }

    private void sync(Tap tap, Catalog catalog, State from) {
        CountingOutputStream out = new CountingOutputStream(terminal().out());
        try (Metrics metrics = new Metrics(terminal().err())) {
            Sync.from(tap)
                    .to(new TapOutput(out, tap, catalog, metrics))
                    .withCatalog(catalog)
                    .withState(StateStores.memory(from))
                    .withCheckpoints(ROWS_A_STATE, BETWEEN_STATES)
                    .run();
            metrics.succeeded();
        } catch (RuntimeException e) {
            if (out.getByteCount() > 0) {
                // An interrupt would close the channel instead of writing to it.
                Thread.interrupted();
                breakOff(out, e);
            }
            throw e;
        }
    }

    /** A target cannot see a tap's exit status. Half a message keeps it from taking part of a table for the whole. */
    private static void breakOff(OutputStream out, RuntimeException failure) {
        try {
            out.write('{');
            out.flush();
        } catch (IOException readerHasGone) {
            failure.addSuppressed(readerHasGone);
        }
    }

    private State state() {
        SavedState saved = stateFile == null
                ? SavedState.NONE
                : StateStores.file(stateFile).load();
        if (saved.pending().isPresent()) {
            throw new ConfigException("The state in " + stateFile + " has a load pending. Run the sync that wrote it"
                    + " once more, which finishes the load.");
        }
        return saved.state();
    }
}
