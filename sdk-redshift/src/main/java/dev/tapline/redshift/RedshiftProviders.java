package dev.tapline.redshift;

import dev.tapline.lookup.TapProvider;
import dev.tapline.lookup.TargetProvider;
import dev.tapline.lookup.internal.BuiltInProvider;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.util.List;

/** Offers the Redshift connectors by name. */
final class RedshiftProviders {
    private RedshiftProviders() {}

    public static final class OfTap extends BuiltInProvider<Tap> implements TapProvider {
        public OfTap() {
            super(
                    "redshift",
                    "Reads Redshift tables, views and queries.",
                    // No one key is required, since jdbc_url or an IAM login can stand in for each.
                    () -> RedshiftConfig.settingsSchema().without("required"),
                    config -> RedshiftConfig.fromMap(
                                    config.resolving("sslrootcert").members())
                            .create());
        }
    }

    public static final class OfTarget extends BuiltInProvider<Target> implements TargetProvider {
        public OfTarget() {
            super(
                    "redshift",
                    "Loads Redshift tables through files staged on S3.",
                    // No one key is required, since jdbc_url and s3_path can stand in for them.
                    () -> RedshiftTargetConfig.settingsSchema().without("required"),
                    config -> RedshiftTargetConfig.fromMap(
                                    config.resolving("sslrootcert").members())
                            .create());
        }

        @Override
        public List<String> capabilities() {
            return List.of("activate-version", "hard-delete", "target-schema");
        }
    }
}
