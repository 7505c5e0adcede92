package dev.tapline.cli.internal;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.cli.internal.pipeline.Pipeline;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Rows;
import dev.tapline.data.Schema;
import dev.tapline.spi.Previewing;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tapline preview}. */
@Command(description = "Prints a stream's first rows, after selection and transforms.")
final class PreviewCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
    Path file = Path.of("");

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

    PreviewCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (rows < 1) {
            throw new ConfigException("--rows must be at least 1");
        }
        try (Pipeline pipeline = new Pipeline(file, terminal.environment())) {
            if (stream != null) {
                terminal.print(preview(pipeline, stream));
                return;
            }
            List<CatalogStream> selected =
                    pipeline.chosenCatalog().orElse(Catalog.of()).selected().streams();
            if (selected.isEmpty()) {
                throw new ConfigException("Name the stream to preview. To list them, run: tapline discover " + file);
            }
            selected.forEach(entry -> terminal.print(entry.name() + "\n" + preview(pipeline, entry.id()) + "\n"));
        }
    }

    private Rows preview(Pipeline pipeline, String name) {
        Optional<CatalogStream> entry =
                pipeline.chosenCatalog().map(catalog -> catalog.stream(name).selected(true));
        List<String> names =
                entry.map(found -> List.of(found.name(), found.id())).orElse(List.of(name));
        FirstRows first = new FirstRows(names, pipeline.transform(names), rows);
        Sync sync;
        if (pipeline.tap() instanceof Previewing previewing && entry.isPresent()) {
            Rows read = previewing.preview(name, rows);
            if (read.isEmpty()) {
                return read;
            }
            Schema selected = read.get(0).schema().keep(entry.get()::isSelected);
            sync = Sync.from(Taps.of(selected, read)).to(first);
        } else {
            Sync whole = Sync.from(pipeline.tap()).to(first).withState(StateStores.memory());
            sync = entry.map(Catalog::of).map(whole::withCatalog).orElse(whole);
        }
        return first.read(
                pipeline.setsBadRecordsAside()
                        ? sync.onBadRecord(bad -> terminal.err().println("Left out a bad record in " + bad))
                        : sync);
    }
}
