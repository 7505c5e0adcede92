package dev.tapline.cli.internal.pipeline;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Names;
import dev.tapline.lookup.Provider;
import dev.tapline.lookup.Providers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a pipeline file to fill in, from the settings that each connector requires or gives an example of. */
public final class PipelineTemplate {
    private static final int WIDTH = 110;
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z][\\w./-]*");
    private static final String SELECT = """
            # The streams to load, which `tapline discover FILE` lists. To read only new and changed rows, name
            # a column that rises with each change: `orders: { incremental: updated_at }`.
            select:
              orders:""";
    private static final String SELECT_OF_TABLES = """
            # Every table above is loaded. To load only some, or leave out columns:
            # select:
            #   orders: { exclude: [card_number] }""";

    private final List<String> lines = new ArrayList<>();

    private PipelineTemplate() {}

    /** Throws {@code ConfigException} for a type that is not known. */
    public static String of(String tap, String target) {
        PipelineTemplate file = new PipelineTemplate();
        file.lines.add("""
                # Replace the examples, and set each environment variable that a value names. Then try it with
                # `tapline check FILE`, and run it with `tapline sync FILE`. Relative paths start at this file.""");
        List<String> tapKeys = file.connector("tap", tap, Providers.taps());
        file.connector("target", target, Providers.targets());
        file.lines.add("""

                # Where a run records what it has loaded, so that the next one goes on from there. Keep it between runs.
                state:
                  type: file
                  path: state.json
                """);
        file.lines.add(tapKeys.contains("tables") ? SELECT_OF_TABLES : SELECT);
        return String.join("\n", file.lines);
    }

    /** Returns the keys of the settings that it has written. */
    private List<String> connector(String role, String typed, Providers<?> providers) {
        List<String> types = Endpoint.types(providers);
        String type = types.stream()
                .filter(typed.strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new ConfigException(
                        "There is no " + role + " of the type \"" + typed + "\". " + Names.hint(typed, types)));
        lines.add("");
        if (type.equals(Endpoint.PROCESS)) {
            lines.add("""
                    # Runs an outside Singer %1$s.
                    %1$s:
                      type: process
                      command: [%1$s-example]  # The program and its arguments
                      config: {}  # Its settings, or the path of their file""".formatted(role));
            return List.of();
        }
        Provider<?> provider = providers.named(type);
        Json.Obj schema = provider.settingsSchema();
        comment("", provider.description());
        lines.add(role + ":");
        lines.add("  type: " + yaml(Json.of(provider.name())));
        Map<String, String> shown = new LinkedHashMap<>();
        List<String> others = new ArrayList<>();
        schema.objectAt("properties").members().forEach((key, json) -> {
            Json.Obj setting = json.asObject();
            if (setting.find("examples").isPresent()
                    || schema.listAt("required").contains(Json.of(key))) {
                String title =
                        setting.textAt("title").map(text -> "  # " + text).orElse("");
                shown.put(key, "    " + key + ": " + value(role + "_" + key, setting) + title);
            } else if (!setting.members().isEmpty()) {
                others.add(key);
            }
        });
        lines.add(shown.isEmpty() ? "  config: {}" : "  config:");
        lines.addAll(shown.values());
        if (!others.isEmpty()) {
            comment("    ", "Other settings: " + String.join(", ", others));
        }
        return List.copyOf(shown.keySet());
    }

    /** A secret is kept out of the file. */
    private static String value(String variable, Json.Obj setting) {
        if (setting.find("secret").isPresent()) {
            return "${" + variable.toUpperCase(Locale.ROOT).replaceAll("\\W", "_") + "}";
        }
        return Stream.concat(setting.listAt("examples").stream(), setting.listAt("enum").stream())
                .findFirst()
                .map(PipelineTemplate::yaml)
                .orElse("CHANGE_ME");
    }

    private static String yaml(Json value) {
        if (value instanceof Json.Obj object) {
            return object.members().entrySet().stream()
                    .map(member -> yaml(Json.of(member.getKey())) + ": " + yaml(member.getValue()))
                    .collect(Collectors.joining(", ", "{ ", " }"));
        }
        return value instanceof Json.Str text && PLAIN.matcher(text.value()).matches()
                ? text.value()
                : value.toString();
    }

    private void comment(String indent, String text) {
        StringBuilder line = new StringBuilder(indent + "#");
        for (String word : text.split("\\s+", -1)) {
            if (line.length() + word.length() >= WIDTH) {
                lines.add(line.toString());
                line = new StringBuilder(indent + "#");
            }
            line.append(' ').append(word);
        }
        lines.add(line.toString());
    }
}
