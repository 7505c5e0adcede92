package dev.tapline.singer.internal;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Checks records against all of a JSON Schema. The only class that needs the optional validator library. */
final class RecordValidator {
    private static final Pattern DRAFT_4_ONLY = Pattern.compile("\"exclusiveM(in|ax)imum\":(true|false)");
    private static final Pattern BEFORE_2020 = Pattern.compile("\"items\":\\[|\"dependencies\":");

    // Exact decimals, or -4.8 would not be a multiple of 0.0001.
    private final ObjectMapper trees = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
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
        try {
            this.schema = registry.getSchema(
                    trees.readTree(jsonSchema.without("$schema").toString()));
            schema.initializeValidators();
        } catch (IOException | SchemaException e) {
            throw unusable(e);
        }
    }

    Optional<RecordFault> check(byte[] bytes, int offset, int length) throws IOException {
        try {
            return schema.validate(trees.readTree(bytes, offset, length)).stream()
                    .map(error -> new RecordFault(
                            error.getInstanceLocation().getNameCount() > 0
                                    ? error.getInstanceLocation().getName(0)
                                    : Objects.requireNonNullElse(error.getProperty(), ""),
                            // The library's own message may quote the value.
                            "it breaks the rule at " + error.getSchemaLocation() + " in the tap's schema."))
                    .filter(flaw -> flaw.column().isEmpty() || selected.test(flaw.column()))
                    .findFirst();
        } catch (NumberFormatException e) {
            return Optional.of(
                    new RecordFault("", "a number that is not finite cannot meet the schema's rules for it."));
        } catch (SchemaException e) {
            throw unusable(e);
        } catch (StackOverflowError e) {
            throw new DataException(
                    "the stream's schema cannot be used to validate records: it refers to itself without end");
        }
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
