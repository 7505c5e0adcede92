package dev.tapline.singer.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.JsonValues;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Decodes one stream's records: {@link #decode} reads the fields of one, and {@link #finish} judges it. */
final class RecordDecoder {
    /**
     * What a stream's SCHEMA, the catalog and the options ask of each record.
     *
     * @param pruners remove the deselected fields of the columns that are flattened
     * @param syncStarted present if the {@code _sdc_} columns are wanted
     */
    record Rules(
            FlatShape flat,
            Predicate<String> selected,
            Map<String, UnaryOperator<Json>> pruners,
            List<String> required,
            Optional<RecordValidator> validator,
            Optional<Instant> syncStarted) {}

    private final Rules rules;
    private final GrowingRow row;
    private final Schema declared;
    private final SerializedString[] declaredNames;

    private final Set<String> deselected = new HashSet<>();
    private final Set<String> flattened = new HashSet<>();
    private Optional<RecordFault> flaw = Optional.empty();
    private Optional<BadRecord> bad = Optional.empty();
    private Optional<MetadataStamp> metadata;

    RecordDecoder(Rules rules, GrowingRow row) {
        this.rules = rules;
        this.row = row;
        this.declaredNames =
                row.schema().names().stream().map(SerializedString::new).toArray(SerializedString[]::new);
        this.metadata = rules.syncStarted().map(start -> new MetadataStamp(row.schema(), Optional.of(start)));
        this.declared = metadata.map(MetadataStamp::output).orElse(row.schema());
    }

    /** Returns the schema of the rows before any record made it grow. */
    Schema declared() {
        return declared;
    }

    /** Reads the object that a parser of these lines is at. */
    void decode(JsonParser parser, Lines lines) throws IOException {
        RecordValidator validator = rules.validator().orElse(null);
        Schema schema = row.schema();
        Page page = row.page();
        boolean flattens = !rules.flat().nests().isEmpty();
        flaw = Optional.empty();
        flattened.clear();
        int expected = 0;
        while (true) {
            // Most taps keep to the schema's order, and the parser compares a name faster than it looks one up.
            boolean asExpected = expected < declaredNames.length
                    ? parser.nextFieldName(declaredNames[expected])
                    : parser.nextToken() == null;
            if (!parser.hasToken(JsonToken.FIELD_NAME)) {
                break;
            }
            String name = parser.currentName();
            JsonToken token = parser.nextToken();
            int position = asExpected ? expected : schema.indexOf(name);
            expected = position + 1;
            int start = validator != null && token.isStructStart() ? lines.place(parser) : -1;
            if (flattens && rules.flat().involves(name)) {
                flatten(name, JsonValues.read(parser));
            } else if (position < 0 && isDeselected(name)) {
                parser.skipChildren();
            } else if (position < 0 || !row.setPlainly(position, parser, token, lines, page)) {
                row.set(name, JsonValues.read(parser));
            }
            if (validator != null && !validator.accepts(name, token, parser)) {
                validator.add(name, token, parser, lines, start);
            }
        }
        if (validator != null) {
            Optional<RecordFault> fault = validator.check();
            flaw = flaw.isPresent() ? flaw : fault;
        }
    }

    /** Returns the record last decoded, or null if it is a {@linkplain #badRecord bad record}. */
    @Nullable
    Message finish(Lines at, OptionalLong version, Optional<Instant> timeExtracted, boolean delete) {
        Optional<RecordFault> found = row.check();
        found = found.isPresent() ? found : missing();
        found = found.isPresent() ? found : flaw;
        if (found.isPresent()) {
            bad = Optional.of(new BadRecord(
                    declared.stream(),
                    at.source(),
                    at.number(),
                    found.get().column(),
                    found.get().reason(),
                    declared.key(),
                    row.abandon()));
            return null;
        }
        row.complete();
        Page page = row.page();
        if (metadata.isEmpty() && !delete) {
            page.keep(at.number());
            return new Message.RecordMessage(page.schema, page, page.size() - 1, version, timeExtracted);
        }
        Row whole = page.take(at.number());
        if (metadata.isPresent()) {
            if (!metadata.get().accepts(whole.schema())) {
                metadata = Optional.of(new MetadataStamp(whole.schema(), rules.syncStarted()));
            }
            whole = metadata.get().stamp(whole, version, timeExtracted);
        }
        return new Message.RecordMessage(delete ? whole.asDelete() : whole, version, timeExtracted);
    }

    BadRecord badRecord() {
        return bad.orElseThrow();
    }

    private void flatten(String name, Json value) {
        FlatShape.Nest nest = rules.flat().nests().get(name);
        if (nest == null) {
            flaw = Optional.of(
                    new RecordFault(name, "flattening gives this name to a nested field too. Flatten less deeply."));
            return;
        }
        flattened.add(name);
        Json selected =
                rules.pruners().getOrDefault(name, UnaryOperator.identity()).apply(value);
        nest.spread(selected, row::set).ifPresent(rest -> row.set(name, rest));
    }

    private boolean isDeselected(String name) {
        return deselected.contains(name) || (!rules.selected().test(name) && deselected.add(name));
    }

    private Optional<RecordFault> missing() {
        Page page = row.page();
        for (String name : rules.required()) {
            int position = page.schema.indexOf(name);
            if ((position < 0 || page.vectors[position].isAbsent(page.size()))
                    && !row.hasUnplaced(name)
                    && !flattened.contains(name)) {
                return Optional.of(RecordFault.missing(name));
            }
        }
        return Optional.empty();
    }
}
