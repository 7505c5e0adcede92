package dev.tapline.files.internal.ledger;

import dev.tapline.data.DataException;
import dev.tapline.files.internal.format.ContentDigest;
import dev.tapline.files.internal.format.RowDigest;
import dev.tapline.files.internal.store.FetchAhead;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.FolderStore;
import dev.tapline.files.internal.table.StoredFile;
import dev.tapline.files.internal.table.TableConfig;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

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
        private final Set<Long> counts = new HashSet<>();
        private final Set<Rows> all = new HashSet<>();

        Starts(Collection<ContentDigest> contents) {
            for (ContentDigest content : contents) {
                mostRowsByFirstRow.merge(content.firstRow(), content.rows(), Math::max);
                counts.add(content.rows());
                all.add(Rows.of(content));
            }
        }
    }

    /**
     * What a file holds, and the digest of its first row.
     *
     * @param starts the starts that it has, the longest first
     * @param rowsSeen is more than the rows of any start, unless the file ends with that
     */
    public record Finding(Holds holds, int firstRow, List<Rows> starts, long rowsSeen) {}

    /** Returns the {@link Checksum} of each file that can be had. */
    Map<FileStore.Entry, Long> checksums(List<FileStore.Entry> files) {
        Map<FileStore.Entry, Long> checksums = new HashMap<>();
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

    /** Returns all the records of a file, unless it has none or cannot be read. */
    Optional<Rows> rows(FileStore.Entry file) {
        try {
            return Optional.of(Rows.of(new StoredFile(table, store, file, () -> store.open(file)).examine()))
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

    /** Reads only one row further than a start with the same first row reaches. */
    private Finding compare(FileStore.Entry entry, Supplier<InputStream> content, Starts starts) {
        StoredFile file = new StoredFile(table, store, entry, content);
        List<Rows> found = new ArrayList<>();
        try {
            file.read((key, records) -> {
                RowDigest digest = file.digest();
                while (records.next() != null) {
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
