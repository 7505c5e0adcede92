package dev.tapline.files.internal.ledger;

import dev.tapline.data.DataException;
import dev.tapline.data.internal.Limits;
import dev.tapline.files.internal.format.ContentDigest;
import dev.tapline.files.internal.format.RowDigest;
import dev.tapline.files.internal.store.FetchAhead;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.FolderStore;
import dev.tapline.files.internal.table.Footers;
import dev.tapline.files.internal.table.StoredFile;
import dev.tapline.files.internal.table.TableConfig;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Looks into files while a run is planned. A file that cannot be read is left for its reader to report. */
public record FileProbe(TableConfig table, FileStore store) {
    public enum Holds {
        NOTHING,
        HEADER,
        ROWS,
        UNREADABLE
    }

    /** The first records of a file, by their number and {@link RowDigest}. */
    record Rows(long count, long digest) {
        static Rows of(ContentDigest content) {
            return new Rows(content.rows(), content.rowDigest());
        }

        static Rows of(RowDigest soFar) {
            return new Rows(soFar.rows(), soFar.value());
        }
    }

    /** The contents that files may start with. */
    static final class Starts {
        private final Map<Integer, Long> mostRowsByFirstRow = new HashMap<>();
        private final TreeSet<Long> counts = new TreeSet<>();
        private final Set<BitSet> leftOut = new LinkedHashSet<>();
        private final Set<Rows> all = new HashSet<>();

        Starts(Collection<ContentDigest> contents) {
            for (ContentDigest content : contents) {
                mostRowsByFirstRow.merge(content.firstRow(), content.rows(), Math::max);
                counts.add(content.rows());
                leftOut.add(content.leftOut());
                all.add(Rows.of(content));
            }
        }

        /** Returns how many more rows may be read before one must be looked at. */
        private long rowsToNext(RowDigest soFar) {
            Long next = counts.higher(soFar.rows());
            boolean open = soFar.rows() > 0 && soFar.rows() < mostRowsByFirstRow.getOrDefault(soFar.firstRow(), 0L);
            return open && next != null ? next - soFar.rows() : 1;
        }
    }

    /**
     * What a file holds, and the digest of its first row.
     *
     * @param starts the starts that it has, the longest first
     * @param rowsSeen is more than the rows of any start, unless the file ends with that
     */
    public record Finding(Holds holds, int firstRow, List<Rows> starts, long rowsSeen) {}

    /** Returns the {@linkplain ContentDigest#checksum checksum} of each file that can be had, to compare with each other's and the loaded ones'. */
    Map<FileStore.Entry, Long> checksums(List<FileStore.Entry> all, List<LoadedFile> loaded) {
        List<FileStore.Entry> byFooter = all.stream()
                .filter(file -> StoredFile.isKnownByFooter(table, store, file))
                .toList();
        Map<FileStore.Entry, Long> checksums = checksumsByFooter(byFooter, loaded);
        List<FileStore.Entry> files = all.stream()
                .filter(file -> !StoredFile.isKnownByFooter(table, store, file))
                .toList();
        try (FetchAhead contents = new FetchAhead(store, files)) {
            for (FileStore.Entry file : files) {
                Supplier<InputStream> content = contents.next();
                OptionalLong listed = store instanceof FolderStore ? FolderStore.checksum(file) : OptionalLong.empty();
                try {
                    checksums.put(file, listed.orElseGet(new StoredFile(table, store, file, content)::checksum));
                } catch (DataException unreadable) {
                    // It then matches no other file.
                }
            }
        }
        return checksums;
    }

    /**
     * Files whose footers differ need no more reading. Equal footers prove nothing, since a corrected value need change no
     * size or statistic: the columns that were read of the loaded file are then read again, or all of two new files.
     */
    private Map<FileStore.Entry, Long> checksumsByFooter(List<FileStore.Entry> files, List<LoadedFile> loaded) {
        Map<FileStore.Entry, Long> footers = Footers.read(table, store, files, (entry, file) -> file.footerChecksum());
        Map<Long, Long> uses =
                footers.values().stream().collect(Collectors.groupingBy(sum -> sum, Collectors.counting()));
        Map<Long, List<ContentDigest>> known = loaded.stream()
                .flatMap(file -> file.content().stream())
                .collect(Collectors.groupingBy(content -> content.checksum() - content.rowDigest()));
        Map<FileStore.Entry, Long> checksums = new HashMap<>();
        footers.forEach((file, footer) -> {
            List<ContentDigest> alike = known.getOrDefault(footer, List.of());
            List<Rows> starts = alike.isEmpty()
                    ? List.of()
                    : compare(file, new Starts(alike)).starts();
            if (!starts.isEmpty()) {
                checksums.put(file, footer + starts.get(0).digest());
            } else if (uses.getOrDefault(footer, 0L) > 1) {
                rows(file).ifPresent(rows -> checksums.put(file, footer + rows.digest()));
            }
        });
        return checksums;
    }

    /** Returns all the records of a file, unless it has none or cannot be read. */
    Optional<Rows> rows(FileStore.Entry file) {
        try {
            return Optional.of(
                            Rows.of(new StoredFile(table, store, file, () -> store.open(file)).examine(column -> true)))
                    .filter(rows -> rows.count() > 0);
        } catch (DataException unreadable) {
            return Optional.empty();
        }
    }

    public Finding look(FileStore.Entry file) {
        return compare(file, new Starts(List.of()));
    }

    Finding compare(FileStore.Entry file, Starts starts) {
        return compare(file, () -> store.open(file), starts);
    }

    Map<FileStore.Entry, Finding> compare(List<FileStore.Entry> files, Starts starts) {
        Map<FileStore.Entry, Finding> findings = new LinkedHashMap<>();
        try (FetchAhead contents = new FetchAhead(store, files)) {
            files.forEach(file -> findings.put(file, compare(file, contents.next(), starts)));
        }
        return findings;
    }

    /** A columnar file is read once for each choice of columns under which the starts were read, and without any for none. */
    private Finding compare(FileStore.Entry entry, Supplier<InputStream> content, Starts starts) {
        StoredFile file = new StoredFile(table, store, entry, content);
        if (starts.leftOut.isEmpty() || !Footers.has(table, store, entry)) {
            BitSet all = new BitSet();
            all.set(0, Limits.COLUMNS);
            return compare(file, starts, all);
        }
        return starts.leftOut.stream()
                .map(leftOut -> compare(file, starts, leftOut))
                .max(Comparator.comparingLong(found ->
                        found.starts().isEmpty() ? 0 : found.starts().get(0).count()))
                .orElseThrow();
    }

    /** Reads only one row further than a start with the same first row reaches. */
    private static Finding compare(StoredFile file, Starts starts, BitSet leftOut) {
        List<Rows> found = new ArrayList<>();
        try {
            file.read((key, records) -> {
                RowDigest digest = file.digest();
                file.leaveOut(leftOut);
                while (records.passOver(starts.rowsToNext(digest))) {
                    if (starts.counts.contains(digest.rows()) && starts.all.contains(Rows.of(digest))) {
                        found.add(0, Rows.of(digest));
                    }
                    if (digest.rows() > starts.mostRowsByFirstRow.getOrDefault(digest.firstRow(), 0L)) {
                        return false;
                    }
                }
                return true;
            });
        } catch (DataException unreadable) {
            return new Finding(Holds.UNREADABLE, 0, List.of(), 0);
        }
        return new Finding(
                file.digest().rows() > 0 ? Holds.ROWS : file.hasTable() ? Holds.HEADER : Holds.NOTHING,
                file.digest().firstRow(),
                found,
                file.digest().rows());
    }
}
