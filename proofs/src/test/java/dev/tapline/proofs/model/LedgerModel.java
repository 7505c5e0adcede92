package dev.tapline.proofs.model;

import dev.tapline.proofs.model.Delivery.Condition;
import dev.tapline.proofs.model.Reading.Landing;
import dev.tapline.proofs.model.Reading.Part;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Promise 25: which rows of which files a run sends.
 *
 * <p>Only the state knows a file. So the one repeat that is tolerated is that of a table without a key whose state
 * lacks a file that it has loaded: after a reset or a full refresh, or with a lost, older or second state. The
 * state does not know the earlier copy either, which therefore stays when the file is replaced.
 *
 * @param present the files that are there now, oldest first
 * @param landed by name, the versions of each file that were loaded and not replaced, latest first
 * @param forgotten what had landed before a reset, until the next file is read
 */
record LedgerModel(
        Supplier<List<Delivery>> present,
        boolean keyed,
        Map<String, List<Landed>> landed,
        Map<String, List<Landed>> forgotten)
        implements Source.Progress {
    record Landed(Delivery file, Object load) {
        int rows() {
            return file.rows().size();
        }
    }

    LedgerModel forget() {
        return new LedgerModel(present, keyed, Map.of(), forgotten.isEmpty() ? landed : forgotten);
    }

    @Override
    public Reading read(Source.Method method) {
        Map<String, List<Landed>> known = new HashMap<>(method.fullTable() ? Map.of() : landed);
        List<Part> parts = new ArrayList<>();
        Set<Refusal> refusals = EnumSet.noneOf(Refusal.class);
        boolean passedOver = false;
        boolean anyTable = false;
        boolean anyRead = false;
        for (Delivery file : present.get()) {
            List<Landed> versions = new ArrayList<>(known.getOrDefault(file.name(), List.of()));
            if (file.condition() == Condition.READABLE) {
                anyTable = true;
                anyRead = true;
                send(file, versions, method.option(), refusals).ifPresent(parts::add);
                known.put(file.name(), versions);
            } else {
                // A file of no bytes is taken for an upload in progress only if it is known to have had rows.
                boolean waits = file.condition() == Condition.DAMAGED
                        || overwritesRows(file, landed.getOrDefault(file.name(), List.of()))
                        || overwritesRows(file, forgotten.getOrDefault(file.name(), List.of()));
                passedOver |= waits;
                anyRead |= !waits;
                if (asks(method.option()) && overwritesRows(file, versions)) {
                    refusals.add(Refusal.PERHAPS_A_CHANGED_FILE);
                }
            }
        }
        if (!anyTable && known.isEmpty()) {
            refusals.add(Refusal.NO_FILE);
        }
        long rows = parts.stream().mapToLong(part -> part.rows().size()).sum();
        return new Reading(
                parts,
                rows,
                anyTable && !passedOver,
                refusals,
                new LedgerModel(present, keyed, known, anyRead ? Map.of() : forgotten));
    }

    /** Returns what a file sends, and makes it the latest of its versions. */
    private Optional<Part> send(Delivery file, List<Landed> versions, String option, Set<Refusal> refusals) {
        // With a key, a later version has overwritten the rows of the earlier ones.
        Optional<Landed> start = versions.stream()
                .limit(keyed ? 1 : versions.size())
                .filter(version -> version.rows() > 0 && file.continues(version.file()))
                .max(Comparator.comparing(Landed::rows));
        List<Item> rows = file.rows();
        Part part = new Part(new Object(), rows, file.hasNote(), Landing.APPEND);
        if (start.isPresent()) {
            versions.remove(start.get());
            List<Item> added = rows.subList(start.get().rows(), rows.size());
            part = new Part(start.get().load(), added, file.hasNote(), Landing.APPEND);
        } else if (overwritesRows(file, versions) && option.equals(FolderSource.REPLACE)) {
            part = new Part(versions.remove(0).load(), rows, file.hasNote(), Landing.REPLACE);
        } else if (overwritesRows(file, versions)) {
            if (asks(option)) {
                refusals.add(rows.isEmpty() ? Refusal.PERHAPS_A_CHANGED_FILE : Refusal.CHANGED_FILE);
            }
            if (rows.isEmpty()) {
                return Optional.empty();
            }
        }
        versions.add(0, new Landed(file, part.load()));
        return Optional.of(part);
    }

    private boolean asks(String option) {
        return !keyed && option.equals(FolderSource.ASK);
    }

    /** A file that has both moved and changed overwrites nothing: it cannot be told from a new one. */
    private static boolean overwritesRows(Delivery file, List<Landed> versions) {
        return !versions.isEmpty()
                && versions.get(0).rows() > 0
                && file.sharesAPlaceWith(versions.get(0).file());
    }
}
