package dev.tapline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Output;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SelectTest {
    private final MemoryTarget target = Targets.memory();
    private final List<CatalogStream> offered = new ArrayList<>(List.of(
            stream("fact_orders", "id", "updated_at", "ssn"),
            stream("fact_tmp", "id", "updated_at", "ssn"),
            stream("countries", "id"),
            stream("people", "id", "ssn")));

    @Test
    void patternsChooseAndExclusionsWinInAnyOrder() {
        assertThat(names("!*_tmp", "fact_*", "p??ple")).containsExactly("fact_orders", "people");
        assertThat(names("!fact_*")).containsExactly("countries", "people");
        assertThat(names("*", "!fact_*", "fact_tmp", "!gone")).containsExactly("fact_tmp", "countries", "people");
        offered.replaceAll(stream -> stream.selected(false));
        assertThat(names("!people")).containsExactly("fact_orders", "fact_tmp", "countries");
    }

    @Test
    void aStreamThatLooksLikeAPatternIsNamed() {
        offered.addAll(List.of(stream("fact_*", "id"), stream("!people", "id")));

        assertThat(names("fact_*", "!people")).containsExactly("fact_*", "!people");
    }

    @Test
    void aNamedStreamThatLosesAColumnWhichItsPatternHidesIsRefused() {
        Map<String, UnaryOperator<CatalogStream>> choices = new LinkedHashMap<>();
        choices.put("*", stream -> stream.exclude("ssn"));
        choices.put("people", CatalogStream::fullTable);

        assertThatThrownBy(() -> new Catalog(List.of(stream("people", "id", "social_security"))).select(choices))
                .hasMessageContainingAll("stream people", "ssn", "lacks");
    }

    @Test
    void aNamedStreamOverridesAPatternAndWhatThatHidesStaysHidden() {
        Map<String, UnaryOperator<CatalogStream>> choices = new LinkedHashMap<>();
        choices.put("countries", stream -> stream.lacks("ssn"));
        choices.put("fact_orders", stream -> stream);
        choices.put("fact_tmp", stream -> stream.fullTable().exclude("updated_at"));
        choices.put("*", stream -> stream.incremental("updated_at").exclude("ssn"));
        assertThatThrownBy(() -> new Catalog(offered).select(choices))
                .hasMessageContainingAll("do not fit stream people", "updated_at", "\"!people\"");
        choices.put("people", CatalogStream::fullTable);

        assertThat(new Catalog(offered).select(choices).selected().streams())
                .map(stream ->
                        stream.replication() + " " + stream.selectedSchema().names())
                .containsExactly(
                        "INCREMENTAL [id, updated_at]", "FULL_TABLE [id]", "FULL_TABLE [id]", "FULL_TABLE [id]");
    }

    @Test
    void slipsAreRefused() {
        assertThatThrownBy(() -> names("peple")).hasMessageContaining("Did you mean \"people\"");
        assertThatThrownBy(() -> names("*", "!peple")).hasMessageContaining("Did you mean \"people\"");
        assertThatThrownBy(() -> names("people", "!people")).hasMessageContaining("both selected and excluded");
    }

    @Test
    void eachRunDiscoversOnceAndSoFindsNewStreams() {
        AtomicInteger discoveries = new AtomicInteger();
        Tap tap = new Tap() {
            @Override
            public Catalog discover() {
                discoveries.incrementAndGet();
                return new Catalog(offered);
            }

            @Override
            public List<Split> plan(Catalog catalog, State state) {
                return List.of();
            }

            @Override
            public void read(Split split, Output out) {}

            @Override
            public State advance(State state, List<Json> marks) {
                return state;
            }
        };
        StateStore store = StateStores.memory();

        // snippet: select
        Sync sync = Sync.from(tap)
                .to(target)
                .withState(store)
                .select("*", s -> s.incremental("updated_at"))
                .select("countries", s -> s.fullTable())
                .select("!*_tmp", "!people");
        // end snippet

        assertThat(discoveries).hasValue(0);
        assertThat(sync.run().streams()).map(SyncReport.StreamReport::name).containsExactly("fact_orders", "countries");
        offered.add(stream("fact_new", "id", "updated_at"));
        assertThat(sync.run().streams()).map(SyncReport.StreamReport::name).contains("fact_new");
        assertThat(discoveries).hasValue(2);
        assertThat(sync.dryRun().streams()).hasSize(3);
    }

    private List<String> names(String... choices) {
        Map<String, UnaryOperator<CatalogStream>> plain = new LinkedHashMap<>();
        Stream.of(choices).forEach(choice -> plain.put(choice, stream -> stream));
        return new Catalog(offered)
                .select(plain).selected().streams().stream()
                        .map(CatalogStream::name)
                        .toList();
    }

    private static CatalogStream stream(String name, String... columns) {
        return CatalogStream.of(Schema.of(
                name,
                Stream.of(columns).map(column -> Column.of(column, Type.TEXT)).toArray(Column[]::new)));
    }
}
