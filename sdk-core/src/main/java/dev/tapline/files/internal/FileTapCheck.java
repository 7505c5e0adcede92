package dev.tapline.files.internal;

import dev.tapline.files.internal.store.FileStore;
import dev.tapline.spi.Checklist;
import java.util.ArrayList;
import java.util.List;

/** Tries listing a table's files and reading one. */
final class FileTapCheck {
    private FileTapCheck() {}

    static void run(Checklist checklist, TableFiles files) {
        String stream = files.table().stream();
        FileStore store = files.store();
        String needs = store.isRemote()
                ? "s3:ListBucket on the bucket, and s3:GetObject on the files"
                : "permission to read the files";
        List<FileStore.Entry> found = new ArrayList<>();
        if (checklist.attempt(
                "list the files of " + stream,
                needs,
                () -> TableFiles.list(List.of(files), true)
                        .values()
                        .forEach(listing -> found.addAll(listing.files())))) {
            found.stream()
                    .filter(file -> file.size() > 0)
                    .findFirst()
                    .ifPresentOrElse(
                            file -> checklist.attempt(
                                    "read " + store.describe(file.key()), needs, () -> store.read(file, 0, 1)),
                            () -> checklist.skip("read a file of " + stream, "no file with content matches yet"));
        }
    }
}
