package dev.tapline.internal.engine.commit;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.internal.text.Names;
import dev.tapline.spi.Load;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Scope;
import dev.tapline.spi.SourceStream;
import dev.tapline.state.State;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A checkpoint that has been saved but perhaps not committed: enough for any later run to finish it.
 *
 * @param opaque whether the state cannot be divided by stream, so that the loads stand or fall together
 */
public record Pending(RunId run, List<Entry> entries, State next, boolean opaque) {
    private static final StoredFormat FORMAT = new StoredFormat("pending commit", 3);

    /**
     * One stream's load.
     *
     * @param source the stream's name at the tap
     * @param bookmark the id under which the state keeps the stream's progress
     * @param digest of the rows of a stream that has no bookmark, by which a rerun knows them again; or empty
     * @param loaded the user's word on an unknown outcome
     */
    public record Entry(Load load, String source, String bookmark, String digest, Optional<Boolean> loaded) {}

    public Entry entry(String source) {
        List<String> sources = entries.stream().map(Entry::source).toList();
        if (!sources.contains(source)) {
            throw new ConfigException(
                    "No load of stream \"" + source + "\" is pending. " + Names.hint(source, sources));
        }
        return entries.get(sources.indexOf(source));
    }

    public Pending resolved(String source, boolean loaded) {
        Entry chosen = entry(source);
        Entry decided = new Entry(chosen.load(), source, chosen.bookmark(), chosen.digest(), Optional.of(loaded));
        return new Pending(
                run, entries.stream().map(e -> e.equals(chosen) ? decided : e).toList(), next, opaque);
    }

    public Json toJson() {
        return FORMAT.stamp()
                .with("pipeline", run.pipeline())
                .with("run", run.run())
                .with("opaque", opaque)
                .with("loads", entries.stream().map(Pending::toJson).toList())
                .with("next", next.json());
    }

    static Pending fromJson(Json json) {
        Json.Obj pending = FORMAT.open(json);
        RunId run =
                new RunId(pending.get("pipeline").asText(), pending.get("run").asText());
        State next = new State(pending.get("next").asObject());
        List<Entry> entries = pending.get("loads").asList().stream()
                .map(load -> entry(run, load.asObject(), next))
                .toList();
        return new Pending(run, entries, next, pending.get("opaque").asBoolean());
    }

    // A load may have thousands of parts and only a few schemas, so parts refer to them by position.
    private static Json toJson(Entry entry) {
        Load load = entry.load();
        List<Schema> schemas =
                load.parts().stream().map(Load.Part::schema).distinct().toList();
        return Json.object()
                .with("id", load.id())
                .with("stream", load.stream())
                .with("source", entry.source())
                .with("from", RecordJson.write(load.source()))
                .with("bookmark", entry.bookmark())
                .with("digest", entry.digest())
                .with("loaded", entry.loaded().orElse(null))
                .with("schemas", schemas.stream().map(Schema::toJson).toList())
                .with(
                        "steps",
                        load.steps().stream().map(s -> toJson(s, schemas)).toList());
    }

    public static Json toJson(Load.Step step, List<Schema> schemas) {
        if (step instanceof Load.Part part) {
            return Json.object()
                    .with("schema", schemas.indexOf(part.schema()))
                    .with("version", part.version().isPresent() ? part.version().getAsLong() : null)
                    .with("rows", part.rows())
                    .with("receipt", part.receipt());
        }
        if (step instanceof Scope.MarkedDeleted marked) {
            return Json.object().with("mark_deleted", marked.at().toString());
        }
        if (step instanceof Load.Activate activate) {
            return Json.object().with("activate", activate.version()).with("whole_table", activate.wholeTable());
        }
        if (step instanceof Scope.Range || step instanceof Scope.Located) {
            return Json.object()
                    .with(step instanceof Scope.Range ? "remove_range" : "remove_rows", RecordJson.write(step));
        }
        return step instanceof Scope.Tagged tagged
                ? Json.object().with("remove_tag", tagged.tag())
                : Json.object().with("remove_source", true);
    }

    private static Entry entry(RunId run, Json.Obj json, State next) {
        Optional<SourceStream> source = json.find("from").map(from -> RecordJson.read(from, SourceStream.class));
        // Format 1 names no source, and holds an incremental stream's activation, which must not delete.
        boolean keepsRows = source.isEmpty()
                && next.bookmark(json.get("bookmark").asText())
                        .find("replication_key")
                        .isPresent();
        List<Schema> schemas =
                json.get("schemas").asList().stream().map(Schema::fromJson).toList();
        List<Load.Step> steps = json.get("steps").asList().stream()
                .map(step -> step(step.asObject(), schemas))
                .filter(step -> !(keepsRows && step instanceof Load.Activate))
                .toList();
        return new Entry(
                new Load(
                        run,
                        json.get("id").asText(),
                        json.get("stream").asText(),
                        steps,
                        source.orElse(SourceStream.UNKNOWN)),
                json.get("source").asText(),
                json.get("bookmark").asText(),
                json.get("digest").asText(),
                json.find("loaded").map(Json::asBoolean));
    }

    public static Load.Step step(Json.Obj json, List<Schema> schemas) {
        if (json.find("activate").isPresent()) {
            return new Load.Activate(
                    json.get("activate").asLong(), json.get("whole_table").asBoolean());
        } else if (json.find("mark_deleted").isPresent()) {
            return new Scope.MarkedDeleted(
                    Instant.parse(json.get("mark_deleted").asText()));
        } else if (json.find("remove_tag").isPresent()) {
            return new Scope.Tagged(json.get("remove_tag").asText());
        } else if (json.find("remove_source").isPresent()) {
            return new Scope.WholeSource();
        } else if (json.find("remove_range").isPresent()) {
            return RecordJson.read(json.get("remove_range"), Scope.Range.class);
        } else if (json.find("remove_rows").isPresent()) {
            return RecordJson.read(json.get("remove_rows"), Scope.Located.class);
        }
        long schema = json.get("schema").asLong();
        if (schema < 0 || schema >= schemas.size()) {
            throw new DataException("a part refers to a schema that is missing");
        }
        return new Load.Part(
                schemas.get((int) schema),
                json.find("version").stream().mapToLong(Json::asLong).findFirst(),
                json.get("rows").asLong(),
                json.find("receipt").orElse(Json.Null.INSTANCE));
    }
}
