package example;

import dev.tapline.MicrometerListener;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.postgres.PostgresConfig;
import dev.tapline.postgres.PostgresTargetConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@SpringBootApplication
@EnableScheduling
public class Application {
    public static void main(String[] args) {
        SpringApplication.run(Application.class, args);
    }

    @Bean
    Tap tap(DataSource pool) {
        return Taps.postgres(PostgresConfig.builder().dataSource(pool).build());
    }

    @Bean
    Target target(DataSource pool) {
        return Targets.postgres(PostgresTargetConfig.builder().dataSource(pool).schema("reporting").build());
    }

    @Bean
    Sync shipments(Tap tap, Target target, DataSource pool, MeterRegistry meters) {
        return Sync.from(tap).to(target)
                .select("shipments", stream -> stream.incremental("updated_at"))
                .withState(StateStores.jdbc(pool, "shipments"))
                .withLease(Duration.ofMinutes(2))
                .withListener(new MicrometerListener(meters, "shipments"));
    }

    @Component
    static class Schedule {
        private final Sync shipments;

        Schedule(Sync shipments) {
            this.shipments = shipments;
        }

        @Scheduled(fixedDelayString = "${shipments.delay:PT5M}")
        void run() {
            shipments.run();
        }
    }
}
