package dev.tapline.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.catalog.Replication;
import dev.tapline.config.ConfigBuilder;
import dev.tapline.config.Settings;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Times;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which files make up a stream, and how to read them. Immutable. */
public final class FileTable implements Serializable {
    enum OnBadFile {
        FAIL,
        QUARANTINE
    }

    enum OnChangedFile {
        FAIL,
        REPLACE,
        APPEND
    }

    enum OnDuplicateFile {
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
    private final FileFormat format;
    private final String encoding;
    private final Naming naming;
    private final CsvOptions csv;
    private final TypeOptions types;
    private final OnBadFile onBadFile;
    private final OnChangedFile onChangedFile;
    private final OnDuplicateFile onDuplicateFile;
    private final boolean sourceColumns;

    private FileTable(String stream, Settings table, Shared shared) {
        // tap-s3 demands these keys and then makes no use of them.
        table.ignore("tap_stream_id", "valid_replication_keys", "replication_key", "object_type");
        this.stream = stream;
        this.location = shared.location()
                .map(common -> table.text(shared.locationKey()).orElse(common))
                .orElseGet(() -> table.requiredText(shared.locationKey()));
        this.filter = KeyFilter.read(table, shared.listed());
        this.startDate = shared.startDate();
        this.naming = table.choice("column_names", Naming.class).orElse(shared.listed() ? Naming.KEEP : Naming.CLEAN);
        this.key = Stream.concat(table.texts("primary_key").stream(), commaSeparated(table, "key_properties").stream())
                .map(naming::of)
                .distinct()
                .toList();
        this.replication = table.choice("replication_method", Replication.class).orElse(Replication.INCREMENTAL);
        this.format = table.parsed(
                        "file_type",
                        "csv, tsv or jsonl",
                        name -> FileFormat.named(name.asText()).orElse(null))
                .orElse(FileFormat.CSV);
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

    /** For a tap's config: reads {@code start_date} and {@code tables}, each with its location under the given key. */
    public static List<FileTable> readAll(Settings settings, String locationKey) {
        return readAll(settings, locationKey, Optional.empty());
    }

    /** Reads as {@link #readAll(Settings, String)} does, with a location for the tables that have none. */
    public static List<FileTable> readAll(Settings settings, String locationKey, Optional<String> location) {
        Instant startDate = settings.parsed(
                        "start_date",
                        "a time such as 2024-01-31T00:00:00Z",
                        text -> Times.timestamp(text.asText().strip()))
                .orElse(Instant.MIN);
        OnBadFile onBadFile = settings.choice("on_bad_file", OnBadFile.class).orElse(OnBadFile.FAIL);
        Shared shared = new Shared(locationKey, location, startDate, onBadFile, !settings.isSection("tables"));
        settings.expectBelow("to a table under tables", table -> new FileTable("", table, shared));
        List<FileTable> tables = new ArrayList<>();
        if (shared.listed()) {
            Set<String> names = new HashSet<>();
            for (Settings table : settings.sections("tables")) {
                String name = table.requiredText("table_name");
                if (!names.add(name) && !name.isEmpty()) {
                    table.problem("table_name", "is that of an earlier table");
                }
                tables.add(new FileTable(name, table, shared));
            }
        } else {
            Settings named = settings.section("tables");
            named.keys().forEach(name -> tables.add(new FileTable(name, named.section(name), shared)));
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

    String stream() {
        return stream;
    }

    String location() {
        return location;
    }

    KeyFilter filter() {
        return filter;
    }

    boolean isSinceStart(FileStore.Entry file) {
        return !file.modified().isBefore(startDate);
    }

    List<String> key() {
        return key;
    }

    Replication replication() {
        return replication;
    }

    FileFormat format() {
        return format;
    }

    String encoding() {
        return encoding;
    }

    Naming naming() {
        return naming;
    }

    CsvOptions csv() {
        return csv;
    }

    TypeOptions types() {
        return types;
    }

    OnBadFile onBadFile() {
        return onBadFile;
    }

    OnChangedFile onChangedFile() {
        return onChangedFile;
    }

    OnDuplicateFile onDuplicateFile() {
        return onDuplicateFile;
    }

    boolean sourceColumns() {
        return sourceColumns;
    }

    @Override
    public String toString() {
        return stream + " from " + location + "/" + filter.prefix();
    }

    /** The options of one table. All are optional. */
    public static final class Builder extends ConfigBuilder<Builder> {
        /** Reads only files whose key starts with this. */
        public Builder prefix(String prefix) {
            return set("search_prefix", prefix);
        }

        /** Reads only files whose key contains this text. */
        public Builder pattern(String text) {
            return set("search_pattern", text);
        }

        /** Reads only files in whose key this regular expression is found. */
        public Builder regex(String regex) {
            return set("search_regex", regex);
        }

        /** Reads only files whose key matches a glob or, if it has no slash, whose name does. */
        public Builder glob(String glob) {
            return set("search_glob", glob);
        }

        /** Names the key, so that targets keep the last row of each. */
        public Builder key(String... columns) {
            return set("primary_key", List.of(columns));
        }

        /** Reads every file in every run, and replaces the table's rows. */
        public Builder fullTable() {
            return set("replication_method", Replication.FULL_TABLE.name());
        }

        /** Declares a column's type instead of having it inferred. */
        public Builder columnType(String column, Type type) {
            return set("column_types", column, type.toString());
        }

        /** Declares a column of dates or timestamps, and their format, such as {@code dd/MM/yyyy}. */
        public Builder columnType(String column, Type type, String dateFormat) {
            return set("column_types", column, Map.of("type", type.toString(), "date_format", dateFormat));
        }

        /** Sets the format of the table's dates, such as {@code dd/MM/yyyy}. */
        public Builder dateFormat(String pattern) {
            return set("date_format", pattern);
        }

        /** Says whether a point or a comma marks decimals. */
        public Builder decimalMark(char mark) {
            return set("decimal_mark", String.valueOf(mark));
        }

        /** Adds words that mean "no value" in columns other than text. */
        public Builder nullValues(String... words) {
            return set("null_values", List.of(words));
        }

        /** Reads every column as text, unless its type is declared. */
        public Builder allText() {
            return set("infer_types", false);
        }

        /** Lets a value that does not fit turn a column into text even after it has been loaded as another type. */
        public Builder widenToText() {
            return set("widen_to_text", true);
        }

        /** Reports a file that cannot be read and goes on without it, instead of failing the run. */
        public Builder quarantineBadFiles() {
            return set("on_bad_file", OnBadFile.QUARANTINE.name());
        }

        /**
         * In a table without a key, takes a file that has changed for a correction: its earlier rows are removed as the
         * new ones are loaded. By default such a file stops the run. The target must be a table that can remove rows.
         */
        public Builder replaceChangedFiles() {
            return set("on_changed_file", OnChangedFile.REPLACE.name());
        }

        /** In a table without a key, takes a file that has changed for a new delivery, and keeps its earlier rows. */
        public Builder appendChangedFiles() {
            return set("on_changed_file", OnChangedFile.APPEND.name());
        }

        /** Takes a file with the bytes of another for a copy, and sends nothing. By default a doubt stops the run. */
        public Builder skipDuplicateFiles() {
            return set("on_duplicate_file", OnDuplicateFile.SKIP.name());
        }

        /** Takes a file with the bytes of another for a new delivery, unless it is plainly that file moved. */
        public Builder loadDuplicateFiles() {
            return set("on_duplicate_file", OnDuplicateFile.LOAD.name());
        }

        /** Adds {@code _sdc_source_bucket}, {@code _sdc_source_file} and {@code _sdc_source_lineno} to each row. */
        public Builder sourceColumns() {
            return set("source_columns", true);
        }

        /** Says how many rows at the end of each file are not data, instead of having totals found from the content. */
        public Builder footerLines(int count) {
            return set("footer_lines", count);
        }

        /** Takes every row that has too few cells as one whose last cells are empty. */
        public Builder padShortRows() {
            return set("pad_short_rows", true);
        }

        /** Sets the separator instead of having it found from the content. */
        public Builder delimiter(char delimiter) {
            return set("delimiter", String.valueOf(delimiter));
        }

        /** Sets the encoding of files without a byte order mark, which is otherwise UTF-8. */
        public Builder encoding(Charset encoding) {
            return set("encoding", encoding.name());
        }

        /** Says at which line the header is, from 1, instead of having it found from the content. */
        public Builder headerLine(int line) {
            return set("header_line", line);
        }

        /** Names the columns of files that have no header. */
        public Builder fieldNames(String... names) {
            return set("field_names", List.of(names));
        }

        /** Keeps column names as the header spells them. */
        public Builder keepColumnNames() {
            return set("column_names", "keep");
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
