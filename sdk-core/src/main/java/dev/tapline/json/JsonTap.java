package dev.tapline.json;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.TransientException;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.memory.internal.ObjectsToJson;
import dev.tapline.spi.Output;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.spi.internal.JsonRows;
import dev.tapline.state.State;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One stream of objects from a function that returns them a page at a time. Each field is a column, whose type is
 * declared or inferred. A new field adds a column, and a value that does not fit its column is a bad record. Immutable.
 */
public final class JsonTap implements Tap {
    /** Fetches pages, one call at a time in a run. It may be asked for the same page again. */
    @FunctionalInterface
    public interface Fetch {
        /**
         * Returns the page that is asked for. After a {@link TransientException} or an {@link IOException} the same
         * page is asked for again, under the sync's retry policy. Any other exception ends the run.
         */
        Page fetch(Request request) throws Exception;
    }

    /**
     * Says which page is wanted.
     *
     * @param since the bookmark less the lookback: objects whose incremental field is at or above it are wanted, and
     *     others are left out. A time is in ISO 8601. It is the same for all of a run's pages, and empty if every
     *     object is wanted.
     * @param cursor what the page before named as the next one; empty for the first
     */
    public record Request(Optional<String> since, Optional<String> cursor) {}

    /** Some objects, and the cursor of the page that follows. */
    public static final class Page {
        final List<Json> items;
        final Optional<String> next;
        /** The columns of the objects' class, if it is one of the user's. */
        final List<Column> stated;

        private Page(List<Json> items, Optional<String> next, List<Column> stated) {
            this.items = items;
            this.next = next;
            this.stated = stated;
        }

        /** Returns the last or only page, as {@link #of(Object, Object)} does. */
        public static Page of(Object objects) {
            return of(objects, null);
        }

        /**
         * Returns a page.
         *
         * @param objects a JSON array, as text, {@link Json} or a Jackson tree; or an iterable or array of maps, JSON
         *     texts, trees, records or plain objects
         * @param next the next page's cursor: text or a number, also in an {@code Optional}, {@link Json} or a Jackson
         *     tree. Null or empty ends the stream, and a page without objects does not.
         * @throws DataException if the objects are no list, or the cursor is neither text nor a number
         */
        public static Page of(Object objects, @Nullable Object next) {
            List<?> given = ObjectsToJson.list(objects);
            Json cursor = ObjectsToJson.value(next);
            if (!(cursor instanceof Json.Str || cursor instanceof Json.Num || cursor instanceof Json.Null)) {
                throw new DataException("A page's cursor must be text or a number, or null after the last page");
            }
            return new Page(
                    given.stream().map(ObjectsToJson::item).toList(),
                    Optional.of(cursor)
                            .filter(json -> !(json instanceof Json.Null))
                            .map(json -> Values.text(Values.unwrapped(json)))
                            .filter(text -> !text.isEmpty()),
                    given.isEmpty() ? List.of() : ObjectsToJson.columns(given.get(0)));
        }

        List<Json.Obj> objects() {
            return items.stream()
                    .filter(Json.Obj.class::isInstance)
                    .map(Json::asObject)
                    .toList();
        }
    }

    private final Fetch fetch;
    private final Schema declared;
    private final boolean samples;
    private final List<String> key;
    private final Optional<String> incremental;
    private final boolean ascending;

    /** Makes a tap without a key, which reads every page in every run. See {@code Taps.json}. */
    public JsonTap(String stream, Fetch fetch) {
        this(fetch, Schema.of(stream), true, List.of(), Optional.empty(), false);
    }

    private JsonTap(
            Fetch fetch,
            Schema declared,
            boolean samples,
            List<String> key,
            Optional<String> incremental,
            boolean ascending) {
        this.fetch = fetch;
        this.declared = declared;
        this.samples = samples;
        this.key = key;
        this.incremental = incremental;
        this.ascending = ascending;
    }

    /** Returns a tap with this key, so that a table keeps the last object of each key. By default rows are appended. */
    public JsonTap withKey(String... fields) {
        return new JsonTap(fetch, declared, samples, List.of(fields), incremental, ascending);
    }

    /**
     * Returns a tap that sends only the objects that are new by this field, which needs a state store. They may come in
     * any order. The field holds times or numbers; a run refuses any other unless its type is declared.
     */
    public JsonTap incremental(String field) {
        return new JsonTap(fetch, declared, samples, key, Optional.of(field), ascending);
    }

    /**
     * Returns a tap whose pages are known to come in rising order of the incremental field, so that a long run can
     * commit between them. By default the bookmark moves only after the last page.
     */
    public JsonTap ascending() {
        return new JsonTap(fetch, declared, samples, key, incremental, true);
    }

    /** Returns a tap in which one field has this type. By default it is inferred. */
    public JsonTap withColumn(String field, Type type) {
        return new JsonTap(fetch, declared.with(Column.of(field, type)), samples, key, incremental, ascending);
    }

    /**
     * Returns a tap with the schema's columns and, if it has one, its key; the stream keeps its name. Discovery then
     * fetches no page. A field that the schema lacks still gets a column.
     */
    public JsonTap withSchema(Schema schema) {
        Schema columns = schema.withKey().named(declared.stream());
        for (Column column : declared.columns()) {
            columns = columns.with(column);
        }
        return new JsonTap(fetch, columns, false, schema.key().isEmpty() ? key : schema.key(), incremental, ascending);
    }

    /** Infers the columns from the first page that has objects, unless there is a {@linkplain #withSchema schema}. */
    @Override
    public Catalog discover() {
        JsonRows rows = new JsonRows(declared, key, List.of());
        Pages pages = new Pages(declared.stream(), fetch, Optional.empty());
        for (boolean wanted = samples; wanted && pages.hasNext(); ) {
            Page page = pages.next();
            rows.learn(page.objects(), page.stated);
            wanted = page.objects().isEmpty();
        }
        CatalogStream stream = CatalogStream.of(rows.schema());
        // Not CatalogStream.incremental, since a source without objects has no columns yet.
        return Catalog.of(incremental
                .map(field -> stream.withMetadata("replication-method", Replication.INCREMENTAL.name())
                        .withMetadata("replication-key", field))
                .orElse(stream));
    }

    @Override
    public Schema schema(CatalogStream stream, State from) {
        return PageReader.rows(declared, key, stream, from.bookmark(stream.id()))
                .schema();
    }

    @Override
    public List<Split> plan(Catalog selected, State from) {
        CatalogStream stream = selected.stream(declared.stream());
        return List.of(new Split(
                declared.stream(),
                Json.object().with("stream", stream.toJson()).with("from", from.bookmark(stream.id()))));
    }

    @Override
    public void read(Split split, Output out) {
        CatalogStream stream = CatalogStream.fromJson(split.work().get("stream"));
        new PageReader(declared, key, stream, split.work().objectAt("from"), out).read(fetch, ascending);
    }

    /** The objects of an incremental stream are known by their values. */
    @Override
    public boolean mayResend(CatalogStream stream) {
        return stream.replication() != Replication.FULL_TABLE;
    }

    @Override
    public boolean learnsColumns() {
        return true;
    }

    @Override
    public State advance(State from, List<Json> marks) {
        Json.Obj last = marks.get(marks.size() - 1).asObject();
        return from.withBookmark(last.get("id").asText(), last.objectAt("bookmark"));
    }
}
