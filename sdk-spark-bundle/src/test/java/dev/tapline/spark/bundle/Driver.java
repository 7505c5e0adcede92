package dev.tapline.spark.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Type;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.files.FilesConfig;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.s3.S3Config;
import dev.tapline.spark.SparkEngine;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.td.TreasureDataConfig;
import dev.tapline.transform.Transforms;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;

/** The application that {@link BundleIT} submits. It runs a job for each line of its input, and answers with a line. */
public final class Driver {
    static final String ANSWER = "answer: ";

    private Driver() {}

    /** Takes the folder of the config files. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        try (SparkSession spark = SparkSession.builder().getOrCreate();
                BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String job = jobs.readLine(); job != null; job = jobs.readLine()) {
                Object answer = job.startsWith("sync ")
                        ? sync(job.substring("sync ".length()), folder, "spark", sync -> sync.on(SparkEngine.of(spark)))
                        : job.equals("copy")
                                ? copyParquet(folder, spark)
                                : spark.sql(job).collectAsList();
                System.out.println(ANSWER + answer);
            }
        }
    }

    /** Copies the Parquet files in {@code theirs} to {@code ours}, on the executors, and returns the number of rows. */
    private static long copyParquet(Path folder, SparkSession spark) {
        return Sync.from(Taps.files(FilesConfig.builder()
                        .table("rows", folder.resolve("theirs"))
                        .build()))
                .to(Targets.files(FilesTargetConfig.builder()
                        .path(folder.resolve("ours"))
                        .format(FileFormat.parquet())
                        .build()))
                .on(SparkEngine.of(spark))
                .run()
                .rowsWritten();
    }

    /** Syncs into {@code redshift} or {@code td}, in the schema and database of this name, and returns the counts. */
    static String sync(String destination, Path folder, String name, UnaryOperator<Sync> engine) {
        Path targetConfig = folder.resolve(name + "-target-" + destination + ".json");
        boolean toRedshift = destination.equals("redshift");
        try (Tap tap = toRedshift
                        ? Taps.s3(S3Config.fromFile(folder.resolve("tap-s3.json")))
                        : Taps.redshift(RedshiftConfig.fromFile(folder.resolve(name + "-tap-redshift.json")));
                Target target = toRedshift
                        ? Targets.redshift(RedshiftTargetConfig.fromFile(targetConfig))
                        : Targets.treasureData(TreasureDataConfig.fromFile(targetConfig))) {
            Sync sync = Sync.from(tap)
                    .to(target)
                    .withState(StateStores.file(folder.resolve(name + "-" + destination + ".state")));
            sync = toRedshift
                    ? sync.withCheckpoints(2_000, Duration.ofHours(1))
                            .map(
                                    "events",
                                    Transforms.compute("twice", Type.INTEGER, row -> 2 * row.get("n", Long.class)))
                    : sync.withCatalog(tap.discover().select("events", stream -> stream.incremental("placed_at")));
            SyncReport report = engine.apply(sync).run();
            return report.rowsRead() + " read, " + report.rowsWritten() + " written";
        }
    }
}
