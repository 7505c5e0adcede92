package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.transform.Transforms;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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

    private Sync hashed() {
        return sync().map("t", Transforms.hash("a secret of some length", "email"))
                .onBadRecord(rejected::add);
    }
}
