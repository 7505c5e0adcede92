package dev.tapline.files.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.DataException;
import dev.tapline.data.internal.Limits;
import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.files.internal.format.ColumnarFile;
import dev.tapline.files.internal.format.ContentDigest;
import dev.tapline.files.internal.format.CsvFile;
import dev.tapline.files.internal.format.InputFormat;
import dev.tapline.files.internal.format.InputFormats;
import dev.tapline.files.internal.format.Line;
import dev.tapline.files.internal.format.ReadAhead;
import dev.tapline.files.internal.format.ReadOptions;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.files.internal.format.RowDigest;
import dev.tapline.files.internal.format.StrictDecoder;
import dev.tapline.files.internal.format.TextWindow;
import dev.tapline.files.internal.infer.ColumnSets;
import dev.tapline.files.internal.store.Checksum;
import dev.tapline.files.internal.store.FetchAhead;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.FolderStore;
import dev.tapline.files.internal.store.RangedBytes;
import dev.tapline.internal.io.Expansion;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** One version of a file in a store, and the way from its bytes to its records. */
public final class StoredFile {
    private static final int HEAD_CHARS = 256;
    private static final int LEAST_PIECE_BYTES = 1 << 13;
    private static final int MOST_PIECE_BYTES = 1 << 17;

    /** Takes the file's records, or those of one member of it, and says whether to go on to the next member. */
    public interface Visitor {
        /** Takes the records; {@code key} is the file's, followed by the member's path if there is one. */
        boolean visit(String key, RecordFile records) throws IOException;
    }

    private record Reading(Visitor visitor, ReadOptions options, boolean ahead) {}

    private final TableConfig table;
    private final FileStore store;
    private final FileStore.Entry entry;
    private final List<String> leftOut = new ArrayList<>();
    private final Supplier<InputStream> content;
    // What the last reading has shown.
    private Checksum checksum = new Checksum();
    private RowDigest digest = new RowDigest();
    private ColumnSets columnSets = ColumnSets.NONE;
    private boolean endsInTotals;
    private @Nullable ColumnarFile columnar;
    private @Nullable TextPart part;

    public StoredFile(TableConfig table, FileStore store, FileStore.Entry entry, Supplier<InputStream> content) {
        this.content = content;
        this.table = table;
        this.store = store;
        this.entry = entry;
    }

    public FileStore.Entry entry() {
        return entry;
    }

    /** Opens the file for a visitor. Throws {@link DataException} if it is unreadable, damaged or of another format. */
    public void read(Visitor visitor) {
        read(visitor, column -> true, false);
    }

    /** As {@link #read(Visitor)}, for the wanted columns; with {@code ahead}, a long text is fetched on a second thread. */
    public void read(Visitor visitor, Predicate<String> wanted, boolean ahead) {
        String name = store.describe(entry.key());
        leftOut.clear();
        checksum = new Checksum();
        digest = new RowDigest();
        columnSets = ColumnSets.NONE;
        columnar = null;
        part = null;
        if (entry.size() == 0) {
            return;
        }
        Reading reading = new Reading(visitor, new ReadOptions(table.csv(), table.naming(), wanted), ahead);
        InputFormat format = InputFormats.of(name, table.format());
        try {
            if (format instanceof InputFormat.Binary binary
                    && !InputFormats.ARCHIVE.matcher(name).find()) {
                readRanges(binary, name, reading);
            } else {
                unpack(name, reading);
            }
        } catch (IOException e) {
            throw explain(name, e);
        }
    }

    /** Reads one part of a text. It learns the header and the sample from the start of the file, as every part does. */
    public void read(TextPart only, Visitor visitor) {
        read((key, records) -> {
            records.endBefore(only.endLine());
            if (only.offset() > 0) {
                Reader rest = new StrictDecoder(new RangedBytes(store, entry, only.offset()), UTF_8, MOST_PIECE_BYTES);
                ((CsvFile) records).jumpTo(new TextWindow(rest), only.line(), test -> showAbove(only.line(), test));
            }
            return visitor.visit(key, records);
        });
        part = only;
    }

    private void showAbove(long line, Predicate<Line> goesOn) {
        new StoredFile(table, store, entry, content).read((key, records) -> {
            records.endBefore(line);
            Line row = records.next();
            while (row != null && goesOn.test(row)) {
                row = records.next();
            }
            return false;
        });
    }

    /** Reads the file for its content alone. */
    public ContentDigest examine(Predicate<String> wanted) {
        read((key, records) -> !records.passOver(Long.MAX_VALUE), wanted, false);
        return content();
    }

    /** Returns what the last reading has shown, which must have gone to the end. */
    public ContentDigest content() {
        return new ContentDigest(
                contentChecksum(),
                digest.rows(),
                digest.value(),
                digest.firstRow(),
                hasTable(),
                endsInTotals,
                columnar == null ? new BitSet() : columnar.leftOut());
    }

    /** Says whether a file's {@link ContentDigest#checksum} stands for its footer and values, as its bytes are not all fetched. */
    public static boolean isKnownByFooter(TableConfig table, FileStore store, FileStore.Entry file) {
        return !(store instanceof FolderStore)
                && file.size() > FetchAhead.SMALL_BYTES
                && Footers.has(table, store, file);
    }

    private long contentChecksum() {
        if (part != null) {
            return part.checksum();
        } else if (checksum.size() == entry.size()) {
            return checksum.getValue();
        } else if (columnar == null) {
            // A decompressor need not read what follows its last frame, and a binary format reads only what it needs.
            return checksum();
        } else if (isKnownByFooter(table, store, entry)) {
            return (columnar.isReadFromStart() ? columnar.footerChecksum() : 0) + digest.value();
        }
        return columnar.isReadFromStart() ? FolderStore.checksum(entry).orElseGet(this::checksum) : 0;
    }

    /** Makes the reading that has just begun leave out some columns, if the file is one that can. */
    public void leaveOut(BitSet positions) {
        if (columnar != null) {
            columnar.leaveOut(positions);
        }
    }

    /** Reads the bytes for their {@link Checksum} alone. */
    public long checksum() {
        Checksum whole = new Checksum();
        try (InputStream bytes = whole.watching(content.get())) {
            bytes.transferTo(OutputStream.nullOutputStream());
            return whole.getValue();
        } catch (IOException e) {
            throw explain(store.describe(entry.key()), e);
        }
    }

    /** Returns the digest of the rows that the last reading has taken so far. */
    public RowDigest digest() {
        return digest;
    }

    /** Returns the columns of the file, or of each of its members, as far as the last reading went. JSON has none. */
    public ColumnSets columnSets() {
        return columnSets;
    }

    public boolean hasTable() {
        return digest.rows() > 0 || !columnSets.sets().isEmpty();
    }

    /** Returns the members of a zip archive that the last reading passed over. */
    public List<String> leftOut() {
        return leftOut;
    }

    private void readRanges(InputFormat.Binary format, String name, Reading reading) throws IOException {
        ByteRanges.Source source = (offset, length) -> store.read(entry, offset, length);
        if (entry.size() <= FetchAhead.SMALL_BYTES) {
            try (InputStream stored = checksum.watching(content.get())) {
                byte[] all = stored.readAllBytes();
                source = (offset, length) -> Arrays.copyOfRange(all, (int) offset, (int) offset + length);
            }
        }
        long size = entry.size() <= FetchAhead.SMALL_BYTES ? checksum.size() : entry.size();
        RecordFile records = format.open(name, new ByteRanges(size, source), reading.options());
        // The members of an archive are read whole, since one set of positions would not serve them all.
        if (records instanceof ColumnarFile file) {
            BitSet unwanted = new BitSet();
            for (int i = 0; i < file.columns().size(); i++) {
                unwanted.set(i, !reading.options().wanted().test(file.columns().get(i)));
            }
            file.leaveOut(unwanted);
            columnar = file;
        }
        visit(reading, entry.key(), records);
    }

    private void unpack(String name, Reading reading) throws IOException {
        Expansion expansion = new Expansion();
        try (InputStream stored = expansion.packed(checksum.watching(content.get()))) {
            Archives.unpack(
                    name,
                    stored,
                    (member, bytes) -> visitMember(
                            reading,
                            member.isEmpty() ? entry.key() : entry.key() + "/" + member,
                            expansion.unpacked(bytes)),
                    leftOut::add);
        }
    }

    private boolean visitMember(Reading reading, String key, InputStream bytes) {
        String name = store.describe(key);
        InputFormat format = InputFormats.of(name, table.format());
        try {
            if (format instanceof InputFormat.Binary binary) {
                try (LocalCopy copy = new LocalCopy()) {
                    return visit(reading, key, binary.open(name, copy.of(bytes), reading.options()));
                }
            }
            try (InputStream source = reading.ahead() ? new ReadAhead(bytes) : CloseShieldInputStream.wrap(bytes)) {
                TextWindow text = new TextWindow(decode(source));
                String head = text.peek(HEAD_CHARS);
                if (head.lines().findFirst().orElse("").indexOf('\0') >= 0) {
                    throw new TextWindow.NotText(1);
                }
                return visit(
                        reading,
                        key,
                        open(InputFormats.ofText(name, head, (InputFormat.Text) format), name, text, reading));
            }
        } catch (IOException e) {
            throw explain(name, e);
        }
    }

    private static RecordFile open(InputFormat.Text format, String name, TextWindow text, Reading reading)
            throws IOException {
        try {
            return format.open(name, text, reading.options());
        } catch (RuntimeException e) {
            throw RecordFile.unexpected(name, "line 1 or soon after", e);
        }
    }

    private boolean visit(Reading reading, String key, RecordFile records) throws IOException {
        try (records) {
            records.start(digest);
            boolean more = reading.visitor().visit(key, records);
            // With field_names, a file that has nothing in it has columns all the same.
            boolean hasColumns = records.hasRows()
                    || table.csv().fieldNames().isEmpty()
                    || table.csv().headerLine() > 0;
            if (hasColumns && !records.omitsCells()) {
                columnSets = columnSets.and(ColumnSets.of(records.columns())
                        .with(FolderColumns.of(table, key).keySet()));
            }
            endsInTotals = records.notes().containsKey(RecordFile.Note.SKIPPED_TOTAL);
            return more;
        }
    }

    private Reader decode(InputStream bytes) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset charset = Charset.forName(in.hasBOM() ? in.getBOMCharsetName() : table.encoding());
        int piece = (int) Math.min(MOST_PIECE_BYTES, LEAST_PIECE_BYTES + entry.size());
        return new StrictDecoder(in, charset, piece);
    }

    // A store reports its own failures unchecked, so these are all faults of the content.
    private DataException explain(String name, IOException cause) {
        String reason;
        String place = name;
        if (cause instanceof TextWindow.NotText wrong) {
            place += ", line " + wrong.line;
            reason = "it is not " + table.encoding() + " text. If it is text, set the table's encoding, for example to"
                    + " windows-1252. If it is Parquet or a workbook, set file_type. If it is neither, leave it out with"
                    + " search_pattern.";
        } else if (cause instanceof Expansion.TooGreat) {
            reason = cause.getMessage();
        } else if (cause instanceof TextWindow.TooLong) {
            reason = "a line is past the limit of " + Limits.RECORD_SIZE + " characters";
        } else {
            reason = "it is cut short or damaged"
                    + (cause instanceof EOFException ? "" : " (" + cause.getMessage() + ")")
                    + ". Replace it with a complete copy.";
        }
        return new DataException("Cannot read " + place + ": " + reason, cause);
    }
}
