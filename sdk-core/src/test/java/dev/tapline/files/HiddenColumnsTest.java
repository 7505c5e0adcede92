package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.transform.Transforms;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A hidden column that comes back under another name never reaches the target. */
class HiddenColumnsTest extends FolderFixture {
    private final List<BadRecord> rejected = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRenamedColumnStopsTheRunBeforeAnyRowOrDeadLetter(boolean runBetween) {
        write("a.csv", "id,email\n1,a@example.com\n");
        if (runBetween) {
            hashed().run();
        }
        write("b.csv", "id,E-mail\n2,b@example.com,surplus\n3,c@example.com\n");

        assertThatThrownBy(hashed()::run).hasMessageContainingAll("b.csv", "email", "e_mail");
        assertThat(rejected).isEmpty();
    }

    @Test
    void aJsonKeyThatAppearsLateIsCheckedToo() {
        write("a.jsonl", "{\"id\":1,\"email\":\"a@example.com\"}\n");
        write("b.jsonl", "{\"id\":2}\n".repeat(1_500) + "{\"id\":3,\"E-mail\":\"c@example.com\"}\n");

        assertThatThrownBy(hashed()::run).hasMessageContainingAll("b.jsonl", "e_mail");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1_500})
    void aKeyThatIsRenamedWithinAJsonFileStopsTheRun(int between) {
        write(
                "a.jsonl",
                "{\"id\":3,\"email\":\"c@x\"}\n" + "{\"id\":2}\n".repeat(between) + "{\"id\":4,\"E-mail\":\"d@x\"}\n");

        assertThatThrownBy(hashed()::run).hasMessageContainingAll("line " + (between + 2), "a.jsonl", "e_mail");
        assertThat(rejected).isEmpty();
    }

    @Test
    void keysOfOneFileAreNotRememberedAsSeenTogether() {
        String renamed = "{\"id\":4,\"E-mail\":\"d@x\"}\n";
        write("a.jsonl", renamed + "{\"id\":3,\"email\":\"c@x\"}\n");
        sync().run();
        write("b.jsonl", renamed);

        assertThatThrownBy(hashed()::run).hasMessageContainingAll("b.jsonl", "e_mail");
    }

    @Test
    void sparseRecordsPassAndLeaveLittleInTheState() throws IOException {
        Random random = new Random(1);
        write(
                "a.jsonl",
                IntStream.range(0, 5_000)
                        .mapToObj(id -> IntStream.range(0, 40)
                                .filter(key -> random.nextInt(4) == 0)
                                .mapToObj(key -> key == 0 ? ",\"email\":\"a@x\"" : ",\"k" + key + "\":1")
                                .collect(Collectors.joining("", "{\"id\":" + id, "}\n")))
                        .collect(Collectors.joining()));
        assertThat(hashed().run().state().json().toString()).hasSizeLessThan(3_000);
        delete("a.jsonl");
        write("b.jsonl", "{\"id\":1,\"k7\":1}\n{\"id\":2,\"email\":\"b@x\"}\n");

        assertThat(hashed().run().rowsWritten()).isEqualTo(2);
    }

    @Test
    void columnsThatAnEarlierRunSawTogetherMayComeApart() throws IOException {
        write("a.csv", "id,email,phone\n1,a@example.com,x\n");
        hashed().run();
        delete("a.csv");
        write("b.csv", "id,email\n2,b@example.com\n");
        write("c.csv", "id,phone\n3,y\n");
        write("header.csv", "id,E-mail\n");

        assertThat(hashed().run().rowsWritten()).isEqualTo(2);
    }

    @Test
    void aSavedCatalogWithoutSampledColumnsStillHidesWhatItExcludes() {
        write("a.csv", "id,email,phone\n1,a@example.com,x\n");
        Catalog saved = Catalog.fromJson(Json.parse(FilesConfig.builder()
                .table("t", folder)
                .build()
                .create()
                .discover()
                .select("t", stream -> stream.exclude("email"))
                .toJson()
                .toString()
                .replace("sampled-columns", "unknown")));
        write("b.csv", "id,phone\n2,y\n");
        assertThat(sync().withCatalog(saved).run().rowsWritten()).isEqualTo(2);
        write("c.csv", "id,E-mail\n3,c@example.com\n");

        assertThatThrownBy(sync().withCatalog(saved)::run).hasMessageContainingAll("c.csv", "e_mail");
    }

    @ParameterizedTest
    @ValueSource(strings = {"customerEmail", "mail"})
    void aColumnThatOnlyTheCatalogKnowsIsGuarded(String header) {
        write("a.csv", "id," + header + "\n1,a@example.com\n");
        Sync sync = sync(FileTable.Builder::snakeCaseColumnNames);

        assertThatThrownBy(sync.withCatalog(excluding("customeremail", "id"))::run)
                .hasMessageContainingAll("a.csv", "hides the column customeremail");
    }

    @Test
    void aJsonKeyThatOnlyTheCatalogKnowsIsGuarded() {
        write("a.jsonl", "{\"id\":1,\"mail\":\"a@example.com\"}\n");

        assertThatThrownBy(sync().withCatalog(excluding("email", "id"))::run)
                .hasMessageContainingAll("a.jsonl", "hides the column email");
    }

    @Test
    void aColumnThatOnlyTheCatalogKnowsMayBeMissingIfNothingIsNew() {
        write("a.csv", "id\n1\n");

        assertThat(sync().withCatalog(excluding("email", "id")).run().rowsWritten())
                .isEqualTo(1);
    }

    @Test
    void aCatalogDoesNotVouchForColumnsThatTheFilesShowApart() {
        write("a.csv", "id,email\n1,a@example.com\n");
        write("b.csv", "id,mail\n2,b@example.com\n");

        assertThatThrownBy(sync().withCatalog(excluding("email", "id", "mail"))::run)
                .hasMessageContainingAll("b.csv", "hides the column email");
    }

    /** Returns a catalog that says nothing of which file has which column. */
    private static Catalog excluding(String hidden, String... others) {
        List<Column> columns = Stream.concat(Stream.of(hidden), Stream.of(others))
                .map(name -> Column.of(name, Type.TEXT))
                .toList();
        return new Catalog(List.of(CatalogStream.of(new Schema("t", columns, List.of()))))
                .select("t", stream -> stream.exclude(hidden));
    }

    private Sync hashed() {
        return sync().map("t", Transforms.hash("a secret of some length", "email"))
                .onBadRecord(rejected::add);
    }
}
