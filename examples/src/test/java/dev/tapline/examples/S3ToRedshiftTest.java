package dev.tapline.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.redshift.RedshiftTarget;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.s3.S3Config;
import dev.tapline.spi.Tap;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.Crash;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class S3ToRedshiftTest {
    @RegisterExtension
    static final LocalS3 s3 = LocalS3.start();

    @RegisterExtension
    static final LocalRedshift redshift = LocalRedshift.start(s3);

    @TempDir
    Path folder;

    private final String bucket = s3.createBucket();

    @Test
    void everyRowOfAKeylessTableLandsOnceWhereverTheSyncIsBroken() {
        s3.put(bucket, "in/1.csv", "n,word\n1,same\n1,same\n2,b\n");
        s3.put(bucket, "in/2.csv", "n,word\n3,c\n");
        Set<String> crashes = new HashSet<>();
        try (RedshiftTarget target = Targets.redshift(RedshiftTargetConfig.fromMap(targetSettings()))) {
            for (int step = 1; ; step++) {
                String table = "broken_" + step;
                StateStore state = StateStores.file(folder.resolve(table + ".json"));
                Crash crash = Crash.atStep(step);
                Optional<String> crashed;
                try (Tap tap = Taps.s3(S3Config.fromMap(tapSettings(table)))) {
                    crashed = crash.run(Sync.from(tap)
                            .to(crash.of(target))
                            .withState(crash.of(state))
                            .withCheckpoints(1, Duration.ofHours(1)));

                    Sync.from(tap).to(target).withState(state).run();
                }

                assertThat(redshift.query("SELECT n FROM " + table + " ORDER BY n"))
                        .as("after a crash " + crashed)
                        .flatMap(row -> row)
                        .containsExactly("1", "1", "2", "3");
                assertThat(s3.keys(bucket, ".tapline/")).isEmpty();
                assertThat(redshift.query("SELECT * FROM tapline_loads")).isEmpty();
                if (crashed.isEmpty()) {
                    break;
                }
                crashes.add(crashed.get());
            }
        }
        assertThat(crashes).hasSize(12).contains("after save pending", "after commit", "before save state");
    }

    private Map<String, Object> tapSettings(String table) {
        Map<String, Object> settings = s3.settings();
        settings.put("tables", Map.of(table, Map.of("bucket_name", bucket, "search_prefix", "in/")));
        return settings;
    }

    private Map<String, Object> targetSettings() {
        Map<String, Object> settings = redshift.settings();
        settings.putAll(s3.settings());
        settings.put("s3_bucket", bucket);
        return settings;
    }
}
