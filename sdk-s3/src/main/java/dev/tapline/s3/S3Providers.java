package dev.tapline.s3;

import dev.tapline.lookup.StateStoreProvider;
import dev.tapline.lookup.TapProvider;
import dev.tapline.lookup.TargetProvider;
import dev.tapline.lookup.internal.BuiltInProvider;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.state.StateStore;

/** Offers the S3 connectors by name. */
final class S3Providers {
    private S3Providers() {}

    public static final class OfTap extends BuiltInProvider<Tap> implements TapProvider {
        public OfTap() {
            super(
                    "s3",
                    "Reads tables from files on S3.",
                    S3Config::settingsSchema,
                    config -> S3Config.fromMap(config.settings().members()).create());
        }
    }

    public static final class OfTarget extends BuiltInProvider<Target> implements TargetProvider {
        public OfTarget() {
            super(
                    "s3",
                    "Writes JSON Lines or CSV files to S3.",
                    S3TargetConfig::settingsSchema,
                    config ->
                            S3TargetConfig.fromMap(config.settings().members()).create());
        }
    }

    public static final class OfStateStore extends BuiltInProvider<StateStore> implements StateStoreProvider {
        public OfStateStore() {
            super(
                    "s3",
                    "Keeps state in an S3 object.",
                    S3StateConfig::settingsSchema,
                    config -> S3StateConfig.fromMap(config.settings().members()).create());
        }
    }
}
