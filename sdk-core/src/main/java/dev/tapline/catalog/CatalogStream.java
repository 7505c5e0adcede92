package dev.tapline.catalog;

import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.internal.text.TextTable;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One immutable entry of a {@link Catalog}. Metadata keys are read with either hyphens or underscores. */
public final class CatalogStream implements Serializable {
    private static final List<String> STREAM = List.of();
    private static final String SELECTED = "selected";
    private static final String METHOD = "replication-method";
    private static final String DEFAULT_METHOD = "default-replication-method";

    private final Json.Obj entry;
    private final Metadata metadata;

    /** While a pattern adjusts a stream that is also named: the stream as its name alone adjusts it. */
    private final @Nullable CatalogStream overriding;

    private CatalogStream(Json.Obj entry, Metadata metadata, @Nullable CatalogStream overriding) {
        this.overriding = overriding;
        this.entry = entry;
        this.metadata = metadata;
    }

    /**
     * Describes a stream that is selected by default and read in full. Its id is its name. Every column outside the key
     * can be deselected.
     */
    public static CatalogStream of(Schema schema) {
        Json.Obj entry = Json.object()
                .with("stream", schema.stream())
                .with("tap_stream_id", schema.stream())
                .with("schema", JsonSchema.of(schema));
        return new CatalogStream(entry, Metadata.of(schema), null)
                .withMetadata("selected-by-default", true)
                .withMetadata("table-key-properties", schema.key());
    }

    /**
     * Reads one entry of a catalog's {@code streams}.
     *
     * @throws ConfigException if it has no name, or malformed metadata
     */
    public static CatalogStream fromJson(Json json) {
        if (!(json instanceof Json.Obj entry)
                || name(entry, "stream").or(() -> name(entry, "tap_stream_id")).isEmpty()) {
            throw new ConfigException("Each stream in a catalog needs a \"stream\" or a \"tap_stream_id\"");
        }
        return new CatalogStream(
                entry, entry.find("metadata").map(Metadata::fromJson).orElse(Metadata.NONE), null);
    }

    private static Optional<String> name(Json.Obj entry, String key) {
        return entry.textAt(key).filter(name -> !name.isEmpty());
    }

    /** Returns {@code tap_stream_id}, under which the stream's bookmark is kept. */
    public String id() {
        return name(entry, "tap_stream_id").or(() -> name(entry, "stream")).orElse("");
    }

    /** Returns the name that the stream's rows carry. */
    public String name() {
        return name(entry, "stream").orElseGet(this::id);
    }

    /** Returns every column, selected or not. */
    public Schema schema() {
        return JsonSchema.parse(name(), entry.objectAt("schema"), key());
    }

    /** Returns the key's columns, or none. */
    public List<String> key() {
        return Stream.of("table-key-properties", "view-key-properties", "key-properties")
                .flatMap(name ->
                        read(name, key -> key instanceof Json.Str one ? List.of(one.value()) : key.asTexts()).stream())
                .filter(key -> !key.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Returns the method that the user chose or else the tap's, and {@code FULL_TABLE} if neither says. */
    public Replication replication() {
        return chosenReplication()
                .or(() -> method("forced-replication-method"))
                .or(() -> method(DEFAULT_METHOD))
                .orElse(Replication.FULL_TABLE);
    }

    /** Returns the method that the user chose, if any. */
    public Optional<Replication> chosenReplication() {
        return method(METHOD);
    }

    /** Returns the column that an incremental stream is read by, if one has been chosen. */
    public Optional<String> replicationKey() {
        return read("replication-key", Json::asText).filter(key -> !key.isEmpty());
    }

    /** Returns a value from the stream's metadata or, as older catalogs have it, from the entry itself. */
    public Optional<Json> metadata(String key) {
        return metadata.find(STREAM, key).or(() -> entry.find(key.replace('-', '_')));
    }

    /** Says whether the stream is synced: as the user chose, or else by the tap's default. */
    public boolean isSelected() {
        return selection().includes(STREAM);
    }

    /** Says whether a column of a selected stream is synced. Key columns and the replication key always are. */
    public boolean isSelected(String column) {
        return selection().includes(breadcrumb(column)) || (isSelected() && isNeeded(column));
    }

    /** Returns the selected columns. */
    public Schema selectedSchema() {
        return schema().keep(this::isSelected);
    }

    /** Returns a function that removes deselected nested fields from a column's values, if it has any. */
    public Optional<UnaryOperator<Json>> nestedSelection(String column) {
        return selection().pruner(breadcrumb(column));
    }

    /** Returns a copy that is, or is not, synced. */
    public CatalogStream selected(boolean selected) {
        return withMetadata(SELECTED, selected);
    }

    /**
     * Reads only rows that are new by this column, which needs a state store.
     *
     * @throws ConfigException if there is no such column
     */
    public CatalogStream incremental(String replicationKey) {
        if (overriding != null && schema().indexOf(replicationKey) < 0) {
            return this;
        }
        schema().require(replicationKey);
        return withMetadata(METHOD, Replication.INCREMENTAL.name()).withMetadata("replication-key", replicationKey);
    }

    /**
     * Reads every row once, and from then on each insert, update and delete from the source's log. It needs a state
     * store, and a tap with a log, as PostgreSQL's has.
     */
    public CatalogStream logBased() {
        return withMetadata(METHOD, Replication.LOG_BASED.name());
    }

    /**
     * Has a table keep the rows that a {@linkplain #logBased log-based} source deletes, with the time in {@code
     * _sdc_deleted_at}. By default they are removed.
     */
    public CatalogStream softDeletes() {
        return withMetadata("soft-delete", true);
    }

    /** Says whether {@link #softDeletes} has been chosen. */
    public boolean hasSoftDeletes() {
        return read("soft-delete", Json::asBoolean).orElse(false);
    }

    /** Reads every row in every run. */
    public CatalogStream fullTable() {
        return withMetadata(METHOD, Replication.FULL_TABLE.name());
    }

    /**
     * Leaves columns out.
     *
     * @throws ConfigException if one does not exist, or cannot be left out
     */
    public CatalogStream exclude(String... columns) {
        Schema schema = schema();
        CatalogStream result = this;
        for (String column : columns) {
            // A hidden column that is missing may have been renamed, and only the user knows.
            if (overriding == null || overriding.isSelected(column)) {
                schema.require(column);
            }
            result = result.withColumnMetadata(column, SELECTED, false);
            if (result.selected(true).isSelected(column)) {
                throw new ConfigException("Cannot exclude \"" + column + "\" from stream " + name()
                        + ": it is a key, or the tap always includes it");
            }
        }
        return result;
    }

    /**
     * States that the stream has no such columns under any name, although a pattern {@linkplain #exclude excludes} them.
     * Without this, such a stream is refused. Should they appear, they are left out.
     */
    public CatalogStream lacks(String... columns) {
        CatalogStream result = this;
        for (String column : columns) {
            result = result.withColumnMetadata(column, SELECTED, false);
        }
        return result;
    }

    /** For taps: sets the method that applies unless the user chooses one. */
    public CatalogStream withDefaultReplication(Replication method) {
        return withMetadata(DEFAULT_METHOD, method.name());
    }

    /** Sets a value, anything that {@link Json#of} takes, in the stream's metadata. */
    public CatalogStream withMetadata(String key, Object value) {
        return new CatalogStream(entry, metadata.with(STREAM, key, value), overriding);
    }

    /** Sets a value, anything that {@link Json#of} takes, in a column's metadata. */
    public CatalogStream withColumnMetadata(String column, String key, Object value) {
        return new CatalogStream(entry, metadata.with(breadcrumb(column), key, value), overriding);
    }

    /** Returns the entry as a catalog's {@code streams} holds it. */
    public Json.Obj toJson() {
        return entry.with("metadata", metadata.toJson());
    }

    CatalogStream overriddenBy(@Nullable CatalogStream named) {
        return new CatalogStream(entry, metadata, named);
    }

    CatalogStream withoutDefaultSelection() {
        return isSelected() && selection().choice(STREAM).isEmpty() ? selected(false) : this;
    }

    private boolean isNeeded(String column) {
        return key().contains(column) || replicationKey().filter(column::equals).isPresent();
    }

    private Selection selection() {
        return new Selection(entry.objectAt("schema"), metadata);
    }

    // tap-redshift writes its forced method as an object.
    private Optional<Replication> method(String key) {
        Function<Json, String> reader = value ->
                value instanceof Json.Obj object ? object.textAt(METHOD).orElse("") : value.asText();
        return read(key, reader)
                .map(text -> text.strip().toUpperCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .map(name -> Stream.of(Replication.values())
                        .filter(method -> method.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new ConfigException("Stream " + name() + " has the replication method "
                                + name + ", which is not one of " + List.of(Replication.values()))));
    }

    private <T> Optional<T> read(String key, Function<Json, T> reader) {
        try {
            return metadata(key).map(reader);
        } catch (DataException e) {
            throw new ConfigException(
                    "Cannot read \"" + key + "\" of stream " + name() + " in the catalog: " + e.getMessage(), e);
        }
    }

    private static List<String> breadcrumb(String column) {
        return List.of("properties", column);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CatalogStream that && toJson().equals(that.toJson());
    }

    @Override
    public int hashCode() {
        return id().hashCode();
    }

    /** Returns a table with a line for each column. */
    @Override
    public String toString() {
        CatalogStream chosen = selected(true);
        return TextTable.format(
                List.of(name(), "type", "synced"),
                schema().columns().stream()
                        .map(c -> List.of(c.name(), c.type().toString(), chosen.isSelected(c.name()) ? "yes" : "no"))
                        .toList());
    }
}
