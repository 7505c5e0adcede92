package dev.tapline.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.examples.Sandbox;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.s3.S3Config;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;
import software.amazon.awssdk.core.sync.RequestBody;

/** A CSV object on S3 into Redshift, beside only parsing, printing and compressing the same bytes from a local file. */
final class S3ToRedshift {
    private S3ToRedshift() {}

    static Comparison comparison(Rig rig) {
        Path csv = rig.data().csv(1).resolve("0.csv");
        Sandbox sandbox = rig.sandbox();
        sandbox.s3()
                .delete(
                        Sandbox.BUCKET,
                        sandbox.s3().keys(Sandbox.BUCKET, "orders/").get(0));
        sandbox.s3()
                .client()
                .putObject(put -> put.bucket(Sandbox.BUCKET).key("orders/0.csv"), RequestBody.fromFile(csv));
        return new Comparison(
                new Comparison.Side("CSV on S3 to Redshift", check -> {
                    Cost cost = rig.run(Libraries.REDSHIFT, WithTapline.class);
                    if (check) {
                        rig.run(Libraries.REDSHIFT, BareJdbc.class, "orders", true, BareJdbc.Driver.REDSHIFT);
                        rig.data().fingerprint().require(rig.printed().get(0));
                    }
                    sandbox.redshift().execute("DROP TABLE orders");
                    return cost;
                }),
                new Comparison.Side("commons-csv and gzip", check -> {
                    Cost cost = rig.run(Libraries.REDSHIFT, Bare.class, csv);
                    if (check && !isCompressed(csv, rig.out().resolve(Bare.FILE))) {
                        throw new IllegalStateException("The yardstick changed the bytes");
                    }
                    return cost;
                }),
                Comparison.Metric.CPU,
                1);
    }

    private static boolean isCompressed(Path plain, Path compressed) {
        try (InputStream expected = Files.newInputStream(plain);
                InputStream actual = new GZIPInputStream(Files.newInputStream(compressed))) {
            return IOUtils.contentEquals(expected, actual);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static final class WithTapline implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) {
            try (Tap tap = Taps.s3(S3Config.fromFile(folder.resolve("tap-s3.json")));
                    Target target =
                            Targets.redshift(RedshiftTargetConfig.fromFile(folder.resolve("target-redshift.json")))) {
                Sync.from(tap).to(target).run();
            }
        }
    }

    static final class Bare implements Child.Job {
        static final String FILE = "events.csv.gz";

        @Override
        public void run(Path folder, List<String> arguments) throws IOException {
            OutputStream gzip = new FastestGzip(folder.resolve("out").resolve(FILE));
            try (CSVParser parser = CSVFormat.DEFAULT.parse(Files.newBufferedReader(Path.of(arguments.get(0))));
                    CSVPrinter printer = new CSVPrinter(
                            new BufferedWriter(new OutputStreamWriter(gzip, UTF_8)), CSVFormat.DEFAULT)) {
                for (CSVRecord record : parser) {
                    printer.printRecord(record);
                }
            }
        }
    }
}
