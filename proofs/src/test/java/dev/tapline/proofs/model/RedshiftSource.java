package dev.tapline.proofs.model;

import dev.tapline.Taps;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.spi.Tap;
import dev.tapline.testkit.redshift.LocalRedshift;
import java.util.Map;

/** A Redshift table in a schema of its own. */
public final class RedshiftSource extends DatabaseSource {
    public RedshiftSource(LocalRedshift redshift, String schema, boolean keyed) {
        super(redshift::execute, tap(redshift, schema), schema, keyed);
    }

    private static Tap tap(LocalRedshift redshift, String schema) {
        Map<String, Object> settings = redshift.settings();
        settings.put("schema", schema);
        return Taps.redshift(RedshiftConfig.fromMap(settings));
    }
}
