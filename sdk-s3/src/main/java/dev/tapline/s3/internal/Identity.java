package dev.tapline.s3.internal;

import dev.tapline.config.Secret;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/**
 * Whom requests are made as: keys, else a profile, else whatever the AWS SDK finds, and then any roles.
 *
 * @param roles each is assumed with the credentials of the one before
 */
record Identity(
        @Nullable Secret accessKeyId,
        @Nullable Secret secretAccessKey,
        @Nullable Secret sessionToken,
        @Nullable String profile,
        List<Role> roles)
        implements Serializable {
    /** The default chain's message gives each provider's reason in turn. */
    private static final Pattern PROFILES_REASON =
            Pattern.compile("ProfileCredentialsProvider\\(.*?\\): (.*?), ContainerCredentialsProvider", Pattern.DOTALL);

    record Role(String arn, @Nullable Secret externalId) implements Serializable {}

    static Identity read(Settings settings) {
        Optional<Secret> accessKeyId = settings.secret("aws_access_key_id");
        Optional<Secret> secretAccessKey = settings.secret("aws_secret_access_key");
        if (accessKeyId.isPresent() != secretAccessKey.isPresent()) {
            settings.problem("aws_access_key_id", "and aws_secret_access_key must be given together");
        }
        List<Role> roles = Stream.of(
                        role(settings, "proxy_", Optional.empty()), role(settings, "", settings.text("aws_role_arn")))
                .flatMap(Optional::stream)
                .toList();
        return new Identity(
                accessKeyId.orElse(null),
                secretAccessKey.orElse(null),
                settings.secret("aws_session_token").orElse(null),
                settings.text("aws_profile").orElse(null),
                roles);
    }

    /** Returns the credentials to start from, before any role. */
    AwsCredentialsProvider newSource() {
        if (accessKeyId != null && secretAccessKey != null) {
            return StaticCredentialsProvider.create(
                    sessionToken == null
                            ? AwsBasicCredentials.create(accessKeyId.reveal(), secretAccessKey.reveal())
                            : AwsSessionCredentials.create(
                                    accessKeyId.reveal(), secretAccessKey.reveal(), sessionToken.reveal()));
        }
        return profile == null
                ? DefaultCredentialsProvider.builder().build()
                : ProfileCredentialsProvider.create(profile);
    }

    /** Returns the same credentials, but says so when it is a profile that fails to give them. */
    AwsCredentialsProvider explaining(AwsCredentialsProvider source) {
        return () -> {
            try {
                return source.resolveCredentials();
            } catch (RuntimeException e) {
                Optional<String> reason = profilesReason(String.valueOf(e.getMessage()));
                if (reason.isEmpty() || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                throw new ConfigException(
                        "Cannot get credentials from the AWS profile" + (profile == null ? "" : " " + profile) + ": "
                                + reason.get()
                                + "\nCheck the profile. If it signs in, run `aws sso login` or `aws login` again.",
                        e);
            }
        };
    }

    private Optional<String> profilesReason(String message) {
        if (profile != null) {
            return Optional.of(message);
        }
        return PROFILES_REASON
                .matcher(message)
                .results()
                .map(found -> found.group(1))
                .filter(reason -> !reason.startsWith("Profile file contained no credentials"))
                .findFirst();
    }

    /** Reads a role that is given by its ARN or, as tap-s3-csv has it, by an account and a name. */
    private static Optional<Role> role(Settings settings, String prefix, Optional<String> arn) {
        Optional<String> account = settings.text(prefix + "account_id");
        Optional<String> name = settings.text(prefix + "role_name");
        Secret externalId = settings.secret(prefix + "external_id").orElse(null);
        if (account.isPresent() != name.isPresent()) {
            settings.problem(prefix + "account_id", "and " + prefix + "role_name must be given together");
        }
        return arn.or(() -> account.flatMap(
                        id -> name.map(role -> "arn:aws:iam::" + id.replace("-", "") + ":role/" + role)))
                .map(found -> new Role(found, externalId));
    }
}
