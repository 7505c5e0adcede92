package dev.tapline.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.postgres.PostgresConfig;
import dev.tapline.postgres.PostgresTargetConfig;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.s3.S3Config;
import dev.tapline.s3.S3TargetConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.td.TreasureDataConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxTest {
    @Test
    void itsConfigFilesCarryTheSampleThroughEveryServer(@TempDir Path folder) throws IOException {
        try (Sandbox sandbox = Sandbox.start()) {
            sandbox.writeConfigs(folder);
            try (Tap files = Taps.s3(S3Config.fromFile(folder.resolve("tap-s3.json")));
                    Target warehouse =
                            Targets.redshift(RedshiftTargetConfig.fromFile(folder.resolve("target-redshift.json")));
                    Tap tables = Taps.redshift(RedshiftConfig.fromFile(folder.resolve("tap-redshift.json")));
                    Target lake = Targets.s3(S3TargetConfig.fromFile(folder.resolve("target-s3.json")));
                    Target td = Targets.treasureData(TreasureDataConfig.fromFile(folder.resolve("target-td.json")))) {
                Sync.from(files).to(warehouse).run();
                Sync.from(tables)
                        .to(td)
                        .withCatalog(tables.discover().select("orders"))
                        .run();
                Sync.from(files).to(lake).run();
            }

            try (Tap service = Taps.postgres(PostgresConfig.fromFile(folder.resolve("tap-postgres.json")));
                    Target copy =
                            Targets.postgres(PostgresTargetConfig.fromFile(folder.resolve("target-postgres.json")))) {
                Sync.from(service)
                        .to(copy)
                        .withCatalog(service.discover().selectAll())
                        .run();
            }

            assertThat(sandbox.postgres().query("SELECT COUNT(*), current_setting('wal_level') FROM loaded.shipments"))
                    .containsExactly(List.of("3", "logical"));
            assertThat(sandbox.treasureData().rows(Sandbox.TD_DATABASE, "orders"))
                    .hasSize(4);
            assertThat(sandbox.s3().keys(Sandbox.BUCKET, "export/orders/")).hasSize(1);
        }
    }
}
