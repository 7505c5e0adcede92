package dev.tapline.files.internal.store;

import static java.util.Objects.requireNonNull;

import dev.tapline.internal.threads.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Shows that a local file has not changed, without reading it. Size and time of modification are not enough, since a copy may
 * keep both. The time of the inode's last change cannot be set.
 */
final class FileStamp {
    static final long NONE = 0;

    /** A smaller file is read as fast as it is stamped. */
    private static final long LEAST_BYTES = 4 << 10;
    /** A second change may have the same time as the first for this long. */
    private static final Duration TICK = Duration.ofMillis(20);

    private FileStamp() {}

    /** Returns a stamp that no later change will keep, or {@link #NONE}. Read the file after this, and not before. */
    static long of(Path path, FileStore.Entry listed) throws IOException {
        if (listed.size() < LEAST_BYTES
                || !path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            return NONE;
        }
        Map<String, Object> inode = Files.readAttributes(path, "unix:ctime,ino");
        Instant changed = ((FileTime) requireNonNull(inode.get("ctime"))).toInstant();
        return of((Long) requireNonNull(inode.get("ino")), changed, listed);
    }

    /** A time in whole seconds is not trusted: FAT, SFTP and read-only images give the time of modification for it. */
    static long of(long inode, Instant changed, FileStore.Entry listed) {
        Duration wait = Duration.between(Instant.now(), changed.plus(TICK));
        if (changed.getNano() == 0 || wait.compareTo(TICK) > 0) {
            return NONE;
        } else if (!wait.isNegative()) {
            Threads.await(() -> Thread.sleep(wait.toMillis()));
        }
        ByteBuffer facts = ByteBuffer.allocate(5 * Long.BYTES)
                .putLong(inode)
                .putLong(changed.getEpochSecond())
                .putInt(changed.getNano())
                .putInt(listed.key().hashCode())
                .putLong(listed.modified().toEpochMilli())
                .putLong(listed.size());
        Checksum stamp = new Checksum();
        stamp.update(facts.array());
        return stamp.getValue();
    }
}
