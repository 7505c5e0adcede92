package dev.tapline.internal.engine;

import dev.tapline.data.BadRecord;
import dev.tapline.data.DataException;
import dev.tapline.internal.engine.job.BadRecords;
import java.util.ArrayList;
import java.util.List;

/** Keeps one split's bad records on a cluster, until they go to the run's handler with the split's result. */
final class HeldRecords implements BadRecords {
    private static final long MOST_CHARACTERS = 32_000_000;
    private static final int CHARACTERS_A_RECORD = 200;

    private final List<BadRecord> records = new ArrayList<>();
    private long characters;

    @Override
    public synchronized void accept(BadRecord bad, long number) {
        characters += bad.values().toString().length() + CHARACTERS_A_RECORD;
        if (characters > MOST_CHARACTERS) {
            throw new DataException("One split has more bad records than a cluster sends back, which is about "
                    + MOST_CHARACTERS / 1_000_000 + " MB. The next is in " + bad
                    + "\nMend the source, or leave out Sync.on(...).");
        }
        records.add(bad);
    }

    synchronized List<BadRecord> records() {
        return List.copyOf(records);
    }
}
