package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManyStreamsTest extends CommandFixture {
    private static final String TAP = """
            tap: { type: files, config: { tables: { fact_a: { path: in }, fact_b: { path: in }, tmp_c: { path: in } } } }
            """;
    private static final String REST = """
            target: { type: files, config: { path: out } }
            state: { type: file, path: state.json }
            """;

    @Test
    void patternsAndExclusionsSelect() {
        people();

        sync(TAP + REST + "select:\n  - '*'\n  - !tmp_*\n  - '!fact_b'\n").succeeded();

        assertThat(folder.resolve("out").toFile().list()).containsExactlyInAnyOrder(".tapline", "fact_a");
    }

    @Test
    void aNamedStreamKeepsWhatItsPatternExcludes() {
        people();

        sync(TAP + REST + "select: { fact_a: { exclude: [name] }, 'fact_*': { exclude: [card] } }")
                .succeeded();

        assertThat(lines("out/fact_a")).first().isEqualTo(json("{'id':1}"));
        assertThat(lines("out/fact_b")).first().isEqualTo(json("{'id':1,'name':'Ada'}"));
    }

    @Test
    void aRefreshTakesSeveralStreamsBeforeOrAfterTheFile() {
        people();
        sync(TAP + REST).succeeded();

        run("sync", folder.resolve("pipeline.yml"), "--full-refresh", "fact_a", "fact_b")
                .succeeded();
        run("sync", "--full-refresh", "fact_a", "--full-refresh", "tmp_c", folder.resolve("pipeline.yml"))
                .succeeded();

        assertThat(Stream.of("fact_a", "fact_b", "tmp_c")
                        .map(name -> lines("out/" + name).size()))
                .containsExactly(6, 4, 4);
    }

    @Test
    void aPipelineOverridesKeysOfAConfigFile() {
        people();
        write("tap.json", json("{'tables': {'a': {'path': 'other', 'infer_types': false}, 'b': {'path': 'in'}}}"));

        sync("tap: { type: files, config: tap.json, override: { tables: { a: { path: in }, b: null } } }\n" + REST)
                .succeeded();

        assertThat(lines("out/a")).first().asString().startsWith(json("{'id':'1'"));
        assertThat(lines("out/b")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "target: { type: redshift, config: missing.json }",
                "target: { type: redshift, config: { password: ${UNSET} } }"
            })
    void discoverAndPreviewNeedNoTarget(String target) {
        people();
        Path file = write("pipeline.yml", TAP + target);

        assertThat(run("discover", file).succeeded()).contains("fact_a");
        assertThat(run("preview", file, "fact_a").succeeded()).contains("Grace");
        run("sync", file).failedWith(2);
    }

    @Test
    void theTapsOwnVariablesAreStillNeeded() {
        Path file = write(
                "pipeline.yml", TAP + "transform: { fact_a: [ { hash: { secret: ${UNSET}, columns: [card] } } ] }");

        assertThat(run("preview", file).failedWith(2)).contains("UNSET is not set");
    }
}
