package dev.tapline.s3.internal;

import dev.tapline.data.ConfigException;
import java.io.Serializable;
import java.net.URL;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A bucket and a prefix of keys in it, which may be empty. */
public record S3Location(String bucket, String prefix) implements Serializable {
    private static final Pattern URL = Pattern.compile("s3[an]?://([^/@]+)(?:/(.*))?", Pattern.DOTALL);

    /** Reads {@code s3://bucket/prefix}, or the same with Hadoop's {@code s3n} or {@code s3a}. */
    public static S3Location parse(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new ConfigException("An S3 location must look like s3://bucket/prefix");
        }
        return new S3Location(parts.group(1), Objects.requireNonNullElse(parts.group(2), ""));
    }

    /** Returns the prefix as a folder: empty, or ending in a slash. */
    public String folder() {
        return asFolder(prefix);
    }

    static String asFolder(String prefix) {
        return prefix.isEmpty() || prefix.endsWith("/") ? prefix : prefix + "/";
    }

    @Override
    public String toString() {
        return "s3://" + bucket + "/" + prefix;
    }
}
