package dev.tapline.cli.internal;

import dev.tapline.catalog.Catalog;
import dev.tapline.cli.internal.pipeline.Pipeline;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tapline discover}. */
@Command(description = "Lists the tap's streams, or one stream's columns.")
final class DiscoverCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
    Path file = Path.of("");

    @Parameters(index = "1", arity = "0..1", paramLabel = "STREAM", description = "The stream whose columns to list.")
    @Nullable
    String stream;

    @Option(names = "--json", description = "Print a Singer catalog.")
    boolean json;

    DiscoverCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        try (Pipeline pipeline = Pipeline.ofTap(file, terminal.environment())) {
            pipeline.tap().warnings().forEach(warning -> terminal.err().println("WARN " + warning));
            Catalog catalog = pipeline.catalog();
            if (json) {
                terminal.print((stream == null ? catalog : Catalog.of(catalog.stream(stream)))
                        .toJson()
                        .pretty());
            } else {
                terminal.print(stream == null ? catalog : catalog.stream(stream));
            }
        }
    }
}
