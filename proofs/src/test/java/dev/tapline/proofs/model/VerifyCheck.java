package dev.tapline.proofs.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.reconcile.VerifyReport;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Holds verify to the model after a whole read. It finds nothing, except where the promises themselves leave a table unlike its
 * source: with rows that an incremental stream's source has deleted, or that a lost state has had loaded again.
 */
final class VerifyCheck {

    private VerifyCheck() {}

    static void assertFindsOnlyWhatIsTrue(
            VerifyReport.Comparison found, boolean keyed, List<Item> records, List<Item> table) {
        List<Item> source = keyed ? keys(records) : records;
        List<Item> held = keyed ? keys(table) : table;
        // Which of a key's records is its latest is known only where it has one.
        Map<Long, List<Item>> byKey = records.stream().distinct().collect(Collectors.groupingBy(Item::id));
        long mayDiffer = table.stream()
                .filter(row ->
                        keyed && !byKey.getOrDefault(row.id(), List.of(row)).equals(List.of(row)))
                .count();

        assertThat(found.pending()).as("pending in %s", found).isZero();
        assertThat(found.destinationRows()).as("own rows in %s", found).isEqualTo(table.size());
        assertThat(found.missing())
                .as("missing in %s", found)
                .isEqualTo(Item.minus(source, held).size());
        assertThat(found.extra())
                .as("extra in %s", found)
                .isEqualTo(Item.minus(held, source).size());
        assertThat(found.different()).as("different in %s", found).isLessThanOrEqualTo(mayDiffer);
    }

    private static List<Item> keys(List<Item> rows) {
        return rows.stream()
                .map(row -> new Item(row.id(), null, null))
                .distinct()
                .toList();
    }
}
