package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Json;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.Load;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.testkit.contract.ForwardingTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyncCommandTest extends CommandFixture {
    private static final String TO_FILES = """
            target: { type: files, config: { path: out } }
            state: { type: file, path: state.json }
            """;

    @Test
    void aNearMissOfAnInputSettingIsRefusedBeforeAnyRowMoves() {
        people();

        assertThat(sync(FILES_TO_FILES.replace("path: out", "path: out, validate_record: true"))
                        .failedWith(2))
                .contains("Did you mean \"validate_records\"?");
        assertThat(lines("out/people")).isEmpty();
    }

    @Test
    void loadsEachFileOnceWithPathsThatStartAtThePipelineFile() {
        people();

        assertThat(sync(FILES_TO_FILES).succeeded()).contains("2 rows written");
        write("in/b.csv", "id,name,card\n3,Edsger,4333\n");
        assertThat(sync(FILES_TO_FILES).succeeded()).contains("1 row written");

        assertThat(lines("out/people")).hasSize(3).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select: { people: { exclude: card } }",
                "select: { '*': { exclude: [card] } }",
                "catalog: catalog.json"
            })
    void choosesColumns(String selection) {
        people();
        Path chosen = write("chosen.yml", FILES_TO_FILES + "select: { people: { exclude: [card] } }");
        write("catalog.json", run("discover", chosen, "--json").succeeded());

        sync(FILES_TO_FILES + selection).succeeded();

        assertThat(lines("out/people")).containsExactly(json("{'id':1,'name':'Ada'}"), json("{'id':2,'name':'Grace'}"));
    }

    @Test
    void aListOfTablesHasItsPathsStartAtThePipelineFileToo() {
        people();

        sync(TO_FILES + "tap: { type: Files, config: { tables: [ { table_name: people, path: in } ] } }")
                .succeeded();

        assertThat(lines("out/people")).hasSize(2);
    }

    @Test
    void discoverListsStreamsOrColumns() {
        people();
        Path pipeline = write("pipeline.yml", FILES_TO_FILES + "select: [people]");

        assertThat(run("discover", pipeline).succeeded()).containsPattern("people +yes +INCREMENTAL");
        assertThat(run("discover", pipeline, "people").succeeded()).containsPattern("name +text +yes");
        assertThat(run("discover", pipeline, "peple").failedWith(2)).contains("Did you mean \"people\"?");
    }

    @Test
    void appliesTheTargetsInputSettingsToOurOwnTaps() {
        people();

        sync(FILES_TO_FILES.replace("path: out", "path: out, add_metadata_columns: true"))
                .succeeded();

        assertThat(lines("out/people")).hasSize(2).allMatch(line -> line.contains("_sdc_received_at"));
    }

    @Test
    void runsAnOutsideTapInThePipelinesFolderWithItsConfigAndState() {
        write("tap.sh", "cat \"$2\" ${4:+\"$4\"} > seen; echo \" $GREETING\" >> seen; cat lines");
        write("lines", SCHEMA + record(1) + state(1));
        String pipeline =
                TO_FILES + "tap: { type: process, command: [sh, tap.sh], config: { port: 1 }, env: { GREETING: hi } }";

        sync(pipeline).succeeded();
        sync(pipeline).succeeded();

        assertThat(folder.resolve("seen")).hasContent(json("{'port':1}{'n':1} hi"));
        assertThat(lines("out/s")).hasSize(2);
    }

    @Test
    void anOutsideTapThatDiesAdvancesNoState() {
        write("lines", SCHEMA + record(1) + state(1));

        Result result =
                sync(TO_FILES + "tap: { type: process, command: [sh, -c, 'cat lines; echo no token >&2; exit 3'] }");

        assertThat(result.failedWith(1)).contains("exit status 3", "no token");
        assertThat(run("state", folder.resolve("pipeline.yml"), "--json").succeeded())
                .isEqualToIgnoringWhitespace("{}");
    }

    @Test
    void feedsAnOutsideTargetAndSavesWhatItEchoes() {
        people();

        sync(FILES_TO_FILES.replace(
                        "type: files, config: { path: out }",
                        "type: process, command: [sh, -c, 'tee got | grep STATE']"))
                .succeeded();

        assertThat(folder.resolve("got")).content().contains("Grace");
        assertThat(run("state", "show", folder.resolve("pipeline.yml")).succeeded())
                .contains("people");
    }

    @Test
    void anUnknownOutcomeNamesTheCommandThatResolvesIt() throws IOException {
        people();
        Path pipeline = write("pipeline.yml", FILES_TO_FILES);
        crashBeforeTheCommit();
        PathUtils.deleteDirectory(folder.resolve("out"));

        assertThat(run("sync", pipeline).failedWith(1))
                .containsPattern("tapline state resolve \\S+ \"?people")
                .contains("--loaded", "--not-loaded")
                .doesNotContain("Resolution");
        assertThat(run("state", pipeline).err()).contains("pending", "people");
        assertThat(run("tap-files", "-c", filesTap(), "-s", folder.resolve("state.json"))
                        .failedWith(2))
                .contains("pending");
        run("state", "resolve", pipeline, "people", "--not-loaded").succeeded();
        run("sync", pipeline).succeeded();

        assertThat(lines("out/people")).hasSize(2);
    }

    @Test
    void reportsAsJsonAndADryRunChangesNothing() {
        people();
        Path pipeline = write(
                "pipeline.yml",
                FILES_TO_FILES + "parallelism: 1\nlease: 1m\nretry: { max_attempts: 2, initial_delay: 5ms }");

        assertThat(run("sync", pipeline, "--dry-run", "--full-refresh").succeeded())
                .contains("people", "card");
        assertThat(run("sync", pipeline, "--dry-run", "--json").succeeded())
                .startsWith(json("{'streams':[{'stream':'people'"));
        assertThat(folder.toFile().list()).containsOnly("in", "pipeline.yml");
        assertThat(Json.parse(run("sync", pipeline, "--json").succeeded())
                        .asObject()
                        .get("rows_written")
                        .asLong())
                .isEqualTo(2);
    }

    @Test
    void startsOverOnlyTheStreamsThatItIsAskedTo() {
        people();
        String twoTables = FILES_TO_FILES.replace("people: { path: in }", "people: { path: in }, again: { path: in }");
        Path both = write("both.yml", twoTables);
        run("sync", both).succeeded();

        assertThat(run("sync", both, "--full-refresh", "people").err()).contains("keeps its rows");
        run("sync", "--full-refresh", write("one.yml", twoTables + "select: [people]"))
                .succeeded();
        run("state", "reset", both, "people").succeeded();
        run("sync", both).succeeded();

        assertThat(lines("out/people")).hasSize(8);
        assertThat(lines("out/again")).hasSize(2);
        assertThat(run("state", "reset", both).failedWith(2)).contains("--all");
        assertThat(run("state", "reset", both, "peple").failedWith(2)).contains("Did you mean");
        assertThat(run("state", "reset", both, "--all", "--json").succeeded()).contains("integer");
        run("sync", both).succeeded();
        assertThat(lines("out/again")).hasSize(4);
    }

    @Test
    void aPreviewShowsWhatASyncWouldLoad() {
        people();
        Path pipeline = write("pipeline.yml", FILES_TO_FILES + """
                select: { people: { exclude: [id] } }
                transform:
                  people: [ { mask: [card] }, { rename: { name: first_name } } ]
                """);

        assertThat(run("preview", pipeline, "people", "-n", 1).succeeded())
                .isEqualTo("first_name  card\n----------  ----\nAda         ****\n");
        assertThat(run("preview", pipeline).succeeded())
                .contains("people", "Grace")
                .doesNotContain("4222");
        run("sync", pipeline).succeeded();
        assertThat(lines("out/people")).startsWith(json("{'first_name':'Ada','card':'****'}"));
    }

    @Test
    void anAliasPutsARenamedColumnUnderAMaskOfEveryStream() {
        people();
        write("in/b.csv", "id,name,pan\n3,Edsger,4333\n");
        String masked = FILES_TO_FILES + "transform:\n  '*': [ { mask: card } ]\n";

        assertThat(sync(masked).failedWith(2)).contains("pan", "the step alias: {");
        sync(masked + "  people: [ { alias: { card: pan } }, { truncate_times: 6 } ]")
                .succeeded();

        assertThat(lines("out/people")).hasSize(3).contains(json("{'id':3,'name':'Edsger','card':'****'}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"people", "'*'"})
    void anExclusionHoldsWhenOnlyAnAliasIsLeft(String stream) {
        write("in/a.csv", "id,E-mail\n1,a@x\n");
        String pipeline = FILES_TO_FILES + "select: { " + stream + ": { exclude: [email] } }\n";

        assertThat(sync(pipeline).failedWith(2)).contains("has no column");
        sync(pipeline + "transform: { people: [ { alias: { email: [E-mail] } } ] }")
                .succeeded();

        assertThat(lines("out/people")).containsExactly(json("{'id':1}"));
    }

    @Test
    void aTransformOfAMistypedStreamLetsNothingThrough() {
        people();

        assertThat(sync(FILES_TO_FILES + "transform: { peple: [ { mask: card } ] }")
                        .failedWith(2))
                .contains("Did you mean");
        assertThat(sync(FILES_TO_FILES + "transform: { people: [ { msak: card } ] }")
                        .failedWith(2))
                .contains("transform.people", "mask");
        assertThat(lines("out/people")).isEmpty();
    }

    @Test
    void setsBadRecordsAsideUpToALimit() {
        write("lines", SCHEMA + record(1) + record(10) + record(11));
        String pipeline = TO_FILES.replace("path: out", "path: out, validate_records: true")
                + "tap: { type: process, command: [cat, lines] }\n";

        assertThat(sync(pipeline).failedWith(1)).contains("line 3", "\"on_bad_record\" in a pipeline file");
        assertThat(sync(pipeline + "on_bad_record: { limit: 1 }").failedWith(1)).contains("limit");
        sync(pipeline + "on_bad_record: { target: { type: files, config: { path: bad } }, stream: rejects }")
                .succeeded();

        assertThat(lines("out/s")).hasSize(1);
        assertThat(lines("bad/rejects")).hasSize(2);
    }

    @Test
    void commitsAtTheCheckpointsThatTheFileSets() {
        people();
        write("in/b.csv", "id,name,card\n3,Edsger,4333\n");

        assertThat(sync(FILES_TO_FILES + "checkpoint: { rows: 1, interval: 1h }")
                        .succeeded())
                .contains("2 commits");
    }

    private void crashBeforeTheCommit() {
        TwoPhaseTarget files = Targets.files(FilesTargetConfig.fromFile(filesTarget("")));
        Target dying = new ForwardingTarget(files) {
            @Override
            public List<String> commit(Load load) {
                throw new IllegalStateException("killed");
            }
        };
        Sync sync = Sync.from(Taps.files(FilesConfig.fromFile(filesTap())))
                .to(dying)
                .withState(StateStores.file(folder.resolve("state.json")));
        assertThatThrownBy(sync::run).hasMessageContaining("killed");
    }

    private static final String MASKED_NUMBERS = """
            tap: { type: files, config: { tables: { people: { path: in, column_types: { card: integer } } } } }
            transform: { people: [ { mask: [card] } ] }
            """ + TO_FILES;

    @Test
    void aPreviewTreatsBadRecordsAsASyncWouldAndShowsNoMaskedValue() {
        write("in/a.csv", "id,card\n1,4111x\n2,4222\n");

        assertThat(run("preview", write("strict.yml", MASKED_NUMBERS)).failedWith(1))
                .contains("line 2, column card")
                .doesNotContain("4111x");
        Result lenient = run("preview", write("lenient.yml", MASKED_NUMBERS + "on_bad_record: { limit: 5 }"));
        assertThat(lenient.succeeded()).containsPattern("2 +\\*{4}");
        assertThat(lenient.err()).contains("line 2, column card").doesNotContain("4111x");
    }
}
