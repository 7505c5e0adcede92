package dev.tapline.td.internal;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.io.YamlFile;
import dev.tapline.internal.text.Names;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the output's settings from an Embulk YAML file. */
final class EmbulkFile {
    private static final Set<String> USUAL_SECTIONS = Set.of("in", "out", "exec");
    private static final Pattern TEMPLATE = Pattern.compile("\\{\\{.{0,1000}?}}");
    // YAML would take a template's braces for a mapping, so this private-use character stands in for it.
    private static final String TEMPLATE_MARK = "\uF8F0";
    private static final Set<String> FLAGS = Set.of(
            "use_ssl",
            "useSsl",
            "auto_create_table",
            "stop_on_invalid_record",
            "ignore_alternative_time_if_time_exists");
    private static final Map<String, Boolean> FLAG_WORDS = Map.of("yes", true, "on", true, "no", false, "off", false);

    private EmbulkFile() {}

    /** Returns the {@code out:} section, or the whole of a file that holds only the settings. */
    static Json readOutput(Path file) {
        Json yaml = YamlFile.read(file, text -> TEMPLATE.matcher(text).replaceAll(TEMPLATE_MARK));
        Map<String, Json> sections = yaml instanceof Json.Obj object ? object.members() : Map.of();
        if (sections.isEmpty() || (!sections.containsKey("out") && sections.containsKey("in"))) {
            throw unreadable(file, "it has no out: section");
        }
        Json output = setting(file, "out", sections.getOrDefault("out", yaml));
        return sections.containsKey("out") && output instanceof Json.Obj settings
                ? withUnreadSections(file, settings, sections.keySet())
                : output;
    }

    private static Json withUnreadSections(Path file, Json.Obj settings, Set<String> sections) {
        List<String> unread =
                sections.stream().filter(name -> !USUAL_SECTIONS.contains(name)).toList();
        Set<String> known =
                TargetSettings.schema().objectAt("properties").members().keySet();
        for (String name : unread) {
            // One that out: has too may be there only to hold a YAML anchor.
            Names.meant(name, known).filter(key -> settings.find(key).isEmpty()).ifPresent(key -> {
                throw unreadable(file, name + " is not a section: \"" + key + "\" belongs under out:, indented");
            });
        }
        return unread.isEmpty() ? settings : settings.with(TargetSettings.UNREAD_SECTIONS, unread);
    }

    private static Json setting(Path file, String key, Json value) {
        if (value instanceof Json.Obj object) {
            Map<String, Json> members = new LinkedHashMap<>();
            object.members()
                    .forEach((name, member) -> members.put(rendered(file, key, name), setting(file, name, member)));
            return new Json.Obj(members);
        }
        String text = rendered(file, key, value instanceof Json.Str typed ? typed.value() : value.toString());
        Boolean flag = FLAGS.contains(key) ? FLAG_WORDS.get(text.toLowerCase(Locale.ROOT)) : null;
        return flag == null ? value : Json.of(flag);
    }

    private static String rendered(Path file, String key, String text) {
        if (text.contains(TEMPLATE_MARK)) {
            throw unreadable(file, key + " holds a Liquid template, which is not expanded. Render the file first.");
        }
        return text;
    }

    private static ConfigException unreadable(Path file, String why) {
        return new ConfigException("Cannot read " + file + ": " + why);
    }
}
