import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.postgres.PostgresConfig;
import dev.tapline.postgres.PostgresTargetConfig;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.s3.S3Config;
import dev.tapline.td.TreasureDataConfig;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;

public class Consumer {
    record Price(@JsonProperty("net_price") BigDecimal net) {}

    public static void main(String[] arguments) {
        var prices = List.of(new Price(new BigDecimal("1.10")));
        try (var read = Taps.records(Taps.of("prices", Price.class, prices), "prices", Price.class)) {
            if (!read.toList().equals(prices)) {
                throw new AssertionError("Spring Boot's Jackson changed a value");
            }
        }
        Path configs = Path.of(arguments[0]);
        try (var files = Taps.s3(S3Config.fromFile(configs.resolve("tap-s3.json")));
                var warehouse = Targets.redshift(RedshiftTargetConfig.fromFile(configs.resolve("target-redshift.json")));
                var tables = Taps.redshift(RedshiftConfig.fromFile(configs.resolve("tap-redshift.json")));
                var td = Targets.treasureData(TreasureDataConfig.fromFile(configs.resolve("target-td.json")))) {
            var in = Sync.from(files).to(warehouse).withState(StateStores.file(configs.resolve("state.json"))).run();
            var out = Sync.from(tables).to(td).withCatalog(tables.discover().select("orders")).run();
            System.out.println(in + "\n" + out);
            if (in.rowsWritten() == 0 || out.rowsWritten() != in.rowsWritten()) {
                throw new AssertionError("Rows went missing");
            }
        }
        try (var service = Taps.postgres(PostgresConfig.fromFile(configs.resolve("tap-postgres.json")));
                var copy = Targets.postgres(PostgresTargetConfig.fromFile(configs.resolve("target-postgres.json")))) {
            if (Sync.from(service).to(copy).withCatalog(service.discover().select("shipments")).run().rowsWritten() != 3) {
                throw new AssertionError("Rows went missing under Spring Boot's driver");
            }
        }
    }
}
