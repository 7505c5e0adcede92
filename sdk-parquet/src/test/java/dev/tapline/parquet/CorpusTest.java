package dev.tapline.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tapline.Taps;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import dev.tapline.files.FileTable;
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.Tap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Reads Apache's test files, and compares with what pyarrow read from them. */
class CorpusTest extends ParquetFixture {
    @TestFactory
    Stream<DynamicTest> eachFileReadsAsExpected() throws IOException {
        Path corpus = Path.of(System.getProperty("tapline.corpus", "none"), "parquet");
        assumeTrue(Files.isDirectory(corpus));
        try (Stream<Path> files = Files.list(corpus.resolve("expected"))) {
            return files.sorted().toList().stream().map(expected -> {
                String name = expected.getFileName().toString().replace(".json", ".parquet");
                return DynamicTest.dynamicTest(
                        name,
                        () -> compare(corpus.resolve(name), Json.read(expected).asObject()));
            });
        }
    }

    private static void compare(Path file, Json.Obj expected) {
        Tap tap = Taps.files(FilesConfig.builder()
                .table("t", file, FileTable.Builder::keepColumnNames)
                .build());
        List<Row> rows;
        try (Stream<Row> all = Taps.rows(tap, "t")) {
            rows = all.toList();
        }
        assertThat(rows).hasSize((int) expected.get("rows").asLong());
        assertThat(rows.get(0).schema().names())
                .containsExactlyElementsOf(expected.objectAt("types").members().keySet().stream()
                        .map(String::strip)
                        .toList());
        List<Json> first = expected.listAt("first");
        for (int i = 0; i < first.size(); i++) {
            Row row = rows.get(i);
            first.get(i).asObject().members().forEach((name, value) -> {
                Object read = row.get(name.strip());
                Type type = row.schema().column(name.strip()).type();
                if (read == null) {
                    assertThat(value).isEqualTo(Json.Null.INSTANCE);
                } else if (read instanceof Json json) {
                    compare(json, value);
                } else if (read instanceof byte[] bytes) {
                    assertThat(Values.text(bytes))
                            .isEqualTo(value.asObject().get("hex").asText());
                } else if (type.equals(Type.FLOAT)) {
                    assertThat(type.fits(read)).isTrue();
                    assertThat(((Double) read).floatValue()).isEqualTo(Float.parseFloat(value.toString()));
                } else {
                    assertThat(read).isEqualTo(Casts.to(type, value));
                }
            });
        }
    }

    /** pyarrow gives a map as a list of pairs. */
    private static void compare(Json read, Json expected) {
        if (read instanceof Json.Obj map && expected instanceof Json.Arr pairs) {
            Map<String, Json> members = new LinkedHashMap<>();
            pairs.items()
                    .forEach(pair -> members.put(
                            pair.asList().get(0).toString().replace("\"", ""),
                            pair.asList().get(1)));
            compare(map, new Json.Obj(members));
        } else if (read instanceof Json.Obj object) {
            assertThat(object.members().keySet())
                    .containsExactlyElementsOf(expected.asObject().members().keySet());
            object.members()
                    .forEach((key, member) ->
                            compare(member, expected.asObject().members().get(key)));
        } else if (read instanceof Json.Arr array) {
            assertThat(array.items()).hasSameSizeAs(expected.asList());
            IntStream.range(0, array.items().size())
                    .forEach(
                            i -> compare(array.items().get(i), expected.asList().get(i)));
        } else {
            assertThat(read).isEqualTo(expected);
        }
    }
}
