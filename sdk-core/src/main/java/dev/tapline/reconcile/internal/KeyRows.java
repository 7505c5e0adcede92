package dev.tapline.reconcile.internal;

import dev.tapline.reconcile.internal.Fingerprint.Side;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** All the rows of one key on both sides, or without a key all the copies of one row, and what is wrong with them. */
final class KeyRows {

    /** What is wrong, and what would mend it: removing the located rows, and then sending some that were kept. */
    static final class Verdict {
        long missing;
        long extra;
        long different;
        final BitSet columns = new BitSet();
        final Set<String> locators = new LinkedHashSet<>();
        long located;
        final List<Long> send = new ArrayList<>();

        private void remove(Copies held) {
            locators.addAll(held.locators);
            located += held.count;
        }
    }

    private record Values(Side side, long digest, int cells) {}

    /** The equal rows of one side. */
    private static final class Copies {
        Fingerprint last;
        long count;
        final Set<String> locators = new HashSet<>(0);
        final NavigableMap<Long, Long> keptByOrder = new TreeMap<>();

        Copies(Fingerprint first) {
            this.last = first;
        }
    }

    private final boolean upserts;
    private final LongPredicate mayBeEarlier;
    private final Map<Values, Copies> copies = new HashMap<>(4);

    /**
     * Starts with no rows.
     *
     * @param upserts whether the destination keeps only one row of a key
     * @param mayBeEarlier whether the record at a place in the order may have been loaded before those ahead of it
     */
    KeyRows(boolean upserts, LongPredicate mayBeEarlier) {
        this.mayBeEarlier = mayBeEarlier;
        this.upserts = upserts;
    }

    void add(Fingerprint row) {
        // Only an upsert tells an absent value from a null.
        Copies alike = copies.computeIfAbsent(
                new Values(row.side(), row.digest(), upserts ? Arrays.hashCode(row.cells()) : 0),
                values -> new Copies(row));
        alike.count++;
        alike.last = row.order() > alike.last.order() ? row : alike.last;
        if (!row.locator().isEmpty()) {
            alike.locators.add(row.locator());
        } else if (row.kept() >= 0) {
            alike.keptByOrder.put(row.order(), row.kept());
        }
    }

    /** Returns a row to name in an example: the source's, if it has one. */
    Fingerprint example() {
        List<Copies> source = of(Side.SOURCE, Side.DELETE);
        return lastOf(source.isEmpty() ? of(Side.DESTINATION) : source).last;
    }

    Verdict judge() {
        return upserts ? judgeUpserted() : judgeAppended();
    }

    private Verdict judgeUpserted() {
        Verdict verdict = new Verdict();
        if (!of(Side.PENDING).isEmpty()) {
            return verdict;
        }
        List<Copies> records = notOvertaken(of(Side.SOURCE, Side.DELETE));
        for (int i = records.size() - 1; i >= 0; i--) {
            if (records.get(i).last.side() == Side.DELETE) {
                records = records.subList(i + 1, records.size());
                break;
            }
        }
        List<Copies> held = of(Side.DESTINATION);
        long rows = held.stream().mapToLong(alike -> alike.count).sum();
        verdict.extra = records.isEmpty() ? rows : Math.max(0, rows - 1);
        if (!records.isEmpty() && rows == 0) {
            verdict.missing = of(Side.OTHER_SOURCE).isEmpty() ? 1 : 0;
        } else if (!records.isEmpty()) {
            verdict.columns.or(leastDifferences(records, held));
            for (int end = records.size() - 1;
                    end > 0
                            && !verdict.columns.isEmpty()
                            && mayBeEarlier.test(records.get(end).last.order());
                    end--) {
                if (leastDifferences(records.subList(0, end), held).isEmpty()) {
                    records = records.subList(0, end);
                    verdict.columns.clear();
                }
            }
            verdict.different = verdict.columns.isEmpty() ? 0 : 1;
        }
        // Under newest_by, no record would overwrite such a row.
        Fingerprint last = records.isEmpty() ? null : lastOf(records).last;
        if (verdict.extra > 0
                || (last != null
                        && verdict.different > 0
                        && held.stream().anyMatch(row -> last.isOlderThan(row.last)))) {
            held.forEach(verdict::remove);
        }
        if (verdict.missing + verdict.extra + verdict.different > 0) {
            records.forEach(alike -> verdict.send.add(alike.last.kept()));
        }
        return verdict;
    }

    /** A table that only adds rows keeps the earlier versions of a key that the source still has. */
    private Verdict judgeAppended() {
        Verdict verdict = new Verdict();
        List<Copies> records = of(Side.SOURCE);
        List<Copies> earlier = of(Side.DESTINATION).stream()
                .filter(held -> like(held, Side.SOURCE) == null)
                .toList();
        if (records.isEmpty() && of(Side.PENDING, Side.DELETE).isEmpty()) {
            earlier.forEach(held -> {
                verdict.extra += held.count;
                verdict.remove(held);
            });
        }
        for (Copies wanted : records) {
            Copies pending = like(wanted, Side.PENDING);
            Copies held = like(wanted, Side.DESTINATION);
            long due = Math.max(0, wanted.count - (pending == null ? 0 : pending.count));
            long present = held == null ? 0 : held.count;
            if (present >= due && present <= wanted.count) {
                continue;
            }
            verdict.extra += Math.max(0, present - wanted.count);
            if (present == 0 && !earlier.isEmpty()) {
                verdict.different += due;
                verdict.columns.or(differences(wanted.last.cells(), lastOf(earlier).last));
            } else {
                verdict.missing += Math.max(0, due - present);
            }
            // Equal rows may have other tags, so all the copies are loaded anew where they can be.
            boolean anew = held != null && !held.locators.isEmpty();
            if (held != null && anew) {
                verdict.remove(held);
            }
            wanted.keptByOrder.values().stream()
                    .limit(due)
                    .skip(anew ? 0 : present)
                    .forEach(verdict.send::add);
        }
        return verdict;
    }

    private @Nullable Copies like(Copies rows, Side side) {
        return copies.get(new Values(side, rows.last.digest(), 0));
    }

    /** Returns the copies of some sides, in the order in which each last came. */
    private List<Copies> of(Side... sides) {
        List<Side> wanted = List.of(sides);
        List<Copies> found = new ArrayList<>(copies.values());
        found.removeIf(alike -> !wanted.contains(alike.last.side()));
        found.sort(Comparator.comparingLong(alike -> alike.last.order()));
        return found;
    }

    /** Leaves out the records that come after a newer one, which an upsert by {@code newest_by} skips. */
    private static List<Copies> notOvertaken(List<Copies> records) {
        List<Copies> applied = new ArrayList<>();
        Fingerprint newest = null;
        for (Copies alike : records) {
            if (newest == null || !alike.last.isOlderThan(newest)) {
                applied.add(alike);
                newest = alike.last.recency().isEmpty() ? newest : alike.last;
            }
        }
        return applied;
    }

    private static Copies lastOf(List<Copies> rows) {
        return rows.get(rows.size() - 1);
    }

    /** Each record leaves alone the columns that it lacks. */
    private static int[] upserted(List<Copies> records) {
        int[] cells = new int
                [records.stream()
                        .mapToInt(alike -> alike.last.cells().length)
                        .max()
                        .orElse(0)];
        for (Copies alike : records) {
            Arrays.setAll(cells, i -> alike.last.cell(i) == Fingerprint.ABSENT ? cells[i] : alike.last.cell(i));
        }
        return cells;
    }

    private static BitSet leastDifferences(List<Copies> records, List<Copies> held) {
        int[] expected = upserted(records);
        return held.stream()
                .map(alike -> differences(expected, alike.last))
                .min(Comparator.comparing(BitSet::cardinality))
                .orElseThrow();
    }

    private static BitSet differences(int[] expected, Fingerprint held) {
        BitSet columns = new BitSet();
        for (int i = 0; i < expected.length; i++) {
            columns.set(i, expected[i] != Fingerprint.ABSENT && expected[i] != held.cell(i));
        }
        return columns;
    }
}
