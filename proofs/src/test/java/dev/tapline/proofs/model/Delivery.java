package dev.tapline.proofs.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A CSV file of a {@link FolderSource} at one time. All its copies have the same name, bytes and modification time.
 *
 * @param folders where its copies are; none while it is absent
 * @param rows what it holds whenever it is readable
 */
record Delivery(String name, Set<String> folders, boolean hasNote, List<Item> rows, Condition condition, int minute) {
    enum Condition {
        READABLE,
        ZERO_BYTES,
        DAMAGED
    }

    /** Says whether this is an earlier version, with or without more rows after it. */
    boolean continues(Delivery earlier) {
        return hasNote == earlier.hasNote
                && rows.size() >= earlier.rows.size()
                && rows.subList(0, earlier.rows.size()).equals(earlier.rows);
    }

    boolean sharesAPlaceWith(Delivery other) {
        return !Collections.disjoint(folders, other.folders);
    }

    Delivery in(Set<String> others) {
        return new Delivery(name, others, hasNote, rows, condition, minute);
    }

    byte[] bytes() {
        String text = rows.stream()
                .map(row ->
                        row.id() + "," + row.tick() + (hasNote ? "," + Objects.toString(row.note(), "") : "") + "\n")
                .collect(Collectors.joining("", hasNote ? "id,tick,note\n" : "id,tick\n", ""));
        byte[] bytes = text.getBytes(UTF_8);
        if (condition == Condition.DAMAGED) {
            bytes[bytes.length - 2] = (byte) 0xFF;
        }
        return condition == Condition.ZERO_BYTES ? new byte[0] : bytes;
    }

    @Override
    public String toString() {
        String content = condition == Condition.READABLE
                ? Item.show(rows) + (hasNote ? "" : " without the column note")
                : condition.toString();
        return folders.isEmpty()
                ? name
                : folders.stream().sorted().map(folder -> folder + name).collect(Collectors.joining(" and ")) + " "
                        + content;
    }
}
