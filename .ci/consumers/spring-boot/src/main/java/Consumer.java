import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Json;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.s3.S3Config;
import dev.tapline.td.TreasureDataConfig;
import example.Application;
import io.micrometer.core.instrument.MeterRegistry;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.jdbc.core.JdbcTemplate;

public class Consumer {
    record Price(@JsonProperty("net_price") BigDecimal net) {}

    public static void main(String[] arguments) throws InterruptedException {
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
        runTheManualsService(Json.read(configs.resolve("tap-postgres.json")).asObject());
    }

    /** Starts the service of docs/spring-boot.md, and lets its own scheduler run the sync twice. */
    private static void runTheManualsService(Json.Obj login) throws InterruptedException {
        try (var service = SpringApplication.run(
                Application.class,
                "--spring.datasource.url=jdbc:postgresql://%s:%d/%s"
                        .formatted(login.get("host").asText(), login.get("port").asLong(), login.get("dbname").asText()),
                "--spring.datasource.username=" + login.get("user").asText(),
                "--spring.datasource.password=" + login.get("password").asText(),
                "--shipments.delay=PT0.1S")) {
            MeterRegistry meters = service.getBean(MeterRegistry.class);
            for (int waits = 0; meters.timer("tapline.runs", "sync", "shipments", "outcome", "success").count() < 2; waits++) {
                if (waits == 1200) {
                    // There is no logging back end, so run it here to see why.
                    throw new AssertionError("The scheduled sync did not succeed twice: " + service.getBean(Sync.class).run());
                }
                Thread.sleep(100);
            }
            int rows = service.getBean(JdbcTemplate.class).queryForObject("SELECT count(*) FROM reporting.shipments", Integer.class);
            if (rows != 3 || meters.get("tapline.rows.written").counter().count() != 3) {
                throw new AssertionError("Rows went missing or were repeated under Spring Boot");
            }
        }
    }
}
