package dev.tapline.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FileTarget;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.s3.S3BatchFiles;
import dev.tapline.s3.S3TargetConfig;
import dev.tapline.singer.SingerOptions;
import dev.tapline.singer.internal.SingerTap;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.testkit.contract.TwoPhaseTargetContract;
import dev.tapline.testkit.s3.LocalS3;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class FileTargetsTest {
    @RegisterExtension
    static final LocalS3 s3 = LocalS3.start();

    @TempDir
    Path folder;

    @Test
    void readsTheFilesOfASingerBatchFromS3() {
        String bucket = s3.createBucket();
        s3.put(bucket, "a b.jsonl", "{\"n\":1}\n{\"n\":2}\n");
        String lines = """
                {"type":"SCHEMA","stream":"s","schema":{}}
                {"type":"BATCH","stream":"s","encoding":{"format":"jsonl"},"manifest":["s3://%s/a b.jsonl"]}
                """.formatted(bucket);
        SingerOptions options = SingerOptions.defaults().withBatchFiles(S3BatchFiles.fromMap(s3.settings()));
        MemoryTarget target = Targets.memory();

        Sync.from(new SingerTap(new ByteArrayInputStream(lines.getBytes(UTF_8))).withOptions(options))
                .to(target)
                .run();

        assertThat(target.rows("s")).map(row -> row.get("n")).containsExactly(1L, 2L);
    }

    @Test
    void partitionsAndReplacesOnS3() {
        String bucket = s3.createBucket();
        Schema schema = Schema.of("s", Column.of("t", Type.TEXT));
        Map<String, Object> settings = new HashMap<>(s3.settings());
        settings.putAll(Map.of("s3_bucket", bucket, "s3_key_prefix", "raw", "partition_by", "t", "mode", "replace"));
        s3.put(bucket, "raw/s/t=old/theirs.jsonl", "{}");

        try (FileTarget target = Targets.s3(S3TargetConfig.fromMap(settings))) {
            for (List<String> texts : List.of(List.of("old", "a/é +%"), List.of("a/é +%", "new"))) {
                List<Row> rows =
                        texts.stream().map(text -> Row.of(schema, text)).toList();
                Sync.from(Taps.of(schema, rows)).to(target).run();
            }
        }

        assertThat(s3.keys(bucket, ""))
                .map(key -> key.replaceFirst("\\d{8}T.*", ""))
                .containsExactly("raw/s/t=a%2Fé +%25/", "raw/s/t=new/", "raw/s/t=old/theirs.jsonl");
    }

    @Nested
    class JsonLinesInAFolder extends TwoPhaseTargetContract {
        FileFormat format() {
            return FileFormat.jsonLines();
        }

        @Override
        protected TwoPhaseTarget target() {
            return Targets.files(
                    FilesTargetConfig.builder().path(folder).format(format()).build());
        }

        @Override
        protected List<Row> stored(Schema schema) {
            return WrittenFiles.typed(WrittenFiles.in(folder.resolve(schema.stream())), schema);
        }
    }

    @Nested
    class GzippedCsvInAFolder extends JsonLinesInAFolder {
        @Override
        FileFormat format() {
            return FileFormat.csv().gzipped();
        }
    }

    @Nested
    class CsvOnS3 extends TwoPhaseTargetContract {
        private final String bucket = s3.createBucket();
        private final TwoPhaseTarget target = Targets.s3(S3TargetConfig.builder()
                .awsEndpoint(s3.endpoint())
                .awsRegion(s3.region())
                .awsKeys(s3.accessKeyId(), s3.secretAccessKey())
                .location("s3://" + bucket + "/out put")
                .format(format())
                .build());

        FileFormat format() {
            return FileFormat.csv();
        }

        @AfterEach
        void close() {
            target.close();
        }

        @Override
        protected TwoPhaseTarget target() {
            return target;
        }

        @Override
        protected List<Row> stored(Schema schema) {
            return s3.keys(bucket, "out put/" + schema.stream() + "/").stream()
                    .flatMap(key -> WrittenFiles.typed(WrittenFiles.parse(key, s3.get(bucket, key)), schema).stream())
                    .toList();
        }
    }

    @Nested
    class GzippedJsonLinesOnS3 extends CsvOnS3 {
        @Override
        FileFormat format() {
            return FileFormat.jsonLines().gzipped();
        }
    }
}
