package dev.tapline.files.internal.ledger;

import dev.tapline.data.DataException;
import dev.tapline.files.internal.format.ContentDigest;
import dev.tapline.files.internal.ledger.LoadedFile.Flag;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The stored form of the ledger's entries: about 56 bytes each, in Base64 texts of up to 1,000. */
public record PackedFiles(List<String> texts) {
    private static final int FILES_A_TEXT = 1_000;
    private static final int MOST_BYTES = 104;
    // The low four bits of an entry's first byte are its flags.
    private static final int HAS_MOVED = 1 << 4;
    private static final int HAS_CONTENT = 1 << 5;
    private static final int HAS_TABLE = 1 << 6;
    private static final int ENDS_IN_TOTALS = 1 << 7;
    // No entry starts so. The partition and the columns left out follow, and then the entry that they belong to.
    private static final byte PREFIX = (byte) ENDS_IN_TOTALS;
    // Nor so. The stamp follows, and then the entry or its prefix.
    private static final byte STAMPED = PREFIX + 1;

    public static PackedFiles of(List<LoadedFile> files) {
        List<String> texts = new ArrayList<>();
        for (int start = 0; start < files.size(); start += FILES_A_TEXT) {
            List<LoadedFile> some = files.subList(start, Math.min(files.size(), start + FILES_A_TEXT));
            ByteBuffer bytes = ByteBuffer.allocate(some.stream()
                    .mapToInt(file -> MOST_BYTES + leftOut(file).length)
                    .sum());
            some.forEach(file -> write(file, bytes));
            texts.add(Base64.getUrlEncoder().encodeToString(Arrays.copyOf(bytes.array(), bytes.position())));
        }
        return new PackedFiles(texts);
    }

    List<LoadedFile> unpack() {
        List<LoadedFile> files = new ArrayList<>();
        try {
            for (String text : texts) {
                ByteBuffer bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
                while (bytes.hasRemaining()) {
                    files.add(read(bytes));
                }
            }
        } catch (BufferUnderflowException e) {
            throw new DataException("its list of files is cut short", e);
        }
        return files;
    }

    private static void write(LoadedFile file, ByteBuffer bytes) {
        ListingDigest listed = file.listed();
        byte[] leftOut = leftOut(file);
        if (listed.stamp() != 0) {
            bytes.put(STAMPED).putLong(listed.stamp());
        }
        if (listed.partition() != Partitions.NONE || leftOut.length > 0) {
            bytes.put(PREFIX)
                    .putInt(listed.partition())
                    .putShort((short) leftOut.length)
                    .put(leftOut);
        }
        boolean moved = file.loadedFrom() != listed.place();
        int bits = (moved ? HAS_MOVED : 0)
                | file.content()
                        .map(content -> HAS_CONTENT
                                | (content.hasTable() ? HAS_TABLE : 0)
                                | (content.endsInTotals() ? ENDS_IN_TOTALS : 0))
                        .orElse(0);
        for (Flag flag : file.flags()) {
            bits |= bit(flag);
        }
        bytes.put((byte) bits).putLong(file.id());
        bytes.putLong(listed.place())
                .putInt(listed.name())
                .putInt(listed.time())
                .putLong(listed.version());
        writeCount(listed.size(), bytes);
        if (moved) {
            bytes.putLong(file.loadedFrom());
        }
        file.content().ifPresent(content -> {
            bytes.putLong(content.checksum());
            writeCount(content.rows(), bytes);
            bytes.putLong(content.rowDigest()).putInt(content.firstRow());
        });
    }

    private static LoadedFile read(ByteBuffer bytes) {
        int bits = bytes.get();
        long stamp = 0;
        if (bits == STAMPED) {
            stamp = bytes.getLong();
            bits = bytes.get();
        }
        int partition = Partitions.NONE;
        byte[] leftOut = {};
        if (bits == PREFIX) {
            partition = bytes.getInt();
            leftOut = new byte[Short.toUnsignedInt(bytes.getShort())];
            bits = bytes.get(leftOut).get();
        }
        return read(bytes, bits, partition, BitSet.valueOf(leftOut), stamp);
    }

    private static byte[] leftOut(LoadedFile file) {
        return file.content().map(content -> content.leftOut().toByteArray()).orElse(new byte[0]);
    }

    private static LoadedFile read(ByteBuffer bytes, int bits, int partition, BitSet leftOut, long stamp) {
        Set<Flag> flags = EnumSet.allOf(Flag.class);
        flags.removeIf(flag -> (bits & bit(flag)) == 0);
        long id = bytes.getLong();
        ListingDigest listed = new ListingDigest(
                bytes.getLong(), bytes.getInt(), bytes.getInt(), bytes.getLong(), readCount(bytes), partition, stamp);
        long loadedFrom = (bits & HAS_MOVED) != 0 ? bytes.getLong() : listed.place();
        Optional<ContentDigest> content = (bits & HAS_CONTENT) == 0
                ? Optional.empty()
                : Optional.of(new ContentDigest(
                        bytes.getLong(),
                        readCount(bytes),
                        bytes.getLong(),
                        bytes.getInt(),
                        (bits & HAS_TABLE) != 0,
                        (bits & ENDS_IN_TOTALS) != 0,
                        leftOut));
        return new LoadedFile(id, listed, loadedFrom, content, flags);
    }

    private static int bit(Flag flag) {
        return switch (flag) {
            case TAGGED -> 1;
            case COPY -> 2;
            case DISPLACED -> 4;
            case UNEXAMINED -> 8;
        };
    }

    /** Writes seven bits a byte, the lowest first. */
    private static void writeCount(long count, ByteBuffer bytes) {
        long rest = count;
        for (; rest >= 0x80; rest >>= 7) {
            bytes.put((byte) (rest | 0x80));
        }
        bytes.put((byte) rest);
    }

    private static long readCount(ByteBuffer bytes) {
        long count = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes.get();
            count |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return count;
            }
        }
    }
}
