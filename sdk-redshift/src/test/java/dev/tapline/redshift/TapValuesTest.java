package dev.tapline.redshift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.BadRecord;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.redshift.internal.dialect.RedshiftReading;
import dev.tapline.redshift.internal.unload.UnloadedFile;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.state.State;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TapValuesTest extends TapFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            date | '2019-04-26' | "2019-04-26"
            date | '1582-10-10' | "1582-10-10"
            timestamp | '2018-08-30 19:48:57.974' | "2018-08-30T19:48:57.974Z"
            timestamptz | '2024-01-01 12:00+02' | "2024-01-01T10:00:00Z"
            time | '01:02:03.000004' | "01:02:03.000004"
            timetz | '12:34:56+00' | "12:34:56+00:00"
            interval day to second | '1 day 2 hours' | "1 day 02:00:00"
            decimal(38,10) | 0.0000000001 | 1E-10
            real | 0.1 | 0.1
            real | 1000.00006 | 1000.00006
            float8 | 0.30000000000000004 | 0.30000000000000004
            float8 | 'NaN' | "NaN"
            float8 | 'Infinity' | "Infinity"
            float4 | '-Infinity' | "-Infinity"
            boolean | false | false
            char(3) | 'a' | "a  "
            varchar(9) | '' | ""
            varchar(9) | '\\\\N' | "\\\\N"
            varchar(9) | ' "a,\\r\\n\\\\' | " \\"a,\\r\\n\\\\"
            varbyte | from_hex('00ff') | "00ff"
            varbyte | from_hex('') | ""
            super | json_parse('{"a":[1.10,"x,"]}') | {"a":[1.10,"x,"]}
            super | 'null' | "null"
            """)
    void bothPathsGiveTheValueAndKeepNullApart(String type, String literal, String json) {
        warehouse.execute(
                "CREATE TABLE t (v " + type + "); INSERT INTO t VALUES (" + literal + "); INSERT INTO t VALUES (NULL)");
        for (boolean unload : List.of(false, true)) {
            assertThat(read(tap(unload, Map.of()), s -> s))
                    .map(Row::toString)
                    .containsExactlyInAnyOrder("{\"v\":" + json + "}", "{\"v\":null}");
        }
        assertThat(files()).isEmpty();
        assertThat(tap(true, Map.of()).plan(tap().discover().selectAll(), State.EMPTY))
                .as("splits of an UNLOAD")
                .hasSizeGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theJvmsZoneAndLocaleChangeNothing(boolean unload) {
        warehouse.execute(
                "CREATE TABLE t (id int, k timestamp, z timestamptz, d decimal(9,2)); INSERT INTO t VALUES (1, '2024-03-10 02:30', '2024-03-10 02:30+00', 1234.5)");
        TimeZone zone = TimeZone.getDefault();
        Locale locale = Locale.getDefault();
        List<Row> here = read(tap(), s -> s);
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
            Locale.setDefault(Locale.forLanguageTag("ar-EG"));
            assertThat(read(tap(unload, Map.of()), s -> s)).isEqualTo(here);
            assertThat(read(tap(unload, Map.of()), s -> s.incremental("k")))
                    .isEqualTo(here)
                    .hasToString(
                            "[{\"id\":1,\"k\":\"2024-03-10T02:30:00Z\",\"z\":\"2024-03-10T02:30:00Z\",\"d\":1234.50}]");
            warehouse.execute("INSERT INTO t (id, k) VALUES (2, '2024-03-10 02:45')");
            assertThat(increment(tap(unload, Map.of()))).containsExactly(2L);
        } finally {
            TimeZone.setDefault(zone);
            Locale.setDefault(locale);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDateThatRfc3339LacksIsABadRecord(boolean unload) {
        warehouse.execute(
                "CREATE TABLE t (id int PRIMARY KEY, k date); INSERT INTO t VALUES (1, '0044-03-15 BC'), (2, '2024-01-01')");
        RedshiftTap tap = tap(unload, Map.of());
        assertThatThrownBy(() -> increment(tap))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("id = 1, column k = \"0044-03-15 BC\"");
        assertThat(files()).isEmpty();

        List<BadRecord> bad = new ArrayList<>();
        SyncReport report = sync(tap, tap.discover().select("t", s -> s.incremental("k")), Targets.memory())
                .onBadRecord(bad::add)
                .run();
        assertThat(report.rowsWritten()).isEqualTo(1);
        assertThat(bad).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableThatIsEmptiedIsEmptiedInTheTarget(boolean unload) {
        warehouse.execute("CREATE TABLE t (id int); INSERT INTO t VALUES (1), (2)");
        RedshiftTap tap = tap(unload, Map.of());
        MemoryTarget target = Targets.memory();
        Sync sync = sync(tap, tap.discover().select("t"), target);
        sync.run();
        sync.run();
        assertThat(target.rows("t")).hasSize(2);

        warehouse.execute("DELETE FROM t");
        sync.run();
        assertThat(target.rows("t")).isEmpty();
    }

    @Test
    @EnabledIfSystemProperty(named = "tapline.large", matches = "true", disabledReason = "takes minutes")
    void readsFiveMillionRowsInBoundedMemory() {
        warehouse.execute("CREATE TABLE t (id bigint, k timestamp, name varchar(64), price decimal(12,2))");
        fill(5_000_000, "n, '2024-01-01'::timestamp + n * interval '1 second', 'customer number ' || n, n / 100.0");
        RedshiftTap tap = tap();
        Catalog catalog = tap.discover().select("t", stream -> stream.incremental("k"));

        assertThat(sync(tap, catalog, Targets.singer(OutputStream.nullOutputStream()))
                        .run()
                        .rowsWritten())
                .isEqualTo(5_000_000);
        assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(128L << 20);
    }

    // The tap unloads a float through a cast to text, which on the stand-in has PostgreSQL's spellings.
    @Test
    @StandInOnly
    void readsUnloadsSpellingsOfFloatsThatAreNotFinite() {
        warehouse.execute("CREATE TABLE t (d float8, r float4)");
        warehouse.execute("INSERT INTO t VALUES ('NaN', 'NaN'), ('Infinity', '-Infinity'), ('-Infinity', NULL)");
        warehouse.execute("UNLOAD ('SELECT d, r FROM t') TO 's3://" + warehouse.bucket
                + "/floats' IAM_ROLE default CSV NULL AS 'N' GZIP PARALLEL OFF");
        RedshiftReading dialect = new RedshiftReading(false);
        List<SourceColumn> columns =
                List.of(dialect.column("d", "float8", 0, 0, true), dialect.column("r", "float4", 0, 0, true));
        List<String> rows = new ArrayList<>();

        try (S3Buckets buckets = new S3Buckets(RedshiftTargetConfig.fromMap(warehouse.settings(true)).s3)) {
            FileStore store = buckets.bucket(warehouse.bucket);
            new UnloadedFile(store.list("floats", key -> true).get(0), 3, "N")
                    .read(
                            store,
                            new Source("t", "t", "t", List.of(), columns, List.of()),
                            row -> rows.add(Arrays.toString(row)));
        }

        assertThat(rows).containsExactly("[NaN, NaN]", "[Infinity, -Infinity]", "[-Infinity, null]");
    }
}
