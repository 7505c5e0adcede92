package dev.tapline.td.internal;

import dev.tapline.data.Json;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.TargetProvider;
import dev.tapline.spi.Target;
import java.nio.file.Path;

/** Offers the Treasure Data target under the name {@code td}. */
public final class TreasureDataProvider implements TargetProvider {
    @Override
    public String name() {
        return "td";
    }

    @Override
    public String description() {
        return "Loads Treasure Data tables through the bulk import API.";
    }

    @Override
    public Json.Obj settingsSchema() {
        return TargetSettings.schema();
    }

    @Override
    public Target create(ConnectorConfig config) {
        return new TreasureDataTarget(TargetSettings.of(config.settings()));
    }

    /** Also reads the {@code out:} section of an Embulk file. */
    @Override
    public Json readConfig(Path file) {
        return TargetSettings.readFile(file);
    }
}
