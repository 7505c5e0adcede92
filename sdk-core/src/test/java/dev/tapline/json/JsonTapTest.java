package dev.tapline.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tapline.StateStores;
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
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.data.Type;
import dev.tapline.json.JsonTap.Page;
import dev.tapline.json.JsonTap.Request;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Target;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.transform.Transforms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTapTest {
    record Order(
            long id, @Nullable BigDecimal total, @Nullable Instant paidAt, String note) {}

    private final List<String> source = new ArrayList<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final StateStore store = StateStores.memory();
    private final MemoryTarget target = Targets.memory();
    private final List<BadRecord> bad = new ArrayList<>();
    private Consumer<Request> beforePage = request -> {};

    @Test
    void takesMapsTextTreesAndClasses() throws IOException {
        JsonNode tree = new ObjectMapper().readTree("{\"data\":[{\"id\":1,\"a\":[2]}],\"next\":null}");
        List<Object> forms = List.of(
                List.of(Map.of("id", 1, "a", List.of(2))),
                "[{\"id\":1,\"a\":[2]}]",
                List.of("{\"id\":1,\"a\":[2]}"),
                new Object[] {tree.get("data").get(0)},
                tree.get("data"));
        for (Object form : forms) {
            assertThat(Taps.preview(Taps.json("s", request -> Page.of(form, tree.path("next"))), "s", 9))
                    .singleElement()
                    .satisfies(row ->
                            assertThat(List.of(row.get("id"), row.get("a"))).containsExactly(1L, Json.parse("[2]")));
        }
        assertThat(Taps.json("s", request -> Page.of(List.of(new Order(1, null, null, "x")))).discover().stream("s")
                        .schema()
                        .columns())
                .extracting(Column::type)
                .containsExactly(Type.INTEGER, Type.DECIMAL, Type.TIMESTAMP, Type.TEXT);
        assertThatThrownBy(() -> Page.of(tree)).hasMessageContaining("the member that holds them");
        assertThat(Page.of("[]", new ObjectMapper().readTree("\"c\"")).next).contains("c");
        assertThat(Page.of("[]", tree.path("missing")).next).isEmpty();
    }

    @Test
    void theSchemaGrowsAndABadValueIsABadRecord() {
        add(
                "{'id':1,'n':1,'at':'2024-01-01'}",
                "{'id':2,'n':2}",
                "{'id':3,'n':2.5,'at':'2024-01-01T10:00:00+01:00','tag':{'a':1}}");
        add("{'id':4,'n':'n/a'}", "7", "{'id':null}");

        SyncReport report = sync(tap().withKey("id")).onBadRecord(bad::add).run();

        assertThat(target.rows("s")).extracting(row -> row.get("id")).containsExactly(1L, 2L, 3L);
        assertThat(target.rows("s").get(2).schema().columns())
                .extracting(Column::type)
                .containsExactly(Type.INTEGER, Type.DECIMAL, Type.TIMESTAMP, Type.JSON);
        assertThat(bad)
                .extracting(one -> one.stream() + " " + one.source() + " " + one.column())
                .hasSize(3)
                .contains("s page 2 n");
        assertThat(report.rowsRead()).isEqualTo(6);
    }

    @Test
    void aDeclaredSchemaNeedsNoDiscoveryAndStillGrows() {
        add("{'id':'1','extra':true}", "{'id':'x'}");

        sync(tap().withSchema(Schema.of("other", Column.of("id", Type.INTEGER))))
                .onBadRecord(bad::add)
                .run();

        assertThat(target.rows("s")).map(Row::toString).containsExactly("{\"id\":1,\"extra\":true}");
        assertThat(bad).hasSize(1);
        assertThat(requests).hasSize(1);
    }

    @Test
    void tiesAndLateRowsAreSentOnceAlsoAfterTheSourceGainsAField() {
        JsonTap tap = tap().incremental("at");
        sync(tap).run();
        add("{'id':1,'at':'2024-01-01T10:00:00Z'}", "{'id':2,'at':'2024-01-01T10:00:00Z'}");
        sync(tap).run();
        source.replaceAll(object -> object.replace("}", ",\"new\":1}"));
        add("{'id':3,'at':'2024-01-01T10:00:00Z'}", "{'id':4,'at':'2024-01-01T09:59:00Z'}");

        sync(tap).run();
        sync(tap).run();

        assertThat(ids()).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
        assertThat(requests.get(requests.size() - 1).since()).contains("2024-01-01T09:45:00Z");
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void anObjectThatChangesBehindTheCursorOfARunLongerThanTheLookbackIsSentOnce(boolean keyed, boolean epoch) {
        Supplier<Object> now = () ->
                epoch ? (Object) System.currentTimeMillis() : Instant.now().toString();
        Map<Integer, Object> changedAt = new HashMap<>(Map.of(1, now.get(), 2, now.get()));
        AtomicInteger secondPages = new AtomicInteger();
        JsonTap tap = Taps.json("s", request -> {
            int id = request.cursor().isEmpty() ? 1 : 2;
            if (id == 2 && secondPages.incrementAndGet() == 1) {
                for (int changed : List.of(1, 2)) {
                    Thread.sleep(20);
                    changedAt.put(changed, now.get());
                }
            }
            return Page.of(List.of(Json.object().with("id", id).with("at", changedAt.get(id))), id == 1 ? 2 : null);
        });
        Sync sync = sync((keyed ? tap.withKey("id") : tap).incremental("at"))
                .select("s", stream -> stream.withMetadata("lookback", 0));

        assertThat(Stream.generate(sync::run).limit(3).map(SyncReport::rowsRead))
                .containsExactly(2L, 1L, 0L);
        assertThat(ids()).containsExactlyInAnyOrderElementsOf(keyed ? List.of(1L, 2L) : List.of(1L, 2L, 1L));
    }

    @ParameterizedTest
    @CsvSource({
        "1700000000,1699999400",
        "1700000000000,1699999400000",
        "1700000000000000000,1699999400000000000",
        "1700000000.25,1699999400.5"
    })
    void aTimeSince1970LooksBackAsFarAsATimestamp(String newest, String tenMinutesEarlier) {
        Sync sync = sync(Taps.json("s", request -> Page.of(source)).incremental("at"));
        add("{'id':1,'at':" + newest + "}");
        sync.run();
        sync.run();
        add("{'id':2,'at':" + tenMinutesEarlier + "}");

        assertThat(Stream.generate(sync::run).limit(2).map(SyncReport::rowsRead))
                .containsExactly(1L, 0L);
    }

    @Test
    void aTableWithoutAKeyKnowsItsRowsAfterAnOlderStateWhateverTheirColumnsThen() {
        Sync sync = sync(tap().incremental("at"));
        add("{'id':1,'at':10000,'n':1,'day':'2024-01-01'}");
        sync.run();
        State older = sync.run().state();
        add("{'id':2,'at':20000,'n':100,'day':'2024-01-02','closed':null,'cost':null}");
        sync.run();
        add(
                "{'id':3,'at':30000,'n':1.5,'day':'2024-01-03T10:00:00Z','closed':'2024-01-03T11:00:00+01:00','cost':1.50}");
        add("{'id':4,'at':40000}", "{'id':4,'at':40000}");
        sync.run();
        assertThat(store.compareAndSet(store.load().next("restore", older, Optional.empty())))
                .isTrue();
        // The pages now start elsewhere, so every column of the second object gets another type.
        source.remove(0);
        add("{'id':4,'at':40000}", "{'id':5,'at':50000,'new':true}");

        assertThat(sync.run().rowsWritten()).isEqualTo(2);
        assertThat(ids()).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 4L, 4L, 5L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'id':2,'at':5000}", "{'id':2}"})
    void equalObjectsAllLandAcrossCheckpointsRunsAndNewColumns(String twin) {
        Sync sync = sync(Taps.json("s", request -> {
                            int page = request.cursor().map(Integer::valueOf).orElse(0);
                            return Page.of(source.subList(page, page + 1), page + 1 < source.size() ? page + 1 : null);
                        })
                        .incremental("at")
                        .ascending())
                .withCheckpoints(1, Duration.ofMillis(1));
        add("{'id':1,'at':1}", twin, twin, "{'id':3,'at':5001}", "{'id':4,'at':5002,'new':1}");
        sync.run();
        assertThat(ids()).containsExactlyInAnyOrder(1L, 2L, 2L, 3L, 4L);
        source.add(1, source.get(1));
        sync.run();
        sync.run();

        assertThat(ids()).containsExactlyInAnyOrder(1L, 2L, 2L, 2L, 3L, 4L);
    }

    @Test
    void aDateThatWidensDoesNotMakeAnObjectNew() {
        add("{'id':1,'at':1,'day':'2024-01-01'}", "{'id':2,'at':1}", "{'id':3,'at':1,'day':'2024-01-01T10:00:00Z'}");
        Sync sync = sync(tap().incremental("at"));

        assertThat(Stream.generate(sync::run).limit(2).map(SyncReport::rowsRead))
                .containsExactly(3L, 0L);
    }

    @Test
    void aRefusalNamesThePageAndTheStream() {
        add("{'id':1}", "{'id':2}", "{'id':3}");
        beforePage = request -> request.cursor().ifPresent(cursor -> {
            throw new TaplineException("HTTP 403");
        });

        assertThatThrownBy(sync(tap())::run).hasMessageContaining("page 2 of stream s: HTTP 403");
    }

    @Test
    void aLaterRunKeepsTheTypes() {
        add("{'id':1,'n':1.5}");
        sync(tap().incremental("id")).run();
        source.clear();
        add("{'id':2,'n':'none'}");

        assertThatThrownBy(sync(tap().incremental("id"))::run).hasMessageContaining("stream s", "column n", "decimal");
        assertThat(requests).allMatch(request -> request.since().isEmpty());
    }

    @Test
    void aRetryRepeatsOnlyThePageAndItsAttemptsDoNotMultiply() {
        add("{'id':1}", "{'id':2}", "{'id':3}");
        beforePage = request -> {
            if (request.cursor().isPresent() && requests.size() != 5) {
                throw new UncheckedIOException(new IOException("https://api?token=secret"));
            }
        };

        assertThat(sync(tap()).run().retries()).isEqualTo(2);
        assertThat(requests).map(request -> request.cursor().orElse("")).containsExactly("", "", "2", "2", "2");
        assertThatThrownBy(sync(tap())::run)
                .isInstanceOf(TransientException.class)
                .hasMessageContaining("page 2 of stream s")
                .hasMessageNotContaining("secret");
        assertThat(requests).hasSize(5 + 2 + 5);
        assertThat(ids()).containsExactly(1L, 2L, 3L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAscendingRunThatFailsKeepsItsProgressAndRepeatsNothing(boolean keyed) {
        Random random = new Random(1);
        JsonTap tap = (keyed ? tap().withKey("id") : tap()).incremental("at").ascending();
        int failuresWithProgress = 0;
        long at = 0;
        for (int round = 0; round < 25; round++) {
            for (int i = random.nextInt(12); i > 0; i--) {
                at += random.nextInt(3) * 400L;
                add("{'id':" + source.size() + ",'at':" + at + "}");
            }
            int failAt = requests.size() + 2 + random.nextInt(8);
            beforePage = request -> {
                if (requests.size() == failAt) {
                    throw new IllegalStateException("down");
                }
            };
            int before = ids().size();
            try {
                sync(tap).withCheckpoints(1, Duration.ofMillis(1)).run();
            } catch (TaplineException e) {
                assertThat(e).hasRootCauseMessage("down");
                failuresWithProgress += ids().size() > before ? 1 : 0;
            }
        }
        beforePage = request -> {};
        sync(tap).run();

        assertThat(failuresWithProgress).isPositive();
        assertThat(ids())
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, source.size()).boxed().toList());
    }

    @Test
    void pagesThatAreNotAscendingAsDeclaredAreAllLoadedWithAWarning() {
        add("{'id':9000}", "{'id':5000}", "{'id':1}");

        assertThat(sync(tap().incremental("id").ascending()).run().warnings())
                .anyMatch(text -> text.contains("page 1"));
        assertThat(ids()).hasSize(3);
    }

    @Test
    void refusesToGuessTheOrderOfText() {
        add("{'id':'9'}", "{'id':'10'}");

        assertThatThrownBy(sync(tap().incremental("id"))::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("withColumn");
        assertThat(sync(tap().incremental("id").withColumn("id", Type.INTEGER))
                        .run()
                        .state()
                        .bookmark("s")
                        .get("replication_key_value"))
                .isEqualTo(Json.of(10));
    }

    @Test
    void aMistypedFieldIsNamed() {
        add("{'id':1,'updated_at':2}");

        assertThatThrownBy(sync(tap().incremental("updatedAt"))::run).hasMessageContaining("\"updated_at\"");
        assertThatThrownBy(sync(tap().withKey("ID"))::run).hasMessageContaining("key column \"ID\"");
    }

    @Test
    void pagesThatWouldNeverEndAreRefused() {
        assertThatThrownBy(sync(Taps.json("s", request -> Page.of("[{\"id\":1}]", 2)))::run)
                .hasMessageContaining("never end");
        assertThat(sync(Taps.json("s", request -> Page.of("[]", "same")).withKey("id"))
                        .run()
                        .rowsRead())
                .isZero();
    }

    @Test
    void aMaskedFieldThatIsRenamedStopsTheRun() {
        add("{'id':1,'email':'a'}", "{'id':2,'email':'b'}", "{'id':3,'mail':'c'}");

        assertThatThrownBy(sync(tap()).map("s", Transforms.mask("email"))::run)
                .hasMessageContaining("hides the column email");
    }

    @Test
    void aFunctionIsATargetWhoseBatchIsRetriedAndWhoseFailureSavesNoState() {
        add("{'id':1}", "{'id':2}", "{'id':3}");
        List<Object> stored = new ArrayList<>();
        AtomicInteger calls = new AtomicInteger();
        Target function = Targets.batches(batch -> {
            if (calls.incrementAndGet() == 2) {
                throw new IllegalStateException("refused");
            } else if (calls.get() == 4) {
                throw new IOException("reset");
            }
            batch.rows().forEach(row -> stored.add(row.get("id")));
        });
        Sync sync =
                Sync.from(tap().incremental("id")).to(function).withState(store).withRetry(RetryPolicy.immediate());

        assertThatThrownBy(sync::run).hasMessageContaining("batch of stream s").hasRootCauseMessage("refused");
        assertThat(sync.run().retries()).isEqualTo(1);
        sync.run();

        assertThat(stored).containsExactly(1L, 2L, 1L, 2L, 3L);
    }

    private void add(String... objects) {
        Stream.of(objects).forEach(object -> source.add(object.replace('\'', '"')));
    }

    /** Serves two objects a page, and filters by {@code since} where that is a number. */
    private JsonTap tap() {
        return Taps.json("s", request -> {
            requests.add(request);
            beforePage.accept(request);
            Optional<Long> since =
                    request.since().filter(text -> text.matches("\\d+")).map(Long::valueOf);
            List<String> wanted = source.stream()
                    .filter(object -> since.isEmpty()
                            || Json.parse(object).asObject().get("at").asLong() >= since.get())
                    .toList();
            int from = request.cursor().map(Integer::valueOf).orElse(0);
            int to = Math.min(from + 2, wanted.size());
            return Page.of(wanted.subList(from, to), to < wanted.size() ? to : null);
        });
    }

    private Sync sync(JsonTap tap) {
        return Sync.from(tap).to(target).withState(store).withRetry(RetryPolicy.immediate());
    }

    private List<Long> ids() {
        return target.streams().isEmpty()
                ? List.of()
                : target.rows("s").stream()
                        .map(row -> row.get("id", Long.class))
                        .toList();
    }
}
