package dev.tapline.internal.io;

import dev.tapline.data.TaplineException;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder and those above it that do not exist yet, innermost first. */
public record MissingFolders(List<Path> folders) {
    public static MissingFolders of(Path folder) {
        return new MissingFolders(Stream.iterate(
                        folder,
                        path -> path != null && Files.notExists(path, LinkOption.NOFOLLOW_LINKS),
                        Path::getParent)
                .toList());
    }

    /** Removes those that have been made since and are empty. */
    public void removeAgain() {
        try {
            for (Path folder : folders) {
                if (Files.isDirectory(folder)) {
                    Files.delete(folder);
                }
            }
        } catch (DirectoryNotEmptyException e) {
            // Someone else has begun to use it.
        } catch (IOException e) {
            throw new TaplineException("Cannot remove a folder: " + e, e);
        }
    }
}
