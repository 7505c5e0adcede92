package dev.tapline.export.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.spi.Load;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The files that one writer staged in its run's folder, and when it finished.
 *
 * @param namesSource false in format 1, whose files may already have appeared under names without their source
 * @param usual whether every file {@linkplain OutputFormat.BatchWriter#isUsual is usual}; no commit depends on it
 */
record Receipt(List<Staged> files, Instant finished, boolean namesSource, boolean usual) {
    private static final StoredFormat FORMAT = new StoredFormat("receipt of staged files", 2);
    private static final Pattern FILE_NAME = Pattern.compile("[\\w-]+(\\.[a-z]+)+");

    /** A file, and the folders of its partition below the stream's, which may be none. */
    record Staged(String name, String partition) {
        Staged {
            if (!FILE_NAME.matcher(name).matches() || !PartitionLevel.isPath(partition)) {
                throw new DataException("it names something other than a staged file");
            }
        }

        String extension() {
            return name.substring(name.indexOf('.'));
        }
    }

    static Receipt of(Load.Part part) {
        return FORMAT.read(part.receipt(), json -> {
            List<String> names = json.get("files").asTexts();
            List<String> partitions =
                    json.find("partitions").map(Json::asTexts).orElse(Collections.nCopies(names.size(), ""));
            return new Receipt(
                    IntStream.range(0, names.size())
                            .mapToObj(i -> new Staged(names.get(i), partitions.get(i)))
                            .toList(),
                    Instant.ofEpochMilli(json.get("finished").asLong()),
                    json.get("format").asLong() > 1,
                    json.find("unusual").isEmpty());
        });
    }

    Json toJson() {
        Json.Obj json = FORMAT.stamp()
                .with("files", files.stream().map(Staged::name).toList())
                .with("finished", finished.toEpochMilli());
        json = usual ? json : json.with("unusual", true);
        return files.stream().allMatch(file -> file.partition().isEmpty())
                ? json
                : json.with("partitions", files.stream().map(Staged::partition).toList());
    }
}
