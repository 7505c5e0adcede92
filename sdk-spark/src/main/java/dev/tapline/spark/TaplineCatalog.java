package dev.tapline.spark;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Offers a tap's streams as SQL tables, which a target can create and insert into. Name this class in {@code
 * spark.sql.catalog.NAME}, and give the options of {@link TaplineSource} as {@code spark.sql.catalog.NAME.OPTION}. For a
 * tap with the setting {@code schema}, such as Redshift's, a table is {@code NAME.SCHEMA.TABLE}, and otherwise {@code
 * NAME.TABLE}.
 */
public final class TaplineCatalog implements StagingTableCatalog {
    private static final String SCHEMA = "schema";

    private String name = "";
    private CaseInsensitiveStringMap options = CaseInsensitiveStringMap.empty();

    @Override
    public void initialize(String catalogName, CaseInsensitiveStringMap catalogOptions) {
        this.name = catalogName;
        this.options = catalogOptions;
        if (!options.containsKey(Connector.TAP)) {
            throw new ConfigException(
                    "Catalog " + name + " learns its tables from a tap. Set spark.sql.catalog." + name + ".tap.");
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Identifier[] listTables(String[] namespace) {
        return StreamTable.Source.discover(tap(namespace)).streams().stream()
                .map(stream -> Identifier.of(namespace, stream.name()))
                .toArray(Identifier[]::new);
    }

    @Override
    public Table loadTable(Identifier id) throws NoSuchTableException {
        StreamTable.Source source = find(id).orElseThrow(() -> new NoSuchTableException(id));
        CatalogStream stream = source.stream();
        return new StreamTable(stream.name(), ToSpark.schema(stream.selectedSchema()), () -> source, () -> {
            if (stream.metadata("is-view").map(Json::asBoolean).orElse(false)) {
                throw new ConfigException("Cannot write to " + id + ", which is a view or a query");
            }
            return target(Identifier.of(id.namespace(), stream.name()), Map.of());
        });
    }

    @Override
    public Table createTable(Identifier id, TableInfo info) throws TableAlreadyExistsException {
        Connector<Target> target = newTarget(id, info, TableSettings.declared(info));
        new StreamWrite(target, new FromSpark(id.name(), info.schema(), List.of()), false).commitNoRows();
        return newTable(id, info, target);
    }

    @Override
    public StagedTable stageCreate(Identifier id, TableInfo info) throws TableAlreadyExistsException {
        return newTable(id, info, newTarget(id, info, TableSettings.of(info.properties())));
    }

    @Override
    public StagedTable stageReplace(Identifier id, TableInfo info) {
        throw unsupported("replace", id);
    }

    @Override
    public StagedTable stageCreateOrReplace(Identifier id, TableInfo info) {
        throw unsupported("replace", id);
    }

    @Override
    public Table alterTable(Identifier id, TableChange... changes) {
        throw unsupported("alter", id);
    }

    @Override
    public boolean dropTable(Identifier id) {
        throw unsupported("drop", id);
    }

    @Override
    public void renameTable(Identifier id, Identifier renamed) {
        throw unsupported("rename", id);
    }

    private Optional<StreamTable.Source> find(Identifier id) {
        Connector<Tap> tap = tap(id.namespace());
        List<CatalogStream> streams = StreamTable.Source.discover(tap).streams();
        return Stream.concat(
                        streams.stream().filter(stream -> stream.name().equals(id.name())),
                        streams.stream().filter(stream -> stream.name().equalsIgnoreCase(id.name())))
                .findFirst()
                .map(stream -> new StreamTable.Source(tap, stream.selected(true)));
    }

    private StreamTable newTable(Identifier id, TableInfo info, Connector<Target> target) {
        return new StreamTable(id.name(), info.schema(), () -> find(id).orElseThrow(), () -> target);
    }

    private Connector<Target> newTarget(Identifier id, TableInfo info, Map<List<String>, Object> settings)
            throws TableAlreadyExistsException {
        StreamTable.refusePartitions(info.partitions());
        if (find(id).isPresent()) {
            throw new TableAlreadyExistsException(id);
        }
        return target(id, settings);
    }

    private Connector<Tap> tap(String[] namespace) {
        Connector<Tap> tap = Connector.tap(options);
        boolean hasSchemas = tap.hasSetting(SCHEMA);
        if (namespace.length != (hasSchemas ? 1 : 0)) {
            throw new ConfigException(
                    "The tables of catalog " + name + " are named " + name + (hasSchemas ? ".SCHEMA.TABLE" : ".TABLE"));
        }
        return hasSchemas
                ? tap.with(List.of("schemas"), null).with(List.of(SCHEMA), namespace[0].toLowerCase(Locale.ROOT))
                : tap;
    }

    private Connector<Target> target(Identifier id, Map<List<String>, Object> settings) {
        if (!options.containsKey(Connector.TARGET)) {
            throw new ConfigException(
                    "Catalog " + name + " can only be read. To write, set spark.sql.catalog." + name + ".target.");
        }
        Connector<Target> target = Connector.target(options);
        if (id.namespace().length == 0 || !target.hasSetting("tables")) {
            throw new ConfigException("Catalog " + name + " can write only where tap and target both have schemas and"
                    + " tables, as Redshift's do. Use df.write().format(\"tapline\").");
        }
        Map<List<String>, Object> all = new LinkedHashMap<>(settings);
        all.put(List.of(SCHEMA), id.namespace()[0]);
        all.put(List.of("table_name"), id.name());
        for (Map.Entry<List<String>, Object> setting : all.entrySet()) {
            Stream<String> path = Stream.concat(Stream.of("tables", id.name()), setting.getKey().stream());
            target = target.with(path.toList(), setting.getValue());
        }
        return target;
    }

    private ConfigException unsupported(String verb, Identifier id) {
        return new ConfigException("Catalog " + name + " cannot " + verb + " table " + id
                + ". Do that in the database, or replace the table's rows with INSERT OVERWRITE.");
    }
}
