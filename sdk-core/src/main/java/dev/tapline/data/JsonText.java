package dev.tapline.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.tapline.data.internal.JsonValues;
import dev.tapline.data.internal.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns {@link Json} into text and back. */
final class JsonText {
    private static final JsonFactory HAND_WRITTEN = JsonValues.FACTORY
            .rebuild()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private JsonText() {}

    static Json parse(byte[] bytes, int offset, int length) {
        return parse(JsonValues.FACTORY, bytes, offset, length);
    }

    static Json read(Path file) {
        try {
            byte[] bytes = Files.readAllBytes(file);
            return parse(HAND_WRITTEN, bytes, 0, bytes.length);
        } catch (NoSuchFileException e) {
            throw new ConfigException("Cannot read " + file + ": there is no such file", e);
        } catch (IOException e) {
            throw new ConfigException("Cannot read " + file + ": " + e, e);
        } catch (DataException e) {
            throw new ConfigException("Cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    // Jackson's exceptions quote the text, which may be a secret, so they are never passed on.
    private static Json parse(JsonFactory factory, byte[] bytes, int offset, int length) {
        try (JsonParser parser = factory.createParser(bytes, offset, length)) {
            if (parser.nextToken() == null) {
                throw new DataException("it is empty");
            }
            Json value = JsonValues.read(parser);
            if (parser.nextToken() != null) {
                throw new DataException("more text follows the JSON value" + at(parser.currentTokenLocation()));
            }
            return value;
        } catch (StreamConstraintsException e) {
            throw new DataException(Limits.PAST_JSON_LIMITS);
        } catch (JsonProcessingException e) {
            throw new DataException(mistake(String.valueOf(e.getOriginalMessage())) + at(e.getLocation()));
        } catch (IOException e) {
            throw new DataException("it is not valid JSON");
        }
    }

    private static String mistake(String jacksonMessage) {
        if (jacksonMessage.startsWith("Duplicate field")) {
            return "a key is given twice";
        } else if (jacksonMessage.startsWith("Invalid UTF-8")) {
            return "it is not UTF-8 text";
        } else if (jacksonMessage.startsWith("Unexpected end-of-input")) {
            return "the JSON is cut short";
        }
        return "it is not valid JSON (look for a missing comma or quote, a curly quote or a single backslash)";
    }

    private static String at(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    // Printed as bytes, because only then does Jackson escape a lone surrogate instead of passing it on.
    static String print(Json json, boolean pretty) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (JsonGenerator out = JsonValues.FACTORY.createGenerator(text)) {
            if (pretty) {
                out.setPrettyPrinter(new DefaultPrettyPrinter()
                        .withObjectIndenter(new DefaultIndenter("  ", "\n"))
                        .withSeparators(Separators.createDefaultInstance()
                                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)));
            }
            write(json, out);
        } catch (StreamConstraintsException e) {
            throw new DataException(
                    "Cannot print JSON: it is past the limit of " + Limits.NESTING + " levels of nesting");
        } catch (IOException e) {
            throw new DataException("Cannot print JSON: " + e.getMessage(), e);
        }
        return text.toString(UTF_8);
    }

    private static void write(Json json, JsonGenerator out) throws IOException {
        if (json instanceof Json.Obj object) {
            out.writeStartObject();
            for (Map.Entry<String, Json> member : object.members().entrySet()) {
                out.writeFieldName(member.getKey());
                write(member.getValue(), out);
            }
            out.writeEndObject();
        } else if (json instanceof Json.Arr array) {
            out.writeStartArray();
            for (Json item : array.items()) {
                write(item, out);
            }
            out.writeEndArray();
        } else if (json instanceof Json.Str text) {
            out.writeString(text.value());
        } else {
            out.writeRawValue(json.toString());
        }
    }
}
