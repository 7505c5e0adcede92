package dev.tapline.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Casts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A digest of the sample's rows in any order and any spelling of their values, by which outputs are compared. */
final class Fingerprint {
    private long rows;
    private long sum;

    /** Adds a row, given as its values by column name. */
    void add(Function<String, @Nullable Object> values) {
        long hash = 0;
        for (Column column : SampleData.SCHEMA.columns()) {
            Object given = values.apply(column.name());
            Object value =
                    given == null || given instanceof Json.Null ? null : requireNonNull(Casts.to(column.type(), given));
            hash = (hash + Objects.hashCode(value instanceof BigDecimal number ? number.stripTrailingZeros() : value))
                    * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        rows++;
        sum += hash;
    }

    /** Throws unless the other's text is this one's. */
    void require(Object other) {
        if (!toString().equals(other.toString())) {
            throw new IllegalStateException("The output has " + other + ", and the input " + this);
        }
    }

    /** Reads the JSON lines of every file under a folder. The function finds the row in a line, if it has one. */
    static Fingerprint ofJsonLines(Path folder, Function<Json.Obj, Optional<Json>> row) {
        return ofLines(
                folder,
                (line, into) -> row.apply(line)
                        .ifPresent(found -> into.add(found.asObject().members()::get)));
    }

    /** The function adds the rows of a line. */
    static Fingerprint ofLines(Path folder, BiConsumer<Json.Obj, Fingerprint> rows) {
        Fingerprint fingerprint = new Fingerprint();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".jsonl")).toList()) {
                try (Stream<String> lines = Files.lines(file)) {
                    lines.forEach(line -> rows.accept(Json.parse(line).asObject(), fingerprint));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return fingerprint;
    }

    @Override
    public String toString() {
        return rows + " rows with digest " + Long.toHexString(sum);
    }
}
