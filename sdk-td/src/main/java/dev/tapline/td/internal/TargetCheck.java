package dev.tapline.td.internal;

import dev.tapline.data.Json;
import dev.tapline.spi.Checklist;
import dev.tapline.td.internal.client.Api;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Loads a scratch table in the target's database, in the target's mode. */
final class TargetCheck {
    private TargetCheck() {}

    static void run(Checklist checklist, Api api, TargetSettings config) {
        String database = config.load().database();
        String table = checklist.scratchName();
        String needs = "a master key whose user may create, import into and delete tables in database " + database;
        AtomicBoolean exists = new AtomicBoolean();
        if (!checklist.attempt(
                "look for database " + database,
                needs,
                () -> exists.set(api.tableNames(database).isPresent()))) {
            return;
        } else if (!exists.get()) {
            checklist.skip(
                    "load a scratch table",
                    "there is no database " + database
                            + ". A run would create it; a check does not, as it would then have to delete one. Create it and check again.");
            return;
        }
        // These two name the user's columns.
        Json scratch = config.json()
                .asObject()
                .without("time_column")
                .without("column_options")
                .with("table", table)
                .with("auto_create_table", true);
        try (TreasureDataTarget target = new TreasureDataTarget(TargetSettings.of(scratch))) {
            checklist.load(target, new Checklist.Trial(database + "." + table, needs, false, true, Optional.empty()));
        } finally {
            checklist.remove(
                    database + "." + table,
                    needs,
                    () -> api.table(database, table).ifPresent(made -> api.deleteTable(database, table)));
        }
    }
}
