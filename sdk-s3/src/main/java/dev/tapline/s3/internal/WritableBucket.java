package dev.tapline.s3.internal;

import dev.tapline.export.internal.WritableStore;
import dev.tapline.internal.io.TemporaryFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;

/** The objects under a prefix, as a place to write files. */
public final class WritableBucket implements WritableStore {
    private final S3Buckets buckets;
    private final S3FileStore store;
    private final S3Client client;
    private final String bucket;
    private final String root;

    public WritableBucket(S3Access connection, S3Location location) {
        this.buckets = new S3Buckets(connection);
        this.client = buckets.client();
        this.store = buckets.bucket(location.bucket());
        this.bucket = location.bucket();
        this.root = location.folder();
    }

    /** Gathers the file on local disk, where on Unix it has no name, so that even a kill leaves nothing behind. */
    @Override
    public Draft create(String key) throws IOException {
        FileChannel spool = TemporaryFiles.open("");
        return new Draft() {
            @Override
            public OutputStream out() {
                return Channels.newOutputStream(spool);
            }

            @Override
            public void finish() throws IOException {
                store.put(root + key, spool.size(), contentType(key), () -> TemporaryFiles.reader(spool));
            }

            @Override
            public void close() throws IOException {
                spool.close();
            }
        };
    }

    @Override
    public boolean exists(String key) {
        HeadObjectRequest head =
                HeadObjectRequest.builder().bucket(bucket).key(root + key).build();
        return S3Faults.find("look for " + describe(key), () -> client.headObject(head))
                .isPresent();
    }

    @Override
    public boolean move(String from, String to) {
        // A copy does not inherit its source's encryption.
        CopyObjectRequest copy = CopyObjectRequest.builder()
                .sourceBucket(bucket)
                .sourceKey(root + from)
                .destinationBucket(bucket)
                .destinationKey(root + to)
                .acl(store.writing().acl())
                .serverSideEncryption(store.writing().algorithm())
                .ssekmsKeyId(store.writing().kmsKeyId())
                .build();
        boolean copied = S3Faults.find("write " + describe(to), () -> client.copyObject(copy))
                .isPresent();
        delete(root + from);
        return copied;
    }

    @Override
    public Set<String> folders(String folder) {
        String prefix = root + S3Location.asFolder(folder);
        ListObjectsV2Request request = store.listing(prefix).delimiter("/").build();
        return S3Faults.call(
                "list " + describe(folder),
                () -> client.listObjectsV2Paginator(request).commonPrefixes().stream()
                        .map(found -> found.prefix()
                                .substring(prefix.length(), found.prefix().length() - 1))
                        .collect(Collectors.toSet()));
    }

    @Override
    public List<String> files(String folder) {
        return store.list(root + S3Location.asFolder(folder), key -> true).stream()
                .map(object -> object.key().substring(root.length()))
                .toList();
    }

    @Override
    public InputStream open(String key) throws IOException {
        return store.open(store.list(root + key, (root + key)::equals).stream()
                .findFirst()
                .orElseThrow(() -> new FileNotFoundException("it has gone")));
    }

    @Override
    public Optional<String> read(String key) {
        return store.readWhole("read " + describe(key), root + key, ResponseBytes::asUtf8String);
    }

    @Override
    public void delete(List<String> keys) {
        keys.forEach(key -> delete(root + key));
    }

    @Override
    public void deleteFolder(String folder) {
        delete(files(folder));
    }

    @Override
    public boolean mayIgnoreCase() {
        return false;
    }

    @Override
    public String describe(String key) {
        return store.describe(root + key);
    }

    @Override
    public String needs() {
        return "s3:ListBucket on the bucket, and s3:PutObject, s3:GetObject and s3:DeleteObject on " + describe("*");
    }

    @Override
    public void close() {
        buckets.close();
    }

    private void delete(String object) {
        S3Faults.call(
                "delete " + store.describe(object),
                () -> client.deleteObject(delete -> delete.bucket(bucket).key(object)));
    }

    private static String contentType(String key) {
        return key.endsWith(".gz")
                ? "application/gzip"
                : key.endsWith(".csv")
                        ? "text/csv"
                        : key.endsWith(".jsonl") ? "application/x-ndjson" : "application/octet-stream";
    }
}
