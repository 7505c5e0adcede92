package dev.tapline.redshift.internal.unload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tapline.data.TransientException;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.internal.io.Gzip;
import dev.tapline.jdbc.internal.read.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** One gzipped CSV file that UNLOAD wrote, with the number of rows that its manifest gives. */
public record UnloadedFile(FileStore.Entry entry, long rows, String nullMarker) {

    /** Any damage is a transient error, since planning again unloads again. */
    public void read(FileStore store, Source source, Consumer<@Nullable Object[]> consumer) {
        String cannot = "Cannot read stream " + source.id() + " from " + store.describe(entry.key()) + ": ";
        int width = source.columns().size();
        long count = 0;
        try (InputStream packed = store.open(entry);
                CSVParser parser = CSVFormat.RFC4180.parse(new InputStreamReader(Gzip.reader(packed), UTF_8))) {
            for (Iterator<CSVRecord> lines = parser.iterator(); hasNext(lines); ) {
                CSVRecord line = lines.next();
                if (++count > rows || line.size() != width) {
                    throw new TransientException(cannot + "row " + count + " is not one of the " + rows + " rows of "
                            + width + " columns in the manifest");
                }
                @Nullable Object[] cells = new Object[width];
                for (int i = 0; i < width; i++) {
                    cells[i] = line.get(i).equals(nullMarker) ? null : line.get(i);
                }
                consumer.accept(source.decode(cells));
            }
        } catch (IOException e) {
            throw new TransientException(cannot + e.getMessage(), e);
        }
        if (count != rows) {
            throw new TransientException(cannot + "it has " + count + " rows, and the manifest says " + rows);
        }
    }

    // Unwrapped here, so that an UncheckedIOException from the target is not taken for damage to the file.
    private static boolean hasNext(Iterator<CSVRecord> lines) throws IOException {
        try {
            return lines.hasNext();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
