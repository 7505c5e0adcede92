package dev.tapline.files.internal.ledger;

import dev.tapline.files.internal.format.ContentDigest;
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
public record LoadedFile(
        long id, ListingDigest listed, long loadedFrom, Optional<ContentDigest> content, Set<Flag> flags) {
    private static final SecureRandom IDS = new SecureRandom();

    public enum Flag {
        /** All its rows carry its tag. */
        TAGGED,
        /** It sent nothing, since another file had the same bytes. */
        COPY,
        /** Another file has taken its place. */
        DISPLACED,
        /** It has yet to be read for its content. */
        UNEXAMINED
    }

    public static LoadedFile fresh(ListingDigest listed, Optional<ContentDigest> content) {
        return new LoadedFile(newId(), listed, listed.place(), content, Set.of());
    }

    public static long newId() {
        return IDS.nextLong();
    }

    public String tag() {
        return HexFormat.of().toHexDigits(id);
    }

    public boolean is(Flag flag) {
        return flags.contains(flag);
    }

    /** Errs on the side of rows if the content is unknown. */
    public boolean hasRows() {
        return content.map(known -> known.rows() > 0).orElse(listed.size() > 0);
    }

    public LoadedFile with(Flag flag, boolean set) {
        Set<Flag> changed = EnumSet.noneOf(Flag.class);
        changed.addAll(flags);
        if (set) {
            changed.add(flag);
        } else {
            changed.remove(flag);
        }
        return new LoadedFile(id, listed, loadedFrom, content, changed);
    }

    public LoadedFile seenAs(ListingDigest now) {
        return new LoadedFile(id, now, loadedFrom, content, flags).with(Flag.DISPLACED, false);
    }

    public LoadedFile holding(Optional<ContentDigest> found) {
        return new LoadedFile(id, listed, loadedFrom, found, flags).with(Flag.UNEXAMINED, false);
    }

    /** Returns the entry once rows have been sent from where the file now is. */
    public LoadedFile loaded(boolean tagged) {
        return new LoadedFile(id, listed, listed.place(), content, tagged ? Set.of(Flag.TAGGED) : Set.of());
    }
}
