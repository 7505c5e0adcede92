package dev.tapline.files.internal.store;

import dev.tapline.data.DataException;
import dev.tapline.data.TransientException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A bucket or folder that files can be read from. Implementations are thread-safe. */
public interface FileStore {
    /**
     * One version of a file.
     *
     * @param key the file's path within the store, with {@code /} between its parts
     * @param etag changes whenever the content does
     * @param stamp changes whenever the file is touched in any way; 0 where the ETag is cheap, or no stamp is sure
     */
    record Entry(String key, long size, Instant modified, String etag, long stamp) {
        public Entry(String key, long size, Instant modified, String etag) {
            this(key, size, modified, etag, 0);
        }
    }

    /**
     * The files that can be read now.
     *
     * @param passedOver by key, why others cannot, in words that follow the key, such as "is still being written"
     * @param uploads by the key that each is to get and no file has, the keys of unfinished uploads
     */
    record Listing(List<Entry> files, Map<String, String> passedOver, Map<String, String> uploads) {
        public Listing(List<Entry> files, Map<String, String> passedOver) {
            this(files, passedOver, Map.of());
        }

        public Listing with(List<Entry> otherFiles, Map<String, String> otherPassedOver) {
            return new Listing(otherFiles, otherPassedOver, uploads);
        }
    }

    /**
     * Stands for the files whose keys start with the prefix and pass the test.
     *
     * @param etags those that earlier listings found, by their files' {@linkplain Entry#stamp stamps}
     */
    record Search(String prefix, Predicate<String> wanted, Map<Long, String> etags) {
        public Search(String prefix, Predicate<String> wanted) {
            this(prefix, wanted, Map.of());
        }

        boolean finds(String key) {
            return key.startsWith(prefix) && wanted.test(key);
        }
    }

    /** Lists, completely or not at all, the files whose keys start with the prefix and pass the test. */
    List<Entry> list(String prefix, Predicate<String> wanted);

    /**
     * Answers several searches, in their order, and lists no key twice.
     *
     * @param forSampling whether an entry may stand for any version of its file, where ETags are costly
     */
    default List<Listing> listEach(List<Search> searches, boolean forSampling) {
        KeyIndex index = KeyIndex.ofListed(this, searches);
        return searches.stream().map(index::find).toList();
    }

    /** Returns a few of the keys that start with the prefix, to show a user whose search has found nothing. */
    List<String> someKeys(String prefix, int count);

    /**
     * Opens exactly the listed version. If the file has changed or gone, this or a read throws {@link
     * TransientException} before the stream ends; if this file alone cannot be had, {@link DataException}. A read never
     * reports a failure of the store as an {@code IOException}, which would be taken for damaged content. Closing a
     * stream early is cheap.
     */
    InputStream open(Entry file);

    /**
     * Reads a range of exactly the listed version, and fails as {@link #open} does. Throws {@link
     * IndexOutOfBoundsException} for a range that is not within the listed size.
     */
    byte[] read(Entry file, long offset, int length);

    /** Fills the rest of a buffer as {@link #read(Entry, long, int)} would an array. */
    default void read(Entry file, long offset, ByteBuffer into) {
        into.put(read(file, offset, into.remaining()));
    }

    /** Says whether a file has been written on since it was listed, in a store that shows unfinished files. */
    default boolean isGrowing(Entry file) {
        return false;
    }

    /** Says whether a file's ETag follows from its bytes alone, so that two such that differ need no comparing. */
    default boolean isEtagOfContent(Entry file) {
        return false;
    }

    /** Says whether opening a file takes a round trip, so that small ones are worth fetching ahead. */
    default boolean isRemote() {
        return false;
    }

    /** Returns a key as users know it, such as {@code s3://bucket/key}. */
    String describe(String key);

    /** Returns a name for a key or prefix that is the same from whichever folder it is reached. It holds no secret. */
    default String address(String key) {
        return describe(key);
    }
}
