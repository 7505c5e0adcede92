package dev.tapline.export.internal;

import dev.tapline.internal.text.Digests;
import dev.tapline.spi.SourceStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that a stream's folder and its partitions hold, by whose they are. A file's name ends in a mark of its source.
 *
 * @param unmarked those that an earlier release wrote, whose source is not known
 * @param others those of other sources
 * @param foreign those of other programs
 */
record StreamFiles(List<String> own, List<String> unmarked, List<String> others, List<String> foreign) {
    private static final int MARK_LENGTH = 12;
    private static final Pattern WRITTEN =
            Pattern.compile("\\d{8}T\\d{9}Z-[a-z0-9-]+-\\d{5,}(-s\\p{XDigit}{" + MARK_LENGTH + "})?(\\.[a-z]+)+");

    static String mark(SourceStream source) {
        return "-s" + Digests.hex(MARK_LENGTH, source.id());
    }

    static StreamFiles list(WritableStore store, String stream, SourceStream source) {
        String folder = FolderNames.of(stream);
        return of(store.files(folder), folder, source);
    }

    /** Sorts keys out. Those in any other folder, such as one that a user has moved files to, are nobody's concern. */
    static StreamFiles of(List<String> keys, String folder, SourceStream source) {
        StreamFiles files = new StreamFiles(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        String ownMark = mark(source);
        for (String key : keys) {
            int nameStart = key.lastIndexOf('/') + 1;
            String name = key.substring(nameStart);
            if (key.startsWith(folder + "/")
                    && PartitionLevel.isPath(
                            key.substring(folder.length() + 1, Math.max(folder.length() + 1, nameStart - 1)))) {
                Matcher written = WRITTEN.matcher(name);
                if (written.matches()) {
                    String mark = written.group(1);
                    (mark == null ? files.unmarked : mark.equals(ownMark) ? files.own : files.others).add(key);
                } else if (!name.isEmpty() && !name.startsWith(".") && !name.startsWith("_")) {
                    files.foreign.add(key);
                }
            }
        }
        return files;
    }
}
