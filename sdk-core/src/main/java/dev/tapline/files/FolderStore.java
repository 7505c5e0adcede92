package dev.tapline.files;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A local folder and those below it. A file's ETag is a checksum of its content, so that copying or touching it does not
 * load it again; the price is that each listing reads the files.
 */
final class FolderStore implements FileStore {
    private static final String ANY_VERSION = "";
    private static final int BUFFER_BYTES = 1 << 18;

    private final Path folder;

    FolderStore(Path folder) {
        this.folder = folder;
    }

    @Override
    public List<Entry> list(String prefix, Predicate<String> wanted) {
        return walk(prefix, wanted, true);
    }

    @Override
    public List<Entry> listForSampling(String prefix, Predicate<String> wanted) {
        return walk(prefix, wanted, false);
    }

    private List<Entry> walk(String prefix, Predicate<String> wanted, boolean checksums) {
        if (!Files.isDirectory(folder)) {
            throw new ConfigException("Cannot read files from " + folder.toAbsolutePath() + ": it is not a folder");
        }
        try {
            List<Entry> entries = new ArrayList<>();
            byte[] buffer = new byte[BUFFER_BYTES];
            for (Path path : filesThatMayMatch(prefix)) {
                String key = key(path);
                if (key.startsWith(prefix) && wanted.test(key)) {
                    entries.add(
                            checksums
                                    ? checksummed(key, path, buffer)
                                    : entry(key, path, Files.size(path), ANY_VERSION));
                }
            }
            return entries;
        } catch (NoSuchFileException e) {
            throw changed(e.getFile());
        } catch (IOException e) {
            throw new TaplineException("Cannot list " + folder + ": " + e, e);
        }
    }

    /** Stays out of folders that cannot hold the table's files, so that a fault in one of them does no harm. */
    private List<Path> filesThatMayMatch(String prefix) throws IOException {
        List<Path> files = new ArrayList<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
                return mayHoldMatches(path, prefix) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
                if (attributes.isRegularFile()) {
                    files.add(path);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
                if (!mayHoldMatches(path, prefix)) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }
        });
        return files;
    }

    private boolean mayHoldMatches(Path subfolder, String prefix) {
        String start = key(subfolder) + "/";
        return subfolder.equals(folder)
                || prefix.startsWith(start)
                || (start.startsWith(prefix) && !KeyFilter.isHidden(prefix, start + "any"));
    }

    private String key(Path path) {
        return folder.relativize(path).toString().replace(path.getFileSystem().getSeparator(), "/");
    }

    @Override
    public InputStream open(Entry file) {
        try {
            return new Checksummed(folder.resolve(file.key())) {
                @Override
                public int read() {
                    byte[] one = new byte[1];
                    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
                }

                @Override
                public int read(byte[] buffer, int offset, int length) {
                    try {
                        int read = super.read(buffer, offset, length);
                        if (read < 0 && !file.etag().equals(ANY_VERSION) && !etag().equals(file.etag())) {
                            throw changed(describe(file.key()));
                        }
                        return read;
                    } catch (IOException e) {
                        throw new TaplineException("Cannot read " + describe(file.key()) + ": " + e, e);
                    }
                }
            };
        } catch (NoSuchFileException e) {
            throw changed(describe(file.key()));
        } catch (IOException e) {
            throw new DataException("Cannot read " + describe(file.key()) + ": " + e, e);
        }
    }

    @Override
    public String describe(String key) {
        return folder + folder.getFileSystem().getSeparator() + key;
    }

    private static Entry checksummed(String key, Path path, byte[] buffer) throws IOException {
        try (Checksummed in = new Checksummed(path)) {
            long size = IOUtils.copyLarge(in, OutputStream.nullOutputStream(), buffer);
            return entry(key, path, size, in.etag());
        } catch (AccessDeniedException e) {
            // Opening it fails in turn, which names the file and lets it be quarantined.
            return entry(key, path, Files.size(path), "unreadable");
        }
    }

    private static Entry entry(String key, Path path, long size, String etag) throws IOException {
        return new Entry(key, size, Files.getLastModifiedTime(path).toInstant(), etag);
    }

    private static TransientException changed(@Nullable String file) {
        return new TransientException(file + " changed while it was being read");
    }

    /** Two different CRCs give 64 bits at the speed of the disk. */
    private static class Checksummed extends CheckedInputStream {
        Checksummed(Path path) throws IOException {
            super(new CheckedInputStream(Files.newInputStream(path), new CRC32()), new CRC32C());
        }

        final String etag() {
            return getChecksum().getValue() + "-"
                    + ((CheckedInputStream) in).getChecksum().getValue();
        }
    }
}
