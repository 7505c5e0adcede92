package dev.tapline.s3.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.TransientException;
import dev.tapline.files.internal.store.FileStore;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A range of the bytes of exactly one version of an object, over as many connections as that takes. */
final class ObjectStream extends InputStream {
    private static final int PRECONDITION_FAILED = 412;
    private static final int MOST_FRUITLESS_CONNECTIONS = 3;

    private final S3Client client;
    private final S3Location object;
    private final FileStore.Entry version;
    private final long end;
    private ResponseInputStream<GetObjectResponse> body;
    private long position;

    ObjectStream(S3Client client, S3Location object, FileStore.Entry version, long start, long end) {
        this.position = start;
        this.end = end;
        this.client = client;
        this.object = object;
        this.version = version;
        this.body = request();
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        for (int failures = 1; ; failures++) {
            try {
                int count = new Interruptible(body).await(() -> body.read(buffer, offset, length));
                // Reading to the very end lets the SDK verify the checksum.
                if (count < 0 && position < end) {
                    throw new EOFException("it ended at byte " + position + " of " + end);
                }
                position += Math.max(count, 0);
                return count;
            } catch (IOException | SdkException e) {
                body.abort();
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("Interrupted while reading " + object);
                } else if (e instanceof SdkException || position == end || failures == MOST_FRUITLESS_CONNECTIONS) {
                    // The SDK's own objection is a wrong checksum, which puts the bytes before in doubt too.
                    throw new TransientException("Cannot read " + object + ": " + e.getMessage(), e);
                }
                body = request();
            }
        }
    }

    /** Says that there is more without waiting for it, since the JDK's gzip reader takes 0 for the last member's end. */
    @Override
    public int available() {
        return position < end ? 1 : 0;
    }

    /** Closing the SDK's stream would download the rest of the object, so one that is not used up is aborted. */
    @Override
    public void close() throws IOException {
        if (position < end) {
            body.abort();
        } else {
            body.close();
        }
    }

    private ResponseInputStream<GetObjectResponse> request() {
        GetObjectRequest request = GetObjectRequest.builder()
                .bucket(object.bucket())
                .key(object.prefix())
                .ifMatch(version.etag())
                .range(
                        end < version.size()
                                ? "bytes=" + position + "-" + (end - 1)
                                : position == 0 ? null : "bytes=" + position + "-")
                .build();
        ResponseInputStream<GetObjectResponse> response = S3Faults.call("read " + object, () -> {
            try {
                // With a time limit for the first read, the SDK would start a thread that outlives the client.
                return client.getObject(request, ResponseTransformer.toInputStream(Duration.ZERO));
            } catch (S3Exception e) {
                if (e instanceof NoSuchKeyException || e.statusCode() == PRECONDITION_FAILED) {
                    throw changed();
                } else if (e.awsErrorDetails() != null
                        && "AccessDenied".equals(e.awsErrorDetails().errorCode())) {
                    throw new DataException(
                            "Cannot read " + object + ": access is denied. Check the policies of the"
                                    + " credentials, the object and its KMS key.",
                            e);
                }
                throw e;
            }
        });
        if (!isExpected(response.response())) {
            response.abort();
            throw changed();
        }
        return response;
    }

    /** Not every S3-compatible store obeys If-Match and Range. */
    private boolean isExpected(GetObjectResponse response) {
        return (response.eTag() == null || unquoted(response.eTag()).equals(unquoted(version.etag())))
                && (response.contentLength() == null || response.contentLength() == end - position);
    }

    private static String unquoted(String etag) {
        return etag.replace("\"", "");
    }

    private TransientException changed() {
        return new TransientException(object + " changed after it was listed");
    }
}
