package dev.tapline.files.internal;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.KeyFilter;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.internal.text.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One table's files in their store. */
public record TableFiles(TableConfig table, FileStore store) {
    private static final int KEYS_SHOWN = 5;

    /** Returns the files of each table by its stream, in the order of reading. Tables in one location share a listing. */
    static Map<String, FileStore.Listing> list(Collection<TableFiles> tables, boolean forSampling) {
        return list(tables, Map.of(), forSampling);
    }

    /** As {@link #list(Collection, boolean)}, given the ETags of files that need not be read, by their stamps. */
    static Map<String, FileStore.Listing> list(
            Collection<TableFiles> tables, Map<Long, String> etags, boolean forSampling) {
        Map<String, List<TableFiles>> byLocation = new LinkedHashMap<>();
        tables.forEach(files -> byLocation
                .computeIfAbsent(files.table.location(), location -> new ArrayList<>())
                .add(files));
        Map<String, FileStore.Listing> listings = new HashMap<>();
        for (List<TableFiles> together : byLocation.values()) {
            List<FileStore.Listing> found = together.get(0)
                    .store
                    .listEach(
                            together.stream().map(files -> files.search(etags)).toList(), forSampling);
            for (int i = 0; i < found.size(); i++) {
                FileStore.Listing listing = found.get(i);
                listings.put(
                        together.get(i).table.stream(), listing.with(inOrder(listing.files()), listing.passedOver()));
            }
        }
        return listings;
    }

    public CatalogStream describe(FileStore.Listing listing) {
        return TableCatalog.describe(
                table,
                store,
                listing.files().stream().filter(table::isSinceStart).toList());
    }

    private FileStore.Search search(Map<Long, String> etags) {
        return new FileStore.Search(table.filter().prefix(), table.filter().compile(), etags);
    }

    String origin() {
        String tests = table.filter().describe();
        String sheet = table.csv().sheet();
        return store.address(table.filter().prefix())
                + (tests.isEmpty() ? "" : " where the key " + tests)
                + (sheet.isEmpty() ? "" : ", sheet " + sheet);
    }

    String waitWarning(String key, String reason) {
        return "Passed over " + store.describe(key) + " of table " + table.stream() + ": it " + reason
                + ". The next run tries it again.";
    }

    String noTable() {
        return "no file in " + store.describe(table.filter().prefix()) + " has a header or a row";
    }

    String noMatch() {
        KeyFilter filter = table.filter();
        List<String> there = store.someKeys(filter.prefix(), KEYS_SHOWN);
        String problem = there.isEmpty() || filter.describe().isEmpty()
                ? "there are none in " + store.describe(filter.prefix())
                : "no key in " + store.describe(filter.prefix()) + " " + filter.describe();
        if (there.isEmpty() && !filter.prefix().isEmpty()) {
            there = keysElsewhere();
        }
        return "Table " + table.stream() + " has no files: " + problem + "."
                + (there.isEmpty() ? "" : " Some keys that are there: " + Names.list(there) + ".");
    }

    private List<String> keysElsewhere() {
        try {
            return store.someKeys("", KEYS_SHOWN);
        } catch (ConfigException e) {
            // A policy may allow listing the prefix alone.
            return List.of();
        }
    }

    private static List<FileStore.Entry> inOrder(List<FileStore.Entry> files) {
        return files.stream()
                .sorted(Comparator.comparing(FileStore.Entry::modified).thenComparing(FileStore.Entry::key))
                .toList();
    }
}
