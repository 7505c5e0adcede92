package dev.tapline.redshift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.Providers;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the connectors and stores on this module's class path make of keys that they do not know. Nothing is contacted. */
class UnknownKeysTest {
    private static final String LOGIN = "'host':'127.0.0.1','dbname':'d','user':'u','password':'p'";
    private static final String AWS = "'aws_region':'us-east-1','aws_endpoint_url':'http://127.0.0.1:1',"
            + "'aws_access_key_id':'a','aws_secret_access_key':'b'";
    private static final Map<String, String> LEAST = Map.of(
            "tap files", "'tables':{'t':{'path':'in'}}",
            "tap s3", AWS + ",'tables':{'t':{'bucket_name':'b'}}",
            "tap redshift", LOGIN,
            "target files", "'path':'out'",
            "target s3", AWS + ",'s3_bucket':'b'",
            "target redshift", LOGIN + "," + AWS + ",'s3_bucket':'b'",
            "state file", "'path':'state.json'",
            "state s3", AWS + ",'path':'s3://b/state.json'",
            "state jdbc", LOGIN + ",'name':'n'");

    static Stream<String> connectors() {
        return LEAST.keySet().stream().sorted();
    }

    @ParameterizedTest
    @MethodSource("connectors")
    void anUnknownKeyIsAWarning(String connector) throws Exception {
        assertThat(warnings(connector, "")).isEmpty();
        assertThat(warnings(connector, "'colour':1")).singleElement().asString().contains("colour is not a setting");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tap files       | 'tables':{'t':{'path':'in','primary_keys':['id']}}           | Did you mean "primary_key"?
            tap files       | 'primary_key':['id']                                         | belongs to a table under tables
            tap s3          | 'tables':{'t':{'bucket_name':'b','replication-method':'x'}}  | Did you mean "replication_method"?
            tap s3          | 'key_properties':['id']                                      | belongs to a table under tables
            tap redshift    | 'queries':{'q':{'sql':'x','key_property':'id'}}              | Did you mean "key_properties"?
            tap redshift    | 'key_properties':['id']                                      | belongs to a query under queries
            target files    | 'Format':'csv'                                               | Did you mean "format"?
            target s3       | 's3_kms_keyid':'k'                                           | Did you mean "s3_kms_key_id"?
            target redshift | 'Mode':'replace'                                             | Did you mean "mode"?
            target redshift | 'tables':{'t':{'sort_key':['a']}}                            | Did you mean "sort_keys"?
            target redshift | 'sort_keys':['a']                                            | belongs to a stream under tables
            target redshift | 'tables':{'t':{'hard_delete':true}}                          | belongs at the top level
            target redshift | 'default_target_schema_select_permissions':{'user':['ann']}  | Did you mean "users"?
            state file      | 'Path':'x'                                                   | Did you mean "path"?
            state s3        | 'aws_profil':'x'                                             | Did you mean "aws_profile"?
            state jdbc      | 'ssl_mode':'verify-ca'                                       | Did you mean "sslmode"?
            """)
    void aNearMissOrAKeyAtTheWrongLevelIsAnError(String connector, String more, String advice) {
        assertThatThrownBy(() -> warnings(connector, more))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(advice);
    }

    /** Keys of tap-s3-csv, the Singer file targets and pipelinewise that we lack, and of our own opposite connector. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tap s3          | assume_role table_suffix
            target files    | destination_path custom_name do_timestamp_file delimiter quotechar disable_collection
            target s3       | delimiter quotechar encryption_type encryption_key naming_convention temp_dir
            target redshift | parallelism_max start_date aws_redshift_unload_role_arn unload_min_rows
            tap redshift    | default_target_schema aws_redshift_copy_role_arn s3_path
            """)
    void anotherToolsKeyIsNoNearMiss(String connector, String keys) throws Exception {
        List<String> names = List.of(keys.split(" "));

        assertThat(warnings(
                        connector,
                        names.stream().map(key -> "'" + key + "':'x'").collect(Collectors.joining(","))))
                .hasSameSizeAs(names);
    }

    @Test
    void cascadingPropertiesAreTreatedAlike(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("format.properties");
        RedshiftTargetConfig.Builder builder = RedshiftTargetConfig.builder()
                .host("127.0.0.1")
                .database("d")
                .user("u")
                .password("p")
                .staging("s3://b/p");

        Files.writeString(file, "tableName=t\nsortKey=a\n");
        assertThatThrownBy(() -> builder.cascadingFormat("t", file)).hasMessageContaining("Did you mean \"sortKeys\"?");

        Files.writeString(
                file, "tableName=t\nquotecharacter=x\nkeepdebughfsdata=x\nusedirectinsert=x\ncopyoptions.CSV=x\n");
        assertThat(builder.cascadingFormat("t", file).build().warnings)
                .hasSize(4)
                .allMatch(warning -> warning.contains("is not a property"));
    }

    private static List<String> warnings(String connector, String more) throws Exception {
        Json.Obj settings = object(LEAST.get(connector));
        for (Map.Entry<String, Json> setting : object(more).members().entrySet()) {
            settings = settings.with(setting.getKey(), setting.getValue());
        }
        ConnectorConfig config = ConnectorConfig.of(settings.members());
        String type = connector.substring(connector.indexOf(' ') + 1);
        if (connector.startsWith("tap")) {
            try (Tap tap = Providers.taps().named(type).create(config)) {
                return tap.warnings();
            }
        } else if (connector.startsWith("target")) {
            try (Target target = Providers.targets().named(type).create(config)) {
                return target.warnings();
            }
        }
        StateStore store = Providers.stateStores().named(type).create(config);
        if (store instanceof AutoCloseable closeable) {
            closeable.close();
        }
        return store.warnings();
    }

    private static Json.Obj object(String members) {
        return Json.parse("{" + members.replace('\'', '"') + "}").asObject();
    }
}
