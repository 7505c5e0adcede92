package dev.tapline.proofs.model;

import dev.tapline.Targets;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.spi.Target;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import java.util.List;
import java.util.Map;

/** A Redshift table in a schema of its own. */
public final class RedshiftDestination extends Destination {
    private final LocalRedshift redshift;
    private final String schema;
    private final boolean shared;
    private final Target target;

    public RedshiftDestination(LocalRedshift redshift, LocalS3 s3, String schema, boolean shared) {
        this.redshift = redshift;
        this.schema = schema;
        this.shared = shared;
        Map<String, Object> settings = redshift.settings();
        settings.putAll(s3.settings());
        settings.put("default_target_schema", schema);
        settings.put("s3_bucket", s3.createBucket());
        if (shared) {
            settings.put("tables", Map.of(Item.STREAM, Map.of("shared", true)));
        }
        this.target = Targets.redshift(RedshiftTargetConfig.fromMap(settings));
    }

    @Override
    Target target() {
        return target;
    }

    @Override
    boolean isShared() {
        return shared;
    }

    @Override
    List<Item> rows() {
        List<String> columns = redshift
                .query("SELECT column_name FROM information_schema.columns WHERE table_schema = '" + schema
                        + "' AND table_name = '" + Item.STREAM + "' AND column_name IN ('id', 'tick', 'note')")
                .stream()
                .map(row -> row.get(0))
                .toList();
        if (columns.isEmpty()) {
            return List.of();
        }
        return redshift.query("SELECT " + String.join(", ", columns) + " FROM " + schema + "." + Item.STREAM).stream()
                .map(row -> Item.of(column -> columns.contains(column) ? row.get(columns.indexOf(column)) : null))
                .toList();
    }

    @Override
    public void close() {
        target.close();
        redshift.execute("DROP SCHEMA IF EXISTS " + schema + " CASCADE");
    }
}
