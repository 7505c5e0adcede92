package dev.tapline.parquet;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.files.FileTable;
import dev.tapline.files.FilesConfig;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Tap;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.io.TempDir;

/** A folder that syncs, as the stream {@code t}, into memory; and DuckDB, to write and read its files. */
abstract class ParquetFixture {
    private static Connection duck;

    @TempDir
    Path folder;

    @TempDir
    Path scratch;

    final MemoryTarget target = Targets.memory();
    final StateStore state = StateStores.memory();
    private Instant lastWritten = Instant.now().minus(Duration.ofDays(1));

    /** Runs a statement, and returns its rows as text. */
    static synchronized List<List<String>> duck(String sql) {
        try {
            if (duck == null) {
                duck = DriverManager.getConnection("jdbc:duckdb:");
                duck("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'; SET threads = 1");
            }
            try (Statement statement = duck.createStatement()) {
                List<List<String>> rows = new ArrayList<>();
                if (statement.execute(sql)) {
                    for (ResultSet result = statement.getResultSet(); result.next(); ) {
                        List<String> row = new ArrayList<>();
                        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                            row.add(result.getString(i));
                        }
                        rows.add(row);
                    }
                }
                return rows;
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static List<String> firsts(String sql) {
        return duck(sql).stream().map(row -> row.get(0)).toList();
    }

    /** Returns the file that DuckDB writes for a query. */
    byte[] parquet(String query, String... options) {
        Path file = scratch.resolve("duck.parquet");
        duck("COPY (" + query + ") TO '" + file + "' (FORMAT parquet"
                + Stream.of(options).map(", "::concat).collect(Collectors.joining()) + ")");
        return Uncheck.get(() -> Files.readAllBytes(file));
    }

    void write(String name, byte[] content) {
        Uncheck.run(() -> {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.write(folder.resolve(name), content);
            age(folder.resolve(name));
        });
    }

    /** A file that has only just been written would be watched for a moment. */
    void ageAll() {
        files().forEach(file -> Uncheck.run(() -> age(file)));
    }

    List<Path> files() {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Tap tap(UnaryOperator<FileTable.Builder> options) {
        return Taps.files(FilesConfig.builder().table("t", folder, options).build());
    }

    Sync sync(UnaryOperator<FileTable.Builder> options) {
        return Sync.from(tap(options)).to(target).withState(state);
    }

    Sync sync() {
        return sync(UnaryOperator.identity());
    }

    List<Object> column(String name) {
        return target.rows("t").stream().map(row -> row.get(name)).toList();
    }

    List<String> texts(String name) {
        return column(name).stream()
                .map(value -> value == null ? null : Values.text(value))
                .toList();
    }

    Type type(String name) {
        return target.rows("t").get(0).schema().column(name).type();
    }

    private void age(Path file) throws IOException {
        lastWritten = lastWritten.plusSeconds(1);
        Files.setLastModifiedTime(file, FileTime.from(lastWritten));
    }
}
