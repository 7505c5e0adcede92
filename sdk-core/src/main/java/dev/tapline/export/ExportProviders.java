package dev.tapline.export;

import dev.tapline.lookup.TargetProvider;
import dev.tapline.lookup.internal.BuiltInProvider;
import dev.tapline.spi.Target;

/** Offers the target for local folders by name. */
final class ExportProviders {
    private ExportProviders() {}

    public static final class OfTarget extends BuiltInProvider<Target> implements TargetProvider {
        public OfTarget() {
            super(
                    "files",
                    "Writes JSON Lines or CSV files to a local folder.",
                    FilesTargetConfig::settingsSchema,
                    config -> FilesTargetConfig.fromMap(config.resolving("path").members())
                            .create());
        }
    }
}
