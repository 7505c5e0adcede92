package dev.tapline.files;

import dev.tapline.data.DataException;
import dev.tapline.data.Expansion;
import dev.tapline.data.Limits;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** One version of a file in a store, and the way from its bytes to its records. */
final class StoredFile {
    private static final int HEAD_CHARS = 256;
    private static final int LEAST_PIECE_BYTES = 1 << 13;
    private static final int MOST_PIECE_BYTES = 1 << 17;

    /** Takes the file's records, or those of one member of it, and says whether to go on to the next member. */
    interface Visitor {
        /** Takes the records; {@code key} is the file's, followed by the member's path if there is one. */
        boolean visit(String key, RecordFile records) throws IOException;
    }

    private final FileTable table;
    private final FileStore store;
    private final FileStore.Entry entry;
    private final List<String> leftOut = new ArrayList<>();
    private final Supplier<InputStream> content;

    StoredFile(FileTable table, FileStore store, FileStore.Entry entry, Supplier<InputStream> content) {
        this.content = content;
        this.table = table;
        this.store = store;
        this.entry = entry;
    }

    /** Opens the file for a visitor. Throws {@link DataException} if it is unreadable, damaged or of another format. */
    void read(Visitor visitor) {
        read(visitor, false);
    }

    /** As {@link #read(Visitor)}; with {@code ahead}, a long file's text is decoded on a second thread. */
    void read(Visitor visitor, boolean ahead) {
        String name = store.describe(entry.key());
        FileFormat.check(name);
        leftOut.clear();
        Expansion expansion = new Expansion();
        try (InputStream stored = expansion.packed(content.get())) {
            Archives.unpack(
                    name,
                    stored,
                    (member, bytes) -> {
                        String key = member.isEmpty() ? entry.key() : entry.key() + "/" + member;
                        return visit(visitor, key, expansion.unpacked(bytes), ahead);
                    },
                    leftOut::add);
        } catch (IOException e) {
            throw explain(name, e);
        }
    }

    /** Returns the members of a zip archive that the last reading passed over. */
    List<String> leftOut() {
        return leftOut;
    }

    private boolean visit(Visitor visitor, String key, InputStream bytes, boolean ahead) {
        String name = store.describe(key);
        FileFormat.check(name);
        try (Reader text = ahead ? new DecodeAhead(name, decode(bytes)) : decode(bytes)) {
            return visitor.visit(key, open(name, text));
        } catch (IOException e) {
            throw explain(name, e);
        }
    }

    private RecordFile open(String name, Reader source) throws IOException {
        TextWindow text = new TextWindow(source);
        String head = text.peek(HEAD_CHARS);
        if (head.lines().findFirst().orElse("").indexOf('\0') >= 0) {
            throw new CharacterCodingException();
        }
        RecordFile file = switch (FileFormat.of(name, head, table.format())) {
            case CSV -> new CsvFile(name, text, table.csv(), table.naming());
            case JSONL -> new JsonFile(name, text, table.naming());
        };
        file.readSample();
        return file;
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
        return Channels.newReader(new WideChannel(in, piece), charset.newDecoder(), piece);
    }

    // A store reports its own failures unchecked, so these are all faults of the content.
    private DataException explain(String name, IOException cause) {
        String reason;
        if (cause instanceof CharacterCodingException) {
            reason = "it is not " + table.encoding() + " text. If it is text, set the table's encoding, for example to"
                    + " windows-1252. If it is not, leave it out with search_pattern.";
        } else if (cause instanceof Expansion.TooGreat) {
            reason = cause.getMessage();
        } else if (cause instanceof TextWindow.TooLong) {
            reason = "a line is past the limit of " + Limits.RECORD_SIZE + " characters";
        } else {
            reason = "it is cut short or damaged"
                    + (cause instanceof EOFException ? "" : " (" + cause.getMessage() + ")")
                    + ". Replace it with a complete copy.";
        }
        return new DataException("Cannot read " + name + ": " + reason, cause);
    }
}
