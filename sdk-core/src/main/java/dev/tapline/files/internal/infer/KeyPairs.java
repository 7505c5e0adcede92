package dev.tapline.files.internal.infer;

import dev.tapline.files.internal.format.Line;
import dev.tapline.files.internal.format.RecordFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Pairs of a JSON file's keys, by position. They are few, however many combinations sparse records have. */
public final class KeyPairs {
    private final List<BitSet> secondsByFirst = new ArrayList<>();

    /** Returns the positions of a record's keys, of which a broken record has none. */
    public static BitSet keysOf(Line line) {
        BitSet keys = new BitSet();
        for (int i = 0; line.fault.isEmpty() && i < line.width(); i++) {
            if (line.cell(i) != null) {
                keys.set(i);
            }
        }
        return keys;
    }

    public static Set<String> names(BitSet keys, RecordFile file) {
        Set<String> names = new LinkedHashSet<>();
        keys.stream().forEach(position -> names.add(file.columns().get(position)));
        return names;
    }

    /** Pairs each of the firsts with each of the seconds, and says whether any pair is new. */
    public boolean add(BitSet firsts, BitSet seconds) {
        boolean added = false;
        for (int first = firsts.nextSetBit(0); first >= 0; first = firsts.nextSetBit(first + 1)) {
            while (secondsByFirst.size() <= first) {
                secondsByFirst.add(new BitSet());
            }
            BitSet paired = secondsByFirst.get(first);
            int before = paired.cardinality();
            paired.or(seconds);
            added |= paired.cardinality() > before;
        }
        return added;
    }
}
