package dev.tapline.export.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.tapline.data.TaplineException;
import dev.tapline.files.internal.store.LocalNames;
import dev.tapline.internal.io.MissingFolders;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** A local folder, which is made when it is first written. */
public final class WritableFolder implements WritableStore {
    private final Path root;

    public WritableFolder(Path root) {
        this.root = root.toAbsolutePath();
    }

    @Override
    public Draft create(String key) throws IOException {
        Path file = path(key);
        Path folder = requireNonNull(file.getParent());
        makeFolder(folder);
        return new DurableFile(FileChannel.open(file, CREATE, TRUNCATE_EXISTING, WRITE), () -> sync(folder));
    }

    @Override
    public boolean exists(String key) {
        return Files.exists(path(key));
    }

    @Override
    public boolean move(String from, String to) {
        Path source = path(from);
        Path folder = requireNonNull(path(to).getParent());
        try {
            makeFolder(folder);
            // Readers that go by time must see a file as new when it appears, however long ago it was staged.
            Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
            Files.move(source, path(to), StandardCopyOption.ATOMIC_MOVE);
            sync(folder);
            return true;
        } catch (IOException e) {
            if (e instanceof NoSuchFileException && Files.notExists(source)) {
                return false;
            }
            throw failure("write", to, e);
        }
    }

    @Override
    public Set<String> folders(String folder) {
        try (Stream<Path> entries = Files.list(path(folder))) {
            return entries.filter(Files::isDirectory)
                    .map(path -> String.valueOf(path.getFileName()))
                    .collect(Collectors.toSet());
        } catch (NoSuchFileException e) {
            return Set.of();
        } catch (IOException e) {
            throw failure("list the folder", folder, e);
        }
    }

    @Override
    public List<String> files(String folder) {
        List<String> keys = new ArrayList<>();
        try (Stream<Path> entries = Files.list(path(folder))) {
            for (Path entry : entries.toList()) {
                String path = LocalNames.text(entry);
                String key = folder + path.substring(path.lastIndexOf('/'));
                keys.addAll(Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS) ? files(key) : List.of(key));
            }
            return keys;
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw failure("list the folder", folder, e);
        }
    }

    @Override
    public InputStream open(String key) throws IOException {
        return Files.newInputStream(path(key));
    }

    @Override
    public Optional<String> read(String key) {
        try {
            return Optional.of(Files.readString(path(key)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure("read", key, e);
        }
    }

    @Override
    public void delete(List<String> keys) {
        Set<String> folders = new HashSet<>();
        for (String key : keys) {
            try {
                Files.deleteIfExists(path(key));
                folders.add(parent(key));
            } catch (IOException e) {
                throw failure("delete", key, e);
            }
        }
        folders.forEach(this::prune);
    }

    @Override
    public void deleteFolder(String folder) {
        try {
            if (exists(folder)) {
                PathUtils.deleteDirectory(path(folder));
            }
        } catch (IOException e) {
            throw failure("delete", folder, e);
        }
    }

    // Even where this disk tells them apart, a copy of the folder on a laptop would not.
    @Override
    public boolean mayIgnoreCase() {
        return true;
    }

    @Override
    public String describe(String key) {
        return key.isEmpty() ? root.toString() : root + File.separator + key.replace('/', File.separatorChar);
    }

    @Override
    public MissingFolders missing(String folder) {
        return MissingFolders.of(path(folder));
    }

    private Path path(String key) {
        return LocalNames.resolve(root, key);
    }

    /** Makes deletions in a folder durable, after removing it and those above it as far as they are empty. */
    private void prune(String folder) {
        try {
            if (folder.contains("/") && removeIfEmpty(path(folder))) {
                prune(parent(folder));
            } else if (exists(folder)) {
                sync(path(folder));
            }
        } catch (IOException e) {
            throw failure("delete in", folder, e);
        }
    }

    private static boolean removeIfEmpty(Path folder) throws IOException {
        try {
            Files.deleteIfExists(folder);
            return true;
        } catch (DirectoryNotEmptyException e) {
            return false;
        }
    }

    private static String parent(String key) {
        return key.substring(0, Math.max(0, key.lastIndexOf('/')));
    }

    private static void makeFolder(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (!Files.isDirectory(folder) && parent != null) {
            makeFolder(parent);
            Files.createDirectories(folder);
            sync(parent);
        }
    }

    /** Makes a folder's list of names durable. Windows cannot open a folder, and needs no such step. */
    private static void sync(Path folder) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(folder, READ)) {
                channel.force(true);
            }
        }
    }

    private TaplineException failure(String action, String key, IOException cause) {
        return new TaplineException("Cannot " + action + " " + describe(key) + ": " + cause, cause);
    }
}
