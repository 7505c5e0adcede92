package dev.tapline.singer.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Checks records against all of a JSON Schema: {@link #add} the fields of one, and then {@link #check} it. The only class
 * that needs the optional validator library.
 *
 * <p>Most fields have no rule but their type. Once the library has passed a string in such a field it would pass every
 * string, so it is not shown those again, unless the schema has a rule that looks at several fields.
 */
final class RecordValidator {
    private static final Pattern DRAFT_4_ONLY = Pattern.compile("\"exclusiveM(in|ax)imum\":(true|false)");
    private static final Pattern BEFORE_2020 = Pattern.compile("\"items\":\\[|\"dependencies\":");
    private static final Pattern MAY_REFER_TO_ROOT = Pattern.compile("\"\\$ref\":\"(?!#/)|\\$(recursive|dynamic)Ref");
    private static final String REMARKS = "title|description|default|examples|inclusion|selected|x-.*";
    private static final Pattern ONLY_TYPE = Pattern.compile("type|format|" + REMARKS);
    private static final Pattern FIELD_BY_FIELD =
            Pattern.compile("type|properties|additionalProperties|required|definitions|\\$defs|\\$schema|" + REMARKS);
    private static final Optional<RecordFault> NOT_FINITE =
            Optional.of(new RecordFault("", "a number that is not finite cannot meet the schema's rules for it."));

    /** A field that has no rule but its type. The {@code integer} may be 1.0 and not 1.5, so only a number takes all fractions. */
    private record Typed(boolean takesFractions, EnumSet<JsonToken> passed) {}

    // Exact decimals, or -4.8 would not be a multiple of 0.0001.
    private final ObjectMapper trees = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
    private final ObjectReader values = trees.readerFor(JsonNode.class);
    private final Map<String, Typed> typed = new HashMap<>();
    private final ObjectNode record = trees.createObjectNode();
    private final List<Runnable> lessons = new ArrayList<>();
    private boolean unreadable;
    private final Schema schema;
    private final Predicate<String> selected;

    RecordValidator(Json.Obj jsonSchema, Predicate<String> selected) {
        this.selected = selected;
        // Formats are left to the decoder, which accepts the loose timestamps that taps write.
        SchemaRegistry registry = SchemaRegistry.withDefaultDialect(
                dialect(jsonSchema),
                builder -> builder.schemaRegistryConfig(SchemaRegistryConfig.builder()
                                .formatAssertionsEnabled(false)
                                .build())
                        .schemaLoader(loader -> loader.block(address -> true)));
        Json.Obj rules = jsonSchema.without("$schema");
        if (isMadeOf(FIELD_BY_FIELD, rules)
                && !MAY_REFER_TO_ROOT.matcher(rules.toString()).find()) {
            // The decoder checks these.
            rules = rules.without("required");
            rules.objectAt("properties").members().forEach((name, field) -> {
                if (field instanceof Json.Obj object && isMadeOf(ONLY_TYPE, object)) {
                    boolean number = object.find("type").toString().contains("\"number\"");
                    typed.put(name, new Typed(number, EnumSet.noneOf(JsonToken.class)));
                }
            });
        }
        try {
            this.schema = registry.getSchema(trees.readTree(rules.toString()));
            schema.initializeValidators();
        } catch (IOException | SchemaException e) {
            throw unusable(e);
        }
    }

    /** Says whether a value that began with this token is known to pass, and has no earlier one of its key to replace. */
    boolean accepts(String name, JsonToken token, JsonParser parser) throws IOException {
        Typed field = typed.get(name);
        return field != null && field.passed().contains(token) && !parser.isNaN() && !record.has(name);
    }

    /** Adds the value that the parser has just read. An object or array began at the place {@code start}. */
    void add(String name, JsonToken token, JsonParser parser, Lines lines, int start) throws IOException {
        Typed field = typed.get(name);
        if (field != null && (field.takesFractions() || token != JsonToken.VALUE_NUMBER_FLOAT) && !parser.isNaN()) {
            lessons.add(() -> field.passed().add(token));
        }
        try {
            JsonNode value = token.isStructStart()
                    ? values.readValue(lines.buffer(), start, lines.place(parser) + 1 - start)
                    : values.readValue(parser);
            if (record.replace(name, value) != null) {
                // The library will not see the first value of a key that is given twice.
                lessons.clear();
            }
        } catch (NumberFormatException e) {
            unreadable = true;
        }
    }

    /** Judges the record, and starts the next. */
    Optional<RecordFault> check() {
        try {
            if (unreadable) {
                return NOT_FINITE;
            }
            List<com.networknt.schema.Error> errors = schema.validate(record);
            if (errors.isEmpty()) {
                lessons.forEach(Runnable::run);
                return Optional.empty();
            }
            return errors.stream()
                    .map(error -> new RecordFault(
                            error.getInstanceLocation().getNameCount() > 0
                                    ? error.getInstanceLocation().getName(0)
                                    : Objects.requireNonNullElse(error.getProperty(), ""),
                            // The library's own message may quote the value.
                            "it breaks the rule at " + error.getSchemaLocation() + " in the tap's schema."))
                    .filter(flaw -> flaw.column().isEmpty() || selected.test(flaw.column()))
                    .findFirst();
        } catch (NumberFormatException e) {
            return NOT_FINITE;
        } catch (SchemaException e) {
            throw unusable(e);
        } catch (StackOverflowError e) {
            throw new DataException(
                    "the stream's schema cannot be used to validate records: it refers to itself without end");
        } finally {
            record.removeAll();
            lessons.clear();
            unreadable = false;
        }
    }

    private static boolean isMadeOf(Pattern keywords, Json.Obj schema) {
        return schema.members().keySet().stream().allMatch(keywords.asMatchPredicate());
    }

    /** Most taps name no draft, so the keywords that changed their meaning have to tell. */
    private static SpecificationVersion dialect(Json.Obj jsonSchema) {
        String text = jsonSchema.toString();
        if (DRAFT_4_ONLY.matcher(text).find()) {
            return SpecificationVersion.DRAFT_4;
        }
        return jsonSchema
                .textAt("$schema")
                .flatMap(SpecificationVersion::fromDialectId)
                .orElse(
                        BEFORE_2020.matcher(text).find()
                                ? SpecificationVersion.DRAFT_7
                                : SpecificationVersion.DRAFT_2020_12);
    }

    private static DataException unusable(Exception cause) {
        return new DataException(
                "the stream's schema cannot be used to validate records (nothing outside it is ever fetched): "
                        + cause.getMessage() + " Mend the schema, or turn validate_records off.",
                cause);
    }
}
