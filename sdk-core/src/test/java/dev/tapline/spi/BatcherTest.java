package dev.tapline.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.state.State;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class BatcherTest {
    private static final Schema SCHEMA = Schema.of("items", Column.of("id", Type.INTEGER));

    private final MemoryTarget target = Targets.memory();

    @Test
    void addJsonKeepsEveryFieldAndHandsABadValueToOnBadRecord() {
        List<BadRecord> bad = new ArrayList<>();

        sync((batcher, object) -> batcher.addJson(SCHEMA, object, 7), "{'id':1}", "{'id':'x'}", "{'id':3,'new':true}")
                .onBadRecord(bad::add)
                .run();

        assertThat(target.rows("items")).extracting(row -> row.get("new")).containsExactly(null, true);
        assertThat(bad).singleElement().asString().startsWith("stream items, log, line 7, column id");
    }

    @Test
    void soDoesARowFromJson() {
        List<BadRecord> bad = new ArrayList<>();
        BiConsumer<Batcher, Json.Obj> add = (batcher, object) -> batcher.add(Row.fromJson(SCHEMA, object), 1);

        sync(add, "{'id':1,'new':true}", "{'id':'x'}", "{'id':3}")
                .onBadRecord(bad::add)
                .run();

        assertThat(target.rows("items")).map(Row::toString).containsExactly("{\"id\":1,\"new\":true}", "{\"id\":3}");
        assertThat(bad).singleElement().asString().startsWith("stream items, log, column id");
        assertThatThrownBy(sync(add, "{'id':'x'}")::run).hasMessageContaining("Bad record in stream items");
    }

    @Test
    void aRowFromJsonKeepsTheChangesMadeToIt() {
        List<Row> rows = new ArrayList<>();
        Batcher batcher = new Batcher(batch -> rows.addAll(batch.rows()));
        Row row = Row.fromJson(SCHEMA, Json.object().with("id", "x").with("new", 2));

        batcher.add(row.with("id", 1).asDelete(), 1);
        batcher.add(row.with("id", 2).as(SCHEMA), 1);
        batcher.flush();

        assertThat(rows).map(Row::toString).containsExactly("delete {\"id\":1,\"new\":2}", "{\"id\":2}");
        assertThatThrownBy(() -> row.get("id")).hasMessageContainingAll("stream items", "not of type integer");
        assertThatThrownBy(() -> row.as(SCHEMA)).hasMessageContaining("not of type integer");
    }

    private Sync sync(BiConsumer<Batcher, Json.Obj> add, String... objects) {
        Tap tap = new Tap() {
            @Override
            public Catalog discover() {
                return Catalog.of(CatalogStream.of(SCHEMA));
            }

            @Override
            public List<Split> plan(Catalog selected, State from) {
                return List.of(new Split("items", Json.object()));
            }

            @Override
            public void read(Split split, Output out) {
                Batcher batcher = new Batcher(out, "log", OptionalLong.empty());
                for (String object : objects) {
                    add.accept(batcher, Json.parse(object.replace('\'', '"')).asObject());
                }
                batcher.flush();
            }
        };
        return Sync.from(tap).to(target);
    }
}
