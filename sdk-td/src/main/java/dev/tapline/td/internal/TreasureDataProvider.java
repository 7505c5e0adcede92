package dev.tapline.td.internal;

import dev.tapline.data.Json;
import dev.tapline.lookup.TargetProvider;
import dev.tapline.lookup.internal.BuiltInProvider;
import dev.tapline.spi.Target;
import java.nio.file.Path;

/** Offers the Treasure Data target under the name {@code td}. */
public final class TreasureDataProvider extends BuiltInProvider<Target> implements TargetProvider {
    public TreasureDataProvider() {
        super(
                "td",
                "Loads Treasure Data tables through the bulk import API.",
                TargetSettings::schema,
                config -> new TreasureDataTarget(TargetSettings.of(config.settings())));
    }

    /** Also reads the {@code out:} section of an Embulk file. */
    @Override
    public Json readConfig(Path file) {
        return TargetSettings.readFile(file);
    }
}
