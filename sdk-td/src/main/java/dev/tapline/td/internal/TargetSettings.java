package dev.tapline.td.internal;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.td.internal.client.Connection;
import dev.tapline.td.internal.encode.ValueOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The target's settings, checked.
 *
 * @param json as they were given, from which another JVM builds the same target
 */
public record TargetSettings(
        Json json, Connection connection, LoadOptions load, ValueOptions values, List<String> warnings) {

    /** Carries the names of an Embulk file's other sections, among its settings, to the warnings. */
    static final String UNREAD_SECTIONS = "unread_embulk_sections";

    public static TargetSettings of(Json json) {
        return Settings.read("Treasure Data config", json, settings -> read(json, settings));
    }

    static Json.Obj schema() {
        return Settings.describe(settings -> read(Json.object(), settings));
    }

    /** Reads JSON, or the {@code out:} section of an Embulk file. */
    public static Json readFile(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (name.endsWith(".liquid")) {
            throw new ConfigException(
                    "Cannot read " + file + ": Liquid templates are not expanded. Render it to a .yml file first.");
        }
        if (!name.endsWith(".yml") && !name.endsWith(".yaml")) {
            return Json.read(file);
        }
        try {
            return EmbulkFile.readOutput(file);
        } catch (NoClassDefFoundError e) {
            throw new ConfigException("Cannot read " + file + ": YAML needs org.yaml:snakeyaml on the class path", e);
        }
    }

    private static TargetSettings read(Json json, Settings settings) {
        return new TargetSettings(
                json,
                Connection.read(settings),
                LoadOptions.read(settings),
                ValueOptions.read(settings),
                warnings(settings));
    }

    private static List<String> warnings(Settings settings) {
        if (!settings.text("type").orElse("td").equals("td")) {
            settings.problem("type", "must be td");
        }
        List<String> unread = settings.keys().contains(UNREAD_SECTIONS) ? settings.texts(UNREAD_SECTIONS) : List.of();
        return Stream.concat(
                        unread.stream()
                                .map(name -> "The Embulk file's " + name + ": is not applied, since only out: is read"),
                        settings.takeWarnings().stream())
                .toList();
    }

    /** Shows no secret, as {@link #json} would. */
    @Override
    public String toString() {
        return connection + ", " + load;
    }
}
