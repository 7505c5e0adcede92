package dev.tapline.files.internal.ledger;

import dev.tapline.files.internal.store.FileStore;
import java.time.Instant;

/** The one file that a ledger knows by name, for people to read. Nothing depends on it. */
public record NewestFile(String key, Instant modified) {
    public static NewestFile of(FileStore.Entry file) {
        return new NewestFile(file.key(), file.modified());
    }

    NewestFile orLater(NewestFile other) {
        return other.modified.isBefore(modified) ? this : other;
    }
}
