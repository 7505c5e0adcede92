package dev.tapline.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Json;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.s3.S3Config;
import dev.tapline.spi.Tap;
import dev.tapline.testkit.s3.LocalS3;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Runs in JVMs with small heaps, which takes minutes, and so only with {@code -Dtapline.large=true}. */
@EnabledIfSystemProperty(named = "tapline.large", matches = "true")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class LargeTest extends ParquetFixture {
    private static final int ROWS = 2_100_000;

    @Test
    void anObjectOf2GbWithRowGroupsOf300MbSyncsIn256Mb() throws Exception {
        Path file = scratch.resolve("large.parquet");
        duck("COPY (SELECT i n, repeat(md5(i::TEXT), 32) pad FROM range(" + ROWS + ") r(i)) TO '" + file
                + "' (COMPRESSION uncompressed, ROW_GROUP_SIZE 300000)");
        assertThat(Files.size(file)).isGreaterThan(2L << 30);
        try (LocalS3 s3 = LocalS3.start()) {
            String bucket = s3.createBucket();
            s3.client().putObject(request -> request.bucket(bucket).key("a.parquet"), file);
            Files.delete(file);
            Map<String, Object> settings = s3.settings();
            settings.put("tables", Map.of("t", Map.of("bucket_name", bucket)));

            runIn256Mb(Files.writeString(
                    scratch.resolve("tap.json"), Json.of(settings).toString()));
        }

        assertThat(duck("SELECT count(*), count(DISTINCT n) FROM '" + folder
                        + "/t/*.parquet' WHERE pad = repeat(md5(n::TEXT), 32)"))
                .containsExactly(List.of("" + ROWS, "" + ROWS));
    }

    @Test
    void threeHundredStreamsAtOnceAreWrittenIn256Mb() throws Exception {
        Path lines = scratch.resolve("tap.singer");
        List<String> names = IntStream.range(0, 20).mapToObj(i -> "c" + i).toList();
        Random random = new Random(1);
        try (Writer out = Files.newBufferedWriter(lines)) {
            for (int i = 0; i < 300 * 1_001; i++) {
                boolean schema = i < 300;
                out.write("{\"type\":\"" + (schema ? "SCHEMA" : "RECORD") + "\",\"stream\":\"s" + i % 300 + "\","
                        + (schema ? "\"key_properties\":[],\"schema\":{\"properties\":" : "\"record\":")
                        + names.stream()
                                .map(name -> "\"" + name + "\":"
                                        + (schema ? "{\"type\":\"string\"}" : "\"" + random.nextLong() + "\""))
                                .collect(Collectors.joining(",", "{", "}"))
                        + (schema ? "}}\n" : "}\n"));
            }
        }

        runIn256Mb(lines);

        assertThat(duck("SELECT count(*), count(DISTINCT c19) FROM '" + folder + "/s*/*.parquet'"))
                .containsExactly(List.of("300000", "300000"));
        assertThat(duck("SELECT count(*), sum(num_row_groups) FROM parquet_file_metadata('" + folder
                        + "/s*/*.parquet')"))
                .containsExactly(List.of("300", "300"));
    }

    private void runIn256Mb(Path input) throws Exception {
        Path log = scratch.resolve("log");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Job.class.getName(),
                        input.toString(),
                        folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor()).as(Files.readString(log)).isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    /** Writes as Parquet the rows of an S3 tap's config, or of a file of Singer lines. */
    static final class Job {
        private Job() {}

        public static void main(String[] arguments) throws IOException {
            Path input = Path.of(arguments[0]);
            try (Tap tap = arguments[0].endsWith(".json")
                    ? Taps.s3(S3Config.fromFile(input))
                    : Taps.singer(Files.newInputStream(input))) {
                Sync.from(tap)
                        .to(Targets.files(FilesTargetConfig.builder()
                                .path(Path.of(arguments[1]))
                                .format(FileFormat.parquet())
                                .build()))
                        .run();
            }
        }
    }
}
