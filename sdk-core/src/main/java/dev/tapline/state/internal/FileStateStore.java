package dev.tapline.state.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.internal.io.MissingFolders;
import dev.tapline.internal.threads.Threads;
import dev.tapline.state.SavedState;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Keeps state in a JSON file. A save writes {@code NAME.tmp}, syncs it to disk and renames it, under a lock on {@code
 * NAME.lock}, which stays beside the file.
 */
public final class FileStateStore implements StateStore {
    private static final Duration LOCK_DEADLINE = Duration.ofSeconds(30);
    private static final long LOCK_POLL_MILLIS = 10;

    private final Path file;

    public FileStateStore(Path file) {
        this.file = file.toAbsolutePath().normalize();
    }

    @Override
    public SavedState load() {
        try {
            return SavedState.fromJson(StateFile.lastState(Files.readAllBytes(file)));
        } catch (NoSuchFileException e) {
            return SavedState.NONE;
        } catch (IOException e) {
            throw new TaplineException("Cannot read the state file " + file + ": " + e, e);
        } catch (DataException e) {
            throw new DataException(
                    "Cannot read the state file " + file + ": " + e.getMessage() + ". Restore it from a backup, or"
                            + " delete it to start over, which reads every row again.",
                    e);
        }
    }

    @Override
    public boolean compareAndSet(SavedState next) {
        try {
            Path real = realPath();
            // A file lock belongs to the whole process, so threads take turns first. An interned string is the one
            // monitor that every class loader shares.
            synchronized (("tapline state " + real).intern()) {
                try (FileChannel lock = FileChannel.open(sibling(real, ".lock"), CREATE, WRITE)) {
                    acquire(lock);
                    if (!next.follows(load())) {
                        return false;
                    }
                    replace(real, (next.toJson().pretty() + "\n").getBytes(UTF_8));
                    return true;
                }
            }
        } catch (IOException e) {
            throw new TaplineException("Cannot save the state file " + file + ": " + e, e);
        } catch (InterruptedException e) {
            throw Threads.cancelled();
        }
    }

    @Override
    public String location() {
        return file.toString();
    }

    @Override
    public Optional<StateStore> history() {
        return Optional.of(new FileStateStore(sibling(file, ".history")));
    }

    @Override
    public Optional<Scratch> scratch(String name) {
        Path scratch = file.resolveSibling(name + ".json");
        Path folder = requireNonNull(file.getParent());
        MissingFolders missing = MissingFolders.of(folder);
        return Optional.of(new Scratch(new FileStateStore(scratch), "permission to write in " + folder, () -> {
            for (Path made : List.of(scratch, sibling(scratch, ".tmp"), sibling(scratch, ".lock"))) {
                try {
                    if (Files.exists(made)) {
                        Files.delete(made);
                    }
                } catch (IOException e) {
                    throw new TaplineException("Cannot delete " + made + ": " + e, e);
                }
            }
            missing.removeAgain();
        }));
    }

    private Path realPath() throws IOException {
        if (Files.exists(file)) {
            return file.toRealPath();
        }
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        return folder.toRealPath().resolve(file.getFileName());
    }

    private void acquire(FileChannel lock) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (lock.tryLock() == null) {
            if (System.nanoTime() - start > LOCK_DEADLINE.toNanos()) {
                throw new TransientException("Cannot save the state file " + file + ": another process holds its lock");
            }
            Thread.sleep(LOCK_POLL_MILLIS);
        }
    }

    private static void replace(Path real, byte[] content) throws IOException {
        Path draft = sibling(real, ".tmp");
        boolean posix = real.getFileSystem().supportedFileAttributeViews().contains("posix");
        Files.deleteIfExists(draft);
        try (FileChannel out = FileChannel.open(draft, CREATE, WRITE, TRUNCATE_EXISTING)) {
            if (posix && Files.exists(real)) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(real));
            }
            Channels.newOutputStream(out).write(content);
            out.force(true);
        }
        Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
        if (posix) {
            // The rename is durable only once its folder is synced. Windows cannot open a folder.
            try (FileChannel folder = FileChannel.open(requireNonNull(real.getParent()), READ)) {
                folder.force(true);
            }
        }
    }

    private static Path sibling(Path path, String suffix) {
        return path.resolveSibling(path.getFileName() + suffix);
    }
}
