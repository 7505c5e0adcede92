package dev.tapline.proofs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Local files, without checked exceptions. */
final class Disk {
    private Disk() {}

    /** Returns the files at any depth under a folder, which may be missing. */
    static List<Path> files(Path folder) {
        return unchecked(() -> {
            if (Files.notExists(folder)) {
                return List.of();
            }
            try (Stream<Path> tree = Files.walk(folder)) {
                return tree.filter(Files::isRegularFile).sorted().toList();
            }
        });
    }

    static String read(Path file) {
        return unchecked(() -> Files.readString(file));
    }

    static Path write(Path file, Object content) {
        return write(file, content.toString().getBytes(UTF_8));
    }

    static Path write(Path file, byte[] content) {
        return unchecked(() -> {
            Files.createDirectories(file.getParent());
            // A tap waits a moment for a file that has only just been written.
            return Files.setLastModifiedTime(
                    Files.write(file, content), FileTime.from(Instant.now().minusSeconds(1)));
        });
    }

    static void delete(Path file) {
        unchecked(() -> Files.deleteIfExists(file));
    }

    interface Work<T> {
        T run() throws IOException;
    }

    static <T> T unchecked(Work<T> work) {
        try {
            return work.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
