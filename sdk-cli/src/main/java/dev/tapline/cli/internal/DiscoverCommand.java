package dev.tapline.cli.internal;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.cli.internal.pipeline.Pipeline;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tapline discover}. */
@Command(description = "Lists the tap's streams, or one stream's columns.")
final class DiscoverCommand extends PipelineCommand implements Runnable {
    @Parameters(index = "1", arity = "0..1", paramLabel = "STREAM", description = "The stream whose columns to list.")
    @Nullable
    String stream;

    @Option(names = "--json", description = "Print a Singer catalog.")
    boolean json;

    @Override
    public void run() {
        try (Pipeline pipeline = Pipeline.ofTap(file, terminal().environment())) {
            pipeline.tap().warnings().forEach(this::warn);
            Catalog catalog = pipeline.catalog();
            if (stream == null) {
                print(json ? catalog.toJson().pretty() : catalog);
            } else {
                CatalogStream one = catalog.stream(stream);
                print(json ? Catalog.of(one).toJson().pretty() : one);
            }
        }
    }
}
