package dev.tapline.files;

import dev.tapline.catalog.Replication;
import dev.tapline.config.ConfigBuilder;
import dev.tapline.data.Type;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;

/** A table whose rows are in files. A file tap's config takes a {@link Builder} for each. */
public final class FileTable {
    private FileTable() {}

    /** The options of one table. All are optional, and a wrong one is refused when the config is built. */
    public static final class Builder extends ConfigBuilder<Builder> {
        /** Reads only files whose key starts with this. By default any key will do. */
        public Builder prefix(String prefix) {
            return set("search_prefix", prefix);
        }

        /** Reads only files whose key contains this text. By default any key will do. */
        public Builder pattern(String text) {
            return set("search_pattern", text);
        }

        /** Reads only files in whose key this regular expression is found. By default any key will do. */
        public Builder regex(String regex) {
            return set("search_regex", regex);
        }

        /**
         * Reads only files whose key matches a glob or, if it has no slash, whose name does. By default any key will
         * do.
         */
        public Builder glob(String glob) {
            return set("search_glob", glob);
        }

        /** Names the key, so that targets keep the last row of each. By default there is none. */
        public Builder key(String... columns) {
            return set("primary_key", List.of(columns));
        }

        /** Reads every file in every run, and replaces the table's rows. By default each file is read once. */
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

        /**
         * Sets the format of the table's dates, such as {@code dd/MM/yyyy}. By default it is found from the content.
         */
        public Builder dateFormat(String pattern) {
            return set("date_format", pattern);
        }

        /** Says whether a point or a comma marks decimals. By default that is found from the content. */
        public Builder decimalMark(char mark) {
            return set("decimal_mark", String.valueOf(mark));
        }

        /**
         * Adds words that mean "no value" in columns other than text. By default only the usual ones, such as NA and
         * null, do.
         */
        public Builder nullValues(String... words) {
            return set("null_values", List.of(words));
        }

        /** Reads every column as text, unless its type is declared. By default types are inferred. */
        public Builder allText() {
            return set("infer_types", false);
        }

        /**
         * Lets a value that does not fit turn a column into text even after it has been loaded as another type. By
         * default such a value is a bad record.
         */
        public Builder widenToText() {
            return set("widen_to_text", true);
        }

        /** Reports a file that cannot be read and goes on without it, instead of failing the run. */
        public Builder quarantineBadFiles() {
            return set("on_bad_file", "QUARANTINE");
        }

        /**
         * In a table without a key, takes a file that has changed for a correction: its earlier rows are removed as the
         * new ones are loaded. By default such a file stops the run. The target must be a table that can remove rows.
         */
        public Builder replaceChangedFiles() {
            return set("on_changed_file", "REPLACE");
        }

        /**
         * In a table without a key, takes a file that has changed for a new delivery, and keeps its earlier rows. By
         * default it stops the run.
         */
        public Builder appendChangedFiles() {
            return set("on_changed_file", "APPEND");
        }

        /** Takes a file with the bytes of another for a copy, and sends nothing. By default a doubt stops the run. */
        public Builder skipDuplicateFiles() {
            return set("on_duplicate_file", "SKIP");
        }

        /**
         * Takes a file with the bytes of another for a new delivery, unless it is plainly that file moved. By default
         * a doubt stops the run.
         */
        public Builder loadDuplicateFiles() {
            return set("on_duplicate_file", "LOAD");
        }

        /**
         * Adds {@code _sdc_source_bucket}, {@code _sdc_source_file} and {@code _sdc_source_lineno} to each row. By
         * default they are left out.
         */
        public Builder sourceColumns() {
            return set("source_columns", true);
        }

        /**
         * Has each folder such as {@code day=2024-01-31/} give its value, as a column, to the rows of the files below it.
         * By default only Parquet files get such columns.
         */
        public Builder folderColumns() {
            return set("folder_columns", true);
        }

        /** Gives no file {@linkplain #folderColumns the columns of its folders}. By default Parquet files get them. */
        public Builder noFolderColumns() {
            return set("folder_columns", false);
        }

        /** Says how many rows at the end of each file are not data, instead of having totals found from the content. */
        public Builder footerLines(int count) {
            return set("footer_lines", count);
        }

        /**
         * Takes every row that has too few cells as one whose last cells are empty. By default it is a bad record.
         */
        public Builder padShortRows() {
            return set("pad_short_rows", true);
        }

        /** Sets the separator instead of having it found from the content. */
        public Builder delimiter(char delimiter) {
            return set("delimiter", String.valueOf(delimiter));
        }

        /** Sets what encloses a CSV cell that holds separators or line breaks. By default that is {@code "}. */
        public Builder quote(char quote) {
            return set("quote", String.valueOf(quote));
        }

        /** Takes every quote in a CSV file as text. By default {@code "} encloses cells. */
        public Builder noQuotes() {
            return set("quote", "none");
        }

        /**
         * Sets what makes the quote or separator after it text, as a backslash often does. Before {@code n}, {@code r},
         * {@code t}, {@code b} or {@code f} it gives that control character. By default a quote is escaped only by doubling.
         */
        public Builder escape(char escape) {
            return set("escape", String.valueOf(escape));
        }

        /** Leaves out the lines of a CSV file that start with this character. By default no line is a comment. */
        public Builder comment(char marker) {
            return set("comment", String.valueOf(marker));
        }

        /** Sets the encoding of files without a byte order mark, which is otherwise UTF-8. */
        public Builder encoding(Charset encoding) {
            return set("encoding", encoding.name());
        }

        /** Names the sheet to read in each workbook. By default a workbook must have only one with data. */
        public Builder sheet(String name) {
            return set("sheet", name);
        }

        /** Says at which line the header is, from 1, instead of having it found from the content. */
        public Builder headerLine(int line) {
            return set("header_line", line);
        }

        /** Names the columns of files that have no header. By default the header names them. */
        public Builder fieldNames(String... names) {
            return set("field_names", List.of(names));
        }

        /**
         * Keeps column names as the header spells them. By default they are cleaned, so that {@code Order ID} is
         * {@code order_id}.
         */
        public Builder keepColumnNames() {
            return set("column_names", "keep");
        }

        /**
         * Names columns in snake case, so that {@code customerEmail} is {@code customer_email} and {@code Body Mass (g)}
         * is {@code body_mass_g}. By default they are {@code customeremail} and {@code body_mass_g_}.
         */
        public Builder snakeCaseColumnNames() {
            return set("column_names", "snake_case");
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
