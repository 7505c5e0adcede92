package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyCommandTest extends CommandFixture {

    private static final String PIPELINE = """
tap: {type: files, config: {tables: {people: {path: in}}}}
target: {type: files, config: {path: out, %s}}
state: {type: file, path: state.json}
""";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "format: jsonl",
                "format: csv",
                "format: csv, compression: gzip, defuse_formulas: true",
                "partition_by: [ok]",
                "format: parquet",
                "format: parquet, partition_by: [month(day)]"
            })
    void findsNothingInFilesAfterACleanSync(String settings) {
        write("in/a.jsonl", json("""
{'id':1,'=text':'=1+1','ok':true,'price':1.50,'day':'2024-02-29','at':'2024-01-01T00:00:00.5Z','nested':{'b':[1.0],'a':'x'}}
{'id':null,'=text':null}
{'id':3,'=text':'','ok':false,'nested':'text'}
{'=text':'=text'}
{'=text':' Total\\n'}
"""));
        Path pipeline = write("pipeline.yml", PIPELINE.formatted(settings));
        run("sync", pipeline).succeeded();

        assertThat(run("verify", pipeline).succeeded()).contains("The destination equals the source.");
    }

    @Test
    void verifiesParquetAsASourceAndRepairsAFolderThatIsReplaced() throws IOException {
        write("in/a.csv", "id,name\n1,Ada\n2,Bob\n");
        run("sync", write("first.yml", PIPELINE.formatted("format: parquet"))).succeeded();
        Path pipeline = write("second.yml", """
tap: {type: files, config: {tables: {people: {path: out/people, replication_method: FULL_TABLE}}}}
target: {type: files, config: {path: copy, mode: replace}}
""");
        run("sync", pipeline).succeeded();
        run("verify", pipeline).succeeded();
        try (Stream<Path> files = Files.list(folder.resolve("copy/people"))) {
            Files.writeString(
                    files.findFirst().orElseThrow(), json("{'id':1,'name':'Ada'}\n"), StandardOpenOption.APPEND);
        }

        assertThat(run("verify", pipeline, "--repair").failedWith(2)).contains("remove 1 of its 3 rows", "--force");
        run("verify", pipeline, "--repair", "--force").succeeded();
        assertThat(lines("copy/people")).hasSize(2);
    }

    @Test
    void exitsWithThreeUntilItIsRepaired() throws IOException {
        write("in/a.csv", "id,name\n1,Ada\n2,Bob\n");
        Path pipeline = write("pipeline.yml", PIPELINE.formatted("format: csv"));
        run("sync", pipeline).succeeded();
        Path written;
        try (Stream<Path> files = Files.list(folder.resolve("out/people"))) {
            written = files.findFirst().orElseThrow();
        }
        Files.writeString(written, "id,name\n1,Ada\n");

        Result found = run("verify", pipeline, "people", "--json");
        assertThat(found.status()).isEqualTo(3);
        assertThat(found.out()).contains(json("'equal':false"), json("'missing':1"), json("{'id':2,'name':'Bob'}"));
        assertThat(run("verify", pipeline, "--repair", "--dry-run").status()).isEqualTo(3);
        assertThat(run("verify", pipeline, "--repair").succeeded()).contains("Repaired: added 1 row(s)");
        run("verify", pipeline).succeeded();

        Files.writeString(written, "id,name\n1,Ada\n1,Ada\n");
        assertThat(run("verify", pipeline, "--repair").failedWith(2)).contains("only adds rows");
        assertThat(run("backfill", pipeline, "people", "--file", "a.csv").failedWith(2))
                .contains("tapline verify --repair");
        assertThat(run("backfill", pipeline, "people", "--from", "1").failedWith(2))
                .contains("--from with --to");
    }
}
