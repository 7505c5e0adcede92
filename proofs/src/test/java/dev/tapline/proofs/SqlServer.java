package dev.tapline.proofs;

import dev.tapline.data.Json;
import dev.tapline.spi.Tap;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.List;
import java.util.function.Function;

/** A database that is a source or a destination, and a way into it without Tapline. */
record SqlServer(String type, Json.Obj config, Function<String, List<List<String>>> sql) {
    List<List<String>> query(String statements) {
        return sql.apply(statements);
    }

    Tap tap(String schema) {
        return new Connector(type, config.with("schema", schema)).tap();
    }

    TwoPhaseTarget target(String schema, Json.Obj tables) {
        return targetIn(schema).with("tables", tables).target();
    }

    /** Redshift's gets a bucket of its own to stage in. */
    Connector targetIn(String schema) {
        Connector target = type.equals("redshift")
                ? new Connector(type, Servers.redshiftAndS3()).with("s3_bucket", Servers.S3.createBucket())
                : new Connector(type, config);
        return target.with("default_target_schema", schema);
    }

    List<String> tables(String schema) {
        return query("SELECT tablename FROM pg_tables WHERE schemaname = '" + schema + "'").stream()
                .map(row -> row.get(0))
                .toList();
    }

    List<Item> items(String schema, String table) {
        return !tables(schema).contains(table)
                ? List.of()
                : query("SELECT id, note FROM " + schema + "." + table).stream()
                        .map(row -> Item.of(row.get(0), row.get(1)))
                        .toList();
    }

    List<String> ledger(String schema) {
        return !tables(schema).contains("tapline_loads")
                ? List.of()
                : query("SELECT * FROM " + schema + ".tapline_loads").stream()
                        .map(Object::toString)
                        .toList();
    }
}
