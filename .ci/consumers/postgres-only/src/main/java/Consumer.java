import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.postgres.PostgresConfig;
import dev.tapline.postgres.PostgresTargetConfig;
import java.nio.file.Path;

public class Consumer {
    public static void main(String[] arguments) {
        Path configs = Path.of(arguments[0]);
        try (var tap = Taps.postgres(PostgresConfig.fromFile(configs.resolve("tap-postgres.json")));
                var target = Targets.postgres(PostgresTargetConfig.fromFile(configs.resolve("target-postgres.json")))) {
            var report = Sync.from(tap).to(target).withCatalog(tap.discover().select("shipments")).run();
            System.out.println(report);
            if (report.rowsWritten() != 3) {
                throw new AssertionError("Rows went missing");
            }
        }
    }
}
