package dev.tapline.proofs.model;

import dev.tapline.proofs.model.Delivery.Condition;
import dev.tapline.proofs.model.Reading.Landing;
import dev.tapline.proofs.model.Reading.Part;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Promise 25: which rows of which files a run sends.
 *
 * <p>Only the state knows a file. So the one repeat that is tolerated is that of a table without a key whose state
 * lacks a file that it has loaded: after a reset or a full refresh, or with a lost, older or second state.
 *
 * @param present the files that are there now, oldest first
 * @param landed each file's last loaded version, by name
 */
record LedgerModel(Supplier<List<Delivery>> present, boolean keyed, Map<String, Delivery> landed)
        implements Source.Progress {
    @Override
    public Reading read(Source.Method method) {
        Map<String, Delivery> known = new HashMap<>(method.fullTable() ? Map.of() : landed);
        List<Part> parts = new ArrayList<>();
        Set<Refusal> refusals = EnumSet.noneOf(Refusal.class);
        boolean asks = !keyed && method.option().equals(FolderSource.ASK);
        boolean passedOver = false;
        boolean anyTable = false;
        for (Delivery file : present.get()) {
            Delivery old = known.get(file.name());
            // A file that has both moved and changed cannot be told from a new one.
            boolean overwritten = old != null && file.sharesAPlaceWith(old);
            if (file.condition() != Condition.READABLE) {
                passedOver |= file.condition() == Condition.DAMAGED || hadRowsThere(file);
                if (asks && overwritten) {
                    refusals.add(Refusal.PERHAPS_A_CHANGED_FILE);
                }
                continue;
            }
            anyTable = true;
            List<Item> rows = file.rows();
            Landing landing = Landing.APPEND;
            if (old != null && file.continues(old)) {
                rows = rows.subList(old.rows().size(), rows.size());
            } else if (overwritten && asks) {
                refusals.add(old.rows().isEmpty() ? Refusal.PERHAPS_A_CHANGED_FILE : Refusal.CHANGED_FILE);
            } else if (overwritten && method.option().equals(FolderSource.REPLACE)) {
                landing = Landing.REPLACE;
            }
            parts.add(new Part(file.name(), rows, file.hasNote(), landing));
            known.put(file.name(), file);
        }
        if (!anyTable && known.isEmpty()) {
            refusals.add(Refusal.NO_FILE);
        }
        long rows = parts.stream().mapToLong(part -> part.rows().size()).sum();
        return new Reading(parts, rows, anyTable && !passedOver, refusals, new LedgerModel(present, keyed, known));
    }

    /** A file of no bytes is taken for an upload in progress only if it is known to have had rows. */
    private boolean hadRowsThere(Delivery file) {
        Delivery old = landed.get(file.name());
        return old != null && !old.rows().isEmpty() && file.sharesAPlaceWith(old);
    }
}
