package dev.tapline.proofs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.files.FilesConfig;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.singer.SingerOptions;
import dev.tapline.singer.internal.SingerReader;
import dev.tapline.singer.internal.SingerTap;
import dev.tapline.spi.Load;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.ForwardingTarget;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Feeds Tapline's parsers damaged copies of valid input. Each must be read or refused with a {@link TaplineException}.
 * The properties {@code tapline.mutations} and {@code tapline.seed} set the number of inputs a test and their choice.
 */
class ParserFuzzTest {
    private static final int INPUTS = Integer.getInteger("tapline.mutations", 400);
    private static final Json SCHEMA = Json.parse("""
            {"type": "object", "required": ["id"], "definitions": {"money": {"type": "number", "multipleOf": 0.01, "x-precision": 12}},
             "properties": {"id": {"type": "integer"}, "price": {"$ref": "#/definitions/money"},
              "at": {"anyOf": [{"type": "string", "format": "date-time"}, {"type": "null"}]},
              "day": {"type": ["null", "string"], "format": "date"}, "clock": {"type": "string", "format": "time"},
              "ratio": {"type": ["number", "string"], "format": "double"}, "raw": {"type": "string", "format": "binary"},
              "ok": {"allOf": [{"type": "boolean"}]}, "tags": {"type": "array", "items": {"type": "string", "pattern": "^a"}},
              "home": {"type": "object", "properties": {"city": {"type": "string", "maxLength": 9}, "zip": {"type": "integer"}}}}}""");
    private static final Json RECORD = Json.parse("""
            {"id": 1, "price": 12.50, "at": "2024-01-31T09:30:00.123456+01:00", "day": "2024-01-31", "clock": "09:30:00", "ratio": 1e-3,
             "raw": "00ff", "ok": true, "tags": ["a"], "home": {"city": "Oslo", "zip": 150}, "extra": 7}""");
    private static final Json MESSAGES = Json.parse("""
            [{"type": "SCHEMA", "stream": "s", "key_properties": ["id"], "schema": %s},
             {"type": "RECORD", "stream": "s", "version": 3, "time_extracted": "2024-01-31T00:00:00Z", "record": %s},
             {"record": {"id": 2, "extra": "x", "_sdc_deleted_at": null}, "stream": "s", "type": "RECORD", "version": 3},
             {"type": "ACTIVATE_VERSION", "stream": "s", "version": 3},
             {"type": "STATE", "value": {"bookmarks": {"s": {"replication_key_value": 2}}}}]""".formatted(SCHEMA, RECORD));
    private static final Json CATALOG = Json.parse("""
            {"streams": [{"stream": "s", "tap_stream_id": "s", "key_properties": ["id"], "schema": %s, "metadata": [
              {"breadcrumb": [], "metadata": {"selected": true, "replication-method": "INCREMENTAL", "replication-key": "at",
                "table-key-properties": ["id"], "forced-replication-method": {"replication-method": "FULL_TABLE"}}},
              {"breadcrumb": ["properties", "raw"], "metadata": {"inclusion": "available", "selected": false}},
              {"breadcrumb": ["properties", "home", "properties", "zip"], "metadata": {"selected-by-default": false}}]}]}""".formatted(SCHEMA));
    private static final List<String> FILES = List.of(
            "id,name,price,day,at,ok\n1,\"Ada, \"\"A\"\"\",12.50,2024-01-31,2024-01-31T09:30:00Z,true\n2,\"two\nlines\",-1e3,2024-02-29,2024-02-29 23:59:59.5+01:00,false\n",
            "Sales report\r\n\r\nNr;Betrag;Datum;Anteil\r\n001;1.234,56 €;31.01.2024;12 %\r\n002;(7,00);01.02.2024 09:30;3,5 %\r\nTotal;1.227,56;;\r\n",
            "\ufeffa\tb\tc\td\n$1,200.00\t1/31/24 9:30 PM\tN/A\tJan 31, 2024\n$3.00\t12/1/24 10:00 AM\t09:30\tFeb 1, 2024\n",
            RECORD + "\n{\"id\": 2.5, \"day\": null}\n",
            "[\n" + RECORD.pretty() + ",\n{\"id\": 2}]");

    private final Mutations mutations = new Mutations(Long.getLong("tapline.seed", 1));

    @TempDir
    Path folder;

    @Test
    void singerLines() {
        byte[] valid = lines(MESSAGES);
        fuzz(() -> mutations.ofBytes(valid), this::syncMessages);
    }

    @Test
    void singerMessagesAndTheirSchemas() {
        fuzz(() -> lines(mutations.ofTree(MESSAGES)), this::syncMessages);
    }

    @Test
    void catalogs() {
        fuzz(() -> text(mutations.ofTree(CATALOG)), input -> {
            Catalog catalog = Catalog.fromJson(Json.parse(input, 0, input.length));
            assertThat(catalog.toString()).isNotEmpty();
            assertThat(Catalog.fromJson(catalog.toJson())).isEqualTo(catalog);
            Sync.from(Taps.singer(new ByteArrayInputStream(lines(MESSAGES))))
                    .to(Targets.memory())
                    .withCatalog(catalog)
                    .withState(StateStores.memory())
                    .run();
        });
    }

    @Test
    void csvAndJsonFiles() {
        AtomicReference<String> name = new AtomicReference<>();
        fuzz(
                () -> {
                    String valid = mutations.pick(FILES);
                    name.set(valid.startsWith("{") || valid.startsWith("[") ? "a.jsonl" : "a.csv");
                    return mutations.ofBytes(valid.getBytes(UTF_8));
                },
                input -> {
                    Disk.files(folder).forEach(Disk::delete);
                    Disk.write(folder.resolve(name.get()), input);
                    assertWritesValidSinger(filesTap(folder));
                });
    }

    @Test
    void statesWithAFileLedgerAndAPendingCommit() {
        Path in = folder.resolve("in");
        Disk.write(in.resolve("a.csv"), FILES.get(0));
        Sync sync = Sync.from(filesTap(in)).to(Targets.memory());
        StateStore memory = StateStores.memory();
        sync.withState(memory).run();
        Disk.write(in.resolve("b.csv"), FILES.get(0) + "\n");

        fuzzState(
                memory,
                new FolderDestination(folder.resolve("out")).target().target(),
                target -> Sync.from(filesTap(in)).to(target));
    }

    @Test
    void aStateFileThatIsCutAnywhereIsNeverAFirstRun() {
        Path file = folder.resolve("state.json");
        StateStore store = StateStores.file(file);
        Disk.write(folder.resolve("in/a.csv"), FILES.get(0));
        Sync.from(filesTap(folder.resolve("in")))
                .to(Targets.memory())
                .withState(store)
                .run();
        String whole = Disk.read(file).strip();

        for (int length = 0; length < whole.length(); length++) {
            Disk.write(file, whole.substring(0, length));
            assertThatThrownBy(store::load).isInstanceOf(DataException.class).hasMessageContaining("Restore");
        }
    }

    @Test
    void redshiftBookmarks() {
        Trial trial = new Trial(Route.REDSHIFT_TO_FILES, Store.FILE, folder, 1);
        trial.finish();
        Json valid = trial.state.store().load().state().json();
        try (Tap tap = trial.source.tap().tap()) {
            Catalog catalog = tap.discover().select("orders", stream -> stream.incremental("id"));
            fuzz(
                    INPUTS / 4,
                    () -> text(mutations.ofTree(valid)),
                    input -> Sync.from(tap)
                            .to(Targets.memory())
                            .withCatalog(catalog)
                            .withState(StateStores.memory(
                                    new State(Json.parse(input, 0, input.length).asObject())))
                            .run());
        }
    }

    private void fuzzState(StateStore store, TwoPhaseTarget target, Function<Target, Sync> sync) {
        TwoPhaseTarget silent = new ForwardingTarget(target) {
            @Override
            public List<String> commit(Load load) {
                throw new TransientException("no answer");
            }
        };
        assertThatThrownBy(sync.apply(silent).withState(store).withRetry(RetryPolicy.none())::run)
                .isInstanceOf(UnknownOutcomeException.class);
        Json valid = store.load().toJson();
        Path file = folder.resolve("state.json");
        fuzz(() -> text(mutations.ofTree(valid)), input -> {
            StateStore memory = StateStores.memory();
            SavedState saved = StateStores.file(Disk.write(file, input)).load();
            // In memory from here on, which spares the disk a sync for each save.
            memory.compareAndSet(SavedState.NONE.next("run", saved.state(), saved.pending()));
            sync.apply(target).withState(memory).run();
        });
    }

    private void syncMessages(byte[] input) {
        SingerOptions options = mutations.pick(List.of(
                SingerOptions.defaults(),
                SingerOptions.defaults().withFlattening(2).withMetadataColumns(),
                SingerOptions.defaults().withValidation()));
        assertWritesValidSinger(new SingerTap(new ByteArrayInputStream(input)).withOptions(options));
    }

    /** Whatever is accepted must come out as messages that are read back without a bad record. */
    private static void assertWritesValidSinger(Tap tap) {
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        Sync.from(tap).to(Targets.singer(written)).onBadRecord(bad -> {}).run();
        SingerReader reader = new SingerReader(
                new ByteArrayInputStream(written.toByteArray()),
                "the output",
                bad -> {
                    throw new AssertionError(bad + " in " + written.toString(UTF_8));
                },
                warning -> {});
        assertThatCode(() -> Stream.generate(reader::next)
                        .takeWhile(Optional::isPresent)
                        .forEach(message -> {}))
                .doesNotThrowAnyException();
    }

    private static void fuzz(Supplier<byte[]> inputs, Consumer<byte[]> parser) {
        fuzz(INPUTS, inputs, parser);
    }

    private static void fuzz(int count, Supplier<byte[]> inputs, Consumer<byte[]> parser) {
        Map<String, String> inputsByFault = new TreeMap<>();
        int accepted = 0;
        for (int i = 0; i < count; i++) {
            byte[] input = inputs.get();
            Throwable failure = catchThrowable(() -> parser.accept(input));
            if (failure == null) {
                accepted++;
            } else if (!(failure instanceof TaplineException)) {
                inputsByFault.putIfAbsent(
                        failure.getClass().getSimpleName() + " " + origin(failure),
                        failure.getMessage() + " for " + new String(input, UTF_8) + "\n\n");
            }
        }
        assertThat(inputsByFault).isEmpty();
        assertThat(accepted).as("inputs that got past the first checks").isPositive();
    }

    private static String origin(Throwable failure) {
        return Stream.of(failure.getStackTrace())
                .map(String::valueOf)
                .filter(frame -> frame.contains("dev.tapline"))
                .findFirst()
                .orElse("");
    }

    private static Tap filesTap(Path in) {
        return Taps.files(FilesConfig.builder().table("t", in).build());
    }

    private static byte[] lines(Json messages) {
        List<Json> all = messages instanceof Json.Arr array ? array.items() : List.of(messages);
        return all.stream()
                .map(message -> message + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    private static byte[] text(Json json) {
        return json.toString().getBytes(UTF_8);
    }
}
