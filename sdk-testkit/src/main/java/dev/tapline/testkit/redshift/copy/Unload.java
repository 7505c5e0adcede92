package dev.tapline.testkit.redshift.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.Zstd;
import dev.tapline.testkit.redshift.sql.Database;
import dev.tapline.testkit.redshift.sql.SqlError;
import dev.tapline.testkit.s3.LocalS3;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/** One run of an UNLOAD: deals a query's rows out to the slices, each of which writes files of its own. */
final class Unload {
    private static final int SLICES = 4;
    private static final Map<String, String> NON_FINITE = Map.of("NaN", "nan", "Infinity", "inf", "-Infinity", "-inf");

    private final UnloadStatement unload;
    private final LocalS3 s3;
    private final List<Slice> slices;
    private final ObjectNode manifest = JsonNodeFactory.instance.objectNode();
    private final ArrayNode entries = manifest.putArray("entries");
    private List<Database.ResultColumn> columns = List.of();
    private long rowCount;
    private long lineCount;
    private long byteCount;
    private @Nullable RuntimeException failure;

    Unload(UnloadStatement unload, LocalS3 s3) {
        this.unload = unload;
        this.s3 = s3;
        this.slices = IntStream.range(0, unload.has("serial") ? 1 : SLICES)
                .mapToObj(Slice::new)
                .toList();
    }

    void run(String query, Database database) {
        try {
            clearPath();
            database.stream(query, described -> columns = described, this::add);
            if (failure != null) {
                throw failure;
            }
            slices.forEach(Slice::finishFile);
            // Without rows Redshift may write nothing at all, which is the harder case for a reader.
            if (unload.has("manifest") && rowCount > 0) {
                s3.put(unload.to().bucket(), unload.to().key() + "manifest", manifest());
            }
        } catch (SdkException e) {
            throw SqlError.internal("S3ServiceException: cannot write to " + unload.to() + ": " + e.getMessage());
        }
        database.run("SELECT standin_end_unload(" + rowCount + ")");
        database.notice("UNLOAD completed, " + rowCount + " record(s) unloaded successfully.");
    }

    private void clearPath() {
        List<String> existing = s3.keys(unload.to().bucket(), unload.to().key());
        if (unload.has("cleanpath")) {
            existing.forEach(key -> s3.delete(unload.to().bucket(), key));
        } else if (!existing.isEmpty() && !unload.has("allowoverwrite")) {
            throw SqlError.internal("Specified unload destination on S3 is not empty");
        }
    }

    // A failure waits for the end of the result, which PostgreSQL goes on sending.
    private void add(List<@Nullable String> row) {
        if (failure == null) {
            var line = new StringJoiner(String.valueOf(unload.delimiter()), "", "\n");
            for (int i = 0; i < row.size(); i++) {
                String value = row.get(i);
                if (value != null && columns.get(i).isFloat()) {
                    value = NON_FINITE.getOrDefault(value, value);
                }
                line.add(field(value != null ? value : columns.get(i).isSuper() ? "null" : unload.nullMarker()));
            }
            try {
                slices.get((int) (rowCount++ % slices.size())).write(line.toString());
            } catch (SdkException e) {
                failure = e;
            }
        }
    }

    private String field(String value) {
        if (unload.has("csv")) {
            boolean special =
                    value.chars().anyMatch(c -> c == unload.delimiter() || c == '"' || c == '\n' || c == '\r');
            return special ? '"' + value.replace("\"", "\"\"") + '"' : value;
        }
        String quote = unload.has("addquotes") ? "\"" : "";
        String escaped = unload.has("escape") ? "\n\r\\" + unload.delimiter() + (quote.isEmpty() ? "" : "\"'") : "";
        var field = new StringBuilder(quote);
        value.chars()
                .forEach(c -> field.append(escaped.indexOf(c) >= 0 ? "\\" : "").append((char) c));
        return field.append(quote).toString();
    }

    private String manifest() {
        if (unload.has("verbose")) {
            ArrayNode elements = manifest.putObject("schema").putArray("elements");
            columns.forEach(column -> elements.addObject().put("name", column.name()));
            manifest.putObject("meta").put("content_length", byteCount).put("record_count", lineCount);
            manifest.putObject("author").put("name", "Amazon Redshift").put("version", "1.0.0");
        }
        return manifest.toPrettyString();
    }

    private final class Slice {
        private final int number;
        private final ByteArrayOutputStream text = new ByteArrayOutputStream();
        private int files;
        private long lines;

        Slice(int number) {
            this.number = number;
        }

        void write(String line) {
            byte[] bytes = line.getBytes(UTF_8);
            if (text.size() + bytes.length > Math.min(unload.maxFileBytes(), Integer.MAX_VALUE / 2)) {
                finishFile();
            }
            if (lines == 0 && unload.has("header")) {
                String header = columns.stream()
                        .map(column -> field(column.name()))
                        .collect(Collectors.joining(String.valueOf(unload.delimiter()), "", "\n"));
                text.writeBytes(header.getBytes(UTF_8));
                lines++;
            }
            text.writeBytes(bytes);
            lines++;
        }

        void finishFile() {
            if (lines == 0) {
                return;
            }
            String name = unload.has("serial")
                    ? String.format(Locale.ROOT, "%03d", files)
                    : String.format(Locale.ROOT, "%04d_part_%02d", number, files);
            String extension = unload.has("gzip") ? ".gz" : unload.has("zstd") ? ".zst" : "";
            var file = new S3Url(unload.to().bucket(), unload.to().key() + name + extension);
            byte[] content = compressed();
            s3.put(file.bucket(), file.key(), content);
            ObjectNode meta = entries.addObject()
                    .put("url", file.toString())
                    .putObject("meta")
                    .put("content_length", content.length);
            if (unload.has("verbose")) {
                meta.put("record_count", lines);
            }
            byteCount += content.length;
            lineCount += lines;
            files++;
            lines = 0;
            text.reset();
        }

        private byte[] compressed() {
            if (!unload.has("gzip")) {
                return unload.has("zstd") ? Zstd.compress(text.toByteArray()) : text.toByteArray();
            }
            var packed = new ByteArrayOutputStream();
            try (var gzip = new GZIPOutputStream(packed)) {
                text.writeTo(gzip);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return packed.toByteArray();
        }
    }
}
