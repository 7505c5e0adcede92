package dev.tapline.jdbc.internal.write.routing;

import dev.tapline.config.Settings;
import dev.tapline.data.Schema;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What loads may do to rows and columns, for every stream.
 *
 * @param mode null to upsert a stream with a key and append one without
 * @param hardDelete whether a record with {@code _sdc_deleted_at} deletes its row
 * @param skipUpdates whether an upsert only adds new keys
 * @param frozen whether a change to an existing table's columns is refused
 */
public record LoadPolicy(
        @Nullable WriteMode mode, boolean keyRequired, boolean hardDelete, boolean skipUpdates, boolean frozen)
        implements Serializable {

    /** The values of {@code schema_changes}. */
    enum SchemaChanges {
        APPLY,
        FAIL
    }

    public static LoadPolicy read(Settings settings) {
        WriteMode mode = settings.choice("mode", WriteMode.class).orElse(null);
        boolean hardDelete = settings.flag("hard_delete").orElse(false);
        if (hardDelete && mode == WriteMode.APPEND) {
            settings.problem("hard_delete", "cannot find the row to delete in mode append");
        }
        return new LoadPolicy(
                mode,
                settings.flag("primary_key_required").orElse(false) || mode == WriteMode.UPSERT,
                hardDelete,
                settings.flag("skip_updates").orElse(false),
                settings.choice("schema_changes", SchemaChanges.class).orElse(SchemaChanges.APPLY)
                        == SchemaChanges.FAIL);
    }

    public WriteMode modeOrDefault() {
        return mode == null ? WriteMode.UPSERT : mode;
    }

    public boolean keepsOneRowAKey(Schema schema) {
        return !schema.key().isEmpty() && mode != WriteMode.APPEND;
    }
}
