package dev.tapline.internal.io;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Limits;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Reads a YAML file as JSON. Values stay as they were typed, where YAML itself would read 0123 as octal and the country NO
 * as false. Messages quote no value, which may be a secret. The only class that needs SnakeYAML.
 */
public final class YamlFile {
    /** What one kind of file adds to YAML. */
    public interface Syntax {
        /** Changes the whole text before it is parsed. */
        String masked(String file);

        /** Returns what a key or a value stands for. */
        default String text(String typed) {
            return typed;
        }

        /** Returns a value that stood without quotes. */
        default Json unquoted(String text) {
            return Json.of(text);
        }
    }

    private static final int MOST_CHARACTERS = 3_000_000;
    private static final int MOST_VALUES = 100_000;

    private final Path file;
    private final Syntax syntax;
    private int values;

    private YamlFile(Path file, Syntax syntax) {
        this.file = file;
        this.syntax = syntax;
    }

    public static Json read(Path file, Syntax syntax) {
        YamlFile yaml = new YamlFile(file, syntax);
        return yaml.toJson(yaml.compose(), 0);
    }

    // SnakeYAML's exceptions quote the text, so they are never passed on.
    private Node compose() {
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
            String masked = syntax.masked(text.flip().toString());
            // Not through the class Yaml, which would start java.util.logging.
            Composer composer =
                    new Composer(new ParserImpl(new StreamReader(masked), options), new Resolver(), options) {
                        @Override
                        protected MappingNode asMappingNode(Node merged) {
                            // SnakeYAML would merge a mapping into itself for ever.
                            if (merged.isTwoStepsConstruction()) {
                                throw unreadable("the anchor at line "
                                        + (merged.getStartMark().getLine() + 1) + " is used inside itself");
                            }
                            return super.asMappingNode(merged);
                        }
                    };
            return Optional.ofNullable(composer.getSingleNode()).orElseThrow(() -> unreadable("it is empty"));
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
            } else if (members.put(syntax.text(key.getValue()), toJson(member.getValueNode(), depth + 1)) != null) {
                throw unreadable("the key at line " + line + " is given twice");
            }
        }
        return new Json.Obj(members);
    }

    private Json scalar(ScalarNode node) {
        String text = syntax.text(node.getValue());
        if (node.getValue().isEmpty() && node.getTag().getValue().startsWith("!")) {
            // To YAML, an exclusion such as !tmp_* is a tag.
            return Json.of(node.getTag().getValue());
        } else if (!node.isPlain()) {
            return Json.of(text);
        }
        return node.getValue().matches("|~|null|Null|NULL") ? Json.Null.INSTANCE : syntax.unquoted(text);
    }

    private ConfigException unreadable(String why) {
        return new ConfigException("Cannot read " + file + ": " + why);
    }
}
