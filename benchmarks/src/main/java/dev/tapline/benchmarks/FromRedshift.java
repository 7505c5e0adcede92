package dev.tapline.benchmarks;

import static dev.tapline.benchmarks.BareJdbc.Driver.REDSHIFT;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A Redshift table into a file of Singer lines, and into Parquet. */
final class FromRedshift {
    private FromRedshift() {}

    static List<Comparison> comparisons(Rig rig) {
        try (Target target = Targets.redshift(rig.sandbox().redshiftTargetConfig())) {
            Sync.from(Taps.of(SampleData.SCHEMA, rig.data().rows())).to(target).run();
        }
        Comparison.Side toSinger = new Comparison.Side("Redshift to Singer lines", check -> {
            Cost cost = rig.run(Libraries.REDSHIFT, ToSinger.class);
            if (check) {
                rig.data().fingerprint().require(Fingerprint.ofJsonLines(rig.out(), line -> line.find("record")));
            }
            return cost;
        });
        return List.of(
                new Comparison(toSinger, BareJdbc.side(rig, REDSHIFT), Comparison.Metric.CPU, 1.25),
                ParquetJobs.besideJdbc(
                        "Redshift to Parquet", rig, Libraries.REDSHIFT_AND_PARQUET, ToParquet.class, REDSHIFT));
    }

    private static void copy(Path folder, Target to) {
        try (Tap tap = Taps.redshift(RedshiftConfig.fromFile(REDSHIFT.config(folder)));
                to) {
            Sync.from(tap).to(to).withCatalog(tap.discover().select("events")).run();
        }
    }

    static final class ToSinger implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws IOException {
            try (OutputStream lines = Files.newOutputStream(folder.resolve("out/lines.jsonl"))) {
                copy(folder, Targets.singer(lines));
            }
        }
    }

    static final class ToParquet implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) {
            copy(folder, ParquetJobs.target(folder));
        }
    }
}
