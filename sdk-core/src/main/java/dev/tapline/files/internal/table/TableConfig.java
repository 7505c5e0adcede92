package dev.tapline.files.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.catalog.Replication;
import dev.tapline.config.Settings;
import dev.tapline.data.internal.Times;
import dev.tapline.files.internal.format.ColumnNaming;
import dev.tapline.files.internal.format.CsvOptions;
import dev.tapline.files.internal.format.InputFormats;
import dev.tapline.files.internal.infer.TypeOptions;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.KeyFilter;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which files make up a stream, and how to read them. */
public record TableConfig(
        String stream,
        String location,
        KeyFilter filter,
        Instant startDate,
        List<String> key,
        Replication replication,
        String format,
        String encoding,
        ColumnNaming naming,
        CsvOptions csv,
        TypeOptions types,
        OnBadFile onBadFile,
        OnChangedFile onChangedFile,
        OnDuplicateFile onDuplicateFile,
        boolean sourceColumns,
        FolderColumns.Files folderColumns)
        implements Serializable {
    public enum OnBadFile {
        FAIL,
        QUARANTINE
    }

    public enum OnChangedFile {
        FAIL,
        REPLACE,
        APPEND
    }

    public enum OnDuplicateFile {
        FAIL,
        SKIP,
        LOAD
    }

    /** What a config says once for all its tables. A list of tables, as against an object, is tap-s3-csv's form. */
    private record Shared(
            String locationKey, Optional<String> location, Instant startDate, OnBadFile onBadFile, boolean listed) {}

    private static TableConfig read(String stream, Settings table, Shared shared) {
        // tap-s3 demands these keys and then makes no use of them.
        table.ignore("tap_stream_id", "valid_replication_keys", "replication_key", "object_type");
        String location = shared.location()
                .map(common -> table.text(shared.locationKey()).orElse(common))
                .orElseGet(() -> table.requiredText(shared.locationKey()));
        KeyFilter filter = KeyFilter.read(table, shared.listed());
        ColumnNaming naming = table.choice("column_names", ColumnNaming.class)
                .orElse(shared.listed() ? ColumnNaming.KEEP : ColumnNaming.CLEAN);
        return new TableConfig(
                stream,
                location,
                filter,
                shared.startDate(),
                Stream.concat(table.texts("primary_key").stream(), commaSeparated(table, "key_properties").stream())
                        .map(naming::of)
                        .distinct()
                        .toList(),
                table.choice("replication_method", Replication.class).orElse(Replication.INCREMENTAL),
                format(table),
                table.parsed(
                                "encoding",
                                "a name such as UTF-8 or windows-1252",
                                name -> Charset.forName(name.asText().strip()))
                        .orElse(UTF_8)
                        .name(),
                naming,
                CsvOptions.read(table),
                TypeOptions.read(table, naming, commaSeparated(table, "date_overrides")),
                table.choice("on_bad_file", OnBadFile.class).orElse(shared.onBadFile()),
                table.choice("on_changed_file", OnChangedFile.class).orElse(OnChangedFile.FAIL),
                table.choice("on_duplicate_file", OnDuplicateFile.class).orElse(OnDuplicateFile.FAIL),
                table.flag("source_columns").orElse(shared.listed()),
                table.flag("folder_columns")
                        .map(on -> on ? FolderColumns.Files.ALL : FolderColumns.Files.NONE)
                        .orElse(FolderColumns.Files.COLUMNAR));
    }

    /** Reads {@code start_date} and {@code tables}, each with its location under the given key. */
    public static List<TableConfig> readAll(Settings settings, String locationKey) {
        return readAll(settings, locationKey, Optional.empty());
    }

    /** Reads as {@link #readAll(Settings, String)} does, with a location for the tables that have none. */
    public static List<TableConfig> readAll(Settings settings, String locationKey, Optional<String> location) {
        Instant startDate = settings.parsed(
                        "start_date",
                        "a time such as 2024-01-31T00:00:00Z",
                        text -> Times.timestamp(text.asText().strip()))
                .orElse(Instant.MIN);
        OnBadFile onBadFile = settings.choice("on_bad_file", OnBadFile.class).orElse(OnBadFile.FAIL);
        Shared shared = new Shared(locationKey, location, startDate, onBadFile, !settings.isSection("tables"));
        settings.expectBelow("to a table under tables", table -> read("", table, shared));
        List<TableConfig> tables = new ArrayList<>();
        if (shared.listed()) {
            Set<String> names = new HashSet<>();
            for (Settings table : settings.sections("tables")) {
                String name = table.requiredText("table_name");
                if (!names.add(name) && !name.isEmpty()) {
                    table.problem("table_name", "is that of an earlier table");
                }
                tables.add(read(name, table, shared));
            }
        } else {
            Settings named = settings.section("tables");
            named.keys().forEach(name -> tables.add(read(name, named.section(name), shared)));
        }
        if (tables.isEmpty()) {
            settings.problem("tables", "must name at least one table");
        }
        return List.copyOf(tables);
    }

    private static String format(Settings table) {
        String format = table.text("file_type").orElse("csv");
        if (InputFormats.named(format).isEmpty()) {
            table.problem(
                    "file_type",
                    InputFormats.missingModule(format)
                            .orElse("must be csv, tsv or jsonl, or a format that a module adds"));
        }
        return format;
    }

    private static List<String> commaSeparated(Settings table, String key) {
        return table.texts(key).stream()
                .flatMap(names -> Stream.of(names.split(",")))
                .filter(name -> !name.isBlank())
                .toList();
    }

    public boolean isSinceStart(FileStore.Entry file) {
        return !file.modified().isBefore(startDate);
    }

    @Override
    public String toString() {
        return stream + " from " + location + "/" + filter.prefix();
    }
}
