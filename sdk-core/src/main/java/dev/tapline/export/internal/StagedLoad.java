package dev.tapline.export.internal;

import dev.tapline.data.Schema;
import java.util.List;

/**
 * The files of one load, while they can still be written anew.
 *
 * @param schema holds the rows of them all
 * @param alike whether each was written in that schema, and {@linkplain OutputFormat.BatchWriter#isUsual in the usual way}
 * @param notesKey a hidden file in the stream's folder, in which a format may leave word for later loads
 */
public record StagedLoad(WritableStore store, List<String> keys, Schema schema, boolean alike, String notesKey) {}
