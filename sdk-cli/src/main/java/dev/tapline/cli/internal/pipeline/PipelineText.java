package dev.tapline.cli.internal.pipeline;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.io.YamlFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a pipeline file as JSON, with its variables expanded. They are expanded in the parsed values, so that no
 * variable can change the file's structure. Messages quote no value, which may be a secret.
 */
public final class PipelineText implements YamlFile.Syntax {
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{([^{}\n]{0,200})}");
    // YAML would take a variable's braces for a mapping, so these private-use characters stand in while it is parsed.
    private static final String OPEN = "\uF8F0";
    private static final String CLOSE = "\uF8F1";
    private static final Pattern UNSET = Pattern.compile(OPEN + "(\\w+)" + CLOSE);
    // Only what prints back as it was typed.
    private static final Pattern NUMBER =
            Pattern.compile("0|-?[1-9]\\d{0,40}(\\.\\d{1,40})?|-?0\\.0{0,5}[1-9]\\d{0,40}");

    private final Path file;
    private final Map<String, String> environment;
    private final boolean marksUnset;

    private PipelineText(Path file, Map<String, String> environment, boolean marksUnset) {
        this.file = file;
        this.environment = environment;
        this.marksUnset = marksUnset;
    }

    /** Leaves out each of the dispensable sections that has a variable which is not set. */
    public static Json read(Path file, Map<String, String> environment, String... dispensable) {
        PipelineText text = new PipelineText(file, environment, dispensable.length > 0);
        boolean isJson = file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
        Json json = isJson ? text.expand(Json.read(file)) : YamlFile.read(file, text);
        if (!text.marksUnset || !(json instanceof Json.Obj sections)) {
            return json;
        }
        Map<String, Json> kept = new LinkedHashMap<>();
        sections.members().forEach((key, section) -> {
            Matcher unset = UNSET.matcher(key + section);
            if (!unset.find()) {
                kept.put(key, section);
            } else if (!List.of(dispensable).contains(key)) {
                throw text.notSet(unset.group(1));
            }
        });
        return new Json.Obj(kept);
    }

    @Override
    public String masked(String whole) {
        return VARIABLE.matcher(whole).replaceAll("\\$$1" + OPEN + "$2" + CLOSE);
    }

    @Override
    public String text(String typed) {
        return expand(typed.replace(OPEN, "{").replace(CLOSE, "}"));
    }

    @Override
    public Json unquoted(String text) {
        if (text.matches("true|True|TRUE|false|False|FALSE")) {
            return Json.of(Boolean.parseBoolean(text));
        }
        return NUMBER.matcher(text).matches() ? Json.parse(text) : Json.of(text);
    }

    private Json expand(Json json) {
        if (json instanceof Json.Obj object) {
            Map<String, Json> members = new LinkedHashMap<>();
            object.members().forEach((key, member) -> members.put(expand(key), expand(member)));
            return new Json.Obj(members);
        } else if (json instanceof Json.Arr array) {
            return Json.of(array.items().stream().map(this::expand).toList());
        }
        return json instanceof Json.Str text ? Json.of(expand(text.value())) : json;
    }

    private String expand(String text) {
        return VARIABLE.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1).isEmpty()
                                ? variable(found.group(2))
                                : found.group().substring(1)));
    }

    private String variable(String name) {
        if (!name.matches("\\w+")) {
            throw unreadable("a variable must be written ${NAME}, with no default. For the text ${ itself, write $${.");
        }
        return Optional.ofNullable(environment.get(name))
                .or(() -> Optional.of(OPEN + name + CLOSE).filter(mark -> marksUnset))
                .orElseThrow(() -> notSet(name));
    }

    private ConfigException notSet(String variable) {
        return unreadable("the environment variable " + variable + " is not set");
    }

    private ConfigException unreadable(String why) {
        return new ConfigException("Cannot read " + file + ": " + why);
    }
}
