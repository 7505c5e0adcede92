package dev.tapline.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Targets;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.spi.Target;
import dev.tapline.transform.Transforms;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogTransformsTest extends LogFixture {
    @BeforeEach
    void createTable() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text, doc text, at date); INSERT INTO t VALUES (1, 'in', " + BIG
                + "), (2, 'out', " + BIG + " || 2)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void updatesTakeRowsIntoAndOutOfAFilter(boolean declared) {
        Sync sync = logged("t")
                .map(
                        declared
                                ? Transforms.fromJson(Json.parse("[{\"filter\": {\"v\": {\"is\": \"in\"}}}]"))
                                : Transforms.filter(row -> "in".equals(row.get("v"))));
        sync.run();
        sql("UPDATE t SET v = CASE id WHEN 1 THEN 'out' ELSE 'in' END; INSERT INTO t VALUES (3, 'out')");

        SyncReport report = sync.run();

        assertThat(sql("TABLE " + copy + ".t")).isEqualTo(sql("SELECT * FROM t WHERE id = 2"));
        assertThat(report.stream("t").filtered()).isEqualTo(1);
    }

    @Test
    void aFilterHoldsBackADeletedRowWithoutAKeyThatIsOlderThanAColumn() {
        sql("ALTER TABLE t DROP doc, DROP CONSTRAINT t_pkey, REPLICA IDENTITY FULL");
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        Sync sync = Sync.from(tap)
                .to(Targets.singer(lines))
                .withState(store)
                .select("t", CatalogStream::logBased)
                .map(Transforms.filter(row -> "in".equals(row.get("v"))));
        sync.run();
        sql("DELETE FROM t; ALTER TABLE t ADD extra int");

        assertThat(sync.run().rowsWritten()).isEqualTo(1);
        assertThat(lines.toString(UTF_8)).contains("\"in\"").doesNotContain("\"out\"");
    }

    @Test
    void aFormulaSeesALargeValueThatAnUpdateLeftAlone() {
        Sync sync = logged("t").map(Transforms.compute("has_doc", Type.BOOLEAN, row -> row.get("doc") != null));
        sync.run();
        sql("UPDATE t SET v = 'new'");
        sync.run();

        assertThat(is("bool_and(has_doc) FROM " + copy + ".t")).isTrue();
    }

    @Test
    void aRejectedRowThatIsMendedArrivesWhole() {
        List<BadRecord> bad = new ArrayList<>();
        Sync sync = logged("t").onBadRecord(bad::add);
        sql("UPDATE t SET at = 'infinity' WHERE id = 1");
        sync.run();
        sql("UPDATE t SET at = NULL");
        sync.run();

        assertThat(bad).hasSize(1);
        assertCopied("t");
    }

    @Test
    void swappedKeysTakeTheirLargeValuesAlongAndAMaskLeavesThemAlone() {
        Sync sync = logged("t").map(Transforms.hash("secret", "doc"));
        sync.run();
        List<List<String>> before = sql("SELECT doc FROM " + copy + ".t ORDER BY id");
        sql("UPDATE t SET id = 0 WHERE id = 1; UPDATE t SET id = 1 WHERE id = 2; UPDATE t SET id = 2 WHERE id = 0;"
                + " UPDATE t SET v = 'new'");
        sync.run();

        assertThat(sql("SELECT doc FROM " + copy + ".t ORDER BY id DESC")).isEqualTo(before);
    }

    @Test
    void softDeletesOutlastAChoiceOfColumns() {
        Sync sync =
                logged().select("t", stream -> stream.logBased().softDeletes()).map(Transforms.keepOnly("id", "v"));
        sync.run();
        sql("DELETE FROM t WHERE id = 1");
        sync.run();
        sql("TRUNCATE t; INSERT INTO t VALUES (1, 'back')");
        sync.run();

        assertThat(sql("SELECT v, _sdc_deleted_at IS NULL FROM " + copy + ".t ORDER BY id"))
                .containsExactly(List.of("back", "t"), List.of("out", "f"));
    }

    @Test
    void appendedRecordsKeepTheirPlaceInTheLogThroughAChoiceOfColumnsAndAFilter() {
        Map<String, Object> settings = POSTGRES.settings();
        settings.putAll(Map.of("default_target_schema", copy, "mode", "append"));
        try (Target appending = Targets.postgres(PostgresTargetConfig.fromMap(settings))) {
            Sync sync = sync(tap, tap.discover().select("t", CatalogStream::logBased), appending)
                    .map(Transforms.keepOnly("id", "v").andThen(Transforms.filter(row -> "in".equals(row.get("v")))));
            sync.run();
            sql("UPDATE t SET v = 'out' WHERE id = 1; TRUNCATE t; INSERT INTO t VALUES (3, 'in')");
            sync.run();
        }

        assertThat(sql("SELECT coalesce(id, 0) || ' ' || (_sdc_deleted_at IS NULL) FROM " + copy
                        + ".t ORDER BY _sdc_lsn, _sdc_change"))
                .containsExactly(List.of("1 true"), List.of("1 false"), List.of("0 false"), List.of("3 true"));
    }
}
