package dev.tapline.testkit.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.files.FilesConfig;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.singer.internal.SingerWriter;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.CsvText;
import dev.tapline.testkit.contract.StateStoreContract;
import dev.tapline.testkit.contract.TableTargetContract;
import dev.tapline.testkit.contract.TapContract;
import dev.tapline.testkit.contract.TargetContract;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Holds core's connectors and stores to the contracts, which core's own tests cannot depend on. */
class CoreConnectorsTest {
    @TempDir
    Path folder;

    @Nested
    class MemoryStore extends StateStoreContract {
        private final StateStore store = StateStores.memory();

        @Override
        protected StateStore store() {
            return store;
        }
    }

    @Nested
    class FileStore extends StateStoreContract {
        @Override
        protected StateStore store() {
            return StateStores.file(folder.resolve("new folder/state.json"));
        }
    }

    @Nested
    class FromMemory extends TapContract {
        private final List<Row> source = new ArrayList<>();

        @Override
        protected Tap tap() {
            return Taps.of(SCHEMA, source);
        }

        @Override
        protected void add(List<Row> rows) {
            source.addAll(rows);
        }

        @Override
        protected boolean resumes() {
            return false;
        }

        @Override
        protected boolean canLeaveTheJvm() {
            return false;
        }
    }

    @Nested
    class FromSingerLines extends FromMemory {
        @Override
        protected Tap tap() {
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            SingerWriter writer = new SingerWriter(lines);
            writer.write(Batch.of(SCHEMA, Taps.preview(super.tap(), SCHEMA.stream(), 100)));
            writer.flush();
            return Taps.singer(new ByteArrayInputStream(lines.toByteArray()));
        }

        @Override
        protected Catalog catalog(Tap tap) {
            return Catalog.of(CatalogStream.of(SCHEMA));
        }
    }

    @Nested
    class FromFiles extends TapContract {
        private int files;

        @Override
        protected Tap tap() {
            return Taps.files(FilesConfig.builder().table("items", folder).build());
        }

        @Override
        protected void add(List<Row> rows) {
            write(folder.resolve(files++ + ".csv"), CsvText.of(rows));
        }
    }

    @Nested
    @DisabledOnOs(OS.WINDOWS)
    class FromAProcess extends TapContract {
        private static final String SCRIPT = """
                cd "$0"; seen=0
                while [ $# -gt 0 ]; do
                  [ "$1" = --discover ] && exec cat catalog
                  [ "$1" = --state ] && seen=$(tr -dc 0-9 < "$2")
                  shift
                done
                while seen=$((seen + 1)) && [ -f $seen ]; do cat $seen; done
                echo "{\\"type\\": \\"SCHEMA\\", \\"stream\\": \\"items\\", \\"schema\\": {}}"
                """;
        private int files;

        @Override
        protected Tap tap() {
            write(
                    folder.resolve("catalog"),
                    Catalog.of(CatalogStream.of(SCHEMA)).toJson().toString());
            return Taps.process("sh", "-c", SCRIPT, folder.toString());
        }

        @Override
        protected void add(List<Row> rows) {
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            SingerWriter writer = new SingerWriter(lines);
            writer.write(Batch.of(SCHEMA, rows));
            writer.state(new State(Json.object().with("file", ++files)));
            writer.flush();
            write(folder.resolve(Integer.toString(files)), lines.toString(UTF_8));
        }
    }

    @Nested
    class IntoMemory extends TableTargetContract {
        private final MemoryTarget target = Targets.memory();

        @Override
        protected TwoPhaseTarget target() {
            return target;
        }

        @Override
        protected List<Row> stored(Schema schema) {
            return rowsOf(target, schema);
        }

        @Override
        protected boolean canLeaveTheJvm() {
            return false;
        }
    }

    @Nested
    class IntoSingerLines extends TargetContract {
        private final ByteArrayOutputStream lines = new ByteArrayOutputStream();

        @Override
        protected Target target() {
            return Targets.singer(lines);
        }

        @Override
        protected List<Row> stored(Schema schema) {
            return replay(Taps.singer(new ByteArrayInputStream(lines.toByteArray())), schema);
        }

        @Override
        protected boolean canLeaveTheJvm() {
            return false;
        }
    }

    @Nested
    @DisabledOnOs(OS.WINDOWS)
    class IntoAProcess extends TargetContract {
        @Override
        protected Target target() {
            return Targets.process("sh", "-c", "tee -a \"$0\" | sed -n '/^{\"type\":\"STATE\"/p'", file());
        }

        @Override
        protected List<Row> stored(Schema schema) {
            return replay(Taps.process("cat", file()), schema);
        }

        private String file() {
            return folder.resolve("lines").toString();
        }
    }

    private static List<Row> replay(Tap lines, Schema schema) {
        MemoryTarget target = Targets.memory();
        Sync.from(lines).to(target).run();
        return rowsOf(target, schema);
    }

    private static List<Row> rowsOf(MemoryTarget target, Schema schema) {
        return target.streams().contains(schema.stream())
                ? target.rows(schema.stream()).stream()
                        .map(row -> row.as(schema))
                        .toList()
                : List.of();
    }

    private static void write(Path file, String content) {
        assertThatCode(() -> Files.writeString(file, content)).doesNotThrowAnyException();
    }
}
