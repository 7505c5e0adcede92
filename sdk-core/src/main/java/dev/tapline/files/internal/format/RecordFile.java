package dev.tapline.files.internal.format;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One open file of records, or one member of an archive: its column names, its first rows, and then all its rows. */
public abstract class RecordFile implements Closeable {
    public static final int SAMPLE_ROWS = 1_000;
    private static final int LINES_NAMED = 20;

    /** What reading a file may have to tell the user. */
    public enum Note {
        TITLES,
        UNITS,
        REPEATED_HEADER,
        SKIPPED_TOTAL,
        LOADED_TOTAL,
        STRAY_QUOTES,
        TRAILING_SEPARATOR,
        SEPARATORS,
        NAMES,
        NO_RECORD
    }

    private final String name;
    private final List<Line> sample = new ArrayList<>();
    private final Map<Note, String> notes = new EnumMap<>(Note.class);
    private final Map<Note, List<Long>> skippedLines = new EnumMap<>(Note.class);
    private long skipped;
    private long lastLine;
    private @Nullable RowDigest digest;
    private @Nullable Line peeked;
    private int taken;
    private long endLine = Long.MAX_VALUE;
    private Consumer<Predicate<Line>> above = unused -> {};

    protected RecordFile(String name) {
        this.name = name;
    }

    /** Returns the names of the columns seen so far. The list may grow as rows are read. */
    public abstract List<String> columns();

    /** Returns the next record that is not blank, or null at the end. */
    protected abstract @Nullable Line read() throws IOException;

    /** Returns some of the next records before a line, if {@link #read} would hand them all out as they are. */
    CellBlock.@Nullable Run readRun(long beforeLine) throws IOException {
        return null;
    }

    /** Says whether a cell that is null was left out, as against left empty. */
    public boolean omitsCells() {
        return false;
    }

    /** Says whether the file's cells are separated by this character. */
    public boolean isSeparatedBy(char delimiter) {
        return false;
    }

    /** Returns the type that the file itself gives a column, whose cells are then values of that type and never inferred. */
    public Optional<Type> statedType(int position) {
        return Optional.empty();
    }

    @Override
    public void close() throws IOException {}

    /** Skips what was once the last row if it cannot be data even with rows below it, and says whether it did. */
    boolean skipsAsFormerTotal(Line line) {
        return false;
    }

    /** Reads the first rows, and takes the digest to which each row is added as it is handed out. */
    public void start(RowDigest ofFile) throws IOException {
        digest = ofFile;
        SampleBudget budget = new SampleBudget();
        for (Line line; budget.hasRoom() && (line = readNext()) != null; ) {
            sample.add(line);
            budget.spend(line);
        }
    }

    public final String name() {
        return name;
    }

    public final List<Line> sample() {
        return sample;
    }

    /** Returns the next row, starting with those of the sample, or null at the end. */
    public final @Nullable Line next() throws IOException {
        Line line = peeked != null ? peeked : take();
        peeked = null;
        return line;
    }

    /** Takes the next rows together, or returns null if {@link #next} must give the next one. */
    public final CellBlock.@Nullable Run nextRun() throws IOException {
        RowDigest soFar = requireNonNull(digest);
        if (peeked != null || taken == 0 || soFar.rows() == 0 || (lastLine >= endLine && taken == sample.size())) {
            return null;
        }
        CellBlock.Run run = taken < sample.size() ? runOfSample() : readNextRun();
        if (run != null) {
            soFar.add(run);
        }
        return run;
    }

    private CellBlock.@Nullable Run runOfSample() {
        Line first = sample.get(taken);
        int to = first.record;
        for (; first.block != null && taken < sample.size(); taken++, to++) {
            Line line = sample.get(taken);
            if (line.block != first.block
                    || line.record != to
                    || line.width() < columns().size()) {
                break;
            }
        }
        return first.block == null || to == first.record ? null : new CellBlock.Run(first.block, first.record, to);
    }

    private CellBlock.@Nullable Run readNextRun() throws IOException {
        try {
            CellBlock.Run run = readRun(endLine);
            lastLine = run == null ? lastLine : run.block().lineNumber(run.to() - 1);
            return run;
        } catch (RuntimeException e) {
            throw unexpectedBelow(e);
        }
    }

    public boolean hasRows() {
        return !sample.isEmpty();
    }

    /** Moves past so many rows, which count towards the digest, and says whether there were as many. */
    public boolean passOver(long rows) throws IOException {
        long left = rows;
        while (left > 0 && next() != null) {
            left--;
        }
        return left <= 0;
    }

    /** Moves past the rows that an earlier version of the file had, and past its totals if they cannot be data. */
    public void skip(ContentDigest earlier) throws IOException {
        RowDigest soFar = requireNonNull(digest);
        boolean more = true;
        while (more && soFar.rows() < earlier.rows()) {
            more = take() != null;
        }
        if (more && earlier.endsInTotals() && soFar.rows() == earlier.rows()) {
            Line line = take();
            peeked = line == null || skipsAsFormerTotal(line) ? null : line;
        }
    }

    /** Leaves the rows from a line on, and what there is to say of them, to another reader. */
    public final void endBefore(long line) {
        endLine = line;
    }

    /** Fails if the next reader starts between the starts of two successive records, and so within one. */
    final void checkEnd(long line, long nextLine) {
        if (line < endLine && endLine < nextLine) {
            throw new IllegalStateException("A part starts in the middle of a record");
        }
    }

    /** Leaves all that has been read to another reader, whose rows a function can show. */
    final void leaveStart(Consumer<Predicate<Line>> rowsAbove) {
        above = rowsAbove;
        taken = sample.size();
        skipped = 0;
        notes.clear();
        skippedLines.clear();
    }

    /** Shows the rows above those of this reader, from the top and some perhaps twice, while the test says to go on. */
    public final void showAbove(Predicate<Line> goesOn) {
        above.accept(goesOn);
    }

    private @Nullable Line take() throws IOException {
        RowDigest soFar = requireNonNull(digest);
        if (taken == 0 && !sample.isEmpty() && !omitsCells()) {
            soFar.addHeader(columns());
        }
        Line line = taken < sample.size() ? sample.get(taken++) : readNext();
        if (line != null) {
            soFar.add(line);
        }
        return line;
    }

    private @Nullable Line readNext() throws IOException {
        try {
            Line line = read();
            lastLine = line == null ? lastLine : line.number;
            return lastLine < endLine ? line : null;
        } catch (RuntimeException e) {
            throw unexpectedBelow(e);
        }
    }

    private RuntimeException unexpectedBelow(RuntimeException fault) {
        return unexpected(name, "line " + (lastLine + 1) + " or soon after", fault);
    }

    /** Returns the first warning of each kind about the rows read so far. */
    public final Map<Note, String> notes() {
        Map<Note, String> all = new EnumMap<>(notes);
        skippedLines.forEach((kind, lines) -> {
            String more = lines.stream().skip(1).map(String::valueOf).collect(Collectors.joining(", "));
            if (!more.isEmpty()) {
                all.merge(
                        kind,
                        " (Likewise line(s) " + more + (lines.size() < LINES_NAMED ? ".)" : ", and perhaps more.)"),
                        String::concat);
            }
        });
        return all;
    }

    /** Returns how many of the lines read so far were left out of the rows, other than blanks, comments and the header. */
    public final long skipped() {
        return skipped;
    }

    /** Counts a line that a setting leaves out, and which therefore needs no warning. */
    final void skipAsTold(long line) {
        skipped += line < endLine ? 1 : 0;
    }

    final void skip(Note kind, long line, String text) {
        if (line >= endLine) {
            return;
        }
        skipped++;
        note(kind, line, text);
        List<Long> lines = skippedLines.computeIfAbsent(kind, unused -> new ArrayList<>());
        if (lines.size() < LINES_NAMED) {
            lines.add(line);
        }
    }

    /** Does some work on a line's cells, and names the line if that fails. */
    public final <T> T typing(long line, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw unexpected(line, e);
        }
    }

    /** Returns what to throw for an exception that came of typing a line's cells. */
    public final RuntimeException unexpected(long line, RuntimeException fault) {
        return unexpected(name, "line " + line, fault);
    }

    /** Names the place of a fault in Tapline itself. The store's failures and a cancellation stay as they are. */
    public static RuntimeException unexpected(String file, String place, RuntimeException fault) {
        if (fault instanceof TaplineException
                || fault instanceof UncheckedIOException
                || fault instanceof CancellationException) {
            return fault;
        }
        // Not a DataException, which sampling and quarantine pass over as a bad file.
        // Its message is left out, since it may quote a value that the user has masked.
        TaplineException named = new TaplineException("Cannot read " + file + ", " + place + ": an unexpected "
                + fault.getClass().getSimpleName() + ". Please report this as a fault in Tapline.");
        named.setStackTrace(fault.getStackTrace());
        return named;
    }

    final void note(Note kind, long line, String text) {
        if (line < endLine) {
            notes.computeIfAbsent(kind, unused -> name + ", line " + line + ": " + text);
        }
    }

    protected final DataException refusal(long line, String reason) {
        return new DataException("Cannot read " + name + ", line " + line + ": " + reason);
    }

    final DataException tooLong(long line) {
        return refusal(
                line, "the record is past the limit of " + Limits.RECORD_SIZE + " characters. Is a quote not closed?");
    }

    final DataException tooWide(long line) {
        return refusal(line, "it is past the limit of " + Limits.COLUMNS + " columns");
    }

    public final void checkColumns(long line, int count) {
        if (count > Limits.COLUMNS) {
            throw tooWide(line);
        }
    }
}
