package dev.tapline.files.internal.ledger;

import dev.tapline.files.internal.format.InputFormats;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.internal.text.Digests;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/**
 * What a listing says of a file, as digests that are short enough to keep for ever.
 *
 * @param place stands for its absolute address, so that it does not depend on how a table divides that
 * @param name stands for the last part of its key, without the endings that packing it adds or replaces
 * @param time stands for the time of its modification
 * @param version stands for its ETag
 * @param partition stands for its folders' values, as {@link Partitions} says
 * @param stamp is the {@linkplain FileStore.Entry#stamp entry's}
 */
public record ListingDigest(long place, int name, int time, long version, long size, int partition, long stamp) {
    private static final Pattern FORMAT = Pattern.compile("\\.(csv|tsv|json|jsonl|ndjson)$", Pattern.CASE_INSENSITIVE);

    public static ListingDigest of(FileStore store, FileStore.Entry file) {
        return new ListingDigest(
                placeOf(store, file.key()),
                nameOf(file.key()),
                (int) file.modified().toEpochMilli(),
                digest(file.etag()),
                file.size(),
                Partitions.of(file.key()),
                file.stamp());
    }

    static long placeOf(FileStore store, String key) {
        return digest(store.address(key));
    }

    static int nameOf(String key) {
        String unpacked = InputFormats.ARCHIVE
                .matcher(key.substring(key.lastIndexOf('/') + 1))
                .replaceFirst("");
        return (int) digest(FORMAT.matcher(unpacked).replaceFirst(""));
    }

    /** Returns one in the same place that no file will match. */
    public ListingDigest ofUnknownVersion() {
        return new ListingDigest(place, name, 0, 0, Long.MAX_VALUE, partition, 0);
    }

    ListingDigest withStamp(long newer) {
        return new ListingDigest(place, name, time, version, size, partition, newer);
    }

    boolean hasEtag(String etag) {
        return version == digest(etag);
    }

    public boolean isSameVersion(ListingDigest other) {
        return version == other.version && size == other.size;
    }

    private static long digest(String text) {
        return ByteBuffer.wrap(Digests.of(text)).getLong();
    }
}
