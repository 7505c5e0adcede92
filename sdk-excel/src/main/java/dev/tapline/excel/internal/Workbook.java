package dev.tapline.excel.internal;

import dev.tapline.data.DataException;
import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.files.internal.format.ReadOptions;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.files.internal.format.SheetLines;
import dev.tapline.internal.io.Expansion;
import dev.tapline.internal.text.Names;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** One open workbook, and the choice of its sheet. */
final class Workbook implements Closeable {
    private final String name;
    private final Expansion expansion;
    private final Path copy;
    private final ReadableWorkbook book;

    private Workbook(String name, Expansion expansion, PlainCopy plain) throws IOException {
        this.name = name;
        this.expansion = expansion;
        this.copy = plain.path();
        try {
            this.book =
                    parsing(() -> new ReadableWorkbook(copy.toFile(), new ReadingOptions(plain.hasStyles(), false)));
        } finally {
            // On Unix an open file needs no name, so that even a kill leaves nothing. Elsewhere this fails until it is
            // closed.
            FileUtils.deleteQuietly(copy.toFile());
        }
    }

    /** Opens the sheet that the options name, or else the only one with data. Closing it closes the workbook. */
    static RecordFile openSheet(String name, ByteRanges bytes, ReadOptions options) throws IOException {
        Expansion expansion = new Expansion();
        Workbook workbook = new Workbook(name, expansion, PlainCopy.of(name, bytes, expansion));
        try {
            String wanted = options.csv().sheet();
            Sheet sheet = wanted.isEmpty() ? workbook.onlyWithData() : workbook.named(wanted);
            return SheetLines.open(name, workbook.rows(sheet, workbook), options);
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(workbook);
            throw e;
        }
    }

    /** Calls the library, which reports damage unchecked. Its message is left out, since it may quote a masked value. */
    static <T> T parsing(IOSupplier<T> work) throws IOException {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw new IOException("a part of the workbook is missing or malformed");
        }
    }

    @Override
    public void close() throws IOException {
        book.close();
        Files.deleteIfExists(copy);
    }

    /** Excel itself takes a sheet's name in any case, and a space at its end cannot be seen. */
    private Sheet named(String wanted) {
        List<Sheet> alike = book.getSheets()
                .filter(sheet -> nameOf(sheet).strip().equalsIgnoreCase(wanted.strip()))
                .toList();
        return book.findSheet(wanted)
                .or(() -> alike.stream().filter(unused -> alike.size() == 1).findFirst())
                .orElseThrow(() -> new DataException("Cannot read " + name + ": it has no sheet \"" + wanted
                        + "\". Set sheet to one of " + names(book.getSheets().toList()) + "."));
    }

    /** Returns the first sheet of a workbook without data, which is then an empty file. */
    private Sheet onlyWithData() throws IOException {
        List<Sheet> filled = new ArrayList<>();
        for (Sheet sheet : book.getSheets().toList()) {
            try (SheetRows rows = rows(sheet, () -> {})) {
                if (rows.next() != null) {
                    filled.add(sheet);
                }
            }
        }
        if (filled.size() > 1) {
            throw new DataException("Cannot read " + name + ": " + filled.size() + " of its sheets have data. Set sheet"
                    + " to one of " + names(filled) + ". To read several, give each a table of its own.");
        }
        return filled.isEmpty() ? parsing(book::getFirstSheet) : filled.get(0);
    }

    private SheetRows rows(Sheet sheet, Closeable owner) throws IOException {
        return new SheetRows(name, parsing(sheet::openStream), new CellValues(book.isDate1904()), expansion, owner);
    }

    private static String names(List<Sheet> sheets) {
        return Names.list(sheets.stream()
                .map(sheet -> '"'
                        + nameOf(sheet)
                        + '"'
                        + (sheet.getVisibility() == SheetVisibility.VISIBLE ? "" : " (hidden)"))
                .toList());
    }

    private static String nameOf(Sheet sheet) {
        return String.valueOf(sheet.getName());
    }
}
