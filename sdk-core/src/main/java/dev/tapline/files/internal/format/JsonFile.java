package dev.tapline.files.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.JsonValues;
import dev.tapline.data.internal.Limits;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file of JSON objects, whose keys are the columns: one or more a line or, as other tools export them, in one array or
 * spread over lines. Only in the first form can reading go on after a mistake.
 */
final class JsonFile extends RecordFile {
    private static final int HEAD_CHARS = 1 << 18;
    private static final Pattern NOT_LINES = Pattern.compile("\\s*(\\[\\s*[{\\]]|\\{[ \t]*\\R\\s*\")");
    private static final Pattern RUN_TOGETHER = Pattern.compile("}\\s*\\{");
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNameLength(Limits.RECORD_SIZE)
                    .build())
            .build();

    private final TextWindow text;
    private final ColumnNaming naming;
    private final @Nullable JsonParser document;
    private final List<String> columns = new ArrayList<>();
    private final Map<String, Integer> positionsByName = new HashMap<>();
    private final Map<String, Integer> positionsByKey = new HashMap<>();
    private final Deque<String> restOfLine = new ArrayDeque<>();
    private final List<String> keys = new ArrayList<>();
    private final List<Json> values = new ArrayList<>();
    private long number;

    JsonFile(String name, TextWindow text, ColumnNaming naming) throws IOException {
        super(name);
        this.text = text;
        this.naming = naming;
        String head = text.peek(HEAD_CHARS);
        // Objects without line breaks may well go on for longer than a line can be.
        boolean endless = head.length() == HEAD_CHARS
                && head.indexOf('\n') < 0
                && RUN_TOGETHER.matcher(head).find();
        this.document = endless || NOT_LINES.matcher(head).lookingAt() ? FACTORY.createParser(text) : null;
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public boolean omitsCells() {
        return true;
    }

    @Override
    @Nullable
    protected Line read() throws IOException {
        try {
            String record =
                    document != null ? nextObject(document) : restOfLine.isEmpty() ? nextLine() : restOfLine.remove();
            return record == null ? null : parse(record);
        } catch (TextWindow.TooLong e) {
            throw tooLong(number);
        } catch (StreamConstraintsException e) {
            throw refusal(number, Limits.PAST_JSON_LIMITS);
        } catch (JsonProcessingException e) {
            // Jackson's message quotes the text, which may be a value that the user has masked.
            throw refusal(
                    e.getLocation() == null ? number : e.getLocation().getLineNr(),
                    "it is not valid JSON, or is cut short");
        }
    }

    private @Nullable String nextLine() throws IOException {
        while (!text.atEnd()) {
            number++;
            text.release(text.position(), number);
            String line = text.line().strip();
            if (line.startsWith("//") || line.startsWith("```")) {
                skip(Note.NO_RECORD, number, "skipped a comment or a Markdown fence");
            } else if (!line.isEmpty()) {
                // Lines cut from an array keep its commas.
                return line.substring(line.startsWith("\ufeff") ? 1 : 0, line.length() - (line.endsWith("},") ? 1 : 0));
            }
        }
        return null;
    }

    private @Nullable String nextObject(JsonParser parser) throws IOException {
        JsonToken token = parser.nextToken();
        while (token == JsonToken.END_ARRAY
                || (token == JsonToken.START_ARRAY
                        && parser.getParsingContext().getParent().inRoot())) {
            token = parser.nextToken();
        }
        if (token == null) {
            return null;
        }
        number = parser.currentTokenLocation().getLineNr();
        if (token != JsonToken.START_OBJECT) {
            throw refusal(number, "each record must be a JSON object");
        }
        long start = parser.currentLocation().getCharOffset() - 1;
        text.release(start, number);
        parser.skipChildren();
        return text.slice(start, parser.currentLocation().getCharOffset());
    }

    /** Queues the objects of a line, if it is several and nothing else. */
    private boolean queueObjects(String line) {
        List<String> objects = new ArrayList<>();
        try (JsonParser parser = FACTORY.createParser(line)) {
            while (parser.nextToken() == JsonToken.START_OBJECT) {
                int start = (int) parser.currentLocation().getCharOffset() - 1;
                objects.add(line.substring(
                        start, (int) parser.skipChildren().currentLocation().getCharOffset()));
            }
            return parser.currentToken() == null && objects.size() > 1 && restOfLine.addAll(objects);
        } catch (IOException notJson) {
            return false;
        }
    }

    private Line parse(String record) {
        boolean whole = readMembers(record);
        checkColumns(number, keys.size());
        if (!whole) {
            return queueObjects(record) ? parse(restOfLine.remove()) : Line.unreadable(number, record, mistake(record));
        }
        int[] positions = new int[keys.size()];
        for (int i = 0; i < positions.length; i++) {
            positions[i] = position(keys.get(i));
        }
        @Nullable Object[] cells = new Object[columns.size()];
        for (int i = 0; i < positions.length; i++) {
            // Of one key that is given twice, the last counts.
            if (cells[positions[i]] != null && keys.indexOf(keys.get(i)) == i) {
                return Line.unreadable(
                        number,
                        record,
                        "two of its keys would both be the column " + columns.get(positions[i])
                                + ". Set column_names to keep.");
            }
            cells[positions[i]] = values.get(i);
        }
        return new Line(number, (long) record.length() + cells.length, cells, "", record);
    }

    /** Says whether a record is one object. It stops at too many keys, whose values would fill the heap. */
    private boolean readMembers(String record) {
        keys.clear();
        values.clear();
        try (JsonParser parser = JsonValues.FACTORY.createParser(record)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            for (String key; keys.size() <= Limits.COLUMNS && (key = parser.nextFieldName()) != null; ) {
                keys.add(key);
                parser.nextToken();
                values.add(JsonValues.read(parser));
            }
            return parser.nextToken() == null;
        } catch (IOException | DataException notJson) {
            return false;
        }
    }

    private static String mistake(String record) {
        try {
            var unused = Json.parse(record);
            return "each line must be a JSON object";
        } catch (DataException e) {
            return String.valueOf(e.getMessage()).replace(" at line 1, column ", " at column ")
                    + ". Each line must hold whole JSON objects.";
        }
    }

    private int position(String key) {
        Integer known = positionsByKey.get(key);
        if (known != null) {
            return known;
        }
        checkColumns(number, positionsByKey.size() + 1);
        String cleaned = naming.of(key);
        int position =
                positionsByName.computeIfAbsent(!cleaned.isEmpty() ? cleaned : key.isEmpty() ? "_" : key, name -> {
                    columns.add(name);
                    return columns.size() - 1;
                });
        positionsByKey.put(key, position);
        return position;
    }
}
