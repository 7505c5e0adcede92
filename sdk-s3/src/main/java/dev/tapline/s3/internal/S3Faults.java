package dev.tapline.s3.internal;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.sts.model.StsException;

/** Says what an S3 failure means. The client has already retried every transient one, except a reply cut short. */
public final class S3Faults {
    private static final int FORBIDDEN = 403;
    private static final int SERVER_ERROR = 500;

    private S3Faults() {}

    /** Runs a request; {@code action} completes the sentence "Cannot ...". */
    public static <T> T call(String action, Supplier<T> request) {
        try {
            return request.get();
        } catch (AwsServiceException e) {
            throw explain("Cannot " + action + ": ", e);
        } catch (SdkException | UncheckedIOException e) {
            if (e instanceof AbortedException || Thread.currentThread().isInterrupted()) {
                throw new CancellationException("Interrupted while trying to " + action);
            } else if (String.valueOf(e.getMessage()).startsWith("Could not parse XML")) {
                throw new TransientException("Cannot " + action + ": the reply was cut short", e);
            } else if (String.valueOf(e.getMessage()).startsWith("Unable to load credentials")) {
                throw new ConfigException(
                        "Cannot " + action + ": there are no AWS credentials. Set aws_access_key_id and"
                                + " aws_secret_access_key, or give the process a profile or role.",
                        e);
            }
            throw new TaplineException("Cannot " + action + ": " + e.getMessage(), e);
        }
    }

    /** Runs a request like {@link #call}, and returns nothing if there is no such object. */
    public static <T> Optional<T> find(String action, Supplier<T> request) {
        return call(action, () -> {
            try {
                return Optional.of(request.get());
            } catch (NoSuchKeyException e) {
                return Optional.empty();
            }
        });
    }

    private static TaplineException explain(String cannot, AwsServiceException e) {
        String code = e.awsErrorDetails() == null
                ? ""
                : String.valueOf(e.awsErrorDetails().errorCode());
        if (e instanceof StsException && e.statusCode() < SERVER_ERROR) {
            return new ConfigException(
                    cannot + "the role cannot be assumed (" + code
                            + "). Check its name, its trust policy, the external id and the credentials.",
                    e);
        }
        return switch (code) {
            case "NoSuchBucket" -> new ConfigException(cannot + "there is no such bucket", e);
            case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "ExpiredToken" ->
                new ConfigException(cannot + "S3 does not accept the AWS credentials (" + code + ")", e);
            case "InvalidObjectState" -> new DataException(cannot + "it is archived. Restore it first.", e);
            default ->
                e.statusCode() == FORBIDDEN
                        ? new ConfigException(
                                cannot + "access is denied. Check the credentials and their policy. A Requester Pays"
                                        + " bucket needs s3_requester_pays.",
                                e)
                        : new TaplineException(cannot + e.getMessage(), e);
        };
    }
}
