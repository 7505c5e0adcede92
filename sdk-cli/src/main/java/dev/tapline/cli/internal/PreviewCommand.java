package dev.tapline.cli.internal;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.cli.internal.pipeline.Pipeline;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Rows;
import dev.tapline.internal.Pull;
import dev.tapline.spi.Previewing;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tapline preview}. */
@Command(description = "Prints a stream's first rows, after selection and transforms.")
final class PreviewCommand extends PipelineCommand implements Runnable {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "STREAM",
            description = "The stream. By default, every selected one.")
    @Nullable
    String stream;

    @Option(
            names = {"-n", "--rows"},
            paramLabel = "N",
            description = "How many rows to show. By default, ${DEFAULT-VALUE}.")
    int rows = 10;

    @Override
    public void run() {
        if (rows < 1) {
            throw new ConfigException("--rows must be at least 1");
        }
        try (Pipeline pipeline = Pipeline.ofTap(file, terminal().environment())) {
            if (stream != null) {
                print(preview(pipeline, stream));
                return;
            }
            List<CatalogStream> selected =
                    pipeline.chosenCatalog().orElse(Catalog.of()).selected().streams();
            if (selected.isEmpty()) {
                throw new ConfigException("Name the stream to preview. To list them, run: tapline discover " + file);
            }
            selected.forEach(entry -> print(entry.name() + "\n" + preview(pipeline, entry.id()) + "\n"));
        }
    }

    private Rows preview(Pipeline pipeline, String name) {
        Optional<CatalogStream> entry =
                pipeline.chosenCatalog().map(catalog -> catalog.stream(name).selected(true));
        List<String> names =
                entry.map(found -> List.of(found.name(), found.id())).orElse(List.of(name));
        if (pipeline.tap() instanceof Previewing previewing && entry.isPresent()) {
            Rows read = previewing.preview(name, rows);
            if (read.isEmpty()) {
                return read;
            }
            Tap sample = Taps.of(read.get(0).schema().keep(entry.get()::isSelected), read);
            return first(pipeline, sample, Optional.empty(), names);
        }
        return first(pipeline, pipeline.tap(), entry.map(Catalog::of), names);
    }

    /** The rows pass through a real sync, so that an error hides what the pipeline's masks hide. */
    private Rows first(Pipeline pipeline, Tap tap, Optional<Catalog> catalog, List<String> names) {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        Transform onlyNamed = input -> {
            seen.add(input.stream());
            return names.contains(input.stream())
                    ? pipeline.transform(names).bind(input)
                    : new Transform.Bound(input, row -> null);
        };
        Rows first = Pull.first(rows, target -> {
            Sync whole =
                    Sync.from(tap).to(target).withState(StateStores.memory()).map(onlyNamed);
            Sync sync = catalog.map(whole::withCatalog).orElse(whole);
            return pipeline.setsBadRecordsAside()
                    ? sync.onBadRecord(bad -> note("Left out a bad record in " + bad))
                    : sync;
        });
        if (!seen.isEmpty() && Collections.disjoint(seen, names)) {
            throw Pull.notSent(names.get(0), seen);
        }
        return first;
    }
}
