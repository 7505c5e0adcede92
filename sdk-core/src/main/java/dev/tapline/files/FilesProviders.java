package dev.tapline.files;

import dev.tapline.lookup.TapProvider;
import dev.tapline.lookup.internal.BuiltInProvider;
import dev.tapline.spi.Tap;

/** Offers the tap for local folders by name. */
final class FilesProviders {
    private FilesProviders() {}

    public static final class OfTap extends BuiltInProvider<Tap> implements TapProvider {
        public OfTap() {
            super(
                    "files",
                    "Reads tables from files in local folders.",
                    FilesConfig::settingsSchema,
                    config -> FilesConfig.fromMap(config.settings().members())
                            .tap(config.folder().toString()));
        }
    }
}
