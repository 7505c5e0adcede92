package dev.tapline.singer.internal.program;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tapline.data.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files that one program is given, which may hold secrets, in a temporary folder that only its owner can read. The
 * folder is locked while it is in use. The system ends a lock with its process, so an unlocked folder is a killed run's,
 * also where containers share the temporary folder and process ids say nothing.
 */
final class OptionFiles implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OptionFiles.class);
    private static final String PREFIX = "tapline-program-";
    private static final String LOCK = "lock";
    private static final ProcessHandle SELF = ProcessHandle.current();
    // Closing any channel to a file ends the whole process's lock on it, so a process never tries its own folders.
    private static final String OWN_PREFIX = PREFIX + SELF.pid() + "-"
            + SELF.info().startInstant().orElse(Instant.EPOCH).toEpochMilli() + "-";

    private final Path folder;
    private final FileChannel lock;

    /** Makes a folder, and clears those that this user's killed runs have left beside it. */
    OptionFiles() throws IOException {
        this.folder = Files.createTempDirectory(OWN_PREFIX).toAbsolutePath();
        this.lock = FileChannel.open(folder.resolve(LOCK), CREATE_NEW, WRITE);
        try {
            lock.tryLock();
            clearAbandoned();
        } catch (IOException | DirectoryIteratorException e) {
            LOG.warn("Cannot look for the config files of killed runs beside {}", folder, e);
        }
    }

    Path write(Json content) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "", ".json"), content.toString());
    }

    @Override
    public void close() {
        try {
            delete(folder, lock);
        } catch (IOException e) {
            LOG.warn("Cannot delete {}, which may hold secrets", folder, e);
        }
    }

    private void clearAbandoned() throws IOException {
        UserPrincipal user = Files.getOwner(folder);
        for (Path other : list(folder.resolve(".."), PREFIX + "*")) {
            try {
                if (!String.valueOf(other.getFileName()).startsWith(OWN_PREFIX)
                        && Files.isDirectory(other, NOFOLLOW_LINKS)
                        && Files.getOwner(other, NOFOLLOW_LINKS).equals(user)) {
                    clearIfAbandoned(other);
                }
            } catch (IOException | DirectoryIteratorException | OverlappingFileLockException e) {
                LOG.debug("Leaving {}, which another run may be clearing", other, e);
            }
        }
    }

    private static void clearIfAbandoned(Path folder) throws IOException {
        // Files are written only under the lock. A folder without any may be about to be locked.
        if (!contents(folder).isEmpty()) {
            try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
                if (lock.tryLock() != null) {
                    delete(folder, lock);
                }
            }
        }
    }

    /** The lock's file goes last, so that a later run can finish a deletion that was cut short. */
    private static void delete(Path folder, FileChannel lock) throws IOException {
        try (lock) {
            for (Path file : contents(folder)) {
                PathUtils.delete(file);
            }
        }
        Files.deleteIfExists(folder.resolve(LOCK));
        Files.deleteIfExists(folder);
    }

    private static List<Path> contents(Path folder) throws IOException {
        return list(folder, "*").stream().filter(file -> !file.endsWith(LOCK)).toList();
    }

    private static List<Path> list(Path folder, String glob) throws IOException {
        List<Path> found = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            entries.forEach(found::add);
        }
        return found;
    }
}
