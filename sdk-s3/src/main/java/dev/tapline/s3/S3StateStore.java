package dev.tapline.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TransientException;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.s3.internal.S3Faults;
import dev.tapline.s3.internal.S3FileStore;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.state.SavedState;
import dev.tapline.state.StateStore;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Keeps state as JSON in one object, which may be a state that another Singer tool wrote. A save is a write on condition
 * that the object's ETag is still the one just read.
 */
public final class S3StateStore implements StateStore, AutoCloseable {
    private static final int CONFLICT = 409;
    private static final int PRECONDITION_FAILED = 412;
    private static final String NO_OBJECTS_ETAG = "\"" + "0".repeat(32) + "\"";

    /** The object's content, and its ETag if it exists. */
    private record Version(SavedState saved, @Nullable String etag) {}

    private enum Outcome {
        WRITTEN,
        REFUSED,
        /** The client's own earlier attempt, whose reply was lost, may be what the condition failed on. */
        REFUSED_ON_RETRY
    }

    private final S3Access connection;
    private final S3Buckets buckets;
    private final S3Location object;
    private final String location;
    private final List<String> warnings;
    private volatile boolean obeysConditions;

    S3StateStore(S3Access connection, S3Location object, List<String> warnings) {
        this(connection, new S3Buckets(connection), object, warnings);
    }

    private S3StateStore(S3Access connection, S3Buckets buckets, S3Location object, List<String> warnings) {
        this.connection = connection;
        this.buckets = buckets;
        this.object = object;
        this.warnings = warnings;
        Optional<URI> endpoint = buckets.client().serviceClientConfiguration().endpointOverride();
        // A bucket's name is unique only on AWS. The caller's client may have a login in its endpoint.
        this.location = object
                + endpoint.map(url -> " at " + url.getAuthority().replaceFirst(".*@", "")
                                + url.getPath().replaceFirst("/$", ""))
                        .orElse("");
        this.obeysConditions = endpoint.isEmpty();
    }

    @Override
    public SavedState load() {
        return read().saved();
    }

    @Override
    public boolean compareAndSet(SavedState next) {
        Version current = read();
        if (!next.follows(current.saved())) {
            return false;
        }
        if (current.etag() != null) {
            checkConditions(next);
        }
        boolean saved = switch (write(next, current.etag())) {
            case WRITTEN -> true;
            case REFUSED -> false;
            case REFUSED_ON_RETRY -> hasLanded(next);
        };
        if (saved) {
            // A new object is tested only now, since MinIO has ignored If-Match on a missing key and obeyed it
            // otherwise.
            checkConditions(next);
        }
        return saved;
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public List<String> warnings() {
        return warnings;
    }

    @Override
    public Optional<StateStore> history() {
        S3StateStore beside = new S3StateStore(
                connection, buckets, new S3Location(object.bucket(), object.prefix() + ".history"), List.of());
        // Safety does not rest on it, so the server need not be tested.
        beside.obeysConditions = true;
        return Optional.of(beside);
    }

    /** The scratch object's key starts with this one's. */
    @Override
    public Optional<Scratch> scratch(String name) {
        S3Location beside = new S3Location(object.bucket(), object.prefix() + "." + name);
        S3StateStore scratch = new S3StateStore(connection, beside, List.of());
        String needs = "s3:ListBucket on the bucket, and s3:GetObject and s3:PutObject on " + object
                + "*. Only the check needs the * and s3:DeleteObject";
        return Optional.of(new Scratch(scratch, needs, () -> {
            try (scratch) {
                S3FileStore bucket = buckets.bucket(beside.bucket());
                bucket.delete(bucket.someKeys(beside.prefix(), 1));
            }
        }));
    }

    /** Closes the S3 client, unless it is the caller's. */
    @Override
    public void close() {
        buckets.close();
    }

    /** Some S3-compatible stores ignore conditions, which would let two runs load the same rows. */
    private void checkConditions(SavedState next) {
        if (!obeysConditions && write(next, NO_OBJECTS_ETAG) == Outcome.WRITTEN) {
            throw new ConfigException("Cannot keep the state in " + object + ": the server ignores If-Match on a write,"
                    + " so two runs could not be kept apart. Use another state store.");
        }
        obeysConditions = true;
    }

    private boolean hasLanded(SavedState attempted) {
        SavedState stored = load();
        if (stored.revision() > attempted.revision()) {
            throw new TransientException("Cannot tell whether " + object + " was saved before another run replaced it");
        }
        return stored.revision() == attempted.revision() && stored.savedBy().equals(attempted.savedBy());
    }

    private Version read() {
        return buckets.bucket(object.bucket())
                .readWhole(
                        "read the state " + object,
                        object.prefix(),
                        content -> new Version(
                                parse(content.asByteArrayUnsafe()),
                                content.response().eTag()))
                .orElse(new Version(SavedState.NONE, null));
    }

    private SavedState parse(byte[] content) {
        try {
            return SavedState.fromJson(Json.parse(content, 0, content.length));
        } catch (DataException e) {
            throw new DataException(
                    "Cannot read the state " + object + ": " + e.getMessage() + ". Restore an earlier"
                            + " version, or delete it to start over, which reads every row again.",
                    e);
        }
    }

    private Outcome write(SavedState next, @Nullable String etag) {
        PutObjectRequest put = connection
                .writing()
                .put(object.bucket(), object.prefix())
                .ifMatch(etag)
                .ifNoneMatch(etag == null ? "*" : null)
                .contentType("application/json")
                .build();
        return S3Faults.call("save the state " + object, () -> {
            try {
                buckets.client()
                        .putObject(put, RequestBody.fromString(next.toJson().pretty() + "\n", UTF_8));
                return Outcome.WRITTEN;
            } catch (S3Exception e) {
                if (e.statusCode() == CONFLICT) {
                    throw new TransientException("Cannot save the state " + object + ": another write is under way", e);
                } else if (e.statusCode() != PRECONDITION_FAILED && !(e instanceof NoSuchKeyException)) {
                    throw e;
                }
                return Objects.equals(e.numAttempts(), 1) ? Outcome.REFUSED : Outcome.REFUSED_ON_RETRY;
            }
        });
    }
}
