package dev.tapline.redshift.internal.unload;

import dev.tapline.data.DataException;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.spi.Checklist;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** Unloads one constant row to a scratch folder, and reads it. */
final class UnloadCheck {
    private static final String TEXT = "it's a, b é 東京";

    private UnloadCheck() {}

    static void run(Checklist checklist, Database database, UnloadArea area) {
        String folder = area.folder(checklist.scratchName());
        String place = area.files().describe(folder);
        String needs =
                "s3:PutObject for UNLOAD's role or keys, and s3:ListBucket, s3:GetObject and s3:DeleteObject for this process, on "
                        + area.files().describe(area.folder("*")).replaceFirst("/$", "");
        try {
            checklist.attempt("UNLOAD a row to " + place + " and read it", needs, () -> {
                List<UnloadedFile> files = database.transaction(
                        "unload a row",
                        session -> area.unload(
                                session,
                                "SELECT CAST(" + session.literal(TEXT) + " AS VARCHAR(64)) AS note",
                                folder,
                                false));
                if (files.stream()
                        .noneMatch(file -> content(area.files(), file.entry()).contains(TEXT))) {
                    throw new DataException("No file in " + place + " has the text that was unloaded");
                }
            });
        } finally {
            checklist.remove(place, needs, () -> area.delete(folder));
        }
    }

    private static String content(FileStore store, FileStore.Entry file) {
        try (InputStream packed = store.open(file);
                InputStream in = new GZIPInputStream(packed)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new DataException("Cannot read " + store.describe(file.key()) + ": " + e.getMessage(), e);
        }
    }
}
