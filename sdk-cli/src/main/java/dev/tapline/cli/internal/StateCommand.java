package dev.tapline.cli.internal;

import dev.tapline.Resolution;
import dev.tapline.Sync;
import dev.tapline.cli.internal.pipeline.Pipeline;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.files.internal.ledger.FileLedger;
import dev.tapline.internal.text.Names;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** {@code tapline state} and its subcommands. */
@Command(description = "Shows or changes a pipeline's state.")
final class StateCommand extends Subcommand implements Runnable {
    static final String ROWS_STAY =
            "The destination of an incremental stream keeps its rows. Files get them again, and so does a table without a key that is loaded from"
                    + " files or an outside tap; to replace them, use sync --rebuild.";

    @Parameters(arity = "0..1", paramLabel = "PIPELINE", description = "The pipeline file whose state to show.")
    @Nullable
    Path shown;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the whole state as JSON, not as a table.")
    boolean json;

    /** What the user found in the destination. */
    static final class Finding {
        @Option(names = "--loaded", description = "The rows are there: go on after them.")
        boolean loaded;

        @Option(names = "--not-loaded", description = "The rows are not there: read them again.")
        boolean notLoaded;
    }

    @Override
    public void run() {
        if (shown == null) {
            throw new ConfigException("Name a pipeline file. See: tapline state --help");
        }
        show(shown);
    }

    @Command(description = "Prints the tap's state, and names any load that is pending.")
    void show(@Parameters(paramLabel = "PIPELINE", description = "The pipeline file.") Path file) {
        try (Pipeline pipeline = open(file)) {
            SavedState saved = pipeline.store().orElseThrow().load();
            printState(saved.state());
            if (saved.pending().isPresent()) {
                List<String> streams = saved.pending().get().asObject().listAt("loads").stream()
                        .flatMap(load -> load.asObject().textAt("source").stream())
                        .toList();
                note("A load is pending, which the next sync finishes. Its streams: " + Names.list(streams));
            }
        }
    }

    @Command(description = "Forgets a stream's bookmark, so that the next sync reads it from the start.")
    void reset(
            @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.") Path file,
            @Parameters(index = "1", arity = "0..1", paramLabel = "STREAM", description = "The stream.") @Nullable
                    String stream,
            @Option(names = "--all", description = "Forget the whole state.") boolean all) {
        if (all == (stream != null)) {
            throw new ConfigException("Name one stream to reset, or give --all");
        }
        try (Pipeline pipeline = open(file)) {
            Sync sync = pipeline.withoutStreams();
            printState(stream == null ? sync.reset() : sync.reset(stream));
            note("Reset. " + ROWS_STAY);
        }
    }

    @Command(
            description = "Settles a load whose outcome Tapline cannot learn, once you have looked in the destination.")
    void resolve(
            @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.") Path file,
            @Parameters(index = "1", paramLabel = "STREAM", description = "The stream that the error named.")
                    String stream,
            @ArgGroup(multiplicity = "1") Finding finding) {
        try (Pipeline pipeline = open(file)) {
            pipeline.withoutStreams().resolve(stream, finding.loaded ? Resolution.LOADED : Resolution.NOT_LOADED);
            note("Resolved " + stream + ". The next sync acts on it.");
        }
    }

    private void printState(State state) {
        print(json ? state.json().pretty() : summary(state));
    }

    private static State summary(State state) {
        Map<String, Json.Obj> summaries = new LinkedHashMap<>();
        state.json().objectAt("bookmarks").members().forEach((stream, bookmark) -> {
            if (bookmark instanceof Json.Obj fields && !fields.members().isEmpty()) {
                summaries.put(stream, FileLedger.summary(fields));
            }
        });
        return state.withBookmarks(summaries);
    }

    private Pipeline open(Path file) {
        Pipeline pipeline = new Pipeline(file, terminal().environment());
        if (pipeline.store().isEmpty()) {
            pipeline.close();
            throw new ConfigException(
                    file + " keeps no state. To keep one, add: state: { type: file, path: state.json }");
        }
        return pipeline;
    }
}
