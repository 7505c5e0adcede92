package dev.tapline.export.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FileTarget;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.spi.Tap;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionTest extends ExportFixture {
    private static final Schema ORDERS = Schema.of(
            "orders",
            Column.of("id", Type.INTEGER),
            Column.of("region", Type.TEXT),
            Column.of("created_at", Type.TIMESTAMP));

    @Test
    void eachLevelIsAFolderAndTheColumnsStayInTheFiles() {
        Tap tap = Taps.of(
                ORDERS,
                List.of(
                        Row.of(ORDERS, 1, "EU", Instant.parse("2024-01-31T23:59:59Z")),
                        Row.of(ORDERS, 2, "EU", Instant.parse("1969-12-31T23:00:00Z")),
                        Row.of(ORDERS, 3, null, null),
                        Row.of(ORDERS, 4, "EU", Instant.parse("2024-01-31T00:00:00Z"))));

        // snippet: partitions
        var config = FilesTargetConfig.builder()
                .path(folder.resolve("out"))
                .partitionBy("region", "day(created_at)")
                .replaceEarlierFiles()
                .build();
        Sync.from(tap).to(Targets.files(config)).run();
        // end snippet

        assertThat(folders())
                .containsExactly(
                        "orders/region=EU/created_at_day=1969-12-31",
                        "orders/region=EU/created_at_day=2024-01-31",
                        "orders/region=__HIVE_DEFAULT_PARTITION__/created_at_day=__HIVE_DEFAULT_PARTITION__");
        assertThat(lines(0))
                .map(line -> Json.parse(line).asObject().get("id").asLong())
                .containsExactly(2L, 1L, 4L, 3L);
        assertThat(lines(0).get(0)).contains("\"region\":\"EU\"");
    }

    @Test
    void onlyTheNamedStreamsArePartitioned() {
        FileTarget target = Targets.files(config().partitionStreamBy("orders", "month(created_at) as month")
                .build());
        Schema other = ORDERS.named("order");

        Sync.from(Taps.of(ORDERS, List.of(Row.of(ORDERS, 1, "", Instant.EPOCH))))
                .to(target)
                .run();
        SyncReport report = Sync.from(Taps.of(other, List.of(Row.of(other, 1, "", Instant.EPOCH))))
                .to(target)
                .run();

        assertThat(folders()).containsExactly("order", "orders/month=1970-01");
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("order is not partitioned"));
    }

    @Test
    void anyTextStaysOneFolder() {
        write("../../up", "..", "a\\b", "50% #1: x=y?", "a\nb\0", "東京 é", "", "__HIVE_DEFAULT_PARTITION__")
                .run();

        assertThat(folders())
                .map(name -> name.replace("orders/region=", ""))
                .containsExactlyInAnyOrder(
                        "..%2F..%2Fup",
                        "..",
                        "a%5Cb",
                        "50%25 %231%3A x%3Dy%3F",
                        "a%0Ab%00",
                        "東京 é",
                        "__HIVE_DEFAULT_PARTITION__",
                        "%5F_HIVE_DEFAULT_PARTITION__");
    }

    @Test
    void aValueThatCannotNameAFolderIsABadRecord() {
        List<BadRecord> rejected = new CopyOnWriteArrayList<>();

        SyncReport report = write("EU", "é".repeat(130), "\ud83d")
                .onBadRecord(rejected::add)
                .run();

        assertThat(folders()).containsExactly("orders/region=EU");
        assertThat(rejected).map(BadRecord::column).containsExactly("region", "region");
        assertThat(report.rowsWritten()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "regoin, no column \"regoin\"",
        "day(region), needs a date or timestamp",
        "day(created_at) as Region, would hide the column"
    })
    void whatAStreamCannotBePartitionedByIsRefusedBeforeAnyRow(String term, String reason) {
        Sync sync = Sync.from(Taps.of(ORDERS, List.of()))
                .to(Targets.files(config().partitionBy(term).build()));

        assertThatThrownBy(sync::dryRun).isInstanceOf(ConfigException.class).hasMessageContainingAll("orders", reason);
    }

    @Test
    void rowsInAnyOrderGiveAPartitionOneFileAndKeepTheirOrder() {
        write(IntStream.range(0, 30_000)
                        .mapToObj(i -> "r" + (100 + i * 7 % 300))
                        .toArray(String[]::new))
                .run();

        assertThat(folders()).hasSize(300).doesNotHaveDuplicates();
        assertThat(lines(1))
                .isEqualTo(IntStream.range(0, 30_000)
                        .mapToObj(i -> i + ",r" + (100 + i * 7 % 300) + ",")
                        .sorted(Comparator.comparing(line -> line.substring(line.indexOf(','))))
                        .toList());
    }

    @Test
    void tooManyPartitionsAreRefusedBeforeAnyFileIsMade() {
        String[] regions = IntStream.rangeClosed(0, PartitionedFiles.MOST_PARTITIONS)
                .mapToObj(i -> "r" + i)
                .toArray(String[]::new);

        assertThatThrownBy(write(regions)::run).hasMessageContaining("limit of 10000 partitions");
        assertThat(files()).isEmpty();
    }

    @Test
    void everyValueIsWrittenAsWithoutPartitions() {
        Schema all = Schema.of(
                "s",
                Stream.of(Type.Kind.values())
                        .map(kind -> Column.of(kind.name(), Type.of(kind)))
                        .toArray(Column[]::new));
        Map<String, Object> packed = Map.of(
                "BOOLEAN",
                true,
                "INTEGER",
                Long.MIN_VALUE,
                "DECIMAL",
                new BigDecimal("-1.50"),
                "DOUBLE",
                Double.NaN,
                "TEXT",
                "é",
                "DATE",
                LocalDate.EPOCH,
                "TIME",
                LocalTime.MAX,
                "TIMESTAMP",
                Instant.ofEpochSecond(-1, 1));
        Map<String, Object> boxed = Map.of(
                "BOOLEAN",
                true,
                "DECIMAL",
                new BigDecimal("1E+30"),
                "TEXT",
                "\ud83d" + "x".repeat(70_000),
                "BINARY",
                new byte[] {0, -1},
                "JSON",
                Json.parse("{\"a\":[1.10,null,\"b\"]}"));
        List<Row> rows = Stream.of(packed, boxed)
                .map(values -> {
                    Row.Builder row = Row.builder(all);
                    values.forEach((name, value) -> row.set(all.indexOf(name), value));
                    return row.build(0);
                })
                .toList();
        FilesTargetConfig.Builder config = config().format(FileFormat.jsonLines());

        Sync.from(Taps.of(all, rows)).to(Targets.files(config.build())).run();
        Sync.from(Taps.of(all, rows))
                .to(Targets.files(config.partitionBy("BOOLEAN").build()))
                .run();

        assertThat(folders()).containsExactly("s", "s/BOOLEAN=true");
        assertThat(files().get(1)).hasSameBinaryContentAs(files().get(0));
    }

    @Test
    void aCheckTriesATargetThatIsPartitioned() {
        assertThat(write("EU").check().passed()).isTrue();
        assertThat(files()).isEmpty();
    }

    private Sync write(String... regions) {
        List<Row> rows = IntStream.range(0, regions.length)
                .mapToObj(i -> Row.of(ORDERS, i, regions[i], null))
                .toList();
        return Sync.from(Taps.of(ORDERS, rows))
                .to(Targets.files(config().partitionBy("region").build()));
    }
}
