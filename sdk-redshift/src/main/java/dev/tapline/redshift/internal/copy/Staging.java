package dev.tapline.redshift.internal.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.internal.text.Digests;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.write.BulkLoader;
import dev.tapline.jdbc.internal.write.Receipt;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.redshift.internal.dialect.S3Grant;
import dev.tapline.s3.internal.S3FileStore;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Where runs keep their files on S3: {@code PREFIX/.tapline/PIPELINE/RUN/}. The dot hides them from the S3 tap. */
public final class Staging implements BulkLoader {
    private final S3Grant grant;
    private final FileOptions files;
    private final S3FileStore bucket;
    private final String root;

    public Staging(S3Location location, S3Grant grant, FileOptions files) {
        this.grant = grant;
        this.files = files;
        this.bucket = grant.buckets().bucket(location.bucket());
        this.root = location.folder() + ".tapline/";
    }

    /** Stands for NULL in a run's files. It is random, since Redshift may null even quoted text that equals it. */
    static String nullMarker(RunId run) {
        return "N" + Digests.hex(13, run.toString());
    }

    @Override
    public void check() {
        keys(root + "check/");
    }

    @Override
    public PartWriter open(Part part, Consumer<BadRecord> rejects) {
        return new StagedWriter(this, files, part, rejects);
    }

    @Override
    public Receipt receipt(Load.Part part) {
        return StagedFiles.of(part).receipt();
    }

    @Override
    public Optional<UnaryOperator<Object>> mending() {
        return files.text().mending();
    }

    @Override
    public Transfer transfer(Session session, Load load, Destination destination) {
        return new Copier(session, load, destination, this, grant);
    }

    /** Writes a file and returns its URL. */
    String put(RunId run, String name, long length, Supplier<InputStream> content) {
        bucket.put(folder(run) + name, length, content);
        return bucket.describe(folder(run) + name);
    }

    /** Writes a manifest by which COPY loads exactly these files or fails, and returns its URL. */
    String manifest(Load load, int number, List<String> files) {
        List<Json.Obj> entries = files.stream()
                .map(url -> Json.object().with("url", url).with("mandatory", true))
                .toList();
        byte[] json = Json.object().with("entries", entries).toString().getBytes(UTF_8);
        return put(load.run(), manifests(load) + number, json.length, () -> new ByteArrayInputStream(json));
    }

    @Override
    public void delete(Load load) {
        List<String> keys = new ArrayList<>(keys(folder(load.run()) + manifests(load)));
        load.parts().stream()
                .flatMap(part -> StagedFiles.of(part).urls().stream())
                .forEach(url -> keys.add(S3Location.parse(url).prefix()));
        bucket.delete(keys);
    }

    @Override
    public void delete(RunId run) {
        bucket.delete(keys(folder(run)));
    }

    @Override
    public Set<RunId> runs(String pipeline) {
        String folder = root + pipeline + "/";
        return keys(folder).stream()
                .map(key -> key.substring(folder.length()).split("/", 2)[0])
                .filter(RunId::isValid)
                .map(run -> new RunId(pipeline, run))
                .collect(Collectors.toSet());
    }

    @Override
    public String needs() {
        return "s3:ListBucket on the bucket; s3:PutObject and s3:DeleteObject for this process, and"
                + " s3:GetObject for COPY's role or keys, on " + bucket.describe(root + "*");
    }

    @Override
    public void close() {
        grant.buckets().close();
    }

    private List<String> keys(String prefix) {
        return bucket.list(prefix, key -> true).stream()
                .map(FileStore.Entry::key)
                .toList();
    }

    private String folder(RunId run) {
        return root + run + "/";
    }

    private static String manifests(Load load) {
        return load.id() + ".manifest.";
    }
}
