package dev.tapline.cli.internal.pipeline;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Limits;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads a pipeline file as JSON, with its variables expanded. They are expanded in the parsed values, so that no
 * variable can change the file's structure. Messages quote no value, which may be a secret.
 */
public final class PipelineText {
    private static final int MOST_CHARACTERS = 3_000_000;
    private static final int MOST_VALUES = 100_000;
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{([^{}\n]{0,200})}");
    // YAML would take a variable's braces for a mapping, so these private-use characters stand in while it is parsed.
    private static final String OPEN = "\uF8F0";
    private static final String CLOSE = "\uF8F1";
    // Only what prints back as it was typed. YAML itself would read 0123 as octal, and the country NO as false.
    private static final Pattern NUMBER =
            Pattern.compile("0|-?[1-9]\\d{0,40}(\\.\\d{1,40})?|-?0\\.0{0,5}[1-9]\\d{0,40}");

    private final Path file;
    private final Map<String, String> environment;
    private int values;

    private PipelineText(Path file, Map<String, String> environment) {
        this.file = file;
        this.environment = environment;
    }

    public static Json read(Path file, Map<String, String> environment) {
        PipelineText text = new PipelineText(file, environment);
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
                ? text.expand(Json.read(file))
                : text.toJson(text.yaml(), 0);
    }

    private Node yaml() {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
            CharBuffer text = CharBuffer.allocate((int)
                    Math.min(Files.isRegularFile(file) ? Files.size(file) + 1 : MOST_CHARACTERS, MOST_CHARACTERS));
            while (reader.read(text) >= 0) {
                if (!text.hasRemaining()) {
                    throw unreadable("it is past the limit of " + MOST_CHARACTERS + " characters");
                }
            }
            String masked = VARIABLE.matcher(text.flip()).replaceAll("\\$$1" + OPEN + "$2" + CLOSE);
            return Optional.ofNullable(new Yaml(options).compose(new StringReader(masked)))
                    .orElseThrow(() -> unreadable("it is empty"));
        } catch (NoSuchFileException e) {
            throw unreadable("there is no such file");
        } catch (CharacterCodingException e) {
            throw unreadable("it is not UTF-8. Save it as UTF-8.");
        } catch (IOException e) {
            throw unreadable(String.valueOf(e.getMessage()));
        } catch (MarkedYAMLException e) {
            throw unreadable(
                    "line " + (e.getProblemMark().getLine() + 1) + " is not valid YAML. Look for a tab, a no-break"
                            + " space, a ``` line, an open bracket or quote, or a value with a colon or a leading symbol that needs quotes.");
        } catch (YAMLException e) {
            throw unreadable("it has a control character, more than 50 levels or more than 50 aliases");
        }
    }

    private Json toJson(Node node, int depth) {
        if (++values > MOST_VALUES || depth > Limits.NESTING) {
            throw unreadable("with its aliases, it is past the limit of " + MOST_VALUES + " values");
        } else if (node instanceof SequenceNode list) {
            return Json.of(list.getValue().stream()
                    .map(item -> toJson(item, depth + 1))
                    .toList());
        } else if (node instanceof ScalarNode scalar) {
            return scalar(scalar);
        }
        Map<String, Json> members = new LinkedHashMap<>();
        for (NodeTuple member : ((MappingNode) node).getValue()) {
            int line = member.getKeyNode().getStartMark().getLine() + 1;
            if (!(member.getKeyNode() instanceof ScalarNode key)) {
                throw unreadable("a key at line " + line + " is not text");
            } else if (members.put(expand(unmasked(key)), toJson(member.getValueNode(), depth + 1)) != null) {
                throw unreadable("the key at line " + line + " is given twice");
            }
        }
        return new Json.Obj(members);
    }

    private Json scalar(ScalarNode node) {
        String text = expand(unmasked(node));
        if (!node.isPlain()) {
            return Json.of(text);
        } else if (node.getValue().matches("|~|null|Null|NULL")) {
            return Json.Null.INSTANCE;
        } else if (text.matches("true|True|TRUE|false|False|FALSE")) {
            return Json.of(Boolean.parseBoolean(text));
        }
        return NUMBER.matcher(text).matches() ? Json.parse(text) : Json.of(text);
    }

    private static String unmasked(ScalarNode node) {
        return node.getValue().replace(OPEN, "{").replace(CLOSE, "}");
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
                .orElseThrow(() -> unreadable("the environment variable " + name + " is not set"));
    }

    private ConfigException unreadable(String why) {
        return new ConfigException("Cannot read " + file + ": " + why);
    }
}
