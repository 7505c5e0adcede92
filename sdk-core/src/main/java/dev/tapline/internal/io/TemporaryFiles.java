package dev.tapline.internal.io;

import dev.tapline.data.TaplineException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** Makes scratch files that delete themselves. On Unix one has no name once it is open, so even a kill leaves nothing. */
public final class TemporaryFiles {
    private static final int BUFFER_BYTES = 1 << 16;

    private TemporaryFiles() {}

    /** Opens an empty file in a folder, which is made if need be, or else in the JVM's own if that is the empty text. */
    public static FileChannel open(String folder) throws IOException {
        Path path = folder.isEmpty()
                ? Files.createTempFile("tapline-", "")
                : Files.createTempFile(Files.createDirectories(Path.of(folder)), "tapline-", "");
        return FileChannel.open(
                path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Has a file written for a library that needs its name. The caller deletes it, unless the work fails. */
    public static <T> T named(String ending, IOFunction<Path, T> work) throws IOException {
        Path path = onDisk(() -> Files.createTempFile("tapline-", ending));
        try {
            return work.apply(path);
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(path);
            throw e;
        }
    }

    /** Works on a scratch file. A failure is unchecked, so that it is not taken for damage to the user's own. */
    public static <T> T onDisk(IOSupplier<T> work) {
        try {
            return work.get();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static TaplineException failure(IOException cause) {
        return new TaplineException("Cannot keep a copy of the data in the temporary folder: " + cause, cause);
    }

    /** Returns a stream whose closing leaves the file open. */
    public static OutputStream writer(FileChannel file) {
        return CloseShieldOutputStream.wrap(Channels.newOutputStream(file));
    }

    /** Returns the content from its start, for one reader at a time. Closing the stream leaves the file open. */
    public static InputStream reader(FileChannel file) {
        return new BufferedInputStream(
                CloseShieldInputStream.wrap(Channels.newInputStream(Uncheck.get(() -> file.position(0)))),
                BUFFER_BYTES);
    }
}
