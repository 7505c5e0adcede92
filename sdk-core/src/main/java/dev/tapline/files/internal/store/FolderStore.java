package dev.tapline.files.internal.store;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.internal.threads.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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
 * A local folder and those below it, or one local file. A file's ETag is a checksum of its content, so that copying or touching it does not
 * load it again. The price is that a listing reads each file whose stamp it is not told.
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

    private record Walk(List<Entry> files, List<String> danglingLinks) {}

    private final Path location;
    private final String name;
    private final String address;
    private volatile @Nullable Boolean oneFile;
    private volatile boolean hasListed;
    // A writer that is slow enough to pass for finished must not cost a retry at every attempt.
    private final Set<String> caughtGrowing = ConcurrentHashMap.newKeySet();

    public FolderStore(Path location) {
        this.location = location;
        this.name = LocalNames.text(location);
        this.address = LocalNames.text(location.toAbsolutePath().normalize());
    }

    /** Returns the {@link Checksum} that a listing has taken. */
    public static OptionalLong checksum(Entry file) {
        return file.etag().equals(UNREADABLE) ? OptionalLong.empty() : OptionalLong.of(Checksum.valueOf(file.etag()));
    }

    @Override
    public List<Entry> list(String prefix, Predicate<String> wanted) {
        return listEach(List.of(new Search(prefix, wanted)), false).get(0).files();
    }

    @Override
    public List<Listing> listEach(List<Search> searches, boolean forSampling) {
        hasListed = true;
        Instant start = Instant.now();
        Walk walk = walk(searches.stream().map(Search::prefix).distinct().toList(), key -> true, Integer.MAX_VALUE);
        Instant seen = Instant.now();
        KeyIndex index = new KeyIndex(walk.files());
        // A direct buffer would save a copy, but would pile up between collections in a service that polls.
        ByteBuffer buffer = ByteBuffer.allocate(forSampling ? 0 : BUFFER_BYTES);
        List<Listing> listings = new ArrayList<>();
        try {
            for (Search search : searches) {
                Map<String, String> passedOver = new TreeMap<>();
                walk.danglingLinks().stream()
                        .filter(key -> search.finds(key) || mayHoldMatches(key, search.prefix()))
                        .forEach(key -> passedOver.put(key, "is a link to nothing"));
                Listing found = index.find(search);
                List<Entry> entries = new ArrayList<>();
                for (Entry file : found.files()) {
                    checkName(file.key());
                    Entry entry = forSampling ? file : checksummed(file, search.etags(), buffer);
                    boolean caught = !forSampling && caughtGrowing.remove(file.key());
                    if (caught || entry.size() != file.size() || !staysQuiet(file, start, seen)) {
                        passedOver.put(file.key(), STILL_GROWING);
                    } else {
                        entries.add(entry);
                    }
                }
                listings.add(found.with(entries, passedOver));
            }
        } catch (IOException e) {
            throw unlistable(e);
        }
        return listings;
    }

    @Override
    public List<String> someKeys(String prefix, int count) {
        return walk(List.of(prefix), key -> key.startsWith(prefix), count).files().stream()
                .map(Entry::key)
                .toList();
    }

    private void checkName(String key) {
        if (!LocalNames.isDecoded(key) && !Files.exists(path(key))) {
            throw new ConfigException("Cannot read " + describe(key) + ": its name is not UTF-8. Rename it, or leave it"
                    + " out with search_glob.");
        }
    }

    private TaplineException unlistable(IOException cause) {
        return cause instanceof NoSuchFileException gone
                ? changed(gone.getFile())
                : new TaplineException("Cannot list " + name + ": " + cause, cause);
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
        BasicFileAttributes now = Files.readAttributes(path(file.key()), BasicFileAttributes.class);
        return now.size() == file.size() && now.lastModifiedTime().toInstant().equals(file.modified());
    }

    /** A cluster's workers cannot tell, since their machines may number the inodes in another way. */
    private boolean hasLostStamp(Entry file) throws IOException {
        return hasListed && file.stamp() != FileStamp.NONE && FileStamp.of(path(file.key()), file) != file.stamp();
    }

    private boolean endsWithLineBreak(Entry file) {
        ByteBuffer last = ByteBuffer.allocate(1);
        try (SeekableByteChannel bytes = Files.newByteChannel(path(file.key()))) {
            return file.size() > 0 && bytes.position(file.size() - 1).read(last) == 1 && last.get(0) == '\n';
        } catch (IOException e) {
            // Reading it reports the fault.
            return false;
        }
    }

    /** Stays out of folders that cannot hold a table's files, so that a fault in one of them does no harm. */
    private Walk walk(List<String> prefixes, Predicate<String> wanted, int most) {
        if (!Files.isDirectory(location) && !Files.isRegularFile(location)) {
            throw new ConfigException("Cannot read files from " + address + ": it is not a folder or a file");
        }
        Walk walk = new Walk(new ArrayList<>(), new ArrayList<>());
        Predicate<Path> entered = path -> {
            String key = key(path);
            return path.equals(location) || prefixes.stream().anyMatch(prefix -> mayHoldMatches(key, prefix));
        };
        FileVisitor<Path> visitor = new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
                return entered.test(path) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
                String key = key(path);
                if (attributes.isSymbolicLink()) {
                    walk.danglingLinks().add(key);
                } else if (attributes.isRegularFile() && wanted.test(key)) {
                    walk.files()
                            .add(new Entry(
                                    key,
                                    attributes.size(),
                                    attributes.lastModifiedTime().toInstant(),
                                    ANY_VERSION));
                }
                return walk.files().size() < most ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
                if (!entered.test(path)) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }
        };
        try {
            Files.walkFileTree(location, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
        } catch (IOException e) {
            throw unlistable(e);
        }
        return walk;
    }

    private static boolean mayHoldMatches(String subfolder, String prefix) {
        String start = subfolder + "/";
        return prefix.startsWith(start) || (start.startsWith(prefix) && !KeyFilter.isHidden(prefix, start + "any"));
    }

    /** Keeps the first answer that it can give, so that a file which goes away is still reported as that file. */
    private boolean isOneFile() {
        Boolean known = oneFile;
        if (known == null && Files.exists(location)) {
            known = Files.isRegularFile(location);
            oneFile = known;
        }
        return known != null && known;
    }

    private String key(Path path) {
        return isOneFile()
                ? address.substring(address.lastIndexOf('/') + 1)
                : LocalNames.text(location.relativize(path));
    }

    private Path path(String key) {
        return isOneFile() ? location : LocalNames.resolve(location, key);
    }

    @Override
    public InputStream open(Entry file) {
        try {
            return new ListedBytes(file);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    @Override
    public byte[] read(Entry file, long offset, int length) {
        Objects.checkFromIndexSize(offset, length, file.size());
        ByteBuffer bytes = ByteBuffer.allocate(length);
        read(file, offset, bytes);
        return bytes.array();
    }

    /** A range cannot be held against the checksum of the whole, so it goes by the size, time and stamp after it is read. */
    @Override
    public void read(Entry file, long offset, ByteBuffer into) {
        try (SeekableByteChannel channel = Files.newByteChannel(path(file.key()))) {
            IOUtils.read(channel.position(offset), into);
            if (into.hasRemaining() || !isAsListed(file) || hasLostStamp(file)) {
                throw changed(describe(file.key()));
            }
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
            return Files.size(path(file.key())) > file.size();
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
        return isOneFile() ? name : name + "/" + key;
    }

    @Override
    public String address(String key) {
        if (isOneFile() && !key.isEmpty()) {
            return address.substring(0, address.lastIndexOf('/') + 1) + key;
        }
        return address + (address.endsWith("/") ? "" : "/") + key;
    }

    /** Reads one byte more than was listed, so that the size shows growth and a fast writer is not chased. */
    private Entry checksummed(Entry file, Map<Long, String> etags, ByteBuffer buffer) throws IOException {
        long stamp = FileStamp.of(path(file.key()), file);
        String known = etags.get(stamp);
        if (known != null) {
            return new Entry(file.key(), file.size(), file.modified(), known, stamp);
        }
        Checksum checksum = new Checksum();
        try (SeekableByteChannel bytes = Files.newByteChannel(path(file.key()))) {
            for (long left = file.size() + 1; left > 0; left -= buffer.limit()) {
                if (bytes.read(buffer.clear().limit((int) Math.min(left, BUFFER_BYTES))) < 0) {
                    break;
                }
                checksum.update(buffer.flip());
            }
            return new Entry(file.key(), checksum.size(), file.modified(), checksum.etag(), stamp);
        } catch (ClosedByInterruptException e) {
            throw Threads.cancelled();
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
            this.bytes = checksum.watching(Files.newInputStream(path(file.key())));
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
