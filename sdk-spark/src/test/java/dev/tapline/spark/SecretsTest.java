package dev.tapline.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.transform.Transforms;
import java.io.InputStream;
import java.io.StringWriter;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class SecretsTest extends SparkFixture {
    @Override
    boolean hasUi() {
        return true;
    }

    private Map<String, String> inline(String role) {
        Map<String, String> options = new HashMap<>(Map.of(role, "redshift"));
        redshift().forEach((key, value) -> options.put(role + "." + key, value.toString()));
        return options;
    }

    @Test
    void noSecretIsInAPlanALogOrTheUi() throws Exception {
        StringWriter log = new StringWriter();
        WriterAppender appender =
                WriterAppender.createAppender(PatternLayout.createDefaultLayout(), null, log, "all", false, true);
        appender.start();
        LoggerContext.getContext(false).getRootLogger().addAppender(appender);
        Configurator.setRootLevel(Level.INFO);
        StringBuilder shown = new StringBuilder();
        try {
            spark.range(2)
                    .write()
                    .format("tapline")
                    .options(inline("target"))
                    .option("stream", "watched")
                    .mode("append")
                    .save();
            Dataset<Row> read = spark.read()
                    .format("tapline")
                    .options(inline("tap"))
                    .option("stream", "watched")
                    .load();
            assertThat(read.count()).isEqualTo(2);
            catalog("warehouse", inline("tap"));
            catalog("warehouse", inline("target"));
            shown.append(read.queryExecution().toString());
            shown.append(lines(spark.sql("EXPLAIN EXTENDED INSERT INTO warehouse.public.watched VALUES (3)")));
            shown.append(lines(spark.sql("DESCRIBE EXTENDED warehouse.public.watched")));
            try (Tap tap = Taps.redshift(RedshiftConfig.fromMap(redshift()));
                    Target target = Targets.redshift(RedshiftTargetConfig.fromMap(redshift()))) {
                Sync.from(tap)
                        .to(target)
                        .withCatalog(tap.discover().select("watched"))
                        .map(Transforms.renameStream("copy"))
                        .on(SparkEngine.of(spark))
                        .run();
            }
        } finally {
            Configurator.setRootLevel(Level.OFF);
            LoggerContext.getContext(false).getRootLogger().removeAppender(appender);
        }
        spark.sparkContext().listenerBus().waitUntilEmpty();
        String api = "/api/v1/applications/" + spark.sparkContext().applicationId();
        for (String page : List.of(
                api + "/environment",
                api + "/jobs",
                api + "/stages",
                api + "/sql",
                "/SQL/execution/?id=" + lastExecution())) {
            try (InputStream in = URI.create(spark.sparkContext().uiWebUrl().get() + page)
                    .toURL()
                    .openStream()) {
                shown.append(new String(in.readAllBytes(), UTF_8));
            }
        }

        assertThat(log.toString()).contains("Got job");
        assertThat(shown + log.toString())
                .contains("target.s3_bucket", "spark.sql.catalog.warehouse.tap.password")
                .doesNotContain(REDSHIFT.password(), S3.secretAccessKey());
    }

    @Test
    void refusesAnHttpHeaderThatSparkWouldShow() {
        DataFrameWriter<Long> write = spark.range(1)
                .write()
                .format("tapline")
                .option("target", "td")
                .option("target.additional_http_headers.X-Gateway", "open sesame")
                .option("stream", "n")
                .mode("append");

        assertThatThrownBy(write::save)
                .hasMessageContaining("Spark would show the option target.additional_http_headers.X-Gateway")
                .hasMessageNotContaining("sesame");
    }

    @Test
    void refusesASecretOptionThatSparkWouldShow() {
        DataFrameWriter<Long> write = spark.range(1)
                .write()
                .format("tapline")
                .option("target", "td")
                .option("target.apikey", TD.apiKey())
                .option("stream", "n")
                .mode("append");

        assertThatThrownBy(write::save)
                .hasMessageContaining("Spark would show the option target.apikey")
                .hasMessageNotContaining(TD.apiKey());
        assertThat(spark.sharedState()
                        .statusStore()
                        .executionsList()
                        .map(execution -> execution.physicalPlanDescription())
                        .mkString())
                .doesNotContain(TD.apiKey());
    }

    private long lastExecution() {
        return spark.sharedState().statusStore().executionsList().last().executionId();
    }
}
