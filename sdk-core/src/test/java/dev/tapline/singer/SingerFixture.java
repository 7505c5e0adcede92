package dev.tapline.singer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.Sync;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.singer.internal.SingerTap;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;

/** Syncs Singer lines of the stream {@code s} into memory. JSON is written with single quotes. */
abstract class SingerFixture {
    final MemoryTarget target = Targets.memory();
    final List<BadRecord> rejected = new ArrayList<>();

    static String schema(String properties) {
        return schemaOf("{'properties':{" + properties + "}}");
    }

    static String schemaOf(String jsonSchema) {
        return "{'type':'SCHEMA','stream':'s','schema':" + jsonSchema + "}\n";
    }

    static String record(String members) {
        return "{'type':'RECORD','stream':'s','record':{" + members + "}}\n";
    }

    static String json(String text) {
        return text.replace('\'', '"');
    }

    static SingerTap tap(String lines) {
        return new SingerTap(new ByteArrayInputStream(json(lines).getBytes(UTF_8)));
    }

    static Catalog catalog(String properties) {
        return Catalog.fromJson(
                Json.parse(json("{'streams':[{'stream':'s','schema':{'properties':{" + properties + "}}}]}")));
    }

    Sync sync(String lines, SingerOptions options) {
        return Sync.from(tap(lines).withOptions(options)).to(target).onBadRecord(rejected::add);
    }

    Sync sync(String lines) {
        return sync(lines, SingerOptions.defaults());
    }

    List<String> rows() {
        return target.rows("s").stream()
                .map(row -> row.toString().replace('"', '\''))
                .toList();
    }

    List<String> columns() {
        return target.rows("s").get(0).schema().columns().stream()
                .map(c -> c.name() + " " + c.type())
                .toList();
    }
}
