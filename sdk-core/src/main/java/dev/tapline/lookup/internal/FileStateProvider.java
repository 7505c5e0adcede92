package dev.tapline.lookup.internal;

import dev.tapline.config.Settings;
import dev.tapline.lookup.StateStoreProvider;
import dev.tapline.state.StateStore;
import dev.tapline.state.internal.FileStateStore;
import java.nio.file.Path;

/** Offers the store in a file under the name {@code file}. */
public final class FileStateProvider extends BuiltInProvider<StateStore> implements StateStoreProvider {
    public FileStateProvider() {
        super(
                "file",
                "Keeps state in a JSON file.",
                () -> Settings.describe(FileStateProvider::store),
                config -> Settings.read("state file config", config.resolving("path"), FileStateProvider::store));
    }

    private static StateStore store(Settings settings) {
        Path file = Path.of(settings.requiredText("path"));
        return new ConfiguredStore(new FileStateStore(file), settings.takeWarnings());
    }
}
