package dev.tapline.s3;

import dev.tapline.config.ConfigBuilder;
import dev.tapline.s3.internal.S3Access;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * How to reach S3. Whatever is not set comes from the AWS SDK's usual places: the environment, the profile files and
 * the machine's role.
 */
public final class S3Connection {
    private S3Connection() {}

    /**
     * The base of the builder of each config that uses S3.
     *
     * @param <B> the builder's own type
     */
    public abstract static class Builder<B extends Builder<B>> extends ConfigBuilder<B> {
        private @Nullable S3Client borrowed;

        /**
         * Sends every request to S3 through the caller's client, which is never closed. Its own endpoint, credentials,
         * time limits and retries apply. The connector then has no recipe, so it cannot move to another JVM.
         */
        public B awsClient(S3Client client) {
            borrowed = client;
            // So that settings which are parted from the client are refused, and do not fall back on other credentials.
            return set(S3Access.HAS_CLIENT, true);
        }

        /** Uses another S3-compatible store in place of AWS. */
        public B awsEndpoint(URI endpoint) {
            return set("aws_endpoint_url", endpoint.toString());
        }

        /** Sets the region. By default it is the AWS SDK's, or else us-east-1. */
        public B awsRegion(String region) {
            return set("aws_region", region);
        }

        /** Uses these keys in place of the AWS SDK's default credentials. */
        public B awsKeys(String accessKeyId, String secretAccessKey) {
            set("aws_access_key_id", accessKeyId);
            return set("aws_secret_access_key", secretAccessKey);
        }

        /** Completes temporary keys. */
        public B awsSessionToken(String token) {
            return set("aws_session_token", token);
        }

        /** Takes the credentials from this profile of the AWS profile files, unless keys are given. */
        public B awsProfile(String profile) {
            return set("aws_profile", profile);
        }

        /** Assumes a role with the other credentials, and again before each session ends. */
        public B awsRole(String arn) {
            return set("aws_role_arn", arn);
        }

        /** Assumes a role whose trust policy asks for an external id. */
        public B awsRole(String arn, String externalId) {
            awsRole(arn);
            return set("external_id", externalId);
        }

        /** Encrypts what Tapline writes with this KMS key, in place of the bucket's default. */
        public B awsKmsKey(String keyId) {
            return set("s3_kms_key_id", keyId);
        }

        /**
         * Agrees to be charged by a Requester Pays bucket, which otherwise denies access. By default it does not. With
         * {@link #awsClient}, building the config throws {@code ConfigException}.
         */
        public B awsRequesterPays(boolean pays) {
            return set("s3_requester_pays", pays);
        }

        /** Says how long S3 may be silent before a request counts as failed, in place of 30 seconds. */
        public B awsTimeout(Duration silence) {
            return set("request_timeout", Math.max(1, silence.toSeconds()));
        }

        /** Returns what was given to {@link #awsClient}, or null. */
        protected final @Nullable S3Client borrowedClient() {
            return borrowed;
        }
    }
}
