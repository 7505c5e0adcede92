package dev.tapline.singer;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.internal.Limits;
import java.io.Serializable;
import java.util.Optional;

/**
 * How Singer messages are read. These are the settings that Singer targets have, so they can be read from the same
 * config as a target's own.
 *
 * @param validateRecords whether to check records against all of JSON Schema, which needs {@code
 *     com.networknt:json-schema-validator}; types, required fields and keys are always checked
 * @param flatteningDepth how many levels of declared objects become columns named {@code parent__child}; 0 for none
 * @param flattenedNameLimit the length from which such a name is shortened
 * @param metadataColumns whether to add the {@code _sdc_} columns
 * @param batchFiles opens the files that BATCH messages name, other than local ones
 */
public record SingerOptions(
        boolean validateRecords,
        int flatteningDepth,
        int flattenedNameLimit,
        boolean metadataColumns,
        BatchFiles batchFiles)
        implements Serializable {
    private static final int MELTANO_NAME_LIMIT = 255;
    private static final int PIPELINEWISE_NAME_LIMIT = 127;
    private static final int UNSET = -1;

    public SingerOptions {
        if (flatteningDepth < 0 || flatteningDepth > Limits.NESTING) {
            throw new ConfigException("The depth of flattening must be from 0 to " + Limits.NESTING);
        }
    }

    /** Returns the options that leave records as they are. */
    public static SingerOptions defaults() {
        return new SingerOptions(false, 0, MELTANO_NAME_LIMIT, false, BatchFiles.none());
    }

    /** Reads the options, in Meltano's spelling or pipelinewise's, from a config that may hold other settings too. */
    public static SingerOptions read(Settings settings) {
        int meltano = settings.integer("flattening_max_depth", 0, Limits.NESTING, UNSET);
        int pipelinewise = settings.integer("data_flattening_max_level", 0, Limits.NESTING, UNSET);
        if (meltano != UNSET && pipelinewise != UNSET && meltano != pipelinewise) {
            settings.problem("flattening_max_depth", "and data_flattening_max_level mean the same, and must agree");
        }
        int depth = Math.max(meltano, pipelinewise);
        Optional<Boolean> enabled = settings.flag("flattening_enabled");
        if (enabled.orElse(false) && depth == UNSET) {
            settings.problem("flattening_max_depth", "is required with flattening_enabled");
        }
        int nameLimit = pipelinewise == UNSET ? MELTANO_NAME_LIMIT : PIPELINEWISE_NAME_LIMIT;
        boolean metadata = settings.flag("add_metadata_columns").orElse(false);
        return new SingerOptions(
                settings.flag("validate_records").orElse(false),
                enabled.orElse(true) ? Math.max(0, depth) : 0,
                settings.integer("flattening_max_key_length", 1, Integer.MAX_VALUE, nameLimit),
                settings.flag("add_record_metadata").orElse(false) || metadata,
                BatchFiles.none());
    }

    /** Returns options that check records against all of their JSON Schema. Off by default. */
    public SingerOptions withValidation() {
        return new SingerOptions(true, flatteningDepth, flattenedNameLimit, metadataColumns, batchFiles);
    }

    /** Returns options that flatten this many levels; 0 by default. Throws {@link ConfigException} for a depth out of range. */
    public SingerOptions withFlattening(int depth) {
        return new SingerOptions(validateRecords, depth, flattenedNameLimit, metadataColumns, batchFiles);
    }

    /** Returns options that add the {@code _sdc_} columns. Off by default. */
    public SingerOptions withMetadataColumns() {
        return new SingerOptions(validateRecords, flatteningDepth, flattenedNameLimit, true, batchFiles);
    }

    /** Returns options that open remote BATCH files in this way. By default they are refused. */
    public SingerOptions withBatchFiles(BatchFiles files) {
        return new SingerOptions(validateRecords, flatteningDepth, flattenedNameLimit, metadataColumns, files);
    }
}
