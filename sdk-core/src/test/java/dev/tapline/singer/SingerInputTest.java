package dev.tapline.singer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.singer.internal.SingerTap;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SingerInputTest extends SingerFixture {
    private static final String N = schema("'n':{'type':'integer'}");
    private static final SingerOptions VALIDATED = SingerOptions.defaults().withValidation();

    @TempDir
    Path folder;

    @Test
    void aSchemaThatOnlyListsValuesHasTheirType() {
        String schema =
                "{'properties':{'a':{'enum':['x',null]},'b':{'const':1},'c':{'enum':[1,2.5]},'d':{'enum':[{}]}}}";

        assertThat(JsonSchema.parse("s", Json.parse(schema.replace('\'', '"')).asObject(), List.of())
                        .columns())
                .extracting(Column::type)
                .containsExactly(Type.TEXT, Type.INTEGER, Type.DECIMAL, Type.JSON);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"type":"ACTIVATE_VERSION","stream":"s","version":"5"}          | needs a whole number named "version"
            {"type":"SCHEMA","stream":"s","schema":{},"key_properties":[1]} | "key_properties" of a SCHEMA
            """)
    void namesTheMisshapenPartOfAMessage(String line, String message) {
        Sync sync = Sync.from(Taps.singer(new ByteArrayInputStream(line.getBytes(UTF_8))))
                .to(target);

        assertThatThrownBy(sync::run).hasMessageContainingAll("line 1", message);
    }

    @Test
    void followsReferencesAndCombinationsWithinTheSchema() {
        sync(schemaOf("{'$ref':'#/$defs/row','$defs':{'time':{'type':'string','format':'date-time'},"
                                + "'base':{'required':['a'],'properties':{'a':{'$ref':'#/$defs/time'}}},"
                                + "'row':{'allOf':[{'$ref':'#/$defs/base'},{'properties':{"
                                + "'b':{'type':'string','anyOf':[{'format':'date'},{'format':'date-time'}]},"
                                + "'c':{'type':'string','format':'singer.decimal'},"
                                + "'d':{'type':'string','format':'x-singer.decimal'},"
                                + "'e':{'$ref':'other.json'},'f':{'$ref':'#/$defs/loop'},"
                                + "'g':{'type':'string','format':'time'}}}]},'loop':{'$ref':'#/$defs/loop'}}}")
                        + record("'a':'2024-01-01T10:00:00+00:00+00:00','c':'1.10','g':'09:30:00+00:00'")
                        + record("'c':'1'"))
                .run();

        assertThat(columns())
                .containsExactly("a timestamp", "b timestamp", "c decimal", "d decimal", "e json", "f json", "g time");
        assertThat(rows()).containsExactly("{'a':'2024-01-01T10:00:00Z','c':1.10,'g':'09:30:00'}");
        assertThat(rejected).singleElement().asString().contains("column a", "requires");
    }

    @Test
    void anEmptySchemaKeepsEveryFieldUnderTheTypeOfItsValues() {
        sync("{'type':'SCHEMA','stream':'s','schema':{},'key_properties':['id']}\n"
                        + record("'id':1,'late':null,'never':null,'any':[1]")
                        + record("'id':2,'late':5,'any':'x','_sdc_deleted_at':'2019-02-01 15:12:45'"))
                .run();

        assertThat(columns())
                .containsExactly("id integer", "late integer", "never text", "any json", "_sdc_deleted_at timestamp");
        assertThat(rows())
                .containsExactly(
                        "{'id':1,'late':null,'never':null,'any':[1]}",
                        "{'id':2,'late':5,'any':'x','_sdc_deleted_at':'2019-02-01T15:12:45Z'}");
    }

    @Test
    void aBadRecordAddsNoColumn() {
        sync(N + record("'x':1,'n':'one'") + record("'n':2")).run();

        assertThat(columns()).containsExactly("n integer");
        assertThat(rejected)
                .singleElement()
                .extracting(bad -> bad.values().toString())
                .isEqualTo(json("{'x':1,'n':'one'}"));
    }

    @Test
    void aDeselectedColumnCannotMakeABadRecord() {
        String properties = "'n':{'type':'integer'},'at':{'type':'string','format':'date'}";

        sync(
                        schemaOf("{'required':['at'],'properties':{" + properties + "}}")
                                + record("'n':1,'at':0")
                                + record("'n':2"),
                        VALIDATED)
                .withCatalog(catalog(properties).select("s", s -> s.exclude("at")))
                .run();

        assertThat(rows()).containsExactly("{'n':1}", "{'n':2}");
    }

    @Test
    void anActivationMayPrecedeItsSchemaOrNameAnUnknownStream() {
        sync("{'type':'ACTIVATE_VERSION','stream':'s','version':1.0}\n{'type':'ACTIVATE_VERSION','stream':'x','version':1}\n"
                        + N + "{'type':'RECORD','stream':'s','record':{'n':1},'version':1.0}\n")
                .run();

        assertThat(target.streams()).containsExactly("s");
        assertThat(rows()).containsExactly("{'n':1}");
    }

    @Test
    void aStateIsNotSavedUntilEveryStreamThatItCoversIsCommitted() {
        StateStore store = StateStores.memory();
        String lines =
                N + N.replace("'s'", "'b'") + record("'n':1") + record("'n':2").replace("'s'", "'b'")
                        + "{'type':'STATE','value':{'bookmarks':{'s':{'n':1},'b':{'n':2}}}}\n{'type':'REC";

        assertThatThrownBy(sync(lines).withState(store)::run).hasMessageContaining("line 6");
        assertThat(store.load().state()).isEqualTo(State.EMPTY);
        assertThat(target.streams()).isEmpty();
    }

    @Test
    void aSchemaRepeatedBeforeEveryRecordIsWrittenOnce() {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();

        Sync.from(tap((N + record("'n':1,'undeclared':2")).repeat(50)))
                .to(Targets.singer(lines))
                .run();

        assertThat(lines.toString(UTF_8).lines().filter(line -> line.contains("SCHEMA")))
                .hasSize(1);
    }

    @Test
    void hundredsOfInterleavedStreamsDoNotEachHoldABatch() {
        StringBuilder lines = new StringBuilder();
        IntStream.range(0, 300).forEach(i -> lines.append(schema("").replace("'s'", "'s" + i + "'")));
        String text = "'t':'" + "x".repeat(4_000) + "'";
        IntStream.range(0, 3_000).forEach(i -> lines.append(record(text).replace("'s'", "'s" + i % 300 + "'")));
        ByteArrayInputStream input =
                new ByteArrayInputStream(json(lines.toString()).getBytes(UTF_8));
        List<Integer> unread = new ArrayList<>();

        Sync.from(new SingerTap(input))
                .to(target)
                .map("s0", Transform.rows(row -> unread.add(input.available()) ? row : null))
                .run();

        assertThat(lines.length() - unread.get(0)).isLessThan(5_000_000);
        assertThat(target.streams())
                .hasSize(300)
                .allSatisfy(stream -> assertThat(target.rows(stream)).hasSize(10));
    }

    @Test
    void validatesAgainstTheWholeSchemaOnlyOnRequestAndExactly() {
        String lines = schema("'a':{'type':'number','multipleOf':0.0001},'b':{'type':'number','multipleOf':1e-38},"
                        + "'c':{'type':'string','maxLength':2},'d':{'type':'number','maximum':5,'exclusiveMaximum':true},"
                        + "'e':{'type':['null',null]},'f':{'type':'string','format':'date-time'}")
                + record("'a':-4.8,'b':12345.6,'e':null,'f':'2019-02-01 15:12:45'")
                + record("'a':0.00005")
                + record("'c':'hunter2'")
                + record("'d':5")
                + record("'a':NaN");

        sync(lines, VALIDATED).run();

        assertThat(rows()).containsExactly("{'a':-4.8,'b':12345.6,'e':null,'f':'2019-02-01T15:12:45Z'}");
        assertThat(rejected).hasSize(4).map(BadRecord::column).startsWith("a", "c", "d");
        assertThat(rejected.get(1).reason()).contains("maxLength").doesNotContain("hunter2");
        assertThat(sync(lines).run().rowsWritten()).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'properties':{'a':{'type':'string'}}                                 | 'a':'x'       | 'a':1
            'properties':{'a':{'type':'string'}}                                 | 'a':1,'a':'x' | 'a':1
            'properties':{'a':{'type':'string'}}                                 | 'a':'x'       | 'a':'x','a':1
            'properties':{'a':{'type':['integer','object']}}                     | 'a':1.0       | 'a':1.5
            'properties':{'a':{'type':'string','maxLength':1}}                   | 'a':'x'       | 'a':'xx'
            'properties':{'a':{'items':{'type':'null'}}}                         | 'a':[null]    | 'a':[1]
            'properties':{'a':{}},'additionalProperties':false                   | 'a':1         | 'a':1,'b':1
            'properties':{'a':{},'b':{}},'required':['a']                        | 'a':1,'b':1   | 'b':1
            'properties':{'a':{},'b':{}},'maxProperties':1                       | 'a':1         | 'a':1,'b':1
            'properties':{'a':{}},'allOf':[{'properties':{'a':{'maximum':1}}}]   | 'a':1         | 'a':2
            'properties':{'a':{},'b':{'$ref':'#'}},'required':['a']              | 'a':1         | 'a':1,'b':{}
            """)
    void validationIsAsStrictAfterGoodRecords(String rules, String good, String bad) {
        sync(schemaOf("{" + rules + "}") + (record(good) + record(good) + record(bad)).repeat(2), VALIDATED)
                .run();

        assertThat(rejected).map(BadRecord::line).containsExactly(4L, 7L);
    }

    @Test
    void validationJudgesTheLastValueOfARepeatedKey() {
        sync(schema("'a':{'type':'string'}") + record("'a':'x'") + record("'a':1,'a':'y'"), VALIDATED)
                .run();

        assertThat(rows()).containsExactly("{'a':'x'}", "{'a':'y'}");
    }

    @Test
    void ofManyStatesFewerAreSentAndEachFollowsExactlyItsRecords() {
        StringBuilder lines = new StringBuilder(N);
        for (int n = 1; n <= 5_000; n++) {
            lines.append(record("'n':" + n)).append("{'type':'STATE','value':{'n':" + n + "}}\n");
        }
        ByteArrayOutputStream relayed = new ByteArrayOutputStream();

        Sync.from(tap(lines + record("'n':5001"))).to(Targets.singer(relayed)).run();

        long records = 0;
        List<Long> states = new ArrayList<>();
        for (String line : relayed.toString(UTF_8).lines().toList()) {
            Json.Obj message = Json.parse(line).asObject();
            if (message.find("record").isPresent()) {
                assertThat(message.objectAt("record").get("n").asLong()).isEqualTo(++records);
            } else if (message.find("value").isPresent()) {
                states.add(message.objectAt("value").get("n").asLong());
                assertThat(states).endsWith(records);
            }
        }
        assertThat(records).isEqualTo(5_001);
        assertThat(states).hasSizeBetween(1_001, 1_100).endsWith(5_000L);
    }

    @Test
    void validationReadsNothingOutsideTheSchema() throws IOException {
        Path other = Files.writeString(folder.resolve("other.json"), "{}");

        assertThatThrownBy(sync(schema("'a':{'$ref':'" + other.toUri() + "'}") + record("'a':1"), VALIDATED)::run)
                .hasMessageContaining("nothing outside it is ever fetched");
    }

    @Test
    void readsTheFilesOfABatchInTheirPlace() throws IOException {
        Path zipped = folder.resolve("a b.json.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
            out.write(json("{'n':2}\r\n\n{'n':'bad'}\n{'n':3}").getBytes(UTF_8));
        }
        SingerOptions options = SingerOptions.defaults()
                .withBatchFiles(url -> new ByteArrayInputStream(
                        json("{'n':4,'type':'" + url + "'}").getBytes(UTF_8)));

        sync(
                        N
                                + record("'n':1")
                                + batch("gzip", zipped.toUri() + "','file://" + zipped)
                                + batch("none", "mine://x")
                                + record("'n':5"),
                        options)
                .run();

        assertThat(rows())
                .containsExactly(
                        "{'n':1}", "{'n':2}", "{'n':3}", "{'n':2}", "{'n':3}", "{'n':4,'type':'mine://x'}", "{'n':5}");
        assertThat(rejected).hasSize(2).last().asString().contains("a b.json.gz, line 3");
    }

    @Test
    void aBatchThatCannotBeReadIsAFailure() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(json("{'n':2}\n").getBytes(UTF_8));
        }
        Path cut = Files.write(folder.resolve("cut.gz"), Arrays.copyOf(zipped.toByteArray(), zipped.size() - 4));

        assertThatThrownBy(sync(N + batch("gzip", cut.toUri().toString()))::run).hasMessageContaining("cut.gz");
        assertThatThrownBy(sync(N + batch("none", folder.toUri() + "gone"))::run)
                .hasMessageContainingAll("line 2", "no such file");
        assertThatThrownBy(sync(N + batch("none", "s3://bucket/key"))::run).hasMessageContaining("withBatchFiles");
        assertThatThrownBy(sync(N + batch("none", "x").replace("jsonl", "parquet"))::run)
                .hasMessageContainingAll("parquet", "jsonl");
        assertThat(target.streams()).isEmpty();
    }

    @Test
    void namesTheEncodingOfInputThatIsNotUtf8() {
        Tap wide = new SingerTap(new ByteArrayInputStream(json(N).getBytes(StandardCharsets.UTF_16)));

        assertThatThrownBy(Sync.from(wide).to(target)::run).hasMessageContaining("UTF-16");
    }

    private static String batch(String compression, String url) {
        return "{'type':'BATCH','stream':'s','encoding':{'format':'jsonl','compression':'" + compression
                + "'},'manifest':['" + url + "']}\n";
    }

    @Test
    void theReportHasTheSizeOfAStreamsRecords() {
        String line = record("'n':1");

        SyncReport report =
                sync(schema("'n':{'type':'integer'}") + line.repeat(1_500)).run();

        assertThat(report.streams().get(0).bytes())
                .isEqualTo(1_500L * line.strip().length());
    }
}
