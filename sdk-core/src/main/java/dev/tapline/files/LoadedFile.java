package dev.tapline.files;

import java.security.SecureRandom;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;

/**
 * The ledger's entry for a file whose rows the table has.
 *
 * @param id is random, and stays the same as the file grows, moves or is replaced
 * @param listed where and in which version it was last seen
 * @param loadedFrom the place from which its rows were last sent
 * @param content is empty if another tap or release loaded it, and it has not been read since
 */
record LoadedFile(long id, Listed listed, long loadedFrom, Optional<Content> content, Set<Flag> flags) {
    private static final SecureRandom IDS = new SecureRandom();

    enum Flag {
        /** All its rows carry its tag. */
        TAGGED,
        /** It sent nothing, since another file had the same bytes. */
        COPY,
        /** Another file has taken its place. */
        DISPLACED,
        /** It has yet to be read for its content. */
        UNEXAMINED
    }

    static LoadedFile fresh(Listed listed, Optional<Content> content) {
        return new LoadedFile(IDS.nextLong(), listed, listed.place(), content, Set.of());
    }

    String tag() {
        return HexFormat.of().toHexDigits(id);
    }

    boolean is(Flag flag) {
        return flags.contains(flag);
    }

    /** Errs on the side of rows if the content is unknown. */
    boolean hasRows() {
        return content.map(known -> known.rows() > 0).orElse(listed.size() > 0);
    }

    LoadedFile with(Flag flag, boolean set) {
        Set<Flag> changed = EnumSet.noneOf(Flag.class);
        changed.addAll(flags);
        if (set) {
            changed.add(flag);
        } else {
            changed.remove(flag);
        }
        return new LoadedFile(id, listed, loadedFrom, content, changed);
    }

    LoadedFile seenAs(Listed now) {
        return new LoadedFile(id, now, loadedFrom, content, flags).with(Flag.DISPLACED, false);
    }

    LoadedFile holding(Optional<Content> found) {
        return new LoadedFile(id, listed, loadedFrom, found, flags).with(Flag.UNEXAMINED, false);
    }

    /** Returns the entry once rows have been sent from where the file now is. */
    LoadedFile loaded(boolean tagged) {
        return new LoadedFile(id, listed, listed.place(), content, tagged ? Set.of(Flag.TAGGED) : Set.of());
    }
}
