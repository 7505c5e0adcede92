package dev.tapline.singer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.memory.MemoryTarget;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class PipedDeletesTest {
    private static final Schema T = Schema.of("t", Column.of("id", Type.INTEGER), new Column("v", Type.TEXT, false))
            .withKey("id");
    private static final Schema MARKED = T.with(Column.of("_sdc_deleted_at", Type.TIMESTAMP));

    private final MemoryTarget piped = Targets.memory();

    @Test
    void aPipeGivesTheSameTableAsOneProcess() {
        assertSameTable(
                Row.of(T, 1, "a"), Row.of(T, 2, "b"), delete(T, 1), delete(T, 2), delete(T, 9), Row.of(T, 1, "c"));
    }

    @Test
    void theSourcesOwnMarkIsNoDelete() {
        assertSameTable(Row.of(MARKED, 1, "a", Instant.EPOCH), Row.of(MARKED, 2, "b", null), delete(MARKED, 2));
    }

    @Test
    void anotherTapsMarkStaysUntilTheRowComesBack() {
        String schema = "{'type':'SCHEMA','stream':'t','schema':{'properties':{'id':{'type':'integer'}}},"
                + "'key_properties':['id']}\n";
        send(schema + "{'type':'RECORD','stream':'t','record':{'id':1,'_sdc_deleted_at':'1970-01-01T00:00:00Z'}}\n");
        assertThat(piped.rows("t").get(0).get("_sdc_deleted_at")).isEqualTo(Instant.EPOCH);

        send(schema + "{'type':'RECORD','stream':'t','record':{'id':1}}\n");

        assertThat(piped.rows("t").get(0).get("_sdc_deleted_at")).isNull();
    }

    private void send(String lines) {
        Sync.from(Taps.singer(new ByteArrayInputStream(lines.replace('\'', '"').getBytes(UTF_8))))
                .to(piped)
                .run();
    }

    private void assertSameTable(Row... rows) {
        MemoryTarget direct = Targets.memory();
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        Sync.from(Taps.of(rows[0].schema(), List.of(rows))).to(direct).run();
        Sync.from(Taps.of(rows[0].schema(), List.of(rows)))
                .to(Targets.singer(lines))
                .run();

        send(lines.toString(UTF_8));

        assertThat(piped.rows("t")).hasSize(1).isEqualTo(direct.rows("t"));
    }

    private static Row delete(Schema schema, long id) {
        return Row.builder(schema).set(0, id).build(0).asDelete();
    }
}
