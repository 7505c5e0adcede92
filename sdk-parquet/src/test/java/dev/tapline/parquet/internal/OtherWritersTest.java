package dev.tapline.parquet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Taps;
import dev.tapline.data.Row;
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.Tap;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.crypto.ColumnEncryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads what DuckDB does not write, from parquet-java's own writer. */
class OtherWritersTest {
    private static final byte[] KEY = "0123456789abcdef".getBytes(UTF_8);

    @TempDir
    Path folder;

    @Test
    void halfFloatsMillisecondsAndNullTypesAreRead() throws IOException {
        write(
                "required fixed_len_byte_array(2) h (FLOAT16); required int32 t (TIME(MILLIS,true)); optional int32 z (UNKNOWN);",
                row -> row.append("h", Binary.fromConstantByteArray(new byte[] {0, (byte) 0xBE}))
                        .append("t", 1_500),
                null);

        assertThat(read()).containsExactly("{\"h\":-1.5,\"t\":\"00:00:01.500\",\"z\":null}");
    }

    /** The dictionaries need from 0 to 12 bits, and outgrow their page in the last case. Nulls and values come alone and in runs. */
    @ParameterizedTest
    @CsvSource({
        "PARQUET_1_0, 1", "PARQUET_1_0, 5", "PARQUET_1_0, 700", "PARQUET_1_0, 1000000",
        "PARQUET_2_0, 1", "PARQUET_2_0, 5", "PARQUET_2_0, 700", "PARQUET_2_0, 1000000"
    })
    void pagesOfEitherVersionAreReadWhateverTheirRuns(WriterVersion version, int distinct) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { required int32 r; optional int64 n;"
                + " optional double d; optional float f; optional boolean b; optional binary s (STRING); }");
        Random random = new Random(distinct);
        List<String> expected = new ArrayList<>();
        Path file = folder.resolve("a.parquet");
        try (ParquetWriter<Group> writer = writer(file, schema)
                .withWriterVersion(version)
                .withPageRowCountLimit(777)
                .withDictionaryPageSize(16_000)
                .build()) {
            while (expected.size() < 20_000) {
                int value = random.nextInt(distinct);
                boolean nulls = random.nextInt(4) == 0;
                Group row = new SimpleGroup(schema).append("r", value);
                String rest = "\"n\":null,\"d\":null,\"f\":null,\"b\":null,\"s\":null";
                if (!nulls) {
                    row.append("n", -1L - value).append("d", value + 0.5).append("f", value + 0.5f);
                    row.append("b", value % 2 == 0).append("s", "é" + value);
                    rest = "\"n\":" + (-1 - value) + ",\"d\":" + value + ".5,\"f\":" + value + ".5,\"b\":"
                            + (value % 2 == 0) + ",\"s\":\"é" + value + "\"";
                }
                for (int run = random.nextInt(500) == 0 ? random.nextInt(2_000) : 1; run > 0; run--) {
                    writer.write(row);
                    expected.add("{\"r\":" + value + "," + rest + "}");
                }
            }
        }
        Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));

        assertThat(read()).isEqualTo(expected);
    }

    @Test
    void aPageThatFailsItsChecksumIsDamaged() throws IOException {
        Path file = write("required binary s (STRING);", row -> row.append("s", "value"), null);
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        Files.writeString(file, bytes.replaceFirst("value", "valve"), StandardCharsets.ISO_8859_1);

        assertThatThrownBy(this::read).hasMessageContaining("damaged (row group 1");
    }

    @Test
    void aColumnThatIsEncryptedMayBeExcluded() throws IOException {
        write(
                "required int32 n; required int32 secret;",
                row -> row.append("n", 1).append("secret", 2),
                FileEncryptionProperties.builder(KEY)
                        .withPlaintextFooter()
                        .withEncryptedColumns(Map.of(
                                ColumnPath.get("secret"),
                                ColumnEncryptionProperties.builder("secret")
                                        .withKey(KEY)
                                        .build()))
                        .build());

        assertThatThrownBy(this::read).hasMessageContaining("its column secret is encrypted");
        assertThat(read("secret")).containsExactly("{\"n\":1}");
    }

    @Test
    void aFileThatIsEncryptedBelowAPlainFooterSaysSo() throws IOException {
        write(
                "required int32 n;",
                row -> row.append("n", 1),
                FileEncryptionProperties.builder(KEY).withPlaintextFooter().build());

        assertThatThrownBy(this::read).hasMessageContaining("is encrypted");
    }

    @Test
    void aVariantMayBeExcluded() throws IOException {
        write(
                "required int32 n; optional group v (VARIANT(1)) { required binary metadata; required binary value; }",
                row -> row.append("n", 1),
                null);

        assertThatThrownBy(this::read).hasMessageContaining("its column v is a VARIANT");
        assertThat(read("v")).containsExactly("{\"n\":1}");
    }

    private Path write(String fields, UnaryOperator<Group> row, FileEncryptionProperties encryption)
            throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        Path file = folder.resolve("a.parquet");
        try (ParquetWriter<Group> writer =
                writer(file, schema).withEncryption(encryption).build()) {
            writer.write(row.apply(new SimpleGroup(schema)));
        }
        return Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
    }

    private static ExampleParquetWriter.Builder writer(Path file, MessageType schema) {
        return ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withCodecFactory(new Codecs(new ChunkMemory()))
                .withType(schema);
    }

    private List<String> read(String... excluded) {
        Tap tap = Taps.files(FilesConfig.builder().table("t", folder).build());
        try (Stream<Row> rows = Taps.rows(tap, tap.discover().stream("t").exclude(excluded))) {
            return rows.map(row -> row.toJson().toString()).toList();
        }
    }
}
