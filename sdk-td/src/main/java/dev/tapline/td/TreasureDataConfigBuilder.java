package dev.tapline.td;

import dev.tapline.config.ConfigBuilder;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.td.TreasureDataConfig.BooleanType;
import dev.tapline.td.TreasureDataConfig.Mode;
import dev.tapline.td.TreasureDataConfig.TimestampType;
import dev.tapline.td.TreasureDataConfig.UnixTimestampUnit;
import dev.tapline.td.TreasureDataConfig.ValueType;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** Builds a {@link TreasureDataConfig}. Each method sets the setting of its name; {@link #build} checks the values. */
public final class TreasureDataConfigBuilder extends ConfigBuilder<TreasureDataConfigBuilder> {
    TreasureDataConfigBuilder() {}

    /** Sets the API key, which is required. */
    public TreasureDataConfigBuilder apikey(String key) {
        return set("apikey", key);
    }

    /** Takes a host name, or a URL without a path. By default {@code api.treasuredata.com}. */
    public TreasureDataConfigBuilder endpoint(String host) {
        return set("endpoint", host);
    }

    /** Sets the port; by default 443, or 80 without TLS. */
    public TreasureDataConfigBuilder port(int port) {
        return set("port", port);
    }

    /** Says whether to use TLS; true by default. */
    public TreasureDataConfigBuilder useSsl(boolean ssl) {
        return set("use_ssl", ssl);
    }

    /** Trusts the certificates in this PEM file in place of the JVM's. */
    public TreasureDataConfigBuilder sslCaFile(Path pem) {
        return set("ssl_ca_file", pem);
    }

    /** Names the database, which is required. */
    public TreasureDataConfigBuilder database(String name) {
        return set("database", name);
    }

    /** Names the table of a single stream. Without this, each stream goes to a table of its own name. */
    public TreasureDataConfigBuilder table(String name) {
        return set("table", name);
    }

    /** Says whether an append creates the database and table; true by default. */
    public TreasureDataConfigBuilder autoCreateTable(boolean create) {
        return set("auto_create_table", create);
    }

    /** Says what a load does to the table; by default it appends. */
    public TreasureDataConfigBuilder mode(Mode mode) {
        return set("mode", mode.name());
    }

    /** Sets the start of each bulk import session's name. None by default. */
    public TreasureDataConfigBuilder session(String prefix) {
        return set("session", prefix);
    }

    /** Names the resource pool of the perform job; none by default. */
    public TreasureDataConfigBuilder poolName(String name) {
        return set("pool_name", name);
    }

    /** Copies this column to {@code time}, by which Treasure Data partitions a table. None by default. */
    public TreasureDataConfigBuilder timeColumn(String column) {
        return set("time_column", column);
    }

    /** Sets the unit of a number that gives {@code time}; seconds by default. */
    public TreasureDataConfigBuilder unixTimestampUnit(UnixTimestampUnit unit) {
        return set("unix_timestamp_unit", unit.name());
    }

    /** Lets a stream's own {@code time} column win over a time column or time value. False by default. */
    public TreasureDataConfigBuilder ignoreAlternativeTimeIfTimeExists(boolean ignore) {
        return set("ignore_alternative_time_if_time_exists", ignore);
    }

    /** Sets the folder for parts on their way; by default the JVM's. */
    public TreasureDataConfigBuilder tmpdir(Path folder) {
        return set("tmpdir", folder);
    }

    /** Sets how many parts are uploaded at once, from 1 to 8. By default 2. */
    public TreasureDataConfigBuilder uploadConcurrency(int uploads) {
        return set("upload_concurrency", uploads);
    }

    /** Sets the compressed size at which a part ends. By default 16,384. */
    public TreasureDataConfigBuilder fileSplitSize(int kibibytes) {
        return set("file_split_size", kibibytes);
    }

    /** With false, rows that Treasure Data finds invalid are dropped. True by default. */
    public TreasureDataConfigBuilder stopOnInvalidRecord(boolean stop) {
        return set("stop_on_invalid_record", stop);
    }

    /** Sets how many of Treasure Data's error records are shown; 10 by default. */
    public TreasureDataConfigBuilder displayedErrorRecordsCountLimit(int records) {
        return set("displayed_error_records_count_limit", records);
    }

    /** Says how timestamps are stored; as text by default. */
    public TreasureDataConfigBuilder defaultTimestampTypeConvertTo(TimestampType type) {
        return set("default_timestamp_type_convert_to", type.name());
    }

    /** Sets the zone in which timestamps are formatted; UTC by default. */
    public TreasureDataConfigBuilder defaultTimezone(String zone) {
        return set("default_timezone", zone);
    }

    /** Sets how timestamps are formatted; by default {@code %Y-%m-%d %H:%M:%S.%6N}. */
    public TreasureDataConfigBuilder defaultTimestampFormat(String strftime) {
        return set("default_timestamp_format", strftime);
    }

    /** Says how booleans are stored; as 1 and 0 by default. */
    public TreasureDataConfigBuilder defaultBooleanTypeConvertTo(BooleanType type) {
        return set("default_boolean_type_convert_to", type.name());
    }

    /** Sets how often a request is repeated after a transient error; 20 by default. */
    public TreasureDataConfigBuilder retryLimit(int retries) {
        return set("retry_limit", retries);
    }

    /** Sets the first pause between attempts; 1,000 by default. */
    public TreasureDataConfigBuilder retryInitialIntervalMillis(int millis) {
        return set("retry_initial_interval_millis", millis);
    }

    /** Sets the longest pause between attempts; 90,000 by default. */
    public TreasureDataConfigBuilder retryMaxIntervalMillis(int millis) {
        return set("retry_max_interval_millis", millis);
    }

    /** Sets how long to wait for a connection or a reply. By default 60. */
    public TreasureDataConfigBuilder requestTimeoutSeconds(int seconds) {
        return set("request_timeout_seconds", seconds);
    }

    /** Sets how long to wait for a session to be performed, and again for it to be committed. By default 21,600. */
    public TreasureDataConfigBuilder pollTimeoutSeconds(int seconds) {
        return set("poll_timeout_seconds", seconds);
    }

    /** Sets a proxy in place of the JVM's. */
    public TreasureDataConfigBuilder httpProxy(String host, int port) {
        return set("http_proxy", "host", host).set("http_proxy", "port", port);
    }

    /** Sets the proxy's login; none by default. */
    public TreasureDataConfigBuilder httpProxyLogin(String user, String password) {
        return set("http_proxy", "user", user).set("http_proxy", "password", password);
    }

    /** Says whether the connection to the proxy itself is TLS. False by default. */
    public TreasureDataConfigBuilder httpProxyUseSsl(boolean ssl) {
        return set("http_proxy", "use_ssl", ssl);
    }

    /** Adds a header to every request. Its value is kept secret. */
    public TreasureDataConfigBuilder additionalHttpHeader(String name, String value) {
        return set("additional_http_headers", name, value);
    }

    /** Gives every row this {@code time}, in seconds since 1970. */
    public TreasureDataConfigBuilder timeValue(long fixed) {
        return set("time_value", Json.object().with("mode", "fixed_time").with("value", fixed));
    }

    /** Gives each row the next second of this range as its {@code time}, starting again after the last. */
    public TreasureDataConfigBuilder timeValue(long from, long to) {
        return set("time_value", Json.object().with("from", from).with("to", to));
    }

    /** Sets one column's options, as in {@code columnOptions("price", column -> column.type("double"))}. */
    public TreasureDataConfigBuilder columnOptions(String column, UnaryOperator<ColumnOptions> options) {
        return set("column_options", column, options.apply(new ColumnOptions()).toJson());
    }

    /**
     * Checks the settings.
     *
     * @throws ConfigException listing every problem
     */
    public TreasureDataConfig build() {
        return new TreasureDataConfig(toJson());
    }

    @Override
    protected TreasureDataConfigBuilder self() {
        return this;
    }

    /** One column's options. */
    public static final class ColumnOptions extends ConfigBuilder<ColumnOptions> {
        private ColumnOptions() {}

        /** Sets the type with which the column is added to the table, such as {@code array<long>}. */
        public ColumnOptions type(String type) {
            return set("type", type);
        }

        /** Converts the values, even where that rounds them; by default none is converted. */
        public ColumnOptions valueType(ValueType type) {
            return set("value_type", type.name());
        }

        /** Sets this column's zone in place of the default one. */
        public ColumnOptions timezone(String zone) {
            return set("timezone", zone);
        }

        /** Sets this column's timestamp format in place of the default one. */
        public ColumnOptions format(String strftime) {
            return set("format", strftime);
        }

        @Override
        protected ColumnOptions self() {
            return this;
        }
    }
}
