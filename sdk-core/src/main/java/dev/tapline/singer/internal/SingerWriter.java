package dev.tapline.singer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.data.internal.Times;
import dev.tapline.state.State;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.io.function.Uncheck;

/**
 * Writes Singer messages as strictly valid JSON in UTF-8, one a line. A record is always preceded by its SCHEMA, which
 * is written for it if need be, and again when a double column first holds NaN or an infinity. Not thread-safe; it buffers until {@link #flush}, and does not close its stream. A
 * failure of the stream is an {@link UncheckedIOException}.
 */
public final class SingerWriter {
    /** A schema that has been written, with the start of its records encoded once. */
    private static final class Declared {
        final Schema schema;
        final byte[] opening;
        final RowEncoder encoder;

        Declared(Schema schema) {
            this.schema = schema;
            this.opening = RowEncoder.encoded("{\"type\":\"RECORD\",\"stream\":", schema.stream(), ",\"record\":");
            this.encoder = new RowEncoder(schema);
        }
    }

    private static final byte[] DELETE = (",\"" + Framing.KEY + "\":{\"" + Framing.DELETE + "\":true}").getBytes(UTF_8);

    private final OutputStream lines;
    private final TextBuffer out = new TextBuffer();
    private final Map<String, Declared> declared = new HashMap<>();
    // By stream, the double columns that have had a value which is written as text.
    private final Map<String, Set<String>> notFinite = new HashMap<>();
    private final Map<String, Json> framing = new HashMap<>();

    public SingerWriter(OutputStream lines) {
        this.lines = lines;
    }

    public void state(State state) {
        line(typed("STATE").with("value", state.json()));
    }

    public void activate(String stream, long version) {
        line(typed("ACTIVATE_VERSION").with("stream", stream).with("version", version));
    }

    /** Writes a batch's schema, unless it is the stream's current one, and its records. */
    public void write(Batch batch) {
        write(batch, Optional.empty());
    }

    /** Gives each record this {@code time_extracted}. */
    public void write(Batch batch, Optional<Instant> timeExtracted) {
        Columns columns = Columns.of(batch);
        boolean framed = frameDeletes(columns);
        ColumnVector[] vectors = columns.vectors();
        int rows = batch.rows().size();
        allowTextWhereNotFinite(batch.schema(), vectors, rows);
        Declared shape = declare(batch.schema());
        byte[] closing = closing(batch.version(), timeExtracted);
        for (int row = 0; row < rows; row++) {
            out.put(shape.opening);
            shape.encoder.write(vectors, row, out);
            if (framed && columns.isDelete(row)) {
                out.put(DELETE);
            }
            out.put(closing);
            drainIfFull();
        }
    }

    /** Has a stream's SCHEMA messages carry a {@link Framing} member. */
    void frame(String stream, Json member) {
        framing.put(stream, member);
    }

    /** Keeps a framed stream's SCHEMA true about whose {@code _sdc_deleted_at} is, and says whether it is framed. */
    private boolean frameDeletes(Columns columns) {
        String stream = columns.schema().stream();
        if (!(framing.get(stream) instanceof Json.Obj member)) {
            return false;
        } else if (Framing.isSet(member, Framing.DELETED_AT_ADDED) != columns.isDeletedAtAdded()) {
            framing.put(stream, member.with(Framing.DELETED_AT_ADDED, columns.isDeletedAtAdded()));
            declared.remove(stream);
        }
        return true;
    }

    void writeLast(State state, Json member) {
        line(typed("STATE").with("value", state.json()).with(Framing.KEY, member));
    }

    public void flush() {
        Uncheck.run(() -> {
            out.drainTo(lines);
            lines.flush();
        });
    }

    private void allowTextWhereNotFinite(Schema schema, ColumnVector[] vectors, int rows) {
        for (int i = 0; i < vectors.length; i++) {
            if (vectors[i].kind() == Type.Kind.DOUBLE
                    && !isFinite(vectors[i], rows)
                    && notFinite
                            .computeIfAbsent(schema.stream(), stream -> new HashSet<>())
                            .add(schema.columns().get(i).name())) {
                declared.remove(schema.stream());
            }
        }
    }

    private static boolean isFinite(ColumnVector doubles, int rows) {
        for (int row = 0; row < rows; row++) {
            if (doubles.hasValue(row) && !Double.isFinite(doubles.real(row))) {
                return false;
            }
        }
        return true;
    }

    private Declared declare(Schema schema) {
        Declared current = declared.get(schema.stream());
        if (current == null || !current.schema.equals(schema)) {
            Json.Obj message = typed("SCHEMA")
                    .with("stream", schema.stream())
                    .with("schema", JsonSchema.of(schema, notFinite.getOrDefault(schema.stream(), Set.of())))
                    .with("key_properties", schema.key());
            Json member = framing.get(schema.stream());
            line(member == null ? message : message.with(Framing.KEY, member));
            current = new Declared(schema);
            declared.put(schema.stream(), current);
        }
        return current;
    }

    private static byte[] closing(OptionalLong version, Optional<Instant> timeExtracted) {
        return ((version.isPresent() ? ",\"version\":" + version.getAsLong() : "")
                        + timeExtracted
                                .map(time -> ",\"time_extracted\":\"" + Times.format(time) + "\"")
                                .orElse("")
                        + "}\n")
                .getBytes(UTF_8);
    }

    private static Json.Obj typed(String type) {
        return Json.object().with("type", type);
    }

    private void line(Json message) {
        out.json(message);
        out.put('\n');
        drainIfFull();
    }

    private void drainIfFull() {
        if (out.size() >= RecordWriter.BUFFER_BYTES) {
            Uncheck.run(() -> out.drainTo(lines));
        }
    }
}
