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

/** Which files make up a stream, and how to read them. Immutable. */
public final class TableConfig implements Serializable {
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

    private final String stream;
    private final String location;
    private final KeyFilter filter;
    private final Instant startDate;
    private final List<String> key;
    private final Replication replication;
    private final InputFormats format;
    private final String encoding;
    private final ColumnNaming naming;
    private final CsvOptions csv;
    private final TypeOptions types;
    private final OnBadFile onBadFile;
    private final OnChangedFile onChangedFile;
    private final OnDuplicateFile onDuplicateFile;
    private final boolean sourceColumns;

    private TableConfig(String stream, Settings table, Shared shared) {
        // tap-s3 demands these keys and then makes no use of them.
        table.ignore("tap_stream_id", "valid_replication_keys", "replication_key", "object_type");
        this.stream = stream;
        this.location = shared.location()
                .map(common -> table.text(shared.locationKey()).orElse(common))
                .orElseGet(() -> table.requiredText(shared.locationKey()));
        this.filter = KeyFilter.read(table, shared.listed());
        this.startDate = shared.startDate();
        this.naming = table.choice("column_names", ColumnNaming.class)
                .orElse(shared.listed() ? ColumnNaming.KEEP : ColumnNaming.CLEAN);
        this.key = Stream.concat(table.texts("primary_key").stream(), commaSeparated(table, "key_properties").stream())
                .map(naming::of)
                .distinct()
                .toList();
        this.replication = table.choice("replication_method", Replication.class).orElse(Replication.INCREMENTAL);
        this.format = table.parsed(
                        "file_type",
                        "csv, tsv or jsonl",
                        name -> InputFormats.named(name.asText()).orElse(null))
                .orElse(InputFormats.CSV);
        this.encoding = table.parsed(
                        "encoding",
                        "a name such as UTF-8 or windows-1252",
                        name -> Charset.forName(name.asText().strip()))
                .orElse(UTF_8)
                .name();
        this.csv = CsvOptions.read(table);
        this.types = TypeOptions.read(table, naming, commaSeparated(table, "date_overrides"));
        this.onBadFile = table.choice("on_bad_file", OnBadFile.class).orElse(shared.onBadFile());
        this.onChangedFile =
                table.choice("on_changed_file", OnChangedFile.class).orElse(OnChangedFile.FAIL);
        this.onDuplicateFile =
                table.choice("on_duplicate_file", OnDuplicateFile.class).orElse(OnDuplicateFile.FAIL);
        this.sourceColumns = table.flag("source_columns").orElse(shared.listed());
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
        settings.expectBelow("to a table under tables", table -> new TableConfig("", table, shared));
        List<TableConfig> tables = new ArrayList<>();
        if (shared.listed()) {
            Set<String> names = new HashSet<>();
            for (Settings table : settings.sections("tables")) {
                String name = table.requiredText("table_name");
                if (!names.add(name) && !name.isEmpty()) {
                    table.problem("table_name", "is that of an earlier table");
                }
                tables.add(new TableConfig(name, table, shared));
            }
        } else {
            Settings named = settings.section("tables");
            named.keys().forEach(name -> tables.add(new TableConfig(name, named.section(name), shared)));
        }
        if (tables.isEmpty()) {
            settings.problem("tables", "must name at least one table");
        }
        return List.copyOf(tables);
    }

    private static List<String> commaSeparated(Settings table, String key) {
        return table.texts(key).stream()
                .flatMap(names -> Stream.of(names.split(",")))
                .filter(name -> !name.isBlank())
                .toList();
    }

    public String stream() {
        return stream;
    }

    public String location() {
        return location;
    }

    public KeyFilter filter() {
        return filter;
    }

    public boolean isSinceStart(FileStore.Entry file) {
        return !file.modified().isBefore(startDate);
    }

    public List<String> key() {
        return key;
    }

    public Replication replication() {
        return replication;
    }

    public InputFormats format() {
        return format;
    }

    String encoding() {
        return encoding;
    }

    ColumnNaming naming() {
        return naming;
    }

    public CsvOptions csv() {
        return csv;
    }

    public TypeOptions types() {
        return types;
    }

    public OnBadFile onBadFile() {
        return onBadFile;
    }

    public OnChangedFile onChangedFile() {
        return onChangedFile;
    }

    public OnDuplicateFile onDuplicateFile() {
        return onDuplicateFile;
    }

    public boolean sourceColumns() {
        return sourceColumns;
    }

    @Override
    public String toString() {
        return stream + " from " + location + "/" + filter.prefix();
    }
}
