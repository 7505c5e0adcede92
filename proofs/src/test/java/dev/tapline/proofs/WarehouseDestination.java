package dev.tapline.proofs;

import java.util.ArrayList;
import java.util.List;

/** A Redshift schema, and a bucket to stage in. */
final class WarehouseDestination implements Destination {
    final String schema = Servers.newName();
    private final Connector target;
    private final String bucket;

    WarehouseDestination(Mode mode) {
        this.target = Servers.IN_REDSHIFT.targetIn(schema).with("mode", mode.setting());
        this.bucket = target.config().get("s3_bucket").asText();
    }

    @Override
    public Connector target() {
        return target;
    }

    @Override
    public List<Item> rows(String stream) {
        return Servers.IN_REDSHIFT.items(schema, stream);
    }

    @Override
    public List<String> leftovers() {
        List<String> left = new ArrayList<>(Servers.S3.keys(bucket, ""));
        left.addAll(Servers.IN_REDSHIFT.ledger(schema));
        return left;
    }

    @Override
    public void loseStagedRows() {
        Servers.S3.keys(bucket, "").forEach(key -> Servers.S3.delete(bucket, key));
    }
}
