package dev.tapline.export.internal;

import dev.tapline.export.FileFormat;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.files.internal.store.LocalNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.io.TempDir;

/** A folder that streams are written to. */
abstract class ExportFixture {
    @TempDir
    Path folder;

    FilesTargetConfig.Builder config() {
        return FilesTargetConfig.builder().path(folder.resolve("out")).format(FileFormat.csv());
    }

    /** Returns the files that readers see, in the order of their names. */
    List<Path> files() {
        try (Stream<Path> all =
                Files.exists(folder.resolve("out")) ? Files.walk(folder.resolve("out")) : Stream.empty()) {
            return all.filter(file ->
                            Files.isRegularFile(file) && !file.toString().contains(".tapline"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the folder of each file, below the target's. */
    List<String> folders() {
        return files().stream()
                .map(file -> LocalNames.text(file.getParent())
                        .substring(folder.resolve("out").toString().length() + 1))
                .toList();
    }

    /** Returns the lines of all the files, less so many at the top of each. */
    List<String> lines(int headers) {
        return files().stream()
                .flatMap(file ->
                        Uncheck.get(() -> Files.readAllLines(file)).stream().skip(headers))
                .toList();
    }
}
