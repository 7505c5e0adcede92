package dev.tapline.td;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.ConfigException;
import dev.tapline.spi.Target;
import dev.tapline.td.TreasureDataConfig.BooleanType;
import dev.tapline.td.TreasureDataConfig.Mode;
import dev.tapline.td.TreasureDataConfig.TimestampType;
import dev.tapline.td.TreasureDataConfig.UnixTimestampUnit;
import dev.tapline.td.TreasureDataConfig.ValueType;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
    private static final String EMBULK = """
            in:
              type: file
              parser: {columns: [{name: id, type: long}]}
            out:
              type: td
              apikey: 1/secret
              endpoint: td.example
              port: 8080
              use_ssl: no
              ssl_ca_file: ca.pem
              http_proxy: {host: proxy.example, port: 3128, useSsl: true, user: ann, password: 0123}
              additional_http_headers: {X-Token: secret}
              database: shop
              table: 123_456
              auto_create_table: False
              mode: truncate
              session: 2024-01-31
              pool_name: night
              time_column: ~
              time_value: {from: 1, to: 253402300799}
              unix_timestamp_unit: milli
              ignore_alternative_time_if_time_exists: true
              tmpdir: parts
              upload_concurrency: 8
              file_split_size: 64
              stop_on_invalid_record: off
              displayed_error_records_count_limit: 3
              default_timestamp_type_convert_to: sec
              default_timezone: +09:00
              default_timestamp_format: '%F'
              default_boolean_type_convert_to: string
              column_options:
                on: {type: array<string>, value_type: array, timezone: -0700, timestamp_format: '%T'}
              retry_limit: 4
              retry_initial_interval_millis: 5
              retry_max_interval_millis: 6
              request_timeout_seconds: 7
              poll_timeout_seconds: 9
            """;

    @TempDir
    Path folder;

    @Test
    void theBuilderJsonAndAnEmbulkFileAgree() throws IOException {
        TreasureDataConfigBuilder builder = TreasureDataConfig.builder()
                .apikey("1/secret")
                .endpoint("td.example")
                .port(8080)
                .useSsl(false)
                .sslCaFile(Path.of("ca.pem"))
                .httpProxy("proxy.example", 3128)
                .httpProxyUseSsl(true)
                .httpProxyLogin("ann", "0123")
                .additionalHttpHeader("X-Token", "secret")
                .database("shop")
                .table("123_456")
                .autoCreateTable(false)
                .mode(Mode.TRUNCATE)
                .session("2024-01-31")
                .poolName("night")
                .timeValue(1, 253_402_300_799L)
                .unixTimestampUnit(UnixTimestampUnit.MILLI)
                .ignoreAlternativeTimeIfTimeExists(true)
                .tmpdir(Path.of("parts"))
                .uploadConcurrency(8)
                .fileSplitSize(64)
                .stopOnInvalidRecord(false)
                .displayedErrorRecordsCountLimit(3)
                .defaultTimestampTypeConvertTo(TimestampType.SEC)
                .defaultTimezone("+09:00")
                .defaultTimestampFormat("%F")
                .defaultBooleanTypeConvertTo(BooleanType.STRING)
                .columnOptions(
                        "on",
                        c -> c.type("array<string>")
                                .valueType(ValueType.ARRAY)
                                .timezone("-0700")
                                .format("%T"))
                .retryLimit(4)
                .retryInitialIntervalMillis(5)
                .retryMaxIntervalMillis(6)
                .requestTimeoutSeconds(7)
                .pollTimeoutSeconds(9);

        for (TreasureDataConfig read : List.of(
                read("c.json", builder.toJson().pretty()),
                read("c.yml", EMBULK),
                read("C.YAML", "\uFEFF" + EMBULK.replace("\n", "\r\n")))) {
            assertThat(read)
                    .usingRecursiveComparison()
                    .ignoringFields("settings.json", "settings.warnings")
                    .isEqualTo(builder.build());
            assertThat(read.toString()).contains("td.example").doesNotContain("secret", "0123");
        }
    }

    @Test
    void hasTheDefaultsOfTheManual() {
        TreasureDataConfig config = parse("");

        assertThat(config.settings.connection().endpoint()).hasToString("https://api.treasuredata.com:443");
        assertThat(config.settings.connection().retry()).hasToString("21 attempts, delays from PT1S to PT1M30S");
        assertThat(config.settings.load())
                .extracting(
                        "mode",
                        "autoCreateTable",
                        "uploadConcurrency",
                        "partBytes",
                        "stopOnInvalidRecord",
                        "displayedErrorRecords")
                .containsExactly(Mode.APPEND, true, 2, 16L << 20, true, 10);
        assertThat(parse(",'use_ssl':false").settings.connection().endpoint())
                .hasToString("http://api.treasuredata.com:80");
        assertThat(parse(",'endpoint':'http://td.example:81/'")
                        .settings
                        .connection()
                        .endpoint())
                .hasToString("http://td.example:81");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'upload_concurrency':9                             | upload_concurrency must be a whole number from 1 to 8
            'table':'Orders'                                   | table must be 3 to 128
            'time_column':'a','time_value':{'from':1,'to':2}   | cannot be set together
            'time_value':{'from':2,'to':1}                     | time_value.to must not be less
            'time_value':{'mode':'fixed_time','from':1}        | time_value.from needs mode incremental_time
            'time_value':{'from':0,'to':253402300800}          | time_value.to must be a whole number
            'default_timestamp_format':'yyyy-MM-dd'            | default_timestamp_format must be a strftime pattern
            'column_options':{'c':{'format':'java:yyyy'}}      | column_options.c.format must be a strftime pattern
            'default_timezone':'Mars/Olympus'                  | default_timezone must be a time zone
            'column_options':{'c':{'type':'array<bool>'}}      | column_options.c.type must be
            'additional_http_headers':{'Host':'x'}             | Host is not a header that can be added
            'additional_http_headers':{'A':'x\\ny'}            | A must be one line
            'http_proxy':{'port':1}                            | http_proxy.host is required
            'endpoint':'http://td.example','use_ssl':true      | use_ssl contradicts
            'endpoint':'td.example/v3'                         | endpoint must be a host name
            'Mode':'replace'                                   | Mode is not a setting
            'http_proxy':{'host':'h','pasword':'x'}            | http_proxy.pasword is not a setting
            'column_options':{'c':{'value-type':'long'}}       | c.value-type is not a setting
            'timezone':'JST'                                   | belongs to a column under column_options
            'type':'stdout'                                    | type must be td
            """)
    void namesWhatIsWrong(String setting, String problem) {
        assertThatThrownBy(() -> parse("," + setting))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            out: {apikey: *secret}                  | line 1 is not valid YAML
            out: {apikey: !!java.io.File [secret]}  | line 1 is not valid YAML
            out: {apikey: secret, apikey: secret}   | the key at line 1 is given twice
            out: {apikey: '{{ env.secret }}'}       | apikey holds a Liquid template
            out: {apikey: {{ env.secret }}}         | apikey holds a Liquid template
            out: &a {apikey: *a}                    | past the limit
            {out: {apikey: secret}, mode: replace}  | belongs under out:
            in: {type: file}                        | no out: section
            """)
    void namesWhatIsWrongWithAFileWithoutQuotingIt(String yaml, String problem) {
        assertThatThrownBy(() -> read("c.yml", yaml))
                .hasMessageContaining(problem)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void whatAnEmbulkFileHasInVainIsAmongTheTargetsWarnings() throws IOException {
        TreasureDataConfig config = read("c.yml", """
                exec: {max_threads: 2}
                in: {type: file}
                filters: [{type: column}]
                out: {type: td, apikey: k, database: shop, owners: [ann, bob]}
                """);

        try (Target target = config.create()) {
            assertThat(target.warnings())
                    .satisfiesExactly(
                            first -> assertThat(first).contains("filters: is not applied"),
                            second -> assertThat(second).contains("owners is not a setting"));
        }
    }

    @Test
    void namesAFileInAnotherCharset() throws IOException {
        Path file = Files.writeString(folder.resolve("c.yml"), "# café\n" + EMBULK, StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> TreasureDataConfig.fromFile(file)).hasMessageContaining("Save it as UTF-8");
    }

    @Test
    void namesTheArtifactThatYamlNeeds() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!jar.contains("snakeyaml")) {
                jars.add(Path.of(jar).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            var fromFile = loader.loadClass(TreasureDataConfig.class.getName()).getMethod("fromFile", Path.class);
            Path json = Files.writeString(folder.resolve("c.json"), "{\"apikey\":\"k\",\"database\":\"shop\"}");
            Path yaml = Files.writeString(folder.resolve("c.yml"), EMBULK);

            assertThat(fromFile.invoke(null, json)).asString().contains("shop");
            assertThatThrownBy(() -> fromFile.invoke(null, yaml)).cause().hasMessageContaining("org.yaml:snakeyaml");
        }
    }

    private TreasureDataConfig read(String name, String text) throws IOException {
        return TreasureDataConfig.fromFile(Files.writeString(folder.resolve(name), text));
    }

    private static TreasureDataConfig parse(String more) {
        return new TreasureDataConfig(TdFixture.json("{'apikey':'k','database':'shop'" + more + "}"));
    }
}
