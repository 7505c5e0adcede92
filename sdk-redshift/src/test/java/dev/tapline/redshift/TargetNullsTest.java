package dev.tapline.redshift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.spi.Load;
import dev.tapline.testkit.contract.ForwardingTarget;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The null marker stands only in text and SUPER columns, and a null stays one whatever its column becomes. */
class TargetNullsTest extends TargetFixture {
    @Test
    @StandInOnly
    void onlyTextAndSuperHaveTheMarker() {
        Schema schema = NOTES.with(Column.of("day", Type.DATE)).with(Column.of("doc", Type.JSON));
        List<String> staged = new ArrayList<>();

        loadWith(
                () -> warehouse.files().forEach(key -> staged.add(unpacked(key))),
                Row.of(schema, null, null, null, null));

        assertThat(staged).singleElement().asString().matches(",N\\w+,,N\\w+(,.*)?\n");
        assertThat(warehouse.query("SELECT id, text, day, doc FROM notes")).containsExactly("null|null|null|null");
        assertThat(Warehouse.REDSHIFT.statements())
                .anyMatch(sql -> sql.startsWith("COPY \"" + warehouse.schema + "\".\"notes\""));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNumberThatAnotherPipelineMakesTextBeforeTheCommitKeepsItsNulls(boolean keyed) {
        Schema texts = keyed ? NOTES.withKey("id") : NOTES;
        Schema numbers = texts.with(Column.of("text", Type.INTEGER));
        Map<String, String> mode = keyed ? Map.of() : Map.of("mode", "append");
        sync(mode, Row.of(numbers, 1, 7)).run();

        loadWith(
                mode,
                () -> sync(mode, Row.of(texts, 2, ""), Row.of(texts, 3, "x")).run(),
                Row.of(numbers, 4, null),
                Row.of(numbers, 5, 8));

        assertThat(warehouse.query("SELECT id, text FROM notes"))
                .contains("2|", "3|x", "4|null", "5|8")
                .hasSize(5);
    }

    @Test
    void aLaterPartsEmptyTextIsNotTakenForAnEarlierPartsNull() {
        String input = """
                {"type":"SCHEMA","stream":"notes","schema":{"properties":{"id":{"type":"integer"},"text":{"type":["null","integer"]}}},"key_properties":[]}
                {"type":"RECORD","stream":"notes","record":{"id":1,"text":null}}
                {"type":"RECORD","stream":"notes","record":{"id":2,"text":7}}
                {"type":"SCHEMA","stream":"notes","schema":{"properties":{"id":{"type":"integer"},"text":{"type":["null","string"]}}},"key_properties":[]}
                {"type":"RECORD","stream":"notes","record":{"id":3,"text":""}}
                {"type":"RECORD","stream":"notes","record":{"id":4,"text":null}}
                """;

        Sync.from(Taps.singer(new ByteArrayInputStream(input.getBytes(UTF_8))))
                .to(warehouse.target(Map.of()))
                .run();

        assertThat(warehouse.query("SELECT id, text FROM notes"))
                .containsExactlyInAnyOrder("1|null", "2|7", "3|", "4|null");
    }

    @Test
    void aColumnOfNullsLoadsIntoAnyType() {
        Schema first = NOTES.with(Column.of("id", Type.JSON)).with(Column.of("text", Type.INTEGER));
        Map<String, String> append = Map.of("mode", "append");

        loadWith(append, () -> sync(append, Row.of(first, Json.object(), 1)).run(), Row.of(NOTES, null, null));

        assertThat(warehouse.columns("notes")).contains("id super", "text bigint");
        assertThat(warehouse.query("SELECT COUNT(*) FROM notes WHERE id IS NULL AND text IS NULL"))
                .containsExactly("1");
    }

    @Test
    void aRowOfOneNullIsARow() {
        load(single("t", Type.INTEGER, null), single("t", Type.INTEGER, 1), single("t", Type.INTEGER, null));

        assertThat(warehouse.query("SELECT c FROM t")).containsExactlyInAnyOrder("null", "1", "null");
    }

    /** Format 2 had the marker in every column, and did not say so. */
    @Test
    @StandInOnly
    void anEarlierReleasesPartStillLoads() {
        Sync.from(Taps.of(NOTES, List.of(Row.of(NOTES, null, null), Row.of(NOTES, 1, ""))))
                .to(new ForwardingTarget(warehouse.target(Map.of("mode", "append"))) {
                    @Override
                    public List<String> commit(Load load) {
                        return super.commit(asFormat2(load));
                    }
                })
                .run();

        assertThat(warehouse.query("SELECT id, text FROM notes")).containsExactlyInAnyOrder("null|null", "1|");
    }

    private Load asFormat2(Load load) {
        String key = warehouse.files().get(0);
        String csv = unpacked(key).replaceFirst("^,(N\\w+)", "$1,$1");
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(csv.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Warehouse.S3.put(warehouse.bucket, key, packed.toByteArray());
        Load.Part part = load.parts().get(0);
        Json receipt = part.receipt().asObject().without("nulls").with("format", 2);
        return new Load(
                load.run(),
                load.id(),
                load.stream(),
                List.of(new Load.Part(part.schema(), part.version(), part.rows(), receipt)),
                load.source());
    }

    private void loadWith(Runnable beforeCommit, Row... rows) {
        loadWith(Map.of(), beforeCommit, rows);
    }

    private void loadWith(Map<String, ?> settings, Runnable beforeCommit, Row... rows) {
        Sync.from(Taps.of(rows[0].schema(), List.of(rows)))
                .to(new ForwardingTarget(warehouse.target(settings)) {
                    @Override
                    public List<String> commit(Load load) {
                        beforeCommit.run();
                        return super.commit(load);
                    }
                })
                .run();
    }

    private String unpacked(String key) {
        try (var in = new GZIPInputStream(new ByteArrayInputStream(Warehouse.S3.get(warehouse.bucket, key)))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
