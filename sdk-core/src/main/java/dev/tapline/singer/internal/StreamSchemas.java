package dev.tapline.singer.internal;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.singer.BatchFiles;
import dev.tapline.singer.SingerOptions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The SCHEMA that each stream last sent, and the decoder that the options and the catalog make of it. */
final class StreamSchemas {
    private record Declared(Json.Obj jsonSchema, List<String> key, boolean deletedAtAdded, RecordDecoder decoder) {}

    private final SingerOptions options;
    private final Map<String, CatalogStream> entries = new HashMap<>();
    private final Map<String, Declared> streams = new HashMap<>();
    private final Instant started = Instant.now();

    StreamSchemas(SingerOptions options, Catalog catalog) {
        this.options = options;
        for (CatalogStream entry : catalog.selected().streams()) {
            entries.put(entry.name(), entry);
            entries.put(entry.id(), entry);
        }
    }

    BatchFiles batchFiles() {
        return options.batchFiles();
    }

    /** Takes a SCHEMA message. One that is only repeated changes nothing, so the columns that records added stay. */
    Schema declare(String stream, Json.Obj message) {
        if (!(message.members().get("schema") instanceof Json.Obj jsonSchema)) {
            throw new DataException("a SCHEMA message needs an object named \"schema\"");
        }
        List<String> key =
                message.find("key_properties").map(StreamSchemas::key).orElse(List.of());
        boolean added = Framing.isSet(message.objectAt(Framing.KEY), Framing.DELETED_AT_ADDED);
        Declared last = streams.get(stream);
        if (last == null
                || !last.jsonSchema().equals(jsonSchema)
                || !last.key().equals(key)
                || last.deletedAtAdded() != added) {
            last = new Declared(jsonSchema, key, added, decoder(stream, jsonSchema, key, added));
            streams.put(stream, last);
        }
        return last.decoder().declared();
    }

    @Nullable
    RecordDecoder decoder(String stream) {
        Declared declared = streams.get(stream);
        return declared == null ? null : declared.decoder();
    }

    private static List<String> key(Json names) {
        try {
            return names instanceof Json.Str one ? List.of(one.value()) : names.asTexts();
        } catch (DataException e) {
            throw new DataException("the \"key_properties\" of a SCHEMA message must be a list of names", e);
        }
    }

    private RecordDecoder decoder(String stream, Json.Obj jsonSchema, List<String> key, boolean deletedAtAdded) {
        Optional<CatalogStream> entry = Optional.ofNullable(entries.get(stream));
        Predicate<String> selected = name -> key.contains(name)
                || (!(deletedAtAdded && name.equals(DeletedAt.COLUMN.name()))
                        && entry.map(e -> e.isSelected(name)).orElse(true));
        Schema schema = JsonSchema.parse(stream, jsonSchema, key).keep(selected);
        FlatShape flat = FlatShape.of(schema, jsonSchema, options.flatteningDepth(), options.flattenedNameLimit());
        // The engine prunes deselected nested fields by their path, which flattening takes away.
        Map<String, UnaryOperator<Json>> pruners = new HashMap<>();
        flat.nests()
                .keySet()
                .forEach(name ->
                        entry.flatMap(e -> e.nestedSelection(name)).ifPresent(pruner -> pruners.put(name, pruner)));
        Set<String> fields = JsonSchema.fields(jsonSchema, jsonSchema).keySet();
        return new RecordDecoder(
                new RecordDecoder.Rules(
                        flat,
                        selected,
                        pruners,
                        JsonSchema.required(jsonSchema).stream()
                                .filter(selected)
                                .toList(),
                        options.validateRecords() ? Optional.of(validator(jsonSchema, selected)) : Optional.empty(),
                        options.metadataColumns() ? Optional.of(started) : Optional.empty()),
                new GrowingRow(
                        flat.schema(),
                        key.stream().filter(name -> !fields.contains(name)).toList()));
    }

    private static RecordValidator validator(Json.Obj jsonSchema, Predicate<String> selected) {
        try {
            return new RecordValidator(jsonSchema, selected);
        } catch (NoClassDefFoundError e) {
            throw new ConfigException(
                    "validate_records needs com.networknt:json-schema-validator 2.x on the class path", e);
        }
    }
}
