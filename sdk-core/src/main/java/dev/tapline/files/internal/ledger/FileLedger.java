package dev.tapline.files.internal.ledger;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Times;
import dev.tapline.files.internal.format.ContentDigest;
import dev.tapline.files.internal.infer.ColumnSets;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.files.internal.ledger.LoadedFile.Flag;
import dev.tapline.files.internal.store.Checksum;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.stored.StoredFormat;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A file stream's bookmark: the files whose rows the table has, in the order in which they were loaded, and their
 * columns. A file that has gone is never forgotten, since it may come back.
 */
public final class FileLedger {
    private static final StoredFormat FORMAT = new StoredFormat("file ledger", 3);
    private static final String LEDGER = "ledger";
    private static final String FORMAT_1_FILES = "format_1_files";
    private static final String FORGOTTEN = "forgotten";
    private static final String WITH_BAD_RECORDS = "with_bad_records";
    private static final String OVERWRITTEN = "overwritten";
    private static final String INTERLEAVED = "interleaved";
    private static final String NEWEST = "newest";
    private static final String TAP_S3_TIME = "last_modified";
    private static final String TAP_S3_CSV_TIME = "modified_since";

    private final TableConfig table;
    private final Map<Long, LoadedFile> filesById = new LinkedHashMap<>();
    private final Map<Long, LoadedFile> filesByPlace = new HashMap<>();
    private final Map<String, ColumnType> types = new LinkedHashMap<>();
    private final Set<String> forgotten = new HashSet<>();
    private final Set<Long> withBadRecords = new HashSet<>();
    private final Set<Long> overwritten = new HashSet<>();
    private final Set<Long> interleaved = new HashSet<>();
    private final Map<String, Set<Long>> idsByNote =
            new TreeMap<>(Map.of(WITH_BAD_RECORDS, withBadRecords, OVERWRITTEN, overwritten, INTERLEAVED, interleaved));
    private long lastLoaded;
    private ColumnSets columnSets = ColumnSets.NONE;
    private Format1Files format1 = new Format1Files(Json.object());
    private Optional<NewestFile> newest = Optional.empty();
    private Json.Obj bookmark;

    public FileLedger(TableConfig table, Json.Obj bookmark) {
        this.table = table;
        this.bookmark = bookmark;
        try {
            bookmark.find(LEDGER).map(FORMAT::open).ifPresent(this::restore);
        } catch (DataException | IllegalArgumentException e) {
            throw damaged(String.valueOf(e.getMessage()), e);
        }
    }

    /**
     * Returns a bookmark from which every file is read. It keeps, as far as they can be read, the committed types and the
     * places that had rows, by which the next read can tell whether it is whole.
     */
    public static Json.Obj forget(Json.Obj bookmark) {
        try {
            return bookmark.find(LEDGER)
                    .map(FORMAT::open)
                    .filter(ledger -> !typesOf(ledger).isEmpty())
                    .map(ledger -> Json.object()
                            .with(LEDGER, stored(typesOf(ledger), List.of()).with(FORGOTTEN, placesWithRows(ledger))))
                    .orElse(Json.object());
        } catch (DataException | IllegalArgumentException damaged) {
            return Json.object();
        }
    }

    /** Returns a bookmark for people to read, with a count and the newest file in place of its ledger, if it has a sound one. */
    public static Json.Obj summary(Json.Obj bookmark) {
        try {
            return bookmark.find(LEDGER)
                    .map(FORMAT::open)
                    .map(ledger -> {
                        Json.Obj counted = bookmark.without(LEDGER).with("files", count(ledger));
                        return newestOf(ledger)
                                .map(file -> counted.with("newest file", file.key())
                                        .with(
                                                "modified",
                                                Times.format(file.modified().truncatedTo(ChronoUnit.SECONDS))))
                                .orElse(counted);
                    })
                    .orElse(bookmark);
        } catch (DataException | ConfigException | IllegalArgumentException notOurs) {
            return bookmark;
        }
    }

    private static long count(Json.Obj ledger) {
        return ledger.get("format").asLong() == 1
                ? new Format1Files(ledger.get("files").asObject()).count()
                : new PackedFiles(ledger.get("files").asTexts()).unpack().size()
                        + new Format1Files(ledger.objectAt(FORMAT_1_FILES)).count();
    }

    private static Optional<NewestFile> newestOf(Json.Obj ledger) {
        try {
            return ledger.find(NEWEST).map(file -> RecordJson.read(file, NewestFile.class));
        } catch (DataException | DateTimeException damaged) {
            return Optional.empty();
        }
    }

    private static List<String> placesWithRows(Json.Obj ledger) {
        if (ledger.find(FORGOTTEN).isPresent()) {
            return ledger.get(FORGOTTEN).asTexts();
        }
        try {
            return new PackedFiles(ledger.get("files").asTexts())
                    .unpack().stream()
                            .filter(file -> file.hasRows() && !file.is(Flag.DISPLACED))
                            .map(file -> placeText(file.listed().place()))
                            .toList();
        } catch (DataException | IllegalArgumentException damagedOrFormat1) {
            return List.of();
        }
    }

    private static String placeText(long place) {
        return Long.toUnsignedString(place, Character.MAX_RADIX);
    }

    /** Says whether a key had rows when the ledger was forgotten, if nothing has been read since. */
    public boolean hasForgotten(FileStore store, String key) {
        return !forgotten.isEmpty() && forgotten.contains(placeText(ListingDigest.placeOf(store, key)));
    }

    /** Says whether a loaded file with rows was last seen under a key. It errs on the side of rows. */
    public boolean hasRowsAt(FileStore store, String key) {
        return at(ListingDigest.placeOf(store, key))
                .map(LoadedFile::hasRows)
                .orElseGet(() -> !format1.versions(table, key).isEmpty());
    }

    /**
     * Returns the test for files that another tap has read, if the bookmark is still that tap's. tap-s3 saves a time
     * after its last file, and tap-s3-csv the time of that file.
     */
    public Optional<Predicate<FileStore.Entry>> imported() {
        return time(TAP_S3_TIME)
                .or(() -> time(TAP_S3_CSV_TIME).map(last -> last.plusNanos(1)))
                .map(floor -> file -> file.modified().isBefore(floor));
    }

    public List<LoadedFile> files() {
        return List.copyOf(filesById.values());
    }

    /** Returns the ETags that a folder's files had when they were last stamped. */
    public Map<Long, String> etagsByStamp() {
        Map<Long, String> etags = new HashMap<>();
        for (LoadedFile file : filesByPlace.values()) {
            file.content()
                    .map(content -> Checksum.etag(content.checksum()))
                    .filter(etag -> file.listed().stamp() != 0 && file.listed().hasEtag(etag))
                    .ifPresent(etag -> etags.put(file.listed().stamp(), etag));
        }
        return etags;
    }

    /** Returns the file that was last seen in a {@linkplain Listed#place place}. */
    public Optional<LoadedFile> at(long place) {
        return Optional.ofNullable(filesByPlace.get(place));
    }

    public boolean hadBadRecords(LoadedFile file) {
        return withBadRecords.contains(file.id());
    }

    /** Says whether a file has taken the place of an earlier version whose rows were kept, and was not said to correct it. */
    boolean wasOverwritten(LoadedFile file) {
        return overwritten.contains(file.id()) && !correctsFiles();
    }

    /** Says whether the user has said that a changed file is a correction, and not a new delivery. */
    boolean correctsFiles() {
        return table.onChangedFile() == TableConfig.OnChangedFile.REPLACE;
    }

    /** Says whether other files were upserted between a file's earlier and its later rows. */
    public boolean isInterleaved(LoadedFile file) {
        return interleaved.contains(file.id());
    }

    public Format1Files format1() {
        return format1;
    }

    /** Returns the types under which rows have been committed. */
    public Map<String, ColumnType> types() {
        return types;
    }

    public ColumnSets columnSets() {
        return columnSets;
    }

    public void apply(FileMark mark) {
        if (mark instanceof FileMark.Read read) {
            read.file().unpack().forEach(file -> put(file, read.sent()));
            if (read.rejects()) {
                read.file().unpack().forEach(file -> withBadRecords.add(file.id()));
            }
            columnSets = columnSets.and(read.columns());
            newest = Optional.of(newest.orElse(read.named()).orLater(read.named()));
            read.types().forEach((column, type) -> types.merge(column, type, ColumnType::widen));
        } else if (mark instanceof FileMark.ReadFurther further) {
            LoadedFile part = further.read().file().unpack().get(0);
            ContentDigest before =
                    requireNonNull(filesById.get(part.id())).content().orElseThrow();
            apply(further.read());
            put(part.holding(part.content().map(next -> before.and(next, further.digested()))), true);
        } else if (mark instanceof FileMark.Recognized recognized) {
            recognized.files().unpack().forEach(file -> put(file, false));
            format1.forget(recognized.adopted());
            if (recognized.endsImport()) {
                bookmark = bookmark.without(TAP_S3_TIME).without(TAP_S3_CSV_TIME);
            }
        } else if (mark instanceof FileMark.Reloading reloading) {
            withBadRecords.remove(reloading.id());
        } else if (mark instanceof FileMark.Overwriting overwriting) {
            overwritten.add(overwriting.id());
            interleaved.remove(overwriting.id());
        } else if (mark instanceof FileMark.Continuing continuing) {
            if (continuing.id() != lastLoaded) {
                interleaved.add(continuing.id());
            }
        } else if (mark instanceof FileMark.ToText toText) {
            // A checkpoint may have committed the column while the reader took it for new. Its next reading is then
            // refused.
            toText.columns().stream()
                    .filter(column -> table.types().widensToText() || !types.containsKey(column))
                    .forEach(column -> types.put(column, ColumnType.TEXT));
        } else {
            filesById.clear();
            filesByPlace.clear();
            newest = Optional.empty();
            format1 = new Format1Files(Json.object());
        }
    }

    public Json.Obj toBookmark() {
        Json.Obj ledger = stored(types, files()).with("column_sets", columnSets.toJson());
        for (Map.Entry<String, Set<Long>> note : idsByNote.entrySet()) {
            List<String> tags = filesById.values().stream()
                    .filter(file -> note.getValue().contains(file.id()))
                    .map(LoadedFile::tag)
                    .toList();
            ledger = tags.isEmpty() ? ledger : ledger.with(note.getKey(), tags);
        }
        ledger = newest.isPresent() ? ledger.with(NEWEST, RecordJson.write(newest.get())) : ledger;
        return bookmark.with(LEDGER, format1.isEmpty() ? ledger : ledger.with(FORMAT_1_FILES, format1.toJson()));
    }

    private void put(LoadedFile file, boolean latest) {
        LoadedFile before = latest ? filesById.remove(file.id()) : filesById.get(file.id());
        if (before != null) {
            filesByPlace.remove(before.listed().place(), before);
        }
        filesById.put(file.id(), file);
        if (latest && file.hasRows() && !file.is(Flag.COPY)) {
            lastLoaded = file.id();
        }
        LoadedFile displaced =
                file.is(Flag.DISPLACED) ? null : filesByPlace.put(file.listed().place(), file);
        if (displaced != null && displaced.hasRows() && !displaced.is(Flag.COPY)) {
            filesById.put(displaced.id(), displaced.with(Flag.DISPLACED, true));
        } else if (displaced != null) {
            filesById.remove(displaced.id());
        }
    }

    private void restore(Json.Obj ledger) {
        if (ledger.get("format").asLong() == 1) {
            format1 = new Format1Files(ledger.get("files").asObject());
        } else {
            new PackedFiles(ledger.get("files").asTexts()).unpack().forEach(file -> put(file, true));
            format1 = new Format1Files(ledger.objectAt(FORMAT_1_FILES));
            columnSets = ColumnSets.fromJson(ledger.objectAt("column_sets"));
            idsByNote.forEach((note, ids) ->
                    ledger.listAt(note).forEach(tag -> ids.add(HexFormat.fromHexDigitsToLong(tag.asText()))));
            ledger.listAt(FORGOTTEN).forEach(place -> forgotten.add(place.asText()));
        }
        types.putAll(typesOf(ledger));
        newest = newestOf(ledger);
    }

    private static Json.Obj stored(Map<String, ColumnType> types, List<LoadedFile> files) {
        return FORMAT.stamp()
                .with("columns", ColumnType.toJson(types))
                .with("files", PackedFiles.of(files).texts());
    }

    private static Map<String, ColumnType> typesOf(Json.Obj ledger) {
        try {
            return ColumnType.fromJson(ledger.get("columns").asObject());
        } catch (ConfigException e) {
            throw new DataException("a column's type is unknown", e);
        }
    }

    private Optional<Instant> time(String key) {
        return bookmark.textAt(key)
                .map(text -> Optional.ofNullable(Times.timestamp(text))
                        .orElseThrow(() -> damaged(text + " is not a time", null)));
    }

    private DataException damaged(String fault, @Nullable Throwable cause) {
        return new DataException(
                "The state's bookmark of stream " + table.stream() + " is damaged: " + fault
                        + ". Restore the state from a backup, or forget the bookmark with Sync.reset, after which every"
                        + " file is read again.",
                cause);
    }
}
