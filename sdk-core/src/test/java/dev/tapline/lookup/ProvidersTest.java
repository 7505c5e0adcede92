package dev.tapline.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProvidersTest {
    @TempDir
    Path folder;

    @Test
    void buildsConnectorsByNameWithPathsThatStartAtTheGivenFolder() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("a.csv"), "id,name\n1,Ada\n");
        Map<String, ?> tables = Map.of("tables", Map.of("people", Map.of("path", "in")));

        try (Tap tap = Providers.taps().named("files").create(inFolder(tables));
                Target target = Providers.targets().named("files").create(inFolder(Map.of("path", "out")))) {
            StateStore store = Providers.stateStores().named("file").create(inFolder(Map.of("path", "state.json")));
            Sync.from(tap).to(target).withState(store).run();
        }

        assertThat(folder.resolve("out/people")).isNotEmptyDirectory();
        assertThat(folder.resolve("state.json")).content().contains("people");
    }

    @Test
    void aWrongNameGetsTheNearestOne() {
        assertThatThrownBy(() -> Providers.taps().named("file"))
                .isInstanceOf(ConfigException.class)
                .hasMessage("There is no tap of the type \"file\". Did you mean \"files\"?");
    }

    @Test
    void theSettingsSchemaComesFromTheCodeThatReadsTheSettings() {
        Json.Obj schema = Settings.describe(settings -> List.of(
                settings.requiredText("host"),
                settings.secret("pin"),
                settings.integer("port", 1, 9, 1),
                settings.choice("format", List.of("jsonl", "csv"))));

        Json.Obj properties = schema.objectAt("properties");
        assertThat(properties.members().keySet()).containsExactly("host", "pin", "port", "format");
        assertThat(schema.get("required").asTexts()).containsExactly("host");
        assertThat(properties.objectAt("pin").get("secret").asBoolean()).isTrue();
        assertThat(properties.objectAt("port").get("type").asTexts()).containsExactly("integer");
        assertThat(properties.objectAt("format").get("enum").asTexts()).containsExactly("jsonl", "csv");
    }

    @Test
    void aConfigPrintsNoValue() {
        assertThat(ConnectorConfig.of(Map.of("password", "hunter2"))).hasToString("ConnectorConfig[password]");
    }

    private ConnectorConfig inFolder(Map<String, ?> settings) {
        return new ConnectorConfig(Json.of(settings).asObject(), folder);
    }
}
