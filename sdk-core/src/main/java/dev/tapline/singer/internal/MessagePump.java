package dev.tapline.singer.internal;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.singer.SingerOptions;
import dev.tapline.spi.Output;
import dev.tapline.spi.Split;
import dev.tapline.state.State;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a stream of Singer messages to a tap's output, in batches, holding a bounded number of rows in all. Each STATE that
 * it sends ends a batch, so once a tap has sent very many, one is dropped if the next has arrived already.
 */
public final class MessagePump {
    private static final long MOST_BYTES_HELD = 4 << 20;
    private static final int BYTES_A_VALUE = 24;
    private static final int STATES_ALL_SENT = 1_000;
    private static final int MOST_RECORDS_BEHIND = 1_000;

    private record Read(Message.RecordMessage record, String source, long line, int length) {}

    private final Output out;
    private final Map<String, StreamBuffer> streams = new LinkedHashMap<>();
    // So that a STATE costs nothing for the streams that have sent no row since the last one.
    private final Set<StreamBuffer> holding = new LinkedHashSet<>();
    private final Framing framing;
    private final Map<String, List<CatalogStream>> entries = new HashMap<>();

    // The records after a STATE that is still waiting.
    private final List<Read> behind = new ArrayList<>();
    private @Nullable State waiting;
    private long states;
    private long bytesHeld;

    private MessagePump(Output out, Catalog catalog) {
        this.out = out;
        this.framing = new Framing(out);
        for (CatalogStream entry : catalog.streams()) {
            Stream.of(entry.name(), entry.id())
                    .distinct()
                    .forEach(name -> entries.computeIfAbsent(name, unused -> new ArrayList<>())
                            .add(entry));
        }
    }

    public static void run(InputStream lines, String source, SingerOptions options, Split split, Output out) {
        Catalog catalog = split.work().find("catalog").map(Catalog::fromJson).orElse(Catalog.of());
        MessagePump intake = new MessagePump(out, catalog);
        SingerReader reader =
                new SingerReader(lines, source, new StreamSchemas(options, catalog), intake::reject, out::warn);
        try {
            Runnable beforeWaiting = intake::sendState;
            Optional<Message> next = reader.next(beforeWaiting);
            while (next.isPresent()) {
                intake.take(next.get(), reader);
                next = reader.next(beforeWaiting);
            }
        } finally {
            reader.closeBatch();
        }
        intake.framing.end(source);
        intake.streams.values().forEach(StreamBuffer::settle);
    }

    private void take(Message message, SingerReader reader) {
        Lines from = reader.lines();
        if (message instanceof Message.RecordMessage record) {
            behind.add(new Read(record, from.source(), from.number(), from.length()));
            if (waiting == null || behind.size() == MOST_RECORDS_BEHIND) {
                sendState();
            }
        } else if (message instanceof Message.StateMessage state) {
            addRecords();
            framing.state(reader.framing());
            waiting = state.state();
            if (++states <= STATES_ALL_SENT) {
                sendState();
            }
        } else if (message instanceof Message.SchemaMessage schema) {
            sendState();
            declare(schema.schema(), from.json().asObject());
        } else if (message instanceof Message.ActivateVersionMessage activate) {
            sendState();
            framing.activation(activate.stream());
            buffer(activate.stream()).settle();
            out.activate(activate.stream(), activate.version());
        }
    }

    /** Sends the STATE that is waiting, if any, between the records before it and those behind it. */
    private void sendState() {
        if (waiting != null) {
            flush();
            out.mark(waiting.json());
            waiting = null;
        }
        addRecords();
    }

    private void addRecords() {
        behind.forEach(this::add);
        behind.clear();
    }

    private void add(Read read) {
        Schema schema = read.record().schema();
        StreamBuffer buffer = buffer(schema.stream());
        framing.record(schema.stream());
        if (!schema.equals(buffer.shown())) {
            checkFields(
                    schema.stream(),
                    read.source(),
                    read.line(),
                    read.record().row().toJson());
            buffer.show(schema);
        }
        buffer.add(read.record(), read.source(), read.length());
        holding.add(buffer);
        bytesHeld += read.length() + (long) BYTES_A_VALUE * schema.columns().size();
        if (bytesHeld >= MOST_BYTES_HELD) {
            flush();
        }
    }

    private void declare(Schema schema, Json.Obj message) {
        String stream = schema.stream();
        framing.schema(stream, message);
        if (buffer(stream).declare(schema)) {
            // The message has the excluded columns too, if the tap still sends them.
            Json.Obj declared = message.objectAt("schema");
            List<Set<String>> catalogued = entries.getOrDefault(stream, List.of()).stream()
                    .<Set<String>>map(
                            entry -> new LinkedHashSet<>(entry.schema().names()))
                    .toList();
            out.checkColumns(
                    stream, "its SCHEMA", JsonSchema.fields(declared, declared).keySet(), catalogued);
        }
    }

    /** A field that no schema has may be a hidden one under a new name, if its record lacks that. */
    private void checkFields(String stream, String source, long line, Json.Obj record) {
        Schema known = buffer(stream).shown();
        if (known != null) {
            out.checkColumns(
                    stream,
                    "line " + line + " of " + source,
                    record.members().keySet(),
                    List.of(new LinkedHashSet<>(known.names())));
        }
    }

    private void reject(BadRecord bad) {
        sendState();
        // Transforms meet the schema first, so that a mistyped mask fails the run before any value is shown.
        buffer(bad.stream()).introduce();
        framing.record(bad.stream());
        checkFields(bad.stream(), bad.source(), bad.line(), bad.values());
        out.reject(bad);
    }

    private StreamBuffer buffer(String stream) {
        return streams.computeIfAbsent(stream, name -> new StreamBuffer(out));
    }

    private void flush() {
        holding.forEach(StreamBuffer::flush);
        holding.clear();
        bytesHeld = 0;
    }
}
