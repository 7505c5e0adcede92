package dev.tapline.singer.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.BadRecord;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.data.Type;
import dev.tapline.data.internal.JsonValues;
import dev.tapline.data.internal.Limits;
import dev.tapline.data.internal.Times;
import dev.tapline.singer.SingerOptions;
import dev.tapline.state.State;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads Singer messages, one a line, straight into typed rows. It accepts what taps really write: a type in any case,
 * keys in any order, blank lines, unknown keys and message types, bare {@code NaN}, and loosely written timestamps.
 * Fields that the schema does not declare become columns, and a BATCH message comes out as the records in its files.
 * Not thread-safe; it does not close its stream.
 */
public final class SingerReader {
    /** The parts of one line. A record is decoded on the spot if its stream is known by then. */
    private static final class Envelope {
        String type = "";
        String stream = "";
        OptionalLong version = OptionalLong.empty();
        Optional<Instant> timeExtracted = Optional.empty();

        @Nullable
        RecordDecoder decoded;

        boolean abridged;
        int recordPlace = -1;

        Json.@Nullable Obj framing;

        @Nullable
        Json state;
    }

    /** A BATCH message whose files are being read. */
    private record OpenBatch(Envelope message, RecordDecoder decoder, BatchManifest files) {}

    /** How the last RECORD began, with its type and stream, and then the quote that opens the next key. The next most likely begins alike. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Head(byte[] text, String stream) {}

    private static final Json.Obj NO_MEMBERS = Json.object();

    private final Lines messages;
    private final StreamSchemas declarations;
    private final Consumer<BadRecord> rejects;
    private final Consumer<String> warnings;
    private final Set<String> unknownTypes = new HashSet<>();
    private Lines lines;
    private @Nullable Head head;
    private Json.Obj framing = NO_MEMBERS;
    private @Nullable OpenBatch batch;

    /**
     * Makes a reader.
     *
     * @param source names the input in messages
     * @param rejects takes each record that breaks its schema, in place of a message
     * @param warnings takes a sentence about each type of message that was skipped
     */
    public SingerReader(InputStream in, String source, Consumer<BadRecord> rejects, Consumer<String> warnings) {
        this(in, source, new StreamSchemas(SingerOptions.defaults(), Catalog.of()), rejects, warnings);
    }

    SingerReader(
            InputStream in,
            String source,
            StreamSchemas declarations,
            Consumer<BadRecord> rejects,
            Consumer<String> warnings) {
        this.messages = new Lines(in, source);
        this.lines = messages;
        this.declarations = declarations;
        this.rejects = rejects;
        this.warnings = warnings;
    }

    /**
     * Returns the next message, or nothing at the end of the input.
     *
     * @throws DataException naming the line, if it is not a whole Singer message
     */
    public Optional<Message> next() {
        return next(() -> {});
    }

    /** Also runs a task whenever it may have to wait for more input. */
    Optional<Message> next(Runnable beforeWaiting) {
        while (true) {
            if (!lines.hasBufferedLine()) {
                beforeWaiting.run();
            }
            Envelope envelope = new Envelope();
            Message message = null;
            try {
                if (lines.advance()) {
                    message = read(envelope);
                } else if (batch != null) {
                    nextFile(batch);
                } else {
                    return Optional.empty();
                }
            } catch (StreamConstraintsException e) {
                throw failure(Limits.PAST_JSON_LIMITS);
            } catch (JsonProcessingException | CharConversionException e) {
                // Not passed on as the cause, since Jackson quotes the line.
                throw failure(
                        String.valueOf(e.getMessage()).startsWith("Invalid UTF-8")
                                ? "it is not valid JSON in UTF-8. Does the tap write another encoding, or log to stdout?"
                                : "it is not one whole JSON object. Was the input cut off, or does the tap log to stdout?");
            } catch (IOException e) {
                closeBatch();
                throw new TaplineException("Cannot read " + lines.source() + ": " + e, e);
            } catch (DataException e) {
                throw failure(String.valueOf(e.getMessage()));
            }
            if (message != null) {
                return Optional.of(message);
            } else if (envelope.decoded != null && envelope.type.equals("RECORD")) {
                rejects.accept(envelope.decoded.badRecord());
            }
        }
    }

    /** Returns the lines that the last message came from, still at its line. */
    Lines lines() {
        return lines;
    }

    /** Returns the member {@link Framing#KEY} of the last STATE. */
    Json.Obj framing() {
        return framing;
    }

    /** Closes the batch file that is being read, if any. */
    void closeBatch() {
        if (batch != null) {
            batch.files().close();
        }
    }

    private @Nullable Message read(Envelope envelope) throws IOException {
        JsonParser parser;
        if (head != null && batch == null && lines.startsWith(head.text())) {
            envelope.type = "RECORD";
            envelope.stream = head.stream();
            parser = lines.parserFrom(lines.start() + head.text().length - 2);
            envelope.abridged = true;
        } else {
            parser = lines.parser();
        }
        JsonToken first = parser.nextToken();
        if (first == null) {
            return null;
        } else if (first == JsonToken.START_OBJECT && batch != null) {
            envelope.type = "RECORD";
            envelope.version = batch.message().version;
            envelope.timeExtracted = batch.message().timeExtracted;
            envelope.decoded = batch.decoder();
            batch.decoder().decode(parser, lines);
        } else if (first == JsonToken.START_OBJECT) {
            scan(parser, envelope);
        }
        if (first != JsonToken.START_OBJECT || !lines.isAtEnd(parser)) {
            throw new DataException("it is not one JSON object. Does the tap log to stdout?");
        }
        return envelope.type.equals("RECORD") ? record(envelope) : control(envelope);
    }

    private @Nullable Message control(Envelope envelope) {
        return switch (envelope.type) {
            case "SCHEMA" -> new Message.SchemaMessage(declarations.declare(stream(envelope), whole()));
            case "STATE" -> state(envelope);
            case "ACTIVATE_VERSION" ->
                new Message.ActivateVersionMessage(
                        stream(envelope),
                        envelope.version.orElseThrow(() -> new DataException(
                                "an ACTIVATE_VERSION message needs a whole number named \"version\"")));
            case "BATCH" -> {
                nextFile(new OpenBatch(
                        envelope, decoder(envelope), new BatchManifest(whole(), declarations.batchFiles())));
                yield null;
            }
            case "" -> throw new DataException("it has no \"type\"");
            default -> {
                if (unknownTypes.add(envelope.type)) {
                    warnings.accept("Skipped Singer messages of the unknown type " + envelope.type);
                }
                yield null;
            }
        };
    }

    private void scan(JsonParser parser, Envelope envelope) throws IOException {
        for (int members = 0; ; members++) {
            String key = parser.nextFieldName();
            if (key == null) {
                return;
            }
            boolean isRecord = key.equals("record");
            if (isRecord
                    && members == 2
                    && !envelope.abridged
                    && envelope.type.equals("RECORD")
                    && !envelope.stream.isEmpty()) {
                head = new Head(lines.upTo(lines.place(parser) + 1), envelope.stream);
            }
            JsonToken token = parser.nextToken();
            if (envelope.decoded != null && (isRecord || key.equals("type") || key.equals("stream"))) {
                throw new DataException("it has the key \"" + key + "\" twice");
            } else if (isRecord && token == JsonToken.START_OBJECT) {
                envelope.decoded = envelope.type.equals("RECORD") ? declarations.decoder(envelope.stream) : null;
                if (envelope.decoded != null) {
                    envelope.decoded.decode(parser, lines);
                } else {
                    envelope.recordPlace = lines.place(parser);
                }
            } else {
                scanMember(parser, key, token, envelope);
            }
            parser.skipChildren();
        }
    }

    private void scanMember(JsonParser parser, String key, JsonToken token, Envelope envelope) throws IOException {
        if (key.equals("version") && token != JsonToken.VALUE_NULL) {
            envelope.version = version(parser);
        } else if (token == JsonToken.VALUE_STRING) {
            switch (key) {
                case "type" -> envelope.type = parser.getText().toUpperCase(Locale.ROOT);
                case "stream" -> envelope.stream = parser.getText();
                case "time_extracted" ->
                    envelope.timeExtracted = Optional.ofNullable(Times.timestamp(parser.getText()));
                default -> {}
            }
        } else if (token == JsonToken.START_OBJECT && key.equals("schema")) {
            skipSchema(parser);
        } else if (token == JsonToken.START_OBJECT && key.equals(Framing.KEY)) {
            envelope.framing = JsonValues.read(parser).asObject();
        } else if (token == JsonToken.START_OBJECT && key.equals("value") && envelope.type.equals("STATE")) {
            envelope.state = JsonValues.read(parser);
        }
    }

    /** Counts the columns on the way, since a tree of too many would fill the heap before it was refused. */
    private static void skipSchema(JsonParser parser) throws IOException {
        for (String keyword = parser.nextFieldName(); keyword != null; keyword = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.START_OBJECT && keyword.equals("properties")) {
                for (int columns = 1; parser.nextFieldName() != null; columns++) {
                    Limits.checkColumns(columns);
                    parser.nextToken();
                    parser.skipChildren();
                }
            }
            parser.skipChildren();
        }
    }

    private static OptionalLong version(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
            return OptionalLong.of(parser.getLongValue());
        }
        return parser.currentToken().isNumeric()
                        && Scalars.convert(Json.parse(parser.getText()), Type.INTEGER) instanceof Long whole
                ? OptionalLong.of(whole)
                : OptionalLong.empty();
    }

    private @Nullable Message record(Envelope envelope) throws IOException {
        RecordDecoder decoder = envelope.decoded;
        if (decoder == null) {
            decoder = decoder(envelope);
            if (envelope.recordPlace < 0) {
                throw new DataException("a RECORD needs an object named \"record\"");
            }
            JsonParser parser = lines.parserFrom(envelope.recordPlace);
            parser.nextToken();
            decoder.decode(parser, lines);
            // It holds the rest of the line, which has been read already.
            parser.close();
            envelope.decoded = decoder;
        }
        boolean delete = envelope.framing != null && Framing.isSet(envelope.framing, Framing.DELETE);
        return decoder.finish(lines, envelope.version, envelope.timeExtracted, delete);
    }

    private void nextFile(OpenBatch of) {
        // First, so that a file which cannot be opened is reported at the line of its message.
        lines = messages;
        batch = of;
        of.files().next().ifPresentOrElse(file -> lines = file, () -> batch = null);
    }

    private RecordDecoder decoder(Envelope envelope) {
        RecordDecoder decoder = declarations.decoder(stream(envelope));
        if (decoder == null) {
            throw new DataException("a " + envelope.type + " of stream " + envelope.stream + " came before its SCHEMA");
        }
        return decoder;
    }

    private @Nullable Message state(Envelope envelope) {
        Json value =
                envelope.state != null ? envelope.state : whole().find("value").orElse(null);
        framing = envelope.framing != null ? envelope.framing : NO_MEMBERS;
        if (value == null) {
            return null;
        }
        if (!(value instanceof Json.Obj object)) {
            throw new DataException("the \"value\" of a STATE message must be an object");
        }
        return new Message.StateMessage(new State(object));
    }

    private static String stream(Envelope envelope) {
        if (envelope.stream.isEmpty()) {
            throw new DataException("a " + envelope.type + " message needs a \"stream\"");
        }
        return envelope.stream;
    }

    private Json.Obj whole() {
        return lines.json().asObject();
    }

    private DataException failure(String problem) {
        closeBatch();
        return new DataException("Cannot read line " + lines.number() + " of " + lines.source() + ": " + problem);
    }
}
