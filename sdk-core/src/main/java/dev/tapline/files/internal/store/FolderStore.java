package dev.tapline.files.internal.store;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.internal.threads.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A local folder and those below it. A file's ETag is a checksum of its content, so that copying or touching it does not
 * load it again; the price is that each listing reads the files.
 */
public final class FolderStore implements FileStore {
    public static final String STILL_GROWING = "is still being written";

    private static final String ANY_VERSION = "";
    private static final String UNREADABLE = "unreadable";
    private static final int BUFFER_BYTES = 1 << 18;
    /** How long a file must have been left alone to count as finished. Only a younger one makes a listing wait. */
    private static final Duration QUIET = Duration.ofMillis(200);
    /** The same for a file that does not end in a line break, and so may end in the middle of a row. */
    private static final Duration QUIET_IN_MID_LINE = Duration.ofMillis(500);

    private final Path folder;
    private final String root;
    // A writer that is slow enough to pass for finished must not cost a retry at every attempt.
    private final Set<String> caughtGrowing = ConcurrentHashMap.newKeySet();

    public FolderStore(Path folder) {
        this.folder = folder;
        this.root = slashed(folder.toAbsolutePath().normalize()).replaceFirst("/?$", "/");
    }

    /** Returns the {@link Checksum} that a listing has taken. */
    public static OptionalLong checksum(Entry file) {
        return file.etag().equals(UNREADABLE) ? OptionalLong.empty() : OptionalLong.of(Checksum.valueOf(file.etag()));
    }

    @Override
    public List<Entry> list(String prefix, Predicate<String> wanted) {
        return listFinished(prefix, wanted).files();
    }

    @Override
    public Listing listFinished(String prefix, Predicate<String> wanted) {
        return walk(prefix, wanted, true);
    }

    @Override
    public List<Entry> listForSampling(String prefix, Predicate<String> wanted) {
        return walk(prefix, wanted, false).files();
    }

    private Listing walk(String prefix, Predicate<String> wanted, boolean checksums) {
        if (!Files.isDirectory(folder)) {
            throw new ConfigException("Cannot read files from " + folder.toAbsolutePath() + ": it is not a folder");
        }
        try {
            Instant start = Instant.now();
            List<Entry> found = new ArrayList<>();
            Map<String, String> passedOver = new TreeMap<>();
            filesThatMayMatch(prefix).forEach((path, attributes) -> {
                String key = key(path);
                boolean matches = key.startsWith(prefix) && wanted.test(key);
                if (attributes.isSymbolicLink() && (matches || mayHoldMatches(path, prefix))) {
                    passedOver.put(key, "is a link to nothing");
                } else if (matches) {
                    found.add(new Entry(
                            key,
                            attributes.size(),
                            attributes.lastModifiedTime().toInstant(),
                            ANY_VERSION));
                }
            });
            List<Entry> entries = new ArrayList<>();
            byte[] buffer = new byte[BUFFER_BYTES];
            Instant seen = Instant.now();
            for (Entry file : found) {
                Entry entry = checksums ? checksummed(file, buffer) : file;
                boolean caught = checksums && caughtGrowing.remove(file.key());
                if (caught || entry.size() != file.size() || !staysQuiet(file, start, seen)) {
                    passedOver.put(file.key(), STILL_GROWING);
                } else {
                    entries.add(entry);
                }
            }
            return new Listing(entries, passedOver);
        } catch (NoSuchFileException e) {
            throw changed(e.getFile());
        } catch (IOException e) {
            throw new TaplineException("Cannot list " + folder + ": " + e, e);
        }
    }

    /** Watches a file that was modified around the time of a listing, until it has been left alone for long enough. */
    private boolean staysQuiet(Entry file, Instant listedFrom, Instant listedUntil) throws IOException {
        if (file.modified().isBefore(listedFrom.minus(QUIET_IN_MID_LINE))
                || file.modified().isAfter(listedUntil.plus(QUIET_IN_MID_LINE))) {
            return true;
        }
        Instant written = file.modified().isAfter(listedUntil) ? listedUntil : file.modified();
        Instant until = written.plus(endsWithLineBreak(file) ? QUIET : QUIET_IN_MID_LINE);
        Threads.await(() ->
                Thread.sleep(Math.max(0, Duration.between(Instant.now(), until).toMillis())));
        return isAsListed(file);
    }

    private boolean isAsListed(Entry file) throws IOException {
        BasicFileAttributes now = Files.readAttributes(folder.resolve(file.key()), BasicFileAttributes.class);
        return now.size() == file.size() && now.lastModifiedTime().toInstant().equals(file.modified());
    }

    private boolean endsWithLineBreak(Entry file) {
        ByteBuffer last = ByteBuffer.allocate(1);
        try (SeekableByteChannel bytes = Files.newByteChannel(folder.resolve(file.key()))) {
            return file.size() > 0 && bytes.position(file.size() - 1).read(last) == 1 && last.get(0) == '\n';
        } catch (IOException e) {
            // Reading it reports the fault.
            return false;
        }
    }

    /**
     * Returns files and dangling links. Stays out of folders that cannot hold the table's files, so that a fault in one of
     * them does no harm.
     */
    private Map<Path, BasicFileAttributes> filesThatMayMatch(String prefix) throws IOException {
        Map<Path, BasicFileAttributes> files = new LinkedHashMap<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
                return mayHoldMatches(path, prefix) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() || attributes.isSymbolicLink()) {
                    files.put(path, attributes);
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
        return slashed(folder.relativize(path));
    }

    private static String slashed(Path path) {
        return path.toString().replace(path.getFileSystem().getSeparator(), "/");
    }

    @Override
    public InputStream open(Entry file) {
        try {
            return new ListedBytes(file);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    /** A range cannot be held against the checksum of the whole, so it goes by the size and time after it is read. */
    @Override
    public byte[] read(Entry file, long offset, int length) {
        Objects.checkFromIndexSize(offset, length, file.size());
        try (SeekableByteChannel channel = Files.newByteChannel(folder.resolve(file.key()))) {
            byte[] bytes = Channels.newInputStream(channel.position(offset)).readNBytes(length);
            if (bytes.length < length || !isAsListed(file)) {
                throw changed(describe(file.key()));
            }
            return bytes;
        } catch (ClosedByInterruptException e) {
            throw Threads.cancelled();
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private TaplineException unreadable(Entry file, IOException cause) {
        return cause instanceof NoSuchFileException
                ? changed(describe(file.key()))
                : new DataException("Cannot read " + describe(file.key()) + ": " + cause, cause);
    }

    @Override
    public boolean isGrowing(Entry file) {
        try {
            return Files.size(folder.resolve(file.key())) > file.size();
        } catch (IOException e) {
            // Reading it reports the fault.
            return false;
        }
    }

    @Override
    public boolean isEtagOfContent(Entry file) {
        return true;
    }

    @Override
    public String describe(String key) {
        return folder + folder.getFileSystem().getSeparator() + key;
    }

    @Override
    public String address(String key) {
        return root + key;
    }

    /** Reads one byte more than was listed, so that the size shows growth and a fast writer is not chased. */
    private Entry checksummed(Entry file, byte[] buffer) throws IOException {
        Checksum checksum = new Checksum();
        try (InputStream in = checksum.watching(Files.newInputStream(folder.resolve(file.key())))) {
            long size = IOUtils.copyLarge(in, OutputStream.nullOutputStream(), 0, file.size() + 1, buffer);
            return new Entry(file.key(), size, file.modified(), checksum.etag());
        } catch (AccessDeniedException e) {
            // Opening it fails in turn, which names the file and lets it be quarantined.
            return new Entry(file.key(), file.size(), file.modified(), UNREADABLE);
        }
    }

    private static TransientException changed(@Nullable String file) {
        return new TransientException(file + " changed while it was being read");
    }

    /** The bytes that a file had when it was listed. Whole lines that are added meanwhile are left for the next run. */
    private final class ListedBytes extends InputStream {
        private final Entry file;
        private final InputStream bytes;
        private final Checksum checksum = new Checksum();

        ListedBytes(Entry file) throws IOException {
            this.file = file;
            this.bytes = checksum.watching(Files.newInputStream(folder.resolve(file.key())));
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            try {
                long left = file.size() - checksum.size();
                int count = left == 0 ? -1 : bytes.read(buffer, offset, (int) Math.min(length, left));
                if (count < 0 && !file.etag().equals(ANY_VERSION)) {
                    verify();
                }
                return count;
            } catch (IOException e) {
                throw new TaplineException("Cannot read " + describe(file.key()) + ": " + e, e);
            }
        }

        @Override
        public void close() throws IOException {
            bytes.close();
        }

        private void verify() {
            if (!checksum.etag().equals(file.etag())) {
                throw changed(describe(file.key()));
            } else if (file.size() > 0 && isGrowing(file) && !endsWithLineBreak(file)) {
                caughtGrowing.add(file.key());
                throw changed(describe(file.key()));
            }
        }
    }
}
