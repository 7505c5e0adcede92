package dev.tapline.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private record Server(String host, int port, boolean ssl) {
        static Server read(Settings settings) {
            return new Server(
                    settings.requiredText("host"),
                    settings.integer("port", 1, 65_535, 80),
                    settings.flag("ssl").orElse(true));
        }
    }

    @Test
    void takesNumbersAndBooleansAsText() {
        Json json = Json.of(Map.of("host", "h", "port", " 5439", "ssl", "False"));

        assertThat(Settings.read("config", json, Server::read)).isEqualTo(new Server("h", 5439, false));
    }

    private static List<String> warnings(String json) {
        return Settings.read("config", Json.parse(json.replace('\'', '"')), settings -> {
            settings.text("mode");
            settings.text("aws_redshift_copy_role_arn");
            settings.ignore("object_type");
            Settings tables = settings.section("tables");
            tables.keys().forEach(name -> table(tables.section(name)));
            settings.sections("listed").forEach(SettingsTest::table);
            settings.expectBelow("to a table", SettingsTest::table);
            return settings.takeWarnings();
        });
    }

    private static Object table(Settings table) {
        return List.of(table.texts("primary_key"), table.texts("key_properties"), table.text("replication_method"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'Mode':1}                                | Mode is not a setting. Did you mean "mode"?
            {'mode ':1}                               | Did you mean "mode"?
            {'mdoe':1}                                | Did you mean "mode"?
            {'tables':{'a':{'primary_keys':1}}}       | tables.a.primary_keys is not a setting. Did you mean "primary_key"?
            {'tables':{'a':{'PrimaryKey':1}}}         | Did you mean "primary_key"?
            {'tables':{'a':{'key_property':1}}}       | Did you mean "key_properties"?
            {'listed':[{'replication-method':1}]}     | listed[0].replication-method is not a setting. Did you mean "replication_method"?
            {'primary_key':1}                         | primary_key is not a setting here: "primary_key" belongs to a table
            {'primary_keys':1,'tables':{'a':{}}}      | "primary_key" belongs to a table
            {'tables':{'a':{'mode':1}}}               | tables.a.mode is not a setting here: "mode" belongs at the top level
            """)
    void aNearMissOrAKeyAtTheWrongLevelIsAnError(String json, String problem) {
        assertThatThrownBy(() -> warnings(json))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(problem);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "colour",
                "note",
                "_mode",
                "$tables",
                "",
                "object_types",
                "aws_redshift_unload_role_arn",
                "orders"
            })
    void anyOtherUnknownKeyIsAWarningAtAnyDepth(String key) {
        assertThat(warnings("{'%s':1,'tables':{'orders':{'%s':1}}}".formatted(key, key)))
                .satisfiesExactly(
                        top -> assertThat(top).startsWith("In the config, " + key + " is not a setting."),
                        nested -> assertThat(nested).startsWith("In the config, tables.orders." + key + " is not"));
    }

    @Test
    void listsEveryProblemWithoutItsValue() {
        Json json = Json.of(Map.of("hots", "h", "port", "hunter2", "ssl", 3));

        assertThatThrownBy(() -> Settings.read("test config", json, Server::read))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(
                        "test config",
                        "host is required",
                        "port must be a whole number from 1 to 65535",
                        "ssl must be true or false",
                        "hots is not a setting. Did you mean \"host\"?")
                .hasMessageNotContaining("hunter2");
    }
}
