package dev.tapline.files.internal;

import dev.tapline.data.Json;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.files.internal.ledger.Arrival;
import dev.tapline.files.internal.ledger.LoadedFile;
import dev.tapline.files.internal.table.TextPart;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A few consecutive files of one table, and all that reading them needs.
 *
 * @param part what to read of the one file, if other splits read the rest
 * @param findings only a table's first split has any
 * @param last whether this is the table's last split
 */
record FileSplit(Plan plan, List<Arrival> files, Optional<Part> part, Findings findings, boolean last) {
    /**
     * The pieces from {@code first} to before {@code end} of a large file: row groups, or one part of a text.
     *
     * @param id what the file is to be in the ledger, if it is new there
     * @param last whether the file ends with them
     */
    record Part(long id, int first, int end, boolean last, Optional<TextPart> text) {}

    /**
     * What all the splits of one table have in common.
     *
     * @param id tells this plan from others of the same tap
     * @param excluded the columns not to read
     * @param hidesValues whether the catalog keeps any column or nested field from the target
     * @param sampled the types that the catalog gives
     * @param committed the types that earlier runs loaded
     * @param seenTogether the packed {@code ColumnSets} of the sampled files, and of those that earlier runs loaded
     * @param examples one of each sort of file that could stop the run, so that every split stops before its first row
     * @param version the table version, if the run replaces the table
     */
    record Plan(
            String id,
            String table,
            List<String> key,
            List<String> excluded,
            boolean hidesValues,
            Map<String, ColumnType> sampled,
            Map<String, ColumnType> committed,
            Json.Obj seenTogether,
            List<Arrival> examples,
            OptionalLong version) {}

    /**
     * What planning found.
     *
     * @param gaps why the read is not whole
     * @param marks changes to the ledger
     * @param seeksTable whether the split has all the table's files, and so can tell if none has a header or a row
     */
    record Findings(List<String> warnings, List<String> gaps, List<Json> marks, boolean seeksTable) {
        static final Findings NONE = new Findings(List.of(), List.of(), List.of(), false);
    }

    /** Returns a split for each part of the one file, or else this one. */
    List<FileSplit> inParts(List<TextPart> parts) {
        long id = LoadedFile.newId();
        List<FileSplit> splits = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Part part = new Part(id, i, i + 1, i + 1 == parts.size(), Optional.of(parts.get(i)));
            splits.add(new FileSplit(
                    plan, files, Optional.of(part), i == 0 ? findings : Findings.NONE, last && part.last));
        }
        return splits.size() > 1 ? splits : List.of(this);
    }

    static String planId(Json.Obj json) {
        return json.objectAt("plan").get("id").asText();
    }
}
