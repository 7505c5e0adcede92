package dev.tapline.singer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.internal.io.Expansion;
import dev.tapline.internal.io.Gzip;
import dev.tapline.singer.BatchFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/** The files of one BATCH message, opened one after another. Each has a bare record a line. */
final class BatchManifest {
    private static final String FILE = "file://";

    private final Iterator<String> urls;
    private final boolean gzip;
    private final BatchFiles remote;
    private InputStream open = InputStream.nullInputStream();

    BatchManifest(Json.Obj message, BatchFiles remote) {
        Json.Obj encoding = message.objectAt("encoding");
        String format = encoding.textAt("format").orElse("").toLowerCase(Locale.ROOT);
        String compression = encoding.textAt("compression").orElse("none").toLowerCase(Locale.ROOT);
        if (!format.equals("jsonl") || !List.of("gzip", "none").contains(compression)) {
            throw new DataException("a BATCH message has the encoding " + encoding
                    + ". Set the tap's batch format to jsonl, with gzip or no compression.");
        }
        this.urls = message.get("manifest").asTexts().iterator();
        this.gzip = compression.equals("gzip");
        this.remote = remote;
    }

    /** Closes the last file and returns the lines of the next, if there is one. */
    Optional<Lines> next() {
        close();
        if (!urls.hasNext()) {
            return Optional.empty();
        }
        String url = urls.next();
        // What follows a question mark may be a signature.
        String name = "the batch file " + url.split("\\?", 2)[0];
        try {
            open = url.startsWith(FILE) ? local(url.substring(FILE.length())) : remote.open(url);
            Expansion expansion = new Expansion();
            open = gzip ? expansion.unpacked(Gzip.reader(expansion.packed(open))) : open;
            return Optional.of(new Lines(open, name));
        } catch (IOException | IllegalArgumentException e) {
            throw new DataException("cannot open " + name + ": " + e.getMessage(), e);
        }
    }

    void close() {
        IOUtils.closeQuietly(open);
    }

    // Taps write the path after file:// as it is, even a relative one, or else escaped as in a URL.
    private static InputStream local(String path) throws IOException {
        Path file = Path.of(path);
        if (!Files.exists(file)) {
            file = Path.of(URLDecoder.decode(path.replace("+", "%2B"), UTF_8));
        }
        if (!Files.isRegularFile(file)) {
            throw new IOException("there is no such file");
        }
        return Files.newInputStream(file);
    }
}
