package dev.tapline.files.internal.table;

import dev.tapline.data.DataException;
import dev.tapline.files.internal.format.CsvFile;
import dev.tapline.files.internal.format.InputFormat;
import dev.tapline.files.internal.format.InputFormats;
import dev.tapline.files.internal.store.Checksum;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.FolderStore;
import dev.tapline.files.internal.store.RangedBytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * The records of a large CSV file that start from {@code line}, which is at {@code offset}, to before {@code endLine}.
 *
 * @param checksum that of the whole file in its first part, and 0 in the others
 */
public record TextPart(long offset, long line, long endLine, long checksum) {
    /** Cuts a file into at most so many parts of about one size, or returns none if it is not plain CSV. */
    public static List<TextPart> divide(TableConfig table, FileStore store, FileStore.Entry file, long parts) {
        try {
            if (InputFormats.of(store.describe(file.key()), table.format()) instanceof InputFormat.Binary
                    || Archives.isPacked(new RangedBytes(store, file, 0))) {
                return List.of();
            }
            List<CsvFile.Quoting> quoting = new ArrayList<>();
            new StoredFile(table, store, file, () -> store.open(file))
                    .read((key, records) -> records instanceof CsvFile csv
                            && quoting.addAll(csv.quoting().stream().toList()));
            return quoting.isEmpty() ? List.of() : cut(store, file, quoting.get(0), parts);
        } catch (DataException | IOException unreadable) {
            // Its reader reports the fault.
            return List.of();
        }
    }

    private static List<TextPart> cut(FileStore store, FileStore.Entry file, CsvFile.Quoting quoting, long parts)
            throws IOException {
        OptionalLong listed = store instanceof FolderStore ? FolderStore.checksum(file) : OptionalLong.empty();
        Checksum checksum = new Checksum();
        List<RecordStarts.Start> starts = new ArrayList<>(List.of(new RecordStarts.Start(0, 1)));
        try (InputStream bytes =
                listed.isPresent() ? new RangedBytes(store, file, 0) : checksum.watching(store.open(file))) {
            RecordStarts records = new RecordStarts(bytes, quoting);
            for (long part = 1; part < parts; part++) {
                records.next(file.size() / parts * part).ifPresent(starts::add);
            }
            if (listed.isEmpty() && starts.size() > 1) {
                bytes.transferTo(OutputStream.nullOutputStream());
            }
        }
        List<TextPart> cut = new ArrayList<>();
        for (int i = 0; i < starts.size(); i++) {
            cut.add(new TextPart(
                    starts.get(i).offset(),
                    starts.get(i).line(),
                    i + 1 < starts.size() ? starts.get(i + 1).line() : Long.MAX_VALUE,
                    i == 0 ? listed.orElse(checksum.getValue()) : 0));
        }
        return cut;
    }
}
