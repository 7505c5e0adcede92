package dev.tapline.files.internal.table;

import dev.tapline.data.DataException;
import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.files.internal.format.ColumnarFile;
import dev.tapline.files.internal.format.InputFormats;
import dev.tapline.files.internal.format.ReadOptions;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.internal.threads.ThreadPool;
import dev.tapline.internal.threads.Threads;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.BiFunction;

/** Reads what columnar files say about themselves, and none of their rows. */
public final class Footers {
    private static final int THREADS = 8;

    private Footers() {}

    /** Says whether a file is columnar, and not in an archive. */
    public static boolean has(TableConfig table, FileStore store, FileStore.Entry file) {
        return file.size() > 0
                && InputFormats.columnar(store.describe(file.key()), table.format())
                        .isPresent();
    }

    /**
     * Returns what a function makes of each of some files that {@linkplain #has have a footer}, in their order. It leaves
     * out those that cannot be read, which their readers report. Remote ones are fetched several at a time.
     */
    public static <T> Map<FileStore.Entry, T> read(
            TableConfig table,
            FileStore store,
            List<FileStore.Entry> files,
            BiFunction<FileStore.Entry, ColumnarFile, T> view) {
        Map<FileStore.Entry, T> found = new LinkedHashMap<>();
        if (files.isEmpty()) {
            return found;
        }
        try (ThreadPool fetchers = new ThreadPool("tapline-footer", THREADS)) {
            Map<FileStore.Entry, FutureTask<Optional<T>>> fetches = new LinkedHashMap<>();
            files.forEach(file -> fetches.put(file, new FutureTask<>(() -> read(table, store, file, view))));
            if (store.isRemote()) {
                fetches.values().stream().skip(1).forEach(fetchers::start);
            }
            fetches.forEach((file, fetch) -> {
                fetch.run();
                Threads.resultOf(fetch).ifPresent(result -> found.put(file, result));
            });
        }
        return found;
    }

    private static <T> Optional<T> read(
            TableConfig table,
            FileStore store,
            FileStore.Entry file,
            BiFunction<FileStore.Entry, ColumnarFile, T> view) {
        String name = store.describe(file.key());
        ByteRanges ranges = new ByteRanges(file.size(), (offset, length) -> store.read(file, offset, length));
        try (ColumnarFile opened = InputFormats.columnar(name, table.format())
                .orElseThrow()
                .open(name, ranges, new ReadOptions(table.csv(), table.naming(), column -> false))) {
            return Optional.of(view.apply(file, opened));
        } catch (IOException | DataException unreadable) {
            return Optional.empty();
        }
    }
}
