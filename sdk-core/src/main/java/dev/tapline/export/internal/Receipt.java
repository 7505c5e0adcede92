package dev.tapline.export.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.spi.Load;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/** The files that one writer staged in its run's folder, and when it finished. */
record Receipt(List<String> files, Instant finished) {
    private static final StoredFormat FORMAT = new StoredFormat("receipt of staged files", 1);

    private static final Pattern FILE_NAME = Pattern.compile("[\\w-]+(\\.[a-z]+)+");

    Receipt {
        if (!files.stream().allMatch(FILE_NAME.asMatchPredicate())) {
            throw new DataException("it names something other than a staged file");
        }
    }

    static Receipt of(Load.Part part) {
        return FORMAT.read(
                part.receipt(),
                json -> new Receipt(
                        json.get("files").asTexts(),
                        Instant.ofEpochMilli(json.get("finished").asLong())));
    }

    Json toJson() {
        return FORMAT.stamp().with("files", files).with("finished", finished.toEpochMilli());
    }
}
