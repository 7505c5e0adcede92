package dev.tapline.cli.internal.pipeline;

import dev.tapline.DeadLetters;
import dev.tapline.Sync;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.singer.Flattening;
import dev.tapline.singer.MetadataColumns;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.Transform;
import dev.tapline.state.StateStore;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pipeline file with its connectors built, none of which has been contacted yet. */
public final class Pipeline implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    private final PipelineFile file;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final InputSettings input;
    private final Tap tap;
    private final Optional<Target> target;
    private final Optional<StateStore> store;
    private final Optional<DeadLetters> deadLetters;
    private @Nullable Catalog catalog;

    public Pipeline(Path path, Map<String, String> environment) {
        this(path, environment, true);
    }

    private Pipeline(Path path, Map<String, String> environment, boolean loads) {
        file = PipelineFile.read(path, environment, loads);
        input = loads ? file.target().orElseThrow().inputSettings() : inputIfKnown(file);
        try {
            tap = closeLater(file.tap().tap(input.options()));
            target = file.target().filter(any -> loads).map(endpoint -> closeLater(endpoint.target()));
            store = file.state()
                    .filter(any -> loads)
                    .map(state -> closeLater(
                            state.store(List.of(file.tap(), file.target().orElseThrow()))));
            deadLetters = file.onBadRecord().filter(any -> loads).map(this::deadLetters);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Builds only the tap, for a command that loads nothing. The file need not have a target. */
    public static Pipeline ofTap(Path path, Map<String, String> environment) {
        return new Pipeline(path, environment, false);
    }

    /** A target's config may say how an outside tap's records are flattened, but need not be at hand. */
    private static InputSettings inputIfKnown(PipelineFile file) {
        try {
            return file.target().map(Endpoint::inputSettings).orElseGet(() -> InputSettings.of(Json.object()));
        } catch (ConfigException notAtHand) {
            return InputSettings.of(Json.object());
        }
    }

    public Tap tap() {
        return tap;
    }

    private boolean hasOutsideTap() {
        return tap instanceof OutsideTap;
    }

    public boolean setsBadRecordsAside() {
        return file.onBadRecord().isPresent();
    }

    public Optional<StateStore> store() {
        return store;
    }

    /** Returns the catalog file's streams, or else those that the tap discovers, with {@code select} applied. */
    public Catalog catalog() {
        if (catalog == null) {
            catalog = file.catalog()
                    .map(Catalog::fromFile)
                    .orElseGet(this::discover)
                    .select(choices());
        }
        return catalog;
    }

    /** Returns the catalog, unless the file asks for none of an outside tap, which may not know {@code --discover}. */
    public Optional<Catalog> chosenCatalog() {
        boolean wanted =
                !hasOutsideTap() || file.catalog().isPresent() || !file.select().isEmpty();
        return wanted ? Optional.of(catalog()) : Optional.empty();
    }

    /** Returns the file's transforms of a stream that goes by any of these names. */
    public Transform transform(List<String> names) {
        return file.transforms().entrySet().stream()
                .filter(entry -> entry.getKey().equals(PipelineFile.EVERY_STREAM) || names.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .reduce(Transform.rows(row -> row), Transform::andThen);
    }

    /** Returns a sync that knows its state and target but not its streams, and so has asked the tap nothing. */
    public Sync withoutStreams() {
        Sync sync = file.tuning().applyTo(Sync.from(tap).to(target.orElseThrow()), input);
        return store.map(sync::withState).orElse(sync);
    }

    public Sync sync() {
        Sync sync = withStreams(withoutStreams());
        sync = deadLetters.isPresent() ? sync.onBadRecord(deadLetters.get()) : sync;
        for (Map.Entry<String, Transform> steps : file.transforms().entrySet()) {
            sync = steps.getKey().equals(PipelineFile.EVERY_STREAM)
                    ? sync.map(steps.getValue())
                    : sync.map(steps.getKey(), steps.getValue());
        }
        // An outside tap has been given the options, and applies them to its messages.
        return hasOutsideTap() ? sync : withInputOptions(sync);
    }

    /** Leaves discovery to the run where it can, so that a source which cannot be reached is in the history. */
    private Sync withStreams(Sync bare) {
        if (input.options().flatteningDepth() > 0 && !hasOutsideTap()) {
            return bare.withCatalog(catalog());
        }
        Sync sync = file.catalog().map(Catalog::fromFile).map(bare::withCatalog).orElse(bare);
        for (Map.Entry<String, UnaryOperator<CatalogStream>> choice : choices().entrySet()) {
            sync = sync.select(choice.getKey(), choice.getValue());
        }
        return sync;
    }

    private Map<String, UnaryOperator<CatalogStream>> choices() {
        Map<String, UnaryOperator<CatalogStream>> choices = new LinkedHashMap<>();
        file.select()
                .forEach((name, choice) ->
                        choices.put(name, entry -> choice.adjust(entry, transform(List.of(entry.id(), entry.name())))));
        return choices;
    }

    // After the transforms, so that no field of a masked or dropped column comes back under another name.
    private Sync withInputOptions(Sync sync) {
        int depth = input.options().flatteningDepth();
        Sync flat = depth > 0 ? sync.map(Flattening.toDepth(depth, catalog())) : sync;
        return input.options().metadataColumns() ? flat.map(MetadataColumns.transform()) : flat;
    }

    private DeadLetters deadLetters(BadRecordChoice choice) {
        return choice.to(choice.target().map(own -> closeLater(own.target())).orElseGet(target::orElseThrow));
    }

    private Catalog discover() {
        return file.tuning().retry().call(tap::discover, fault -> LOG.warn("Retrying: {}", fault.getMessage()));
    }

    private <T> T closeLater(T resource) {
        if (resource instanceof AutoCloseable closeable) {
            opened.push(closeable);
        }
        return resource;
    }

    @Override
    public void close() {
        for (AutoCloseable resource : opened) {
            try {
                resource.close();
            } catch (Exception e) {
                LOG.warn("Cannot close a connector: {}", e.getMessage());
            }
        }
    }
}
