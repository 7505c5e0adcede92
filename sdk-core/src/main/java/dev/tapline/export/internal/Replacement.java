package dev.tapline.export.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.spi.Load;
import dev.tapline.spi.TwoPhaseTarget;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Removes the files that a load takes the place of. They are listed before the load becomes pending, and the list is staged
 * beside its files. So a commit that is repeated later, or runs beside another pipeline's, never removes a newer file, and
 * one that was staged to append removes none, whatever the mode is by then.
 */
record Replacement(WritableStore store, String staging, Load load) {
    private static final StoredFormat FORMAT = new StoredFormat("list of replaced files", 1);

    /** Refuses a replacement that might leave the source's own rows behind, and returns warnings. */
    static List<String> check(WritableStore store, TwoPhaseTarget.Feed feed, boolean shared) {
        String stream = feed.schema().stream();
        StreamFiles files = StreamFiles.list(store, stream, feed.source());
        String folder = store.describe(FolderNames.of(stream));
        if (!files.unmarked().isEmpty()) {
            throw new ConfigException("Cannot replace the files of stream " + stream + ": an earlier release wrote "
                    + files.unmarked().size() + " file(s) in " + folder + " without recording their source, such as "
                    + store.describe(files.unmarked().get(0))
                    + ". If they are this source's, delete them. If not, move them, or write somewhere else.");
        }
        if (!shared && files.own().isEmpty() && !files.others().isEmpty()) {
            throw new ConfigException("Cannot replace the files of stream " + stream + ": its source has none in "
                    + folder + ", and another has " + files.others().size() + ", such as "
                    + store.describe(files.others().get(0))
                    + ". If those are of this source in an earlier place or under earlier settings, delete them. If both"
                    + " sources belong there, set shared to true.");
        }
        List<String> left = Stream.concat(files.others().stream().filter(unused -> !shared), files.foreign().stream())
                .toList();
        return left.isEmpty()
                ? List.of()
                : List.of("Stream " + stream + " replaces only its own source's files, and leaves " + left.size()
                        + " other(s) in " + folder + ", such as " + store.describe(left.get(0))
                        + ". If those have the same rows, delete them.");
    }

    void prepare() {
        List<String> earlier =
                StreamFiles.list(store, load.stream(), load.source()).own();
        try (WritableStore.Draft draft = store.create(key())) {
            draft.out().write(FORMAT.stamp().with("files", earlier).toString().getBytes(UTF_8));
            draft.finish();
        } catch (IOException e) {
            throw new TaplineException("Cannot stage a file in " + store.describe(staging) + ": " + e, e);
        }
    }

    /** Call it once the load's own files have all appeared. */
    void commit() {
        store.read(key()).ifPresent(list -> {
            List<String> listed =
                    FORMAT.read(Json.parse(list), json -> json.get("files").asTexts());
            store.delete(StreamFiles.of(listed, FolderNames.of(load.stream()), load.source())
                    .own());
        });
    }

    private String key() {
        return staging + "/" + load.id() + ".replaces";
    }
}
