package dev.tapline.jdbc.internal.write.routing;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which table each stream goes to, and with what options. */
public final class Routing implements Serializable {
    /** How a stream's name becomes a table's. */
    enum Naming {
        KEEP,
        /** {@code schema-table} and {@code database-schema-table} give {@code table}. */
        PIPELINEWISE
    }

    private final Identifiers identifiers;
    private final String defaultSchema;
    private final @Nullable String ownSchema;
    private final @Nullable Naming naming;
    private final TableOptions defaults;
    private final Map<String, TableOptions> tables = new HashMap<>();
    private final Map<String, String> schemaMapping = new HashMap<>();
    private final Map<String, List<String>> readers = new HashMap<>();

    public Routing(Settings settings, Identifiers identifiers, TableExtras inherited) {
        this.identifiers = identifiers;
        settings.example("default_target_schema", "public", "The schema that gets the tables");
        defaultSchema = identifiers.of(settings.text("default_target_schema").orElse("public"));
        ownSchema = settings.text("tapline_schema").map(identifiers::of).orElse(null);
        readers.put(defaultSchema, grantees(settings, "default_target_schema_select_permissions"));
        defaults = TableOptions.defaults(settings, identifiers, inherited);
        settings.expectBelow("to a stream under tables", table -> TableOptions.read(table, identifiers, defaults));
        Settings streams = settings.section("tables");
        streams.keys()
                .forEach(stream ->
                        tables.put(stream, TableOptions.read(streams.section(stream), identifiers, defaults)));
        Settings mapping = settings.section("schema_mapping");
        for (String source : mapping.keys()) {
            Settings entry = mapping.section(source);
            String schema = identifiers.of(entry.requiredText("target_schema"));
            schemaMapping.put(source, schema);
            List<String> grantees = grantees(entry, "target_schema_select_permissions");
            readers.merge(
                    schema,
                    grantees,
                    (a, b) -> Stream.concat(a.stream(), b.stream()).distinct().toList());
        }
        naming = settings.choice("table_names", Naming.class)
                .orElse(schemaMapping.isEmpty() ? null : Naming.PIPELINEWISE);
    }

    private Routing(Routing real, String schema, String home) {
        ownSchema = home;
        identifiers = real.identifiers;
        defaultSchema = schema;
        naming = Naming.KEEP;
        defaults = real.defaults;
        readers.put(schema, List.of());
    }

    /** Returns a routing of every stream to one schema, with the default options and no grants, which would outlast a check. */
    public Routing scratch(String schema, String home) {
        return new Routing(this, schema, home);
    }

    /** Returns the schema that the user wants Tapline's own tables in, if any. */
    public Optional<String> ownSchema() {
        return Optional.ofNullable(ownSchema);
    }

    public Identifiers identifiers() {
        return identifiers;
    }

    public TableOptions options(String stream) {
        return tables.getOrDefault(stream, defaults);
    }

    public Set<String> streamsWithOptions() {
        return tables.keySet();
    }

    public TableName table(String stream) {
        return table(stream, naming == Naming.PIPELINEWISE);
    }

    /** Returns the table that PipelineWise's target would have loaded, if the user may have meant that one. */
    public Optional<TableName> rival(String stream) {
        return Optional.of(table(stream, true)).filter(table -> naming == null && !table.equals(table(stream)));
    }

    /** Returns the table that the stream's name means in SQL without quotes, if the user may have meant that one. */
    public Optional<TableName> unquoted(String stream) {
        TableName table = table(stream);
        return Optional.of(new TableName(table.schema(), Identifiers.lowerCase(table.name())))
                .filter(other -> options(stream).name().isEmpty() && !other.equals(table));
    }

    /** Returns every schema that a stream may go to. */
    public Set<String> schemas() {
        Set<String> schemas = new TreeSet<>(readers.keySet());
        tables.values().stream()
                .map(TableOptions::schema)
                .filter(name -> !name.isEmpty())
                .forEach(schemas::add);
        return schemas;
    }

    /** Returns who may read a schema's new tables, as GRANT names them. */
    public List<String> readers(String schema) {
        return readers.getOrDefault(schema, List.of());
    }

    private TableName table(String stream, boolean pipelinewise) {
        String schema = defaultSchema;
        String name = stream;
        if (pipelinewise) {
            List<String> parts = List.of(stream.split("-", 3));
            name = Identifiers.lowerCase(parts.get(parts.size() - 1)).replaceAll("[.-]", "_");
            schema = parts.size() == 1 ? schema : schemaMapping.getOrDefault(parts.get(parts.size() - 2), schema);
        }
        TableOptions options = options(stream);
        return new TableName(
                options.schema().isEmpty() ? schema : options.schema(),
                options.name().isEmpty() ? identifiers.of(name) : options.name());
    }

    private static List<String> grantees(Settings settings, String key) {
        if (settings.isSection(key)) {
            // Asked for so that any other key is noticed.
            List.of("users", "groups").forEach(settings.section(key)::texts);
        }
        return settings.parsed(key, "a user, a list of users, or an object with users and groups", value -> {
                    Json.Obj named = value instanceof Json.Obj object
                            ? object
                            : Json.object().with("users", value);
                    return Stream.concat(
                                    names(named, "users"),
                                    names(named, "groups").map(group -> "GROUP " + group))
                            .toList();
                })
                .orElse(List.of());
    }

    private static Stream<String> names(Json.Obj named, String kind) {
        return named.find(kind).stream()
                .flatMap(value -> value instanceof Json.Str one ? Stream.of(one.value()) : value.asTexts().stream())
                .map(Sql::name);
    }

    @Override
    public String toString() {
        return "schema " + defaultSchema;
    }
}
