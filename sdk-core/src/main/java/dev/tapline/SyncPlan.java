package dev.tapline;

import dev.tapline.data.Schema;
import java.util.List;
import java.util.StringJoiner;

/**
 * What a run would do. {@code toString()} is for people to read.
 *
 * @param streams what the target would be sent, after selection and transforms; empty for an outside tap without a catalog
 * @param statements what the target would run to make room for them, such as DDL
 * @param deletions a sentence for each set of rows that the run could delete; empty if it deletes none
 */
public record SyncPlan(List<Schema> streams, List<String> statements, List<String> deletions, List<String> warnings) {
    public SyncPlan {
        streams = List.copyOf(streams);
        statements = List.copyOf(statements);
        deletions = List.copyOf(deletions);
        warnings = List.copyOf(warnings);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner("\n\n");
        if (streams.isEmpty()) {
            text.add("The streams are known only once the tap runs");
        }
        streams.forEach(schema -> text.add(schema.toString()));
        statements.forEach(text::add);
        text.add(
                deletions.isEmpty()
                        ? "The run would delete no row."
                        : "The run could delete:\n  " + String.join("\n  ", deletions));
        warnings.forEach(warning -> text.add("Warning: " + warning));
        return text.toString();
    }
}
