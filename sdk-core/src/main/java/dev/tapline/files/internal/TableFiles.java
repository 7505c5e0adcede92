package dev.tapline.files.internal;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.KeyFilter;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.internal.text.Names;
import java.util.Comparator;
import java.util.List;

/** One table's files in their store. */
public record TableFiles(TableConfig table, FileStore store) {
    private static final int KEYS_SHOWN = 5;

    /** Returns every file that matches, in the order of reading. */
    public FileStore.Listing list() {
        FileStore.Listing found =
                store.listFinished(table.filter().prefix(), table.filter().compile());
        return new FileStore.Listing(inOrder(found.files()), found.passedOver());
    }

    public CatalogStream describe() {
        List<FileStore.Entry> files = inOrder(
                store.listForSampling(table.filter().prefix(), table.filter().compile()));
        return TableCatalog.describe(
                table, store, files.stream().filter(table::isSinceStart).toList());
    }

    String origin() {
        String tests = table.filter().describe();
        return store.address(table.filter().prefix()) + (tests.isEmpty() ? "" : " where the key " + tests);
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
