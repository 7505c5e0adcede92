package dev.tapline.lookup;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.state.StateStore;
import dev.tapline.state.internal.FileStateStore;
import java.nio.file.Path;

/** Offers the store in a file under the name {@code file}. */
public final class FileStateProvider implements StateStoreProvider {
    @Override
    public String name() {
        return "file";
    }

    @Override
    public String description() {
        return "Keeps state in a JSON file.";
    }

    @Override
    public Json.Obj settingsSchema() {
        return Settings.describe(FileStateProvider::store);
    }

    @Override
    public StateStore create(ConnectorConfig config) {
        return Settings.read("state file config", config.resolving("path"), FileStateProvider::store);
    }

    private static StateStore store(Settings settings) {
        Path file = Path.of(settings.requiredText("path"));
        return new ConfiguredStore(new FileStateStore(file), settings.takeWarnings());
    }
}
