package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.cli.internal.pipeline.Pipeline;
import dev.tapline.lookup.Providers;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InitCommandTest extends CommandFixture {
    @Test
    void everyPairsOutputIsAPipelineWhoseConnectorsTakeTheirSettings() {
        environment.putAll(Map.of(
                "TAP_PASSWORD", "dummy",
                "TARGET_PASSWORD", "dummy",
                "TARGET_APIKEY", "1/dummy",
                "TAP_JDBC_URL", "jdbc:postgresql://127.0.0.1/shop"));
        for (String tap : withProcess(Providers.taps().names())) {
            for (String target : withProcess(Providers.targets().names())) {
                String text = run("init", "--tap", tap, "--target", target).succeeded();

                assertThat(text).doesNotContain("CHANGE_ME");
                try (Pipeline pipeline = new Pipeline(write("pipeline.yml", text), environment)) {
                    assertThat(pipeline.store()).as(text).isPresent();
                    assertThat(pipeline.tap().warnings()).as(text).isEmpty();
                }
            }
        }
    }

    @Test
    void theFileForLocalFoldersRunsAsItIsAndKeepsItsPlace() {
        write("data/orders/a.csv", "id\n1\n");
        String pipeline = run("init", "--tap", "files", "--target", "files").succeeded();

        sync(pipeline).succeeded();
        sync(pipeline).succeeded();

        assertThat(lines("out/orders")).containsExactly("{\"id\":1}");
    }

    @Test
    void keepsSecretsOutOfTheFileAndSelectsATableOfADatabase() {
        assertThat(run("init", "--tap", "Postgres", "--target", "redshift").succeeded())
                .contains("password: ${TAP_PASSWORD}", "password: ${TARGET_PASSWORD}", "s3_bucket: ", "\nselect:\n");
    }

    @Test
    void anUnknownTypeIsWrongUsage() {
        assertThat(run("init", "--tap", "postgress", "--target", "files").failedWith(2))
                .contains("\"postgres\"");
        assertThat(run("init", "--tap", "github", "--target", "files").failedWith(2))
                .contains("process");
    }

    private static List<String> withProcess(List<String> types) {
        return Stream.concat(types.stream(), Stream.of("process")).toList();
    }
}
