package dev.tapline.files.internal;

import dev.tapline.files.internal.format.Line;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.files.internal.infer.ColumnSets;
import dev.tapline.files.internal.infer.KeyPairs;
import dev.tapline.spi.Output;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Watches one JSON file for a hidden key that comes back under another name. Keys count as seen together only in one
 * record. A record is shown to the run only if it has a key that no earlier one had while it lacked the same hidden key.
 */
final class HiddenKeys {
    private final String stream;
    private final SplitColumns columns;
    private final RecordFile file;
    private final Output out;
    private final Map<String, Integer> positions = new HashMap<>();
    private final List<String> hidden = new ArrayList<>();
    private final KeyPairs together = new KeyPairs();
    private final KeyPairs apart = new KeyPairs();
    private final List<Set<String>> besideHidden = new ArrayList<>();

    HiddenKeys(String stream, SplitColumns columns, RecordFile file, Output out) {
        this.stream = stream;
        this.columns = columns;
        this.file = file;
        this.out = out;
        if (file.omitsCells()) {
            findHidden(columns.known());
            if (hidesAny()) {
                file.sample().forEach(line -> learn(KeyPairs.keysOf(line)));
            }
        }
    }

    /** Throws as {@link Output#checkColumns} does. */
    void check(Line line) {
        if (!file.omitsCells() || !hidesAny()) {
            return;
        }
        BitSet keys = KeyPairs.keysOf(line);
        BitSet missing = hiddenAmong(keys);
        missing.flip(0, hidden.size());
        if (apart.add(missing, keys)) {
            List<Set<String>> seen = new ArrayList<>(columns.seenTogether(file.columns()));
            besideHidden.forEach(record -> seen.add(columns.columnsOfRows(record)));
            // The records that had a hidden key may all have been forgotten.
            hidden.forEach(name -> seen.add(columns.columnsOfRows(List.of(name))));
            out.checkColumns(
                    stream,
                    "line " + line.number + " of " + file.name(),
                    columns.columnsOfRows(KeyPairs.names(keys, file)),
                    seen);
        }
        learn(keys);
    }

    /** Returns the keys of enough records to show each key that has been seen beside a hidden one. */
    ColumnSets seenTogether() {
        return ColumnSets.ofEach(besideHidden);
    }

    private boolean hidesAny() {
        List<String> names = file.columns();
        for (int position = positions.size(); position < names.size(); position++) {
            positions.put(names.get(position), position);
            findHidden(List.of(names.get(position)));
        }
        return !hidden.isEmpty();
    }

    private void findHidden(Collection<String> names) {
        names.stream()
                .filter(name -> out.hides(stream, name) && !hidden.contains(name))
                .filter(name -> !columns.columnsOfRows(List.of()).contains(name))
                .forEach(hidden::add);
    }

    private void learn(BitSet keys) {
        if (together.add(hiddenAmong(keys), keys)) {
            besideHidden.add(KeyPairs.names(keys, file));
        }
    }

    private BitSet hiddenAmong(BitSet keys) {
        BitSet present = new BitSet();
        for (int i = 0; i < hidden.size(); i++) {
            Integer position = positions.get(hidden.get(i));
            present.set(i, position != null && keys.get(position));
        }
        return present;
    }
}
