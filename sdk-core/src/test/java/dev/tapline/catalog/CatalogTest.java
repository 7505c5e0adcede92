package dev.tapline.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest {
    private static final Schema ORDERS = Schema.of(
                    "orders", Column.of("id", Type.INTEGER), Column.of("card", Type.TEXT), Column.of("at", Type.DATE))
            .withKey("id");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    {}                                                 | {}                                          | false | false
                    {"selected": true}                                 | {}                                          | true  | true
                    {"selected": "true"}                               | {"selected": "false"}                       | true  | false
                    {"selected_by_default": true}                      | {"selected-by-default": false}              | true  | false
                    {"selected-by-default": true, "selected": false}   | {"inclusion": "automatic"}                  | false | false
                    {"selected": true}                                 | {"inclusion": "automatic", "selected": false}  | true | true
                    {"selected": true}                                 | {"inclusion": "unsupported", "selected": true} | true | false
                    {"selected": true}                                 | {"selected-by-default": false, "selected": true} | true | true
                    """)
    void followsSingersSelectionRules(String stream, String column, boolean streamIn, boolean columnIn) {
        CatalogStream entry = entry("\"metadata\": [{\"breadcrumb\": [], \"metadata\": " + stream
                + "}, {\"breadcrumb\": [\"properties\", \"c\"], \"metadata\": " + column + "}]");

        assertThat(List.of(entry.isSelected(), entry.isSelected("c"))).containsExactly(streamIn, columnIn);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'selected':false}                                             | must be a list of items
            [{'breadcrumb':['properties','card'],'selected':false}]        | must be a list of items
            [{'breadcrumb':[],'metadata':{'table-key-properties':[1]}}]    | "table-key-properties" of stream s
            [{'breadcrumb':[],'metadata':{'replication-method':true}}]     | "replication-method" of stream s
            """)
    void misshapenMetadataIsNamedAndNeverTakenForNone(String metadata, String message) {
        String catalog = "{'streams':[{'stream':'','tap_stream_id':'s','metadata':" + metadata + "}]}";

        assertThatThrownBy(() -> assertThat(Catalog.fromJson(Json.parse(catalog.replace('\'', '"')))
                                .toString())
                        .isNotEmpty())
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anEntryWithoutMetadataIsInUnlessItsSchemaSaysOtherwise() {
        assertThat(entry("\"schema\": {}").isSelected()).isTrue();
        assertThat(entry("\"schema\": {\"selected\": false}").isSelected()).isFalse();
    }

    @Test
    void removesDeselectedNestedFields() {
        CatalogStream entry = entry("""
                "metadata": [{"breadcrumb": [], "metadata": {"selected": true}},
                  {"breadcrumb": ["properties", "c", "items", "properties", "card"], "metadata": {"selected": false}}]""");

        assertThat(entry.nestedSelection("c").orElseThrow().apply(Json.parse("[{\"card\":1,\"id\":2}]")))
                .hasToString("[{\"id\":2}]");
    }

    @Test
    void selectingOneStreamDropsThoseSelectedOnlyByDefault() {
        Catalog catalog = new Catalog(Stream.of("a", "b", "c")
                .map(name -> CatalogStream.of(ORDERS.named(name)))
                .toList());

        assertThat(catalog.selected().streams()).hasSize(3);
        assertThat(catalog.select("a").select("c").selected().streams())
                .extracting(CatalogStream::name)
                .containsExactly("a", "c");
    }

    @Test
    void keepsTheUsersChoicesThroughJson() {
        Catalog catalog = Catalog.of(CatalogStream.of(ORDERS))
                .select("orders", s -> s.incremental("at").exclude("card"));

        CatalogStream read = Catalog.fromJson(Json.parse(catalog.toJson().toString())).stream("orders");

        assertThat(read.selectedSchema()).isEqualTo(ORDERS.keep(name -> !name.equals("card")));
        assertThat(read.replication()).isEqualTo(Replication.INCREMENTAL);
        assertThat(read.replicationKey()).contains("at");
    }

    @Test
    void refusesWrongNamesAndExcludedKeys() {
        Catalog catalog = Catalog.of(CatalogStream.of(ORDERS));

        assertThatThrownBy(() -> catalog.select("order")).hasMessageContaining("Did you mean \"orders\"?");
        assertThatThrownBy(() -> catalog.select("orders", s -> s.exclude("cart")))
                .hasMessageContaining("Did you mean \"card\"?");
        assertThatThrownBy(() -> catalog.select("orders", s -> s.exclude("id"))).hasMessageContaining("it is a key");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    {"type": ["integer", "null"]}                                              | integer
                    {"type": "number", "multipleOf": 1e-38}                                    | decimal not null
                    {"type": ["null", "string"], "format": "singer.decimal"}                   | decimal
                    {"anyOf": [{"type": "string", "format": "date-time"}, {"type": "null"}]}   | timestamp
                    {"type": ["null", "integer", "string"]}                                    | text
                    {"type": ["null", null]}                                                   | text
                    {}                                                                         | json
                    {"$ref": "#/definitions/day"}                                              | date not null
                    {"$ref": "#/properties/c"}                                                 | json
                    """)
    void readsJsonSchemaAsTapsWriteIt(String property, String type) {
        Json.Obj schema = Json.parse("{\"definitions\": {\"day\": {\"type\": \"string\", \"format\": \"date\"}},"
                        + " \"properties\": {\"c\": " + property + "}}")
                .asObject();

        assertThat(JsonSchema.parse("s", schema, List.of()).column("c")).hasToString("c " + type);
    }

    private static CatalogStream entry(String members) {
        return CatalogStream.fromJson(Json.parse("{\"stream\": \"s\", " + members + "}"));
    }
}
