package dev.tapline.jdbc.internal.read;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes catalog entries in the shape, and with the ids, that Singer's database taps give them. */
final class CatalogEntries {
    private CatalogEntries() {}

    static CatalogStream of(String database, String stream, Relation relation) {
        Json.Obj names = Json.object()
                .with("tap_stream_id", (database.isEmpty() ? "" : database + ".") + relation.name())
                .with("table_name", relation.name().toString())
                .with("stream", stream);
        Json.Obj metadata = Json.object()
                .with(relation.isView() ? "view-key-properties" : "table-key-properties", relation.key())
                .with("is-view", relation.isView())
                .with("schema-name", relation.name().schema())
                .with("database-name", database);
        return entry(names, metadata, relation.columns(), relation.key());
    }

    static CatalogStream of(ReadOptions.Query query, List<SourceColumn> columns) {
        Json.Obj names = Json.object().with("tap_stream_id", query.name()).with("stream", query.name());
        Json.Obj metadata =
                Json.object().with("view-key-properties", query.key()).with("is-view", true);
        return entry(names, metadata, columns, query.key());
    }

    private static CatalogStream entry(
            Json.Obj names, Json.Obj metadata, List<SourceColumn> columns, List<String> key) {
        List<String> replicationKeys = columns.stream()
                .filter(column -> column.type().canBeReplicationKey())
                .map(SourceColumn::name)
                .toList();
        List<Json> breadcrumbs = new ArrayList<>();
        breadcrumbs.add(breadcrumb(
                List.of(),
                (replicationKeys.isEmpty()
                                ? metadata.with("forced-replication-method", Replication.FULL_TABLE.name())
                                : metadata.with("valid-replication-keys", replicationKeys))
                        .with("selected-by-default", false)));
        Json.Obj schema = JsonSchema.of(new Schema(
                names.get("stream").asText(),
                columns.stream().map(SourceColumn::column).toList(),
                key));
        Map<String, Json> properties = new LinkedHashMap<>();
        for (SourceColumn column : columns) {
            boolean readable = column.type() != SourceType.NESTED;
            String inclusion = key.contains(column.name()) ? "automatic" : readable ? "available" : "unsupported";
            properties.put(
                    column.name(),
                    withRange(schema.objectAt("properties").objectAt(column.name()), column.type())
                            .with("inclusion", inclusion));
            breadcrumbs.add(breadcrumb(
                    List.of("properties", column.name()),
                    Json.object()
                            .with("selected-by-default", readable)
                            .with("sql-datatype", column.typeName())
                            .with("inclusion", inclusion)));
        }
        return CatalogStream.fromJson(
                names.with("schema", schema.with("properties", properties)).with("metadata", breadcrumbs));
    }

    private static Json.Obj withRange(Json.Obj property, SourceType type) {
        long most = switch (type) {
            case INT2 -> Short.MAX_VALUE;
            case INT4 -> Integer.MAX_VALUE;
            case INT8 -> Long.MAX_VALUE;
            default -> 0;
        };
        return most == 0 ? property : property.with("minimum", -most - 1).with("maximum", most);
    }

    private static Json breadcrumb(List<String> path, Json.Obj metadata) {
        return Json.object().with("breadcrumb", path).with("metadata", metadata);
    }
}
