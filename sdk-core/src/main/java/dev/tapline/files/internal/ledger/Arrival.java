package dev.tapline.files.internal.ledger;

import dev.tapline.files.internal.store.FileStore;
import java.util.List;
import java.util.Optional;

/**
 * A file to read, and how it stands to those that were loaded. What follows from that depends on whether its rows reach the
 * target with a key, which only the reader can ask: see {@link ArrivalRules}.
 *
 * @param packedEarlier holds {@link #earlier}, small enough for a plan of very many files
 * @param twin the key of a file beside it that has the same bytes, or empty
 */
public record Arrival(FileStore.Entry file, Kind kind, PackedFiles packedEarlier, String twin) {
    public enum Kind {
        NEW,
        /** It is the earlier file, which is only to be looked at. */
        REVISITED,
        /** It is the earlier file, which the user wants loaded again. */
        RELOADED,
        /** It was loaded before the ledger kept contents. */
        UNEXAMINED,
        /** It starts with the rows of the earlier file, which had its place or its name. */
        GROWN,
        /** It starts with the rows of the earlier file, which has gone and may have been another. */
        OVERLAPPING,
        /** It has taken the earlier file's place, with other rows. */
        CHANGED,
        /** It has taken the earlier file's place, with a header alone. */
        CLEARED,
        /** It has taken an earlier file's place, and cannot be read. */
        DAMAGED,
        /** It has bytes that were loaded, in a place from which others have been loaded. */
        RESTORED,
        /** It has the bytes of the earlier file, which has gone and had another name and time. */
        RENAMED,
        /** As {@link #RENAMED}, and other files have come since the earlier one. */
        RENAMED_LATE,
        /** It has the bytes of the earlier file, which has gone and whose folders gave other values. */
        REPARTITIONED,
        /** It has the bytes of its twin, and is the same file in a second folder. */
        COPIED,
        /** It has the bytes of its twin, which is new too. */
        ALIKE,
        /** It has the bytes of its twin, which has been loaded, and nothing says why. */
        DUPLICATE
    }

    public static Arrival of(FileStore.Entry file, Kind kind, LoadedFile earlier) {
        return new Arrival(file, kind, PackedFiles.of(List.of(earlier)), "");
    }

    public static Arrival fresh(FileStore.Entry file) {
        return beside(file, Kind.NEW, "");
    }

    static Arrival beside(FileStore.Entry file, Kind kind, String twin) {
        return new Arrival(file, kind, PackedFiles.of(List.of()), twin);
    }

    /** Says whether it has taken the earlier file's place, and may lack some of that one's rows. */
    public boolean overwrites() {
        return kind == Kind.CHANGED || kind == Kind.DAMAGED;
    }

    /** Returns the ledger's entry that it may continue. */
    public Optional<LoadedFile> earlier() {
        return packedEarlier.unpack().stream().findFirst();
    }
}
