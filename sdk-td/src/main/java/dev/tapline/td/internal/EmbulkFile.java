package dev.tapline.td.internal;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.DuplicateKeyException;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads the output's settings from an Embulk YAML file. The only class that needs SnakeYAML. */
final class EmbulkFile {
    private static final Set<String> USUAL_SECTIONS = Set.of("in", "out", "exec");
    private static final int DEEPEST_SETTING = 4;
    private static final Set<String> FLAGS = Set.of(
            "use_ssl",
            "useSsl",
            "auto_create_table",
            "stop_on_invalid_record",
            "ignore_alternative_time_if_time_exists");
    private static final Map<String, Boolean> FLAG_WORDS = Map.of("yes", true, "on", true, "no", false, "off", false);

    /** Keeps values as typed, where YAML would read the zone {@code -0700} or the password {@code 0123} as octal. */
    private static final class AsTyped extends Resolver {
        @Override
        protected void addImplicitResolvers() {
            addImplicitResolver(Tag.MERGE, MERGE, "<");
            addImplicitResolver(Tag.NULL, NULL, "~nN\0");
            addImplicitResolver(Tag.NULL, EMPTY, null);
        }
    }

    private EmbulkFile() {}

    /** Returns the {@code out:} section, or the whole of a file that holds only the settings. */
    static Json readOutput(Path file) {
        if (!(load(file) instanceof Map<?, ?> sections)) {
            throw unreadable(file, "it has no out: section");
        }
        if (!sections.containsKey("out") && sections.containsKey("in")) {
            throw unreadable(file, "it has no out: section");
        }
        Json output = toJson(file, "out", sections.containsKey("out") ? sections.get("out") : sections, 1);
        return sections.containsKey("out") && output instanceof Json.Obj settings
                ? withUnreadSections(file, settings, sections.keySet())
                : output;
    }

    private static Json withUnreadSections(Path file, Json.Obj settings, Set<?> sections) {
        List<String> unread = sections.stream()
                .map(name -> name instanceof String text ? text : "null")
                .filter(name -> !USUAL_SECTIONS.contains(name))
                .toList();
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

    // SnakeYAML's exceptions quote the text, which may be a secret, so they are never passed on.
    private static @Nullable Object load(Path file) {
        LoaderOptions options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        DumperOptions unused = new DumperOptions();
        try (InputStream in = Files.newInputStream(file)) {
            return new Yaml(new SafeConstructor(options), new Representer(unused), unused, options, new AsTyped())
                    .load(in);
        } catch (NoSuchFileException e) {
            throw unreadable(file, "there is no such file");
        } catch (IOException e) {
            throw unreadable(file, e.toString());
        } catch (MarkedYAMLException e) {
            String mistake = e instanceof DuplicateKeyException
                    ? "a key is given twice"
                    : "this is not valid YAML. Indent with spaces, and put a value that starts with a symbol in quotes";
            throw unreadable(file, "at line " + (e.getProblemMark().getLine() + 1) + ", " + mistake);
        } catch (YAMLException | IllegalArgumentException e) {
            throw unreadable(
                    file,
                    e.getCause() instanceof CharacterCodingException
                            ? "it is not UTF-8. Save it as UTF-8."
                            : "it is not a YAML text of at most 3 MB and 50 levels");
        }
    }

    private static Json toJson(Path file, String key, @Nullable Object value, int depth) {
        if (value instanceof Map<?, ?> map && depth < DEEPEST_SETTING) {
            Map<String, Json> members = new LinkedHashMap<>();
            map.forEach((name, member) -> {
                if (name instanceof Map) {
                    throw template(file, key);
                }
                String text = name instanceof String given ? given : "null";
                members.put(text, toJson(file, text, member, depth + 1));
            });
            return new Json.Obj(members);
        } else if (value instanceof List<?> items && depth < DEEPEST_SETTING) {
            return Json.of(items.stream()
                    .map(item -> toJson(file, key, item, depth + 1))
                    .toList());
        } else if (value instanceof String text) {
            if (text.contains("{{") && text.contains("}}")) {
                throw template(file, key);
            }
            Boolean flag = FLAGS.contains(key) ? FLAG_WORDS.get(text.toLowerCase(Locale.ROOT)) : null;
            return Json.of(flag == null ? text : flag);
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            return Json.of(value);
        }
        throw unreadable(file, key + " must be a single value");
    }

    private static ConfigException template(Path file, String key) {
        return unreadable(file, key + " holds a Liquid template, which is not expanded. Render the file first.");
    }

    private static ConfigException unreadable(Path file, String why) {
        return new ConfigException("Cannot read " + file + ": " + why);
    }
}
