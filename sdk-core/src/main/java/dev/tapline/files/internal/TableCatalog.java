package dev.tapline.files.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.files.internal.infer.ColumnSets;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.files.internal.infer.TableSample;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.table.FolderColumns;
import dev.tapline.files.internal.table.Footers;
import dev.tapline.files.internal.table.StoredFile;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.internal.text.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes what a sample of a table's files shows into its catalog entry, and reads it back for planning. */
final class TableCatalog {
    private static final int SAMPLED_FILES = 10;
    private static final int SAMPLED_FOOTERS = 250;
    private static final String NOTATIONS = "sampled-types";
    private static final String COLUMN_SETS = "sampled-columns";
    private static final String REMARKS = "type-remarks";

    private TableCatalog() {}

    /** Samples files spread evenly over those given, and a few members of each that is an archive. */
    static TableSample sample(TableConfig table, FileStore store, List<FileStore.Entry> listed) {
        Map<Boolean, List<FileStore.Entry>> byFooter = listed.stream()
                .filter(file -> file.size() > 0)
                .collect(Collectors.partitioningBy(file -> Footers.has(table, store, file)));
        TableSample sample = new TableSample(table.types());
        Footers.read(table, store, spread(requireNonNull(byFooter.get(true)), SAMPLED_FOOTERS), (entry, file) -> {
                    TableSample one = new TableSample(table.types());
                    one.add(file, FolderColumns.of(table, entry.key()).keySet());
                    return one;
                })
                .values()
                .forEach(sample::add);
        List<FileStore.Entry> files = spread(requireNonNull(byFooter.get(false)), SAMPLED_FILES);
        int samples = files.size();
        for (FileStore.Entry file : files) {
            List<String> members = new ArrayList<>();
            try {
                new StoredFile(table, store, file, () -> store.open(file)).read((key, records) -> {
                    sample.add(records, FolderColumns.of(table, key).keySet());
                    members.add(key);
                    return members.size() * samples < SAMPLED_FILES;
                });
            } catch (DataException e) {
                // It may have been loaded long ago. If not, reading it fails with the same message.
            }
        }
        return sample;
    }

    private static List<FileStore.Entry> spread(List<FileStore.Entry> files, int most) {
        int count = Math.min(most, files.size());
        return IntStream.range(0, count)
                .mapToObj(i -> files.get((int) ((files.size() - 1L) * i / Math.max(1, count - 1))))
                .toList();
    }

    /** Goes by the folders of all the files. A column whose only value is null is left for a later file to type. */
    private static Map<String, ColumnType> folderTypes(TableConfig table, List<FileStore.Entry> files) {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        files.stream()
                .flatMap(file -> FolderColumns.of(table, file.key()).entrySet().stream())
                .distinct()
                .forEach(folder -> folder.getValue()
                        .filter(value -> !FolderColumns.mayBeNull(value))
                        .map(value -> table.types()
                                .fixedType(folder.getKey())
                                .orElseGet(() -> FolderColumns.typeOf(folder.getKey(), value)))
                        .ifPresent(type -> types.merge(folder.getKey(), ColumnType.of(type), ColumnType::widen)));
        return types;
    }

    static CatalogStream describe(TableConfig table, FileStore store, List<FileStore.Entry> files) {
        TableSample sample = sample(table, store, files);
        Map<String, ColumnType> types = sample.types();
        if (!types.isEmpty()) {
            folderTypes(table, files).forEach(types::putIfAbsent);
        }
        List<Column> columns = new ArrayList<>();
        types.forEach((name, type) -> columns.add(Column.of(name, type.type())));
        Schema schema = new Schema(table.stream(), columns, List.of());
        if (!columns.isEmpty()) {
            for (Column source : SourceColumns.of(table)) {
                schema = schema.with(source);
            }
            for (String name : table.key()) {
                if (schema.indexOf(name) < 0) {
                    throw new ConfigException("Stream " + table.stream() + " has no column \"" + name + "\". "
                            + keyAdvice(name, schema.names()));
                }
            }
            schema = new Schema(schema.stream(), schema.columns(), table.key());
        }
        types.values().removeIf(type -> type.equals(ColumnType.of(type.type())));
        CatalogStream stream = CatalogStream.of(schema)
                .withMetadata("table-key-properties", table.key())
                .withDefaultReplication(table.replication());
        stream = types.isEmpty() ? stream : stream.withMetadata(NOTATIONS, ColumnType.toJson(types));
        stream = columns.isEmpty()
                ? stream
                : stream.withMetadata(COLUMN_SETS, sample.columnSets().toJson());
        Map<String, String> remarks = sample.remarks();
        return remarks.isEmpty() ? stream : stream.withMetadata(REMARKS, remarks);
    }

    /** Returns the catalog's types, which the user may have changed, with the notations that the sample showed. */
    static Map<String, ColumnType> types(CatalogStream stream) {
        Map<String, ColumnType> sampled = ColumnType.fromJson(object(stream, NOTATIONS));
        Map<String, ColumnType> types = new LinkedHashMap<>();
        for (Column column : stream.schema().columns()) {
            types.put(
                    column.name(),
                    sampled.getOrDefault(column.name(), ColumnType.TEXT).with(column.type()));
        }
        return types;
    }

    /** Returns the columns of each sampled file, unless the catalog lacks them. */
    static ColumnSets columnSets(CatalogStream stream) {
        return ColumnSets.fromJson(object(stream, COLUMN_SETS));
    }

    /** Returns what a user should know before the columns that are not yet {@code committed} are loaded. */
    static List<String> warnings(TableConfig table, CatalogStream stream, Set<String> committed) {
        List<String> warnings = new ArrayList<>();
        object(stream, REMARKS).members().forEach((column, reason) -> {
            if (stream.isSelected(column)
                    && !committed.contains(column)
                    && table.types().fixedType(column).isEmpty()) {
                warnings.add(remark(stream.name(), column, reason.asText()));
            }
        });
        List<String> names = stream.schema().names();
        table.types().declared().keySet().stream()
                .filter(column -> !names.isEmpty() && !names.contains(column) && !committed.contains(column))
                .sorted()
                .forEach(column -> warnings.add("Stream " + stream.name() + " declares the type of \"" + column
                        + "\", which no sampled file has. " + Names.hint(column, names)));
        return warnings;
    }

    static String remark(String stream, String column, String text) {
        return "Column " + column + " of stream " + stream + " " + text;
    }

    private static Json.Obj object(CatalogStream stream, String key) {
        return stream.metadata(key).map(Json::asObject).orElse(Json.object());
    }

    /** Says what to do about a key column that is not among these. */
    static String keyAdvice(String name, List<String> columns) {
        return Names.hint(name, columns)
                + " If the column was renamed: primary_key is checked before any alias applies,"
                + " so remove it, and name the key in a \"key\" transform beside the alias.";
    }
}
