package dev.tapline.export.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FileTarget;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Tap;
import dev.tapline.spi.TwoPhaseTarget;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileTargetTest {
    private static final Schema TEXT = Schema.of("s", Column.of("t", Type.TEXT));
    private static final RunId RUN = new RunId("p", "r");

    @TempDir
    Path folder;

    @Test
    void csvColumnsComeFromTheSchema() throws IOException {
        String lines = """
                {"type":"SCHEMA","stream":"s","schema":{"properties":{"a":{"type":"integer"},"b":{"type":"integer"}}}}
                {"type":"RECORD","stream":"s","record":{"a":1}}
                {"type":"RECORD","stream":"s","record":{"b":2,"a":3}}""";

        SyncReport report = Sync.from(Taps.singer(new ByteArrayInputStream(lines.getBytes(UTF_8))))
                .to(target(FileFormat.csv()))
                .run();

        assertThat(contents()).containsExactly("a,b\n1,\n3,2\n");
        assertThat(files().get(0).toString())
                .startsWith(folder.resolve("out/s").toString())
                .endsWith(".csv");
        assertThat(report.warnings()).singleElement().asString().contains("rows will repeat");
    }

    @Test
    void defusesFormulasOnlyOnRequest() throws IOException {
        Schema schema = Schema.of("s", Column.of("=h", Type.TEXT), Column.of("n", Type.INTEGER));
        Tap tap = Taps.of(
                schema,
                Stream.of("=1+1", " @x", "a;-b")
                        .map(text -> Row.of(schema, text, -1))
                        .toList());

        Sync.from(tap).to(target(FileFormat.csv())).run();
        Sync.from(tap).to(target(FileFormat.csvForSpreadsheets())).run();

        assertThat(contents())
                .containsExactlyInAnyOrder(
                        "=h,n\n=1+1,-1\n\" @x\",-1\na;-b,-1\n",
                        "\"'=h\",\"n\"\n\"'=1+1\",-1\n\"' @x\",-1\n\"a;-b\",-1\n");
    }

    @Test
    void textThatUtf8CannotHoldIsABadRecordInCsv() {
        assertThatThrownBy(Sync.from(tap("s", "\ud83d")).to(target(FileFormat.csv()))::run)
                .hasMessageContainingAll("column t", "surrogate");
    }

    @Test
    void everyStreamNameGetsAVisibleFolderOfItsOwnInside() throws IOException {
        List<String> names = List.of(
                "..",
                ".",
                "../up",
                "a/b",
                "a%2Fb",
                "a\\b",
                ".tapline",
                "",
                "NUL",
                "end.",
                "end",
                "é",
                "\0",
                "x".repeat(300),
                "x".repeat(301));

        names.forEach(name ->
                Sync.from(tap(name, "v")).to(target(FileFormat.jsonLines())).run());

        assertThat(files())
                .map(Path::getParent)
                .hasSameSizeAs(names)
                .doesNotHaveDuplicates()
                .allSatisfy(stream -> {
                    assertThat(stream).hasParentRaw(folder.resolve("out"));
                    assertThat(stream.getFileName().toString()).doesNotStartWith(".");
                });
    }

    @Test
    void refusesStreamsThatDifferOnlyInCase() {
        FileTarget target = target(FileFormat.csv());
        List<TwoPhaseTarget.Feed> feeds = Stream.of("Orders", "orders")
                .map(name -> new TwoPhaseTarget.Feed(TEXT.named(name), false))
                .toList();
        assertThatThrownBy(() -> target.check(feeds)).hasMessageContainingAll("Orders", "orders");

        Sync.from(tap("Orders", "v")).to(target).run();

        assertThatThrownBy(Sync.from(tap("orders", "v")).to(target)::run).hasMessageContaining("cannot tell apart");
    }

    @Test
    void warnsOfRepeatsOnlyForWholeOrKeyedStreams() {
        FileTarget target = target(FileFormat.csv());

        assertThat(target.check(List.of(new TwoPhaseTarget.Feed(TEXT, false)))).isEmpty();
        assertThat(target.check(List.of(new TwoPhaseTarget.Feed(TEXT.withKey("t"), false))))
                .singleElement()
                .asString()
                .contains("has a key");
    }

    @Test
    void aLargePartIsSeveralFilesInOrderAndAHalfDoneCommitIsFinished() throws IOException {
        StagedFiles.Plan plan = new StagedFiles.Plan(
                new WritableFolder(folder.resolve("out")), ".tapline/p-r", "a", FileFormat.csv(), 1);
        List<String> texts =
                IntStream.range(0, 12).mapToObj(i -> i + "x".repeat(40_000)).toList();
        Load load;
        try (PartWriter writer = new StagedFiles(plan, bad -> {})) {
            texts.forEach(text -> writer.write(Batch.of(TEXT, List.of(Row.of(TEXT, text)))));
            load = new Load(RUN, "1", "s", List.of(new Load.Part(TEXT, OptionalLong.empty(), 12, writer.finish())));
        }
        FileTarget target = target(FileFormat.csv());
        target.commit(load);
        Files.move(files().get(11), folder.resolve("out/.tapline/p-r/a-11.csv"));

        target.commit(load);

        assertThat(contents())
                .isEqualTo(texts.stream().map(text -> "t\n" + text + "\n").toList());
    }

    @Test
    void listsEveryProblemOfAConfig() {
        assertThatThrownBy(() -> FilesTargetConfig.fromMap(Map.of("format", "xml", "defuse_formulas", true)))
                .hasMessageContainingAll("path is required", "jsonl, csv", "defuse_formulas");
    }

    private FileTarget target(FileFormat format) {
        return Targets.files(FilesTargetConfig.builder()
                .path(folder.resolve("out"))
                .format(format)
                .build());
    }

    private static Tap tap(String stream, String text) {
        return Taps.of(TEXT.named(stream), List.of(Row.of(TEXT.named(stream), text)));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private List<String> contents() throws IOException {
        List<String> contents = new ArrayList<>();
        for (Path file : files()) {
            contents.add(Files.readString(file));
        }
        return contents;
    }
}
