package dev.tapline.files.internal.table;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.tapline.data.ConfigException;
import dev.tapline.files.internal.format.InputFormats;
import dev.tapline.files.internal.store.KeyFilter;
import dev.tapline.internal.io.Gzip;
import dev.tapline.internal.io.TemporaryFiles;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Unpacks gzip, zstd and zip, which are known by their first bytes. Damage of any kind is an {@link IOException}. */
final class Archives {

    private static final int MAGIC_BYTES = 4;
    private static final int BUFFER = 1 << 16;
    private static final Pattern ZSTD = Pattern.compile("28b52ffd|5.2a4d18");

    /** Takes one unpacked file, and says whether to go on to the next. */
    interface Visitor {
        /** Takes the bytes; {@code member} is the path inside a zip archive, or empty. */
        boolean visit(String member, InputStream bytes) throws IOException;
    }

    private Archives() {}

    /** Visits the file itself, or the members of a zip archive; {@code leftOut} is told of those that are not data. */
    static void unpack(String name, InputStream stored, Visitor visitor, Consumer<String> leftOut) throws IOException {
        InputStream bytes = new BufferedInputStream(stored, BUFFER);
        String magic = magic(bytes);
        if (magic.length() < 2 * MAGIC_BYTES
                && InputFormats.ARCHIVE.matcher(name).find()) {
            throw new EOFException();
        } else if (magic.equals("504b0304") || magic.equals("504b0506")) {
            unzip(bytes, visitor, leftOut);
        } else {
            try (InputStream plain = decompress(bytes)) {
                visitor.visit("", plain);
            }
        }
    }

    static boolean isPacked(InputStream stored) throws IOException {
        String magic = magic(new BufferedInputStream(stored, MAGIC_BYTES));
        return magic.startsWith("504b0")
                || magic.startsWith("1f8b")
                || ZSTD.matcher(magic).matches();
    }

    private static InputStream decompress(InputStream bytes) throws IOException {
        String magic = magic(bytes);
        if (magic.startsWith("1f8b")) {
            return Gzip.reader(bytes);
        } else if (!ZSTD.matcher(magic).matches()) {
            return bytes;
        }
        try {
            return Zstd.open(bytes);
        } catch (NoClassDefFoundError e) {
            throw new ConfigException("To read zstd files, add com.github.luben:zstd-jni to the class path", e);
        }
    }

    /** Goes by the directory at the archive's end, since a stream that is cut between two members looks complete. */
    private static void unzip(InputStream bytes, Visitor visitor, Consumer<String> leftOut) throws IOException {
        Path copy = spool(bytes);
        try (ZipFile zip =
                new ZipFile(copy.toFile(), ZipFile.OPEN_READ | ZipFile.OPEN_DELETE, Charset.forName("IBM437"))) {
            List<? extends ZipEntry> members = zip.stream()
                    .filter(member -> !member.isDirectory() && !KeyFilter.isHidden(member.getName()))
                    .toList();
            boolean hasData = members.stream().anyMatch(member -> InputFormats.namesData(member.getName()));
            if (members.stream().map(ZipEntry::getName).distinct().count() < members.size()) {
                throw new ZipException("two members have the same name");
            }
            for (ZipEntry member : members) {
                if (hasData && !InputFormats.namesData(member.getName())) {
                    leftOut.accept(member.getName());
                } else if (!visit(zip, member, visitor)) {
                    return;
                }
            }
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    private static boolean visit(ZipFile zip, ZipEntry member, Visitor visitor) throws IOException {
        try (CheckedInputStream checked = new CheckedInputStream(zip.getInputStream(member), new CRC32());
                InputStream plain = decompress(new BufferedInputStream(checked, BUFFER))) {
            boolean more = visitor.visit(member.getName(), plain);
            if (checked.read() < 0 && checked.getChecksum().getValue() != member.getCrc()) {
                throw new ZipException("the checksum of " + member.getName() + " is wrong");
            }
            return more;
        }
    }

    private static Path spool(InputStream bytes) throws IOException {
        return TemporaryFiles.named(
                ".zip",
                copy -> TemporaryFiles.onDisk(() -> {
                    try (var out = Files.newOutputStream(copy)) {
                        bytes.transferTo(out);
                        return copy;
                    }
                }));
    }

    private static String magic(InputStream bytes) throws IOException {
        byte[] first = new byte[MAGIC_BYTES];
        bytes.mark(MAGIC_BYTES);
        int count = bytes.readNBytes(first, 0, MAGIC_BYTES);
        bytes.reset();
        return HexFormat.of().formatHex(Arrays.copyOf(first, count));
    }

    /** A class of its own, so that the optional library is looked for only when a file needs it. */
    private static final class Zstd {
        static InputStream open(InputStream bytes) throws IOException {
            return new ZstdInputStreamNoFinalizer(bytes);
        }
    }
}
