package dev.tapline.files.internal.ledger;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.files.internal.table.TableConfig.OnChangedFile;
import dev.tapline.files.internal.table.TableConfig.OnDuplicateFile;
import dev.tapline.spi.Output;
import java.util.function.Supplier;

/** Decides which rows of a file to send, from how it arrived, the table's settings and the destination. */
public record ArrivalRules(TableConfig table, FileStore store, Output out, Supplier<Schema> schema) {
    public enum Action {
        /** Sends all its rows, as a file of its own. */
        ADD,
        /** Sends the rows after those of the earlier file. */
        CONTINUE,
        /** Sends all its rows, whose keys overwrite those of the earlier file. */
        UPSERT,
        /** Removes the earlier file's rows, and sends all its own. */
        REPLACE,
        /** Sends nothing, and enters it in the ledger. */
        NOTE,
        /** Does nothing. */
        IGNORE
    }

    /** Throws {@link ConfigException} where only the user can know. */
    public Action decide(Arrival arrival) {
        boolean loadsDuplicates = table.onDuplicateFile() == OnDuplicateFile.LOAD;
        return switch (arrival.kind()) {
            case NEW -> Action.ADD;
            case REVISITED -> Action.UPSERT;
            case RELOADED -> reloaded(arrival);
            case UNEXAMINED, COPIED -> Action.NOTE;
            case GROWN -> Action.CONTINUE;
            case OVERLAPPING -> hasKey() || loadsDuplicates ? Action.ADD : Action.CONTINUE;
            case CHANGED, DAMAGED -> hasKey() ? Action.UPSERT : changed(arrival);
            case CLEARED -> !hasKey() && canRemove(arrival) ? Action.REPLACE : Action.IGNORE;
            case RESTORED -> hasKey() ? Action.ADD : Action.NOTE;
            case RENAMED -> loadsDuplicates ? Action.ADD : Action.NOTE;
            case RENAMED_LATE -> hasKey() || loadsDuplicates ? duplicate(arrival) : Action.NOTE;
            case REPARTITIONED -> duplicate(arrival);
            case ALIKE -> table.onDuplicateFile() == OnDuplicateFile.SKIP ? Action.NOTE : Action.ADD;
            case DUPLICATE ->
                hasKey() && table.onDuplicateFile() == OnDuplicateFile.FAIL ? Action.ADD : duplicate(arrival);
        };
    }

    private Action changed(Arrival arrival) {
        if (table.onChangedFile() == OnChangedFile.APPEND) {
            return Action.ADD;
        } else if (table.onChangedFile() == OnChangedFile.FAIL) {
            throw refusal(
                    arrival,
                    "has changed since it was loaded, and the table has no key. If it is a correction, set"
                            + " on_changed_file: replace, which removes its earlier rows. If it is a new delivery, set"
                            + " on_changed_file: append, which keeps them. Or set primary_key.");
        } else if (!canRemove(arrival)) {
            throw refusal(
                    arrival,
                    "has changed, and its earlier rows cannot be replaced, since the destination did not record which"
                            + " file they came from. Load the table anew from the files that exist now with"
                            + " Sync.rebuild (--rebuild), or set on_changed_file: append to keep the rows of both versions.");
        }
        return Action.REPLACE;
    }

    private Action reloaded(Arrival arrival) {
        if (hasKey() && !out.keepsTags(schema.get())) {
            return Action.UPSERT;
        } else if (!canRemove(arrival)) {
            throw refusal(
                    arrival,
                    "cannot be loaded again, since the destination did not record which rows came from it. Use Sync.repair.");
        }
        return Action.REPLACE;
    }

    private Action duplicate(Arrival arrival) {
        return switch (table.onDuplicateFile()) {
            case LOAD -> Action.ADD;
            case SKIP -> Action.NOTE;
            case FAIL ->
                throw refusal(
                        arrival,
                        "has the same content as "
                                + (arrival.kind() == Arrival.Kind.REPARTITIONED
                                        ? "a file that has gone from a folder of another value"
                                        : arrival.twin().isEmpty()
                                                ? "an earlier file of another name, whose rows later files may have updated"
                                                : store.describe(arrival.twin()))
                                + ". If it is the same file, remove it or set on_duplicate_file: skip. If it is a new"
                                + " delivery, set on_duplicate_file: load.");
        };
    }

    private boolean hasKey() {
        return out.hasKey(schema.get());
    }

    private boolean canRemove(Arrival arrival) {
        return arrival.earlier().orElseThrow().is(LoadedFile.Flag.TAGGED) && out.keepsTags(schema.get());
    }

    private ConfigException refusal(Arrival arrival, String problem) {
        return new ConfigException("Cannot load table " + table.stream() + ": "
                + store.describe(arrival.file().key()) + " " + problem);
    }
}
