package dev.tapline.s3.internal;

import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.files.internal.store.FileStore;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Object;

/** One bucket. Get it from {@link S3Buckets}. */
public record S3FileStore(S3Client client, String bucket, WriteOptions writing) implements FileStore {
    private static final int KEYS_A_DELETE = 1_000;

    @Override
    public List<Entry> list(String prefix, Predicate<String> wanted) {
        return S3Faults.call(
                "list " + describe(prefix),
                () -> objects(prefix, null)
                        .filter(object -> wanted.test(object.key()))
                        .map(object -> new Entry(
                                object.key(), object.size(), object.lastModified(), etag(object.key(), object.eTag())))
                        .toList());
    }

    @Override
    public List<String> someKeys(String prefix, int count) {
        Integer pageSize = listable(prefix).equals(prefix) ? count : null;
        return S3Faults.call(
                "list " + describe(prefix),
                () -> objects(prefix, pageSize).limit(count).map(S3Object::key).toList());
    }

    /** Starts a request for a listing. Without URL encoding, one key with a control character would spoil its XML. */
    ListObjectsV2Request.Builder listing(String prefix) {
        return ListObjectsV2Request.builder().bucket(bucket).prefix(prefix).encodingType(EncodingType.URL);
    }

    private Stream<S3Object> objects(String prefix, @Nullable Integer pageSize) {
        return client
                .listObjectsV2Paginator(
                        listing(listable(prefix)).maxKeys(pageSize).build())
                .contents()
                .stream()
                .filter(object -> object.key().startsWith(prefix));
    }

    /** A directory bucket lists only whole folders. */
    private String listable(String prefix) {
        return isDirectoryBucket() ? prefix.substring(0, prefix.lastIndexOf('/') + 1) : prefix;
    }

    private boolean isDirectoryBucket() {
        return bucket.endsWith("--x-s3") || bucket.endsWith("--xa-s3");
    }

    /** Goes on from the same byte of the same version when a connection drops. */
    @Override
    public InputStream open(Entry file) {
        return new ObjectStream(client, new S3Location(bucket, file.key()), file, 0, file.size());
    }

    @Override
    public byte[] read(Entry file, long offset, int length) {
        Objects.checkFromIndexSize(offset, length, file.size());
        if (length == 0) {
            return new byte[0];
        }
        try (InputStream range =
                new ObjectStream(client, new S3Location(bucket, file.key()), file, offset, offset + length)) {
            return range.readAllBytes();
        } catch (IOException e) {
            throw new TransientException("Cannot read " + describe(file.key()) + ": " + e.getMessage(), e);
        }
    }

    /**
     * The ETag of an upload in parts ends in a hyphen and their number, and depends on where they were cut. Those of a
     * directory bucket are no digests at all.
     */
    @Override
    public boolean isEtagOfContent(Entry file) {
        return !isDirectoryBucket() && !file.etag().contains("-");
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public String describe(String key) {
        return new S3Location(bucket, key).toString();
    }

    /** Reads all of a small object, if it exists; {@code action} completes the sentence "Cannot ...". */
    public <T> Optional<T> readWhole(String action, String key, Function<ResponseBytes<GetObjectResponse>, T> reader) {
        return S3Faults.find(
                action,
                () -> reader.apply(
                        client.getObjectAsBytes(get -> get.bucket(bucket).key(key))));
    }

    /** Writes an object. The content is opened anew for each of the client's attempts. */
    public void put(String key, long length, Supplier<InputStream> content) {
        put(key, length, "application/octet-stream", content);
    }

    void put(String key, long length, String contentType, Supplier<InputStream> content) {
        S3Faults.call(
                "write " + describe(key),
                () -> client.putObject(
                        writing.put(bucket, key).build(),
                        RequestBody.fromContentProvider(content::get, length, contentType)));
    }

    /** Deletes objects, whether or not they exist. */
    public void delete(List<String> keys) {
        for (int start = 0; start < keys.size(); start += KEYS_A_DELETE) {
            List<ObjectIdentifier> some = keys.subList(start, Math.min(keys.size(), start + KEYS_A_DELETE)).stream()
                    .map(key -> ObjectIdentifier.builder().key(key).build())
                    .toList();
            DeleteObjectsResponse response = S3Faults.call(
                    "delete " + describe(some.get(0).key()),
                    () -> client.deleteObjects(request ->
                            request.bucket(bucket).delete(d -> d.objects(some).quiet(true))));
            response.errors().stream().findFirst().ifPresent(error -> {
                throw new TaplineException("Cannot delete " + describe(error.key()) + ": " + error.message());
            });
        }
    }

    private String etag(String key, @Nullable String listed) {
        if (listed == null) {
            throw new TaplineException("Cannot tell versions of " + describe(key) + " apart: the store lists no ETag");
        }
        return listed;
    }
}
