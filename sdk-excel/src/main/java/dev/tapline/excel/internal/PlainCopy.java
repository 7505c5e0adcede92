package dev.tapline.excel.internal;

import dev.tapline.data.DataException;
import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.internal.io.Expansion;
import dev.tapline.internal.io.TemporaryFiles;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.ProxyOutputStream;

/**
 * A temporary copy of a workbook that has only its cells, {@linkplain PartFilter in the form} that fastexcel reads rightly.
 * Making it checks the checksums and the limits, which the library does not, so damage shows before the first row.
 */
record PlainCopy(Path path, boolean hasStyles) {
    private static final int PIECE_BYTES = 4 << 20;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String ZIP_START = "504b";
    private static final String OLE_START = "d0cf";

    /** The caller deletes the copy. */
    static PlainCopy of(String name, ByteRanges bytes, Expansion expansion) throws IOException {
        try (FileChannel original = TemporaryFiles.onDisk(() -> TemporaryFiles.open(""))) {
            download(name, bytes, expansion, original);
            return TemporaryFiles.named(".xlsx", path -> {
                try (ZipFile zip = ZipFile.builder()
                                .setSeekableByteChannel(original)
                                .get();
                        ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(
                                toDisk(TemporaryFiles.onDisk(() -> Files.newOutputStream(path))), BUFFER_BYTES))) {
                    PartFilter filter = new PartFilter(name);
                    copyParts(zip, expansion, filter, out);
                    filter.finish();
                    return new PlainCopy(path, filter.sawStyles());
                }
            });
        }
    }

    private static void download(String name, ByteRanges bytes, Expansion expansion, FileChannel into)
            throws IOException {
        OutputStream out = toDisk(TemporaryFiles.writer(into));
        for (long offset = 0; offset < bytes.size(); offset += PIECE_BYTES) {
            byte[] piece = bytes.read(offset, (int) Math.min(PIECE_BYTES, bytes.size() - offset));
            if (offset == 0) {
                checkKind(name, HexFormat.of().formatHex(piece, 0, Math.min(2, piece.length)));
            }
            expansion.packed(new ByteArrayInputStream(piece)).transferTo(out);
        }
    }

    private static void checkKind(String name, String start) {
        if (start.equals(OLE_START)) {
            throw new DataException("Cannot read " + name + ": it is encrypted, or in the older .xls format. Save it as"
                    + " .xlsx without a password.");
        } else if (!start.equals(ZIP_START)) {
            throw new DataException("Cannot read " + name + ": it is not a workbook. If it is CSV, name it so.");
        }
    }

    private static void copyParts(ZipFile zip, Expansion expansion, PartFilter filter, ZipOutputStream out)
            throws IOException {
        out.setLevel(Deflater.BEST_SPEED);
        for (ZipArchiveEntry part : Collections.list(zip.getEntries())) {
            String lowerName = part.getName().toLowerCase(Locale.ROOT);
            if (lowerName.endsWith(".xml") || lowerName.endsWith(".rels")) {
                out.putNextEntry(new ZipEntry(part.getName()));
                try (CheckedInputStream in =
                        new CheckedInputStream(expansion.unpacked(zip.getInputStream(part)), new CRC32())) {
                    if (part.getSize() != 0 && filter.copy(in, CloseShieldOutputStream.wrap(out))) {
                        in.transferTo(OutputStream.nullOutputStream());
                        if (in.getChecksum().getValue() != part.getCrc()) {
                            throw new ZipException("the checksum of " + part.getName() + " is wrong");
                        }
                    }
                }
            }
        }
    }

    private static OutputStream toDisk(OutputStream out) {
        return new ProxyOutputStream(out) {
            @Override
            protected void handleIOException(IOException e) {
                throw TemporaryFiles.failure(e);
            }
        };
    }
}
