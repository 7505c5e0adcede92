package dev.tapline.export.internal;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.Values;
import dev.tapline.export.FileFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A kind of file that the file targets can write. A module adds one by naming its class in {@code META-INF/services}
 * under this interface's name. One instance serves all threads, and it should load its library only when it opens a file.
 */
public interface OutputFormat {
    /** Turns batches of one schema into the bytes of one file, on one thread at a time. */
    interface BatchWriter {
        /** Says whether a batch can go into this file. If not, it is the first of the next, which always takes it. */
        default boolean takes(Batch batch) {
            return true;
        }

        /** Says whether the file stores its columns as it would whatever their values. */
        default boolean isUsual() {
            return true;
        }

        void write(Batch batch) throws IOException;

        /** Writes what is held back, and any footer. It is not called for a file that is abandoned. */
        void finish() throws IOException;

        /** Frees memory, and writes nothing. It is always called, before the stream is closed. */
        default void close() {}
    }

    /** Returns its value of {@code format}, which is also its files' extension: lower-case letters alone. */
    String name();

    /** Says whether it applies the options' compression inside the file, and so knows every kind. */
    default boolean compressesItself() {
        return false;
    }

    /** Returns the rows that the format can hold, and rejects the others. It is asked before a file is begun. */
    default Batch writable(Batch batch, Consumer<BadRecord> rejects) {
        return batch;
    }

    /** Begins a file. The caller buffers the stream, gzips it if the options say so and the format does not, and closes it. */
    BatchWriter open(OutputStream out, Schema schema, FileFormat options) throws IOException;

    /** May write a load's files anew, with the same rows, so that they agree. It may be called again for the same load. */
    default void align(StagedLoad load, FileFormat options) throws IOException {}

    /**
     * Returns the {@link #writable} rows for a format that needs at least one field, and text in UTF-8.
     *
     * @param alsoInJson whether its readers parse JSON values, and then refuse the whole file for half a character
     */
    static Batch withUtf8Fields(String title, boolean alsoInJson, Batch batch, Consumer<BadRecord> rejects) {
        ColumnVector[] vectors = Columns.of(batch).vectors();
        boolean mayFail = vectors.length == 0
                || Stream.of(vectors)
                        .anyMatch(vector -> vector.kind() == Type.Kind.TEXT
                                ? vector.hasBoxed()
                                : alsoInJson && vector.kind() == Type.Kind.JSON);
        return !mayFail
                ? batch
                : Columns.filter(batch, row -> {
                    for (int i = 0; i < vectors.length; i++) {
                        if (!vectors[i].isPacked(row) && isBroken(vectors[i].get(row), alsoInJson)) {
                            rejects.accept(
                                    batch.bad(
                                            batch.rows().get(row),
                                            batch.schema().names().get(i),
                                            "the text has half of a surrogate pair, which UTF-8 cannot hold. Mend it, or write JSON Lines."));
                            return false;
                        }
                    }
                    if (vectors.length == 0) {
                        rejects.accept(batch.bad(
                                batch.rows().get(row),
                                "",
                                title + " cannot hold a record without fields. Write JSON Lines."));
                    }
                    return vectors.length > 0;
                });
    }

    private static boolean isBroken(@Nullable Object value, boolean alsoInJson) {
        return value instanceof String text
                ? !Values.isUnicode(text)
                : alsoInJson && value instanceof Json json && !Values.isUnicode(json);
    }
}
