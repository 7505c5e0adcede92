package dev.tapline.export.internal;

import dev.tapline.data.TaplineException;
import dev.tapline.internal.io.MissingFolders;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A place where files can be written, such as a folder or a prefix on S3. A key is a relative path of names
 * joined by slashes. Implementations are thread-safe, and explain their failures in a {@link TaplineException}.
 */
public interface WritableStore extends AutoCloseable {
    /** A file being written, by one thread at a time. It is always closed, whether or not it was finished. */
    interface Draft extends Closeable {
        /** Returns where the bytes go. The caller buffers them, and does not close the stream. */
        OutputStream out();

        /** Makes the file durable under its key. */
        void finish() throws IOException;
    }

    /** Starts a file, in place of any that has this key. */
    Draft create(String key) throws IOException;

    boolean exists(String key);

    /** Gives a file another key, under which it appears whole and durably. Returns false if there is no such file. */
    boolean move(String from, String to);

    /** Returns the names of the folders directly in a folder, whose key is empty for the top one. */
    Set<String> folders(String folder);

    /** Returns the keys of the files in a folder and in those below it. */
    List<String> files(String folder);

    /** Opens a file that has been listed. */
    InputStream open(String key) throws IOException;

    /** Returns the text of a small file, if it exists. */
    Optional<String> read(String key);

    /** Deletes those of the files that exist, durably, and the folders below the top one that this leaves empty. */
    void delete(List<String> keys);

    /** Deletes a folder with all that it holds, if it exists. */
    void deleteFolder(String folder);

    /** Says whether two names that differ only in case might mean the same folder. */
    boolean mayIgnoreCase();

    /** Says what writing here takes, for a check. */
    default String needs() {
        return "permission to list, write and delete in " + describe("");
    }

    /** Returns the local folders that writing in this one would make. */
    default MissingFolders missing(String folder) {
        return new MissingFolders(List.of());
    }

    /** Names a key in messages. */
    String describe(String key);

    @Override
    default void close() {}
}
