package dev.tapline;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.internal.incremental.Increment;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The window below an incremental stream's bookmark, through the memory tap, into each kind of destination. */
@ParameterizedClass
@EnumSource
class LateRowsTest {
    enum Destination {
        KEYED_TABLE,
        KEYLESS_TABLE,
        FILES
    }

    @Parameter
    Destination destination;

    @TempDir
    Path folder;

    private final List<Row> source = new ArrayList<>();
    private final MemoryTarget tables = Targets.memory();
    private Schema schema = schema(Type.INTEGER);
    private StateStore store = StateStores.memory();
    private UnaryOperator<CatalogStream> choice = stream -> stream;
    private int iterations;

    @Test
    void aLateIntegerLandsOnce() {
        assertLateRowLands(5_000, 4_000, 3_999);
    }

    @Test
    void aLateTimestampLandsOnce() {
        schema = schema(Type.TIMESTAMP);
        Instant noon = Instant.parse("2024-01-01T12:00:00Z");
        assertLateRowLands(noon, noon.minusSeconds(900), noon.minusSeconds(901));
    }

    @Test
    void aLateDateLandsOnce() {
        schema = schema(Type.DATE);
        assertLateRowLands(LocalDate.of(2024, 3, 1), LocalDate.of(2024, 2, 29), LocalDate.of(2024, 2, 28));
    }

    @Test
    void aLookbackOfZeroAndAKeyOfTextLookOnlyAtTies() {
        choice = stream -> stream.withMetadata("lookback", 0);
        assertLateRowLands(5, 5, 4);
        schema = schema(Type.TEXT);
        choice = stream -> stream.withMetadata("lookback", 5);
        assertThatThrownBy(this::run).isInstanceOf(ConfigException.class).hasMessageContaining("does not suit");
    }

    @Test
    void anEmptyTextIsAKeyLikeAnyOther() {
        schema = schema(Type.TEXT);
        assertLateRowLands("b", "b", "");
    }

    @ParameterizedTest
    @ValueSource(ints = {1_500, 20_000})
    void anyNumberOfTiesAndNullKeysCanGrow(int count) {
        addAll(0, count, 7);
        addAll(count, count, null);
        run();
        assertThat(run().rowsRead()).isZero();
        addAll(2L * count, 5, 7);
        addAll(2L * count + 5, 5, null);
        Collections.shuffle(source, new Random(count));
        run();

        assertThat(run().rowsRead()).isZero();
        assertLandedOnce();
        assertThat(stateSize())
                .isLessThan(count > 2_000 && destination != Destination.FILES ? 1_000 : 33 * count + 1_000);
    }

    @Test
    void aCrowdedWindowIsSummedUpOrElseNarrowedWithAWarning() {
        LongStream.range(0, 5_000).forEach(id -> add(id, id / 10));
        SyncReport first = run();
        add(-1, 490);
        add(-2, 3);
        run();

        assertThat(run().rowsRead()).isZero();
        if (destination == Destination.FILES) {
            assertThat(first.warnings()).singleElement().asString().contains("only among the newest 2000");
            assertThat(stateSize()).isLessThan(33_000);
            source.remove(source.size() - 1);
        } else {
            assertThat(first.warnings()).isEmpty();
            assertThat(stateSize()).isLessThan(1_000);
        }
        assertLandedOnce();
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 3_000})
    void purgedRowsStayInTheDestination(int count) {
        LongStream.range(0, count).forEach(id -> add(id, id / 5));
        run();
        source.subList(0, count - 2).clear();
        run();
        source.clear();
        run();
        add(count, (count - 1) / 5 - 1);
        run();

        assertThat(landed()).isEqualTo(LongStream.rangeClosed(0, count).boxed().toList());
    }

    @Test
    void identicalRowsEachLand() {
        assumeTrue(destination != Destination.KEYED_TABLE);
        for (int copies = 0; copies < 3; copies++) {
            add(1, 4);
            add(2, 5);
            add(3, null);
            run();
            assertLandedOnce();
        }
    }

    @Test
    void copiesThatDifferInADecimalsScaleEachLand() {
        assumeTrue(destination != Destination.KEYED_TABLE);
        schema = schema(Type.DECIMAL);
        add(1, new BigDecimal("1.0"));
        run();
        add(1, new BigDecimal("1.00"));
        run();

        assertLandedOnce();
    }

    @Test
    void aRowUpdatedBelowTheBookmarkIsUpsertedOrLeftAlone() {
        add(1, 4);
        add(2, 5);
        run();
        source.set(0, source.get(0).with("note", "changed"));
        assertThat(run().rowsRead()).isEqualTo(destination == Destination.KEYED_TABLE ? 1 : 0);

        // Summing the window up must not bring the changed row in either.
        addAll(10, 2_500, 5);
        run();
        add(3, 5);
        run();
        assertLandedOnce();
    }

    @Test
    void aLateRowDoesNotOverwriteANewerOneWithItsKey() {
        assumeTrue(destination == Destination.KEYED_TABLE);
        add(1, 5);
        add(2, 5);
        run();
        source.add(0, Row.of(schema, 1, 4, "older"));
        source.add(0, Row.of(schema, 2, 4, "older"));
        source.add(Row.of(schema, 2, 6, "newest"));
        run();

        assertThat(tables.rows("t")).extracting(row -> row.get("note")).containsExactlyInAnyOrder("", "newest");
    }

    @Test
    void aWiderLookbackRepeatsNothing() {
        choice = stream -> stream.withMetadata("lookback", 1);
        add(1, 1);
        add(2, 9);
        run();
        choice = stream -> stream.withMetadata("lookback", 100);
        assertThat(run().rowsRead()).isEqualTo(destination == Destination.KEYED_TABLE ? 1 : 0);
        add(3, 2);

        assertThat(run().rowsRead()).isOne();
        assertLandedOnce();
    }

    @Test
    void aDeselectedColumnRepeatsNothing() {
        addAll(0, 2_500, 5);
        run();
        choice = stream -> stream.exclude("note");
        run();
        add(-1, 5);
        run();

        assertLandedOnce();
    }

    @Test
    void aBookmarkMovedBackByHandReadsFromThere() {
        add(1, 4);
        add(2, 5);
        add(3, 6);
        State state = run().state();
        store = StateStores.memory(state.withBookmark("t", state.bookmark("t").with("replication_key_value", 5)));

        assertThat(run().rowsRead()).isEqualTo(2);
    }

    @Test
    void aBookmarkOfTheFirstFormatCarriesOn() {
        store = StateStores.memory(new State(Json.parse("""
                {"bookmarks": {"t": {"replication_key": "k", "replication_key_value": 5,
                  "ties": ["79ebec996cef9886779c036f"], "nulls": ["1ea3b858c93e582ee3ad318d"]}}}
                """).asObject()));
        add(1, 4);
        add(2, 5);
        add(3, null);
        add(4, 5);
        assertThat(run().state().bookmark("t").members())
                .containsOnlyKeys("replication_key", "replication_key_value", Increment.WINDOW, Increment.NULLS);
        assertThat(landed()).containsExactly(4L);

        add(5, 3);
        add(2, 5);
        add(3, null);
        run();
        assertThat(landed()).containsExactly(2L, 3L, 4L, 5L);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void rowsAddedAtRandomLandOnce(int seed) {
        Random random = new Random(seed);
        choice = stream -> stream.withMetadata("lookback", 3);
        long top = 10;
        add(-1, top);
        for (int round = 0; round < 15; round++) {
            // Files keep only the ties of a crowded window.
            boolean narrowed = !run().warnings().isEmpty();
            assertLandedOnce();
            long bookmark = top;
            for (int batch = random.nextInt(4); batch > 0; batch--) {
                long key = bookmark + (narrowed ? random.nextInt(4) : random.nextInt(8) - 3);
                boolean hasKey = random.nextInt(5) > 0;
                int first = source.size();
                addAll(first, random.nextInt(3) == 0 ? 1_200 : 3, hasKey ? key : null);
                if (destination != Destination.KEYED_TABLE) {
                    source.add(source.get(first));
                }
                top = hasKey ? Math.max(top, key) : top;
            }
            Collections.shuffle(source, random);
        }
    }

    private void assertLateRowLands(Object bookmark, Object late, Object tooLate) {
        add(1, bookmark);
        run();
        add(2, late);
        add(3, tooLate);

        assertThat(run().rowsRead()).isOne();
        assertThat(run().rowsRead()).isZero();
        assertThat(landed()).containsExactly(1L, 2L);
        assertThat(iterations).isEqualTo(3);
    }

    private void assertLandedOnce() {
        assertThat(landed())
                .isEqualTo(source.stream().map(LateRowsTest::id).sorted().toList());
    }

    private void add(long id, @Nullable Object key) {
        source.add(Row.of(schema, id, key, ""));
    }

    private void addAll(long firstId, int count, @Nullable Object key) {
        LongStream.range(firstId, firstId + count).forEach(id -> add(id, key));
    }

    private SyncReport run() {
        Tap tap = Taps.of(destination == Destination.KEYED_TABLE ? schema.withKey("id") : schema, () -> {
            iterations++;
            return source.iterator();
        });
        Target target = destination == Destination.FILES
                ? Targets.files(FilesTargetConfig.builder().path(folder).build())
                : tables;
        return Sync.from(tap)
                .to(target)
                .withCatalog(tap.discover().select("t", stream -> choice.apply(stream.incremental("k"))))
                .withState(store)
                .run();
    }

    private int stateSize() {
        return store.load().state().json().toString().length();
    }

    /** Returns the ids in the destination, in order. */
    private List<Long> landed() {
        if (destination != Destination.FILES) {
            return tables.rows("t").stream().map(LateRowsTest::id).sorted().toList();
        }
        List<Long> ids = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder.resolve("t"))) {
            for (Path file : files.toList()) {
                Files.readAllLines(file)
                        .forEach(line ->
                                ids.add(Json.parse(line).asObject().get("id").asLong()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ids.stream().sorted().toList();
    }

    private static Long id(Row row) {
        return requireNonNull(row.get("id", Long.class));
    }

    private static Schema schema(Type key) {
        return Schema.of("t", Column.of("id", Type.INTEGER), Column.of("k", key), Column.of("note", Type.TEXT));
    }
}
