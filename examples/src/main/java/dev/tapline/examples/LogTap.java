package dev.tapline.examples;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.spi.Batcher;
import dev.tapline.spi.Output;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** A whole tap: reads a file of JSON lines that only ever grows, and resumes after the lines that it has sent. */
public final class LogTap implements Tap {
    private static final int LINES_A_MARK = 4;

    private final String file;
    private final Schema schema;

    public LogTap(Path file, Schema schema) {
        this.file = file.toString();
        this.schema = schema;
    }

    @Override
    public Catalog discover() {
        return Catalog.of(CatalogStream.of(schema).withDefaultReplication(Replication.INCREMENTAL));
    }

    @Override
    public List<Split> plan(Catalog selected, State from) {
        return List.of(new Split(schema.stream(), from.bookmark(schema.stream())));
    }

    @Override
    public void read(Split split, Output out) {
        long sent = split.work().find("lines").map(Json::asLong).orElse(0L);
        Batcher batcher = new Batcher(out, file, OptionalLong.empty());
        try (Stream<String> lines = Files.lines(Path.of(file))) {
            for (Iterator<String> rest = lines.skip(sent).iterator(); rest.hasNext(); ) {
                String line = rest.next();
                batcher.addJson(schema, Json.parse(line).asObject(), sent + 1);
                if (++sent % LINES_A_MARK == 0 || !rest.hasNext()) {
                    batcher.flush();
                    out.mark(Json.object().with("lines", sent));
                }
            }
        } catch (IOException e) {
            throw new TaplineException("Cannot read " + file + ": " + e, e);
        }
    }

    @Override
    public State advance(State from, List<Json> marks) {
        return from.withBookmark(schema.stream(), marks.get(marks.size() - 1).asObject());
    }

    @Override
    public Optional<Recipe<Tap>> recipe() {
        return Optional.of(rebuilding(file, schema));
    }

    private static Recipe<Tap> rebuilding(String file, Schema schema) {
        return () -> new LogTap(Path.of(file), schema);
    }
}
