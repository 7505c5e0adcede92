package dev.tapline.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.BadRecord;
import dev.tapline.data.DataException;
import dev.tapline.data.Type;
import dev.tapline.files.FileTable;
import dev.tapline.files.FilesConfig;
import dev.tapline.transform.Transforms;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads what DuckDB writes. */
class ReadingTest extends ParquetFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        true                                           | boolean         | true
        (-128)::TINYINT                                | int16           | -128
        255::UTINYINT                                  | int16           | 255
        65535::USMALLINT                               | int32           | 65535
        4294967295::UINTEGER                           | integer         | 4294967295
        18446744073709551615::UBIGINT                  | decimal(20,0)   | 18446744073709551615
        9223372036854775807::UBIGINT                   | decimal(20,0)   | 9223372036854775807
        (-9223372036854775808)::BIGINT                 | integer         | -9223372036854775808
        0.1::FLOAT                                     | float           | 0.1
        3.4e38::FLOAT                                  | float           | 3.4E38
        'nan'::DOUBLE                                  | double          | NaN
        -1.50::DECIMAL(4,2)                            | decimal(4,2)    | -1.50
        '-.999999999999999999'::DECIMAL(18,18)         | decimal(18,18)  | -0.999999999999999999
        -1.5::DECIMAL(38,4)                            | decimal(38,4)   | -1.5000
        '-99999999999999999999999999999999999.999'::DECIMAL(38,3) | decimal(38,3) | -99999999999999999999999999999999999.999
        '007 é😀'                                      | text            | 007 é😀
        'NA'                                           | text            | NA
        'b'::ENUM('a', 'b')                            | text            | b
        DATE '0001-01-01'                              | date            | 0001-01-01
        TIME '23:59:59.999999'                         | time            | 23:59:59.999999
        TIMESTAMP_MS '1969-12-31 23:59:59.999'         | local_timestamp | 1969-12-31T23:59:59.999Z
        TIMESTAMP '9999-12-31 23:59:59.999999'         | local_timestamp | 9999-12-31T23:59:59.999999Z
        TIMESTAMP_NS '1969-12-31 23:59:59.123456789'   | local_timestamp | 1969-12-31T23:59:59.123456789Z
        TIMESTAMPTZ '2024-01-31 12:00:00+02'           | timestamp       | 2024-01-31T10:00:00Z
        'f0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::UUID   | uuid            | f0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
        unhex('00ff')                                  | binary          | 00ff
        INTERVAL '14 months 3 days 4.5 seconds'        | text            | P14M3DT4.5S
        '{"a": [1.10]}'::JSON                          | json            | {"a":[1.10]}
        [[1, NULL], [], NULL]                          | json            | [[1,null],[],null]
        MAP {1: 'a', 2: NULL}                          | json            | {"1":"a","2":null}
        [{'d': DATE '2024-01-31'}, NULL]               | json            | [{"d":"2024-01-31"},null]
        {'n': 1.50::DECIMAL(30,2), 'u': 18446744073709551615::UBIGINT} | json | {"n":1.50,"u":18446744073709551615}
        """)
    void eachTypeIsExact(String value, String type, String text) {
        write("a.parquet", parquet("SELECT CASE WHEN i <> 1 THEN " + value + " END v FROM range(3) r(i)"));

        sync().run();

        assertThat(type("v")).hasToString(type);
        assertThat(texts("v")).containsExactly(text, null, text);
    }

    @Test
    void anOlderWritersBytesBesideTextAreTextOrBad() {
        write("old.parquet", parquet("SELECT unnest([encode('é'), unhex('ff')]) v"));
        write("new.parquet", parquet("SELECT 'è' v"));
        List<BadRecord> bad = new ArrayList<>();

        sync().onBadRecord(bad::add).run();

        assertThat(column("v")).containsExactly("é", "è");
        assertThat(bad).singleElement().extracting(BadRecord::column).isEqualTo("v");
    }

    @Test
    void columnsThatNoSampledFooterHasAreLoadedOrStayHidden() {
        byte[] usual = parquet("SELECT 1 n");
        write("0.parquet", usual);
        write("rare.parquet", parquet("SELECT unnest(['2', 'x']) n, 'kept' note, 'secret' ssn"));
        IntStream.range(1, 600).forEach(i -> write(i + ".parquet", usual));
        List<BadRecord> bad = new ArrayList<>();

        sync(table -> table.columnType("n", Type.INTEGER))
                .select("*", stream -> stream.exclude("ssn"))
                .select("t", stream -> stream.lacks("ssn"))
                .onBadRecord(bad::add)
                .run();

        assertThat(target.rows("t").get(1).toJson()).hasToString("{\"n\":2,\"note\":\"kept\"}");
        assertThat(bad)
                .singleElement()
                .extracting(BadRecord::values)
                .asString()
                .contains("kept")
                .doesNotContain("secret");
    }

    @Test
    void aLakesFilesNeedNoExtensionAndItsSummariesAreNoData() {
        write("day=2024-01-31/20240131_093000_00001_bucket", parquet("SELECT 1 n"));
        write("_metadata", parquet("SELECT 2 n"));
        write("_common_metadata", parquet("SELECT 3 n"));

        assertThatThrownBy(sync()::run).hasMessageContaining("set file_type");
        Sync.from(Taps.files(FilesConfig.fromMap(
                        Map.of("tables", Map.of("t", Map.of("path", folder.toString(), "file_type", "parquet"))))))
                .to(target)
                .withState(state)
                .run();

        assertThat(texts("day")).containsExactly("2024-01-31");
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd", "lz4_raw", "zstd, PARQUET_VERSION V2"})
    void eachCodecIsRead(String codec) {
        String query = "SELECT i, 'row ' || i s, i % 3 d, [i] l FROM range(5000) r(i)";
        write("a.parquet", parquet(query, "ROW_GROUP_SIZE 2048", "COMPRESSION " + codec));

        sync().run();

        assertThat(target.rows("t").stream()
                        .map(row -> row.get("i") + "," + row.get("s") + row.get("d") + row.get("l")))
                .containsExactlyElementsOf(firsts("SELECT i || ',' || s || d || l::TEXT FROM (" + query + ")"));
    }

    @Test
    void aFloatHasTheDigitsThatItsTypeAllows() {
        write(
                "a.parquet",
                parquet("SELECT ((hash(i) % 100000000) * pow(10, i % 24 - 18))::FLOAT f FROM range(20000) r(i)"));

        sync().run();

        assertThat(column("f")).allMatch(Type.FLOAT::fits);
        assertThat(column("f").stream().map(value -> ((Double) value).floatValue()))
                .containsExactlyElementsOf(firsts("SELECT f::DOUBLE FROM '" + folder + "/a.parquet'").stream()
                        .map(Float::valueOf)
                        .toList());
    }

    @Test
    void theFootersOfAllFilesAreMergedAndALackingColumnIsAbsent() {
        for (int i = 0; i < 30; i++) {
            write(
                    i + ".parquet",
                    parquet(
                            i != 17
                                    ? "SELECT 1::INT n, 1.5 d, 1 m, 2 x"
                                    : "SELECT 9e9::BIGINT n, 10.25 d, 1.5::DOUBLE m, 'b' x, 1 rare"));
        }

        assertThat(tap(UnaryOperator.identity()).discover().stream("t").schema().columns())
                .extracting(column -> column.name() + " " + column.type())
                .containsExactly("n integer", "d decimal(4,2)", "m decimal", "x text", "rare int32");
        sync().run();

        assertThat(texts("m")).containsOnly("1", "1.5");
        assertThat(column("x")).containsOnly("2", "b");
        assertThat(target.rows("t").get(0).toJson().members()).doesNotContainKey("rare");
    }

    @Test
    void aLaterFileWidensAColumnButDoesNotMakeItText() {
        write("a.parquet", parquet("SELECT 1::INT n"));
        sync().run();
        write("b.parquet", parquet("SELECT 2.5::DOUBLE n"));
        sync().run();
        write("c.parquet", parquet("SELECT unnest(['3', 'many']) n"));
        List<BadRecord> bad = new ArrayList<>();

        sync().onBadRecord(bad::add).run();

        assertThat(texts("n")).containsExactly("1", "2.5", "3");
        assertThat(bad).singleElement().satisfies(record -> {
            assertThat(record.line()).isEqualTo(2);
            assertThat(record.reason()).contains("not a valid decimal", "column_types");
        });
    }

    @Test
    void aCatalogThatWasSavedKeepsTheTypes() {
        write(
                "a.parquet",
                parquet(
                        "SELECT 0.1::DOUBLE d, 0.1::FLOAT f, 1::INT i, 1.5 n, [1] l, unhex('ff') b, TIME '01:02:03' t, uuid() u, TIMESTAMP '2024-01-01' s"));
        Catalog catalog = tap(UnaryOperator.identity()).discover();

        SyncReport report = sync().withCatalog(
                        Catalog.fromJson(catalog.selectAll().toJson()))
                .run();

        assertThat(target.rows("t").get(0).schema().columns())
                .isEqualTo(catalog.stream("t").schema().columns());
        assertThat(report.warnings()).isEmpty();
    }

    @Test
    void declaredTypesApplyAndBytesMayBeDeclaredText() {
        write("a.parquet", parquet("SELECT encode('é') b, '31/01/2024' d, 7 n, 1.50 p"));

        sync(table -> table.columnType("b", Type.TEXT)
                        .columnType("d", Type.DATE, "dd/MM/yyyy")
                        .columnType("n", Type.TEXT)
                        .columnType("p", Type.DOUBLE)
                        .sourceColumns())
                .run();

        assertThat(target.rows("t").get(0).toJson().without("_sdc_source_bucket"))
                .hasToString(
                        "{\"b\":\"é\",\"d\":\"2024-01-31\",\"n\":\"7\",\"p\":1.5,\"_sdc_source_file\":\"a.parquet\",\"_sdc_source_lineno\":1}");
    }

    @Test
    void aValueThatItsTypeCannotHoldIsABadRecord() {
        byte[] file = parquet(
                "SELECT * FROM (VALUES (TIME '24:00:00', 'a'), (TIME '01:00:00', 'mid??'), (TIME '02:00:00', 'z')) v(t, s)",
                "COMPRESSION uncompressed");
        file[new String(file, StandardCharsets.ISO_8859_1).indexOf("mid??") + 3] = (byte) 0xC3;
        write("a.parquet", file);
        List<BadRecord> bad = new ArrayList<>();

        SyncReport report = sync().onBadRecord(bad::add).run();

        assertThat(column("s")).containsExactly("z");
        assertThat(bad)
                .extracting(record -> record.column() + ": " + record.reason())
                .containsExactly("t: the value is not a time of day", "s: the text is not UTF-8");
        assertThat(report.rowsRead()).isEqualTo(3);
    }

    @Test
    void foldersThatDuckDbPartitionedAreColumns() {
        duck(
                "COPY (FROM (VALUES (1, DATE '2024-01-31', 'a/b=é %'), (2, DATE '2024-02-01', NULL)) v(n, day, place)) TO '"
                        + folder + "' (FORMAT parquet, PARTITION_BY (day, place))");
        ageAll();

        sync().run();

        assertThat(column("day")).containsExactly(LocalDate.of(2024, 1, 31), LocalDate.of(2024, 2, 1));
        assertThat(column("place")).containsExactly("a/b=é %", null);
    }

    @Test
    void aFileWithoutRowsOrInAnArchiveIsRead() throws IOException {
        write("a.parquet", parquet("SELECT 1 n WHERE false"));
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(parquet("SELECT 2 n"));
        }
        write("b.parquet.gz", packed.toByteArray());
        write("c.csv", "n\n3\n".getBytes(UTF_8));

        sync().run();
        sync().run();

        assertThat(column("n")).containsExactly(2L, 3L);
    }

    @Test
    void aHiddenColumnThatIsRenamedStopsTheRun() {
        write("a.parquet", parquet("SELECT 1 n, 'a@b.c' email"));
        sync().map(Transforms.drop("email")).run();
        write("b.parquet", parquet("SELECT 2 n, 'd@e.f' mail"));

        assertThatThrownBy(sync().map(Transforms.drop("email"))::run).hasMessageContaining("hides the column email");
        assertThat(column("n")).containsExactly(1L);
    }

    @Test
    void aBadFileHasItsReason() {
        byte[] good = parquet("SELECT 'secret' || i s FROM range(1000) r(i)");
        byte[] badPage = good.clone();
        Arrays.fill(badPage, 4, 200, (byte) 0xFF);
        byte[] badFooter = good.clone();
        Arrays.fill(badFooter, good.length - 150, good.length - 8, (byte) 0xFF);
        duck("PRAGMA add_parquet_key('k', '0123456789112345'); SET force_mbedtls_unsafe = 'true'");
        Map<String, byte[]> reasons = Map.of(
                "cut short or damaged (it has no footer)", Arrays.copyOf(good, good.length - 1),
                "cut short or damaged.", Arrays.copyOf(good, 5),
                "row group 1 cannot be decoded", badPage,
                "its footer cannot be parsed", badFooter,
                "it is not Parquet", "name,age\nAda,36\n".getBytes(UTF_8),
                "it is encrypted", parquet("SELECT 1", "ENCRYPTION_CONFIG {footer_key: 'k'}"),
                "column n is compressed with BROTLI", parquet("SELECT 1 n", "COMPRESSION brotli"));

        reasons.forEach((reason, file) -> {
            write("a.parquet", file);

            assertThatThrownBy(sync()::run)
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll("a.parquet", reason);
            assertThat(sync(FileTable.Builder::quarantineBadFiles).run().warnings())
                    .anyMatch(warning -> warning.contains("Quarantined") && warning.contains(reason));
        });
        assertThat(target.streams()).isEmpty();
    }
}
