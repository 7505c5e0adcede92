package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The property {@code tapline.rows} sets the size of a table that the command line copies in its 256 MB heap. */
@EnabledIfSystemProperty(named = "tapline.rows", matches = "\\d+")
class LargeTableTest {
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void postgresToPostgresTakesBoundedMemory(@TempDir Path folder) {
        String from = Servers.newName();
        String to = Servers.newName();
        Servers.POSTGRES.execute("CREATE SCHEMA " + from + "; CREATE UNLOGGED TABLE " + from
                + ".big AS SELECT n AS id, 'note' || n % 1000 AS note" + " FROM generate_series(1, "
                + Long.getLong("tapline.rows") + ") n; ALTER TABLE " + from + ".big ADD PRIMARY KEY (id)");
        Json pipeline = Json.object()
                .with(
                        "tap",
                        new Connector("postgres", Servers.IN_POSTGRES.config().with("schema", from)).toJson())
                .with("target", Servers.IN_POSTGRES.targetIn(to).toJson())
                .with("select", List.of("big"));

        try (Child child = Child.tapline("sync", Disk.write(folder.resolve("pipeline.json"), pipeline))) {
            System.out.println(child.expect(0));
        }

        String digest = "SELECT COUNT(*), SUM(hashtextextended(note, id)) FROM ";
        assertThat(Servers.POSTGRES.query(digest + to + ".big"))
                .isEqualTo(Servers.POSTGRES.query(digest + from + ".big"));
    }
}
