package dev.tapline.redshift.internal.unload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Json;
import dev.tapline.data.TransientException;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.internal.text.Digests;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.redshift.internal.dialect.S3Grant;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.s3.internal.S3FileStore;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Where UNLOAD writes: {@code PREFIX/.tapline-unload/PLAN/STREAM/}. The dot hides the files from the S3 tap. */
public final class UnloadArea implements AutoCloseable {
    // Nothing tells a killed run's files from those of a run that is alive elsewhere, except their age.
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);
    private static final String MANIFEST = "manifest";

    private final Unloading settings;
    private final S3Buckets buckets;
    private final S3FileStore bucket;
    private final String root;

    public UnloadArea(Unloading settings) {
        this.settings = settings;
        this.buckets = new S3Buckets(settings.s3());
        this.bucket = buckets.bucket(settings.location().bucket());
        this.root = settings.location().folder() + ".tapline-unload/";
    }

    public FileStore files() {
        return bucket;
    }

    /** Deletes what killed runs left, and returns the folder for a new plan. */
    String begin() {
        Instant abandoned = Instant.now().minus(ABANDONED_AFTER);
        bucket.list(root, key -> true).stream()
                .collect(Collectors.groupingBy(file -> planOf(file.key())))
                .values()
                .stream()
                .filter(files -> files.stream().allMatch(file -> file.modified().isBefore(abandoned)))
                .forEach(this::delete);
        return root + UUID.randomUUID() + "/";
    }

    String folder(String name) {
        return root + name + "/";
    }

    /** Returns the folder of the plan that a file belongs to. */
    String planOf(String key) {
        return key.substring(0, Math.max(root.length(), key.indexOf('/', root.length()) + 1));
    }

    /** Unloads a query and returns its files; if {@code ordered}, their rows are in the query's order throughout. */
    List<UnloadedFile> unload(Session session, String query, String folder, boolean ordered) throws SQLException {
        // UNLOAD does not quote text that equals the marker, so the marker is one that no text will.
        String nullMarker = "N" + Digests.hex(20, folder);
        String kmsKey = settings.s3().writing().kmsKeyId();
        S3Grant grant = new S3Grant(settings.role(), settings.region(), buckets);
        session.execute("UNLOAD (" + session.literal(query) + ") TO " + session.literal(bucket.describe(folder)) + " "
                + grant.sql(session)
                + " FORMAT AS CSV NULL AS " + session.literal(nullMarker) + " GZIP MANIFEST VERBOSE MAXFILESIZE 32 MB"
                + (ordered ? " PARALLEL OFF" : "")
                + (kmsKey == null ? "" : " KMS_KEY_ID " + session.literal(kmsKey) + " ENCRYPTED"));
        long unloaded = session.number("SELECT pg_last_unload_count()");
        List<UnloadedFile> files = unloaded == 0 ? List.of() : listed(folder, nullMarker);
        long inFiles = files.stream().mapToLong(UnloadedFile::rows).sum();
        if (inFiles != unloaded) {
            throw new TransientException("UNLOAD wrote " + unloaded + " rows, but the manifest in "
                    + bucket.describe(folder) + " lists " + inFiles);
        }
        return files;
    }

    void delete(String folder) {
        delete(bucket.list(folder, key -> true));
    }

    @Override
    public void close() {
        buckets.close();
    }

    private List<UnloadedFile> listed(String folder, String nullMarker) {
        Map<String, FileStore.Entry> present = new HashMap<>();
        bucket.list(folder, key -> true).forEach(file -> present.put(bucket.describe(file.key()), file));
        Function<String, FileStore.Entry> find = url -> Optional.ofNullable(present.get(url))
                .orElseThrow(() -> new TransientException("Cannot find " + url + ", which UNLOAD wrote"));
        try (InputStream manifest = bucket.open(find.apply(bucket.describe(folder + MANIFEST)))) {
            return Json.parse(new String(manifest.readAllBytes(), UTF_8)).asObject().listAt("entries").stream()
                    .map(Json::asObject)
                    .map(entry -> new UnloadedFile(
                            find.apply(entry.get("url").asText()),
                            entry.objectAt("meta").get("record_count").asLong(),
                            nullMarker))
                    .filter(file -> file.rows() > 0)
                    .sorted(Comparator.comparing(
                            file -> file.entry().key(),
                            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder())))
                    .toList();
        } catch (IOException e) {
            throw new TransientException(
                    "Cannot read the manifest in " + bucket.describe(folder) + ": " + e.getMessage(), e);
        }
    }

    private void delete(List<FileStore.Entry> files) {
        bucket.delete(files.stream().map(FileStore.Entry::key).toList());
    }
}
