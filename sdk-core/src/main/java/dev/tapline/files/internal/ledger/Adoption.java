package dev.tapline.files.internal.ledger;

import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.files.internal.format.ContentDigest;
import dev.tapline.files.internal.ledger.LoadedFile.Flag;
import dev.tapline.files.internal.store.Checksum;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.KeyFilter;
import dev.tapline.files.internal.table.StoredFile;
import dev.tapline.files.internal.table.TableConfig;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;

/** Makes ledger entries for the files that another tap, or a release that wrote format 1, has loaded. */
public final class Adoption {
    private static final int GZIP_START = 0x1f;

    private final TableConfig table;
    private final FileStore store;
    private final FileLedger ledger;
    private final List<LoadedFile> files = new ArrayList<>();
    private final Set<String> keys = new LinkedHashSet<>();

    private Adoption(TableConfig table, FileStore store, FileLedger ledger) {
        this.table = table;
        this.store = store;
        this.ledger = ledger;
    }

    public static FileMark.Recognized of(
            TableConfig table, FileStore store, FileLedger ledger, List<FileStore.Entry> listing) {
        Adoption adoption = new Adoption(table, store, ledger);
        if (ledger.imported().isPresent() || !ledger.format1().isEmpty()) {
            adoption.adopt(listing);
        }
        // Entering the other tap's files in the ledger ends the reliance on their times, so that late ones are read.
        return new FileMark.Recognized(
                PackedFiles.of(adoption.files),
                adoption.keys.stream().map(Format1Files::keyDigest).toList(),
                ledger.imported().isPresent() && !listing.isEmpty());
    }

    private void adopt(List<FileStore.Entry> listing) {
        Predicate<FileStore.Entry> imported = ledger.imported().orElse(file -> false);
        Set<FileStore.Entry> rest = new LinkedHashSet<>(listing);
        rest.removeIf(
                file -> ledger.at(ListingDigest.placeOf(store, file.key())).isPresent());
        rest.removeIf(file -> (wasLoadedAs(file.key(), file) || imported.test(file)) && enter(file));
        rest.removeIf(file -> formerKeys(file.key()).anyMatch(key -> wasLoadedAs(key, file)) && enter(file));
        rest.removeIf(file ->
                formerKeys(file.key()).flatMap(KeyFilter::unfinishedKeys).anyMatch(key -> wasLoadedAs(key, file))
                        && enter(file));
        rest.forEach(this::enterIfChanged);
    }

    /** Enters a file of which another version was loaded, under its key or as an unfinished upload. */
    private void enterIfChanged(FileStore.Entry file) {
        List<String> loadedAs = Stream.concat(Stream.of(file.key()), KeyFilter.unfinishedKeys(file.key()))
                .filter(key -> !ledger.format1().versions(table, key).isEmpty() && keys.add(key))
                .toList();
        if (!loadedAs.isEmpty()) {
            files.add(LoadedFile.fresh(
                    ListingDigest.of(store, file).ofUnknownVersion(),
                    loadedAs.stream()
                            .flatMap(key -> beforeGrowth(file, key).stream())
                            .max(Comparator.comparingLong(ContentDigest::rows))));
        }
    }

    private boolean wasLoadedAs(String key, FileStore.Entry file) {
        return ledger.format1().versions(table, key).contains(Format1Files.versionDigest(key, file.etag(), file.size()))
                && keys.add(key);
    }

    private boolean enter(FileStore.Entry file) {
        return files.add(LoadedFile.fresh(ListingDigest.of(store, file), Optional.empty())
                .with(Flag.UNEXAMINED, true));
    }

    /** Returns the keys that a file had if the table's location has changed, or if it has moved down one folder. */
    private Stream<String> formerKeys(String key) {
        String address = store.address(key);
        return Stream.of(address, address.replaceFirst("/[^/]+(/[^/]+)$", "$1"))
                .flatMap(path -> Stream.iterate(
                                path.indexOf('/'), slash -> slash >= 0, slash -> path.indexOf('/', slash + 1))
                        .map(slash -> path.substring(slash + 1)));
    }

    /** Returns the content of the version that was loaded, if the file still starts with it. */
    private Optional<ContentDigest> beforeGrowth(FileStore.Entry file, String loadedAs) {
        try {
            OptionalLong size = sizeOfVersion(file, loadedAs);
            if (size.isEmpty()) {
                return Optional.empty();
            }
            FileStore.Entry start = new FileStore.Entry(file.key(), size.getAsLong(), file.modified(), file.etag());
            return Optional.of(
                    new StoredFile(table, store, start, () -> firstBytes(file, start.size())).examine(column -> true));
        } catch (DataException unreadable) {
            return Optional.empty();
        }
    }

    private InputStream firstBytes(FileStore.Entry file, long size) {
        try {
            return BoundedInputStream.builder()
                    .setInputStream(store.open(file))
                    .setMaxCount(size)
                    .get();
        } catch (IOException e) {
            throw new TaplineException("Cannot read " + store.describe(file.key()) + ": " + e, e);
        }
    }

    /** Tries the ETag of each start that could have been a whole file: a folder's checksum, or the MD5 of a plain upload. */
    private OptionalLong sizeOfVersion(FileStore.Entry file, String loadedAs) {
        Set<String> versions = ledger.format1().versions(table, loadedAs);
        try (InputStream bytes = new BufferedInputStream(store.open(file))) {
            Checksum checksum = new Checksum();
            MessageDigest md5 = MessageDigest.getInstance("MD5");
            OptionalLong longest = OptionalLong.empty();
            for (int last = '\n', next; (next = bytes.read()) >= 0; last = next) {
                if (isLineEnd(last) || isLineEnd(next) || next == GZIP_START) {
                    String etag = store.isRemote()
                            ? '"' + HexFormat.of().formatHex(((MessageDigest) md5.clone()).digest()) + '"'
                            : checksum.etag();
                    if (versions.contains(Format1Files.versionDigest(loadedAs, etag, checksum.size()))) {
                        longest = OptionalLong.of(checksum.size());
                    }
                }
                checksum.update(next);
                md5.update((byte) next);
            }
            return longest;
        } catch (IOException | NoSuchAlgorithmException | CloneNotSupportedException e) {
            throw new TaplineException("Cannot read " + store.describe(file.key()) + ": " + e, e);
        }
    }

    private static boolean isLineEnd(int value) {
        return value == '\n' || value == '\r';
    }
}
