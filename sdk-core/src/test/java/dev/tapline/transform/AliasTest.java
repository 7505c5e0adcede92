package dev.tapline.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.files.FilesConfig;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AliasTest {
    private static final Transform ALIAS = Transforms.alias("email", "mail");
    private static final String OLD = "id,email\n1,a@x\n";
    private static final String NEW = "id,mail\n2,b@x\n";

    private final MemoryTarget target = Targets.memory();
    private final List<BadRecord> bad = new ArrayList<>();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {OLD, NEW, OLD + "|" + NEW, NEW + "|" + OLD, "id,email,mail\n1,a@x,\n2,,b@x\n3,c@x,c@x\n"})
    void aMaskListedFirstCoversEveryName(String files) throws IOException {
        sync(csv(files.split("\\|")))
                .map(Transforms.mask("email"))
                .map("t", ALIAS)
                .run();

        assertThat(target.rows("t")).hasSize(files.split("\n\\d").length - 1).allSatisfy(row -> {
            assertThat(row.schema().names()).contains("email").doesNotContain("mail");
            assertThat(row.get("email")).isEqualTo("****");
        });
        assertThat(bad).isEmpty();
    }

    @Test
    void theManualsExampleHashesOneAddressAlikeUnderEachName() throws IOException {
        csv("id,email\n1,a@x\n", "id,E-mail\n2,a@x\n", "id,mail\n3,a@x\n");
        Sync sync =
                sync(Taps.files(FilesConfig.builder().table("people", folder).build()));
        String secret = "a secret that is long enough to use";

        Sync mapped =
                // snippet: alias
                sync.map("people", Transforms.hash(secret, "email"), Transforms.alias("email", "E-mail", "mail"));
        // end snippet
        mapped.run();

        assertThat(target.rows("people"))
                .hasSize(3)
                .extracting(row -> row.get("email"))
                .doesNotContainNull()
                .containsOnly(target.rows("people").get(0).get("email"));
        assertThat(target.rows("people").toString()).doesNotContain("@");
    }

    @Test
    void theErrorForARenamedColumnNamesTheAliasThatEndsIt() throws IOException {
        Tap tap = csv("id,email,fax\n1,a@x,f\n", "id,mail,city\n2,b@x,Oslo\n");

        assertThatThrownBy(sync(tap).map(Transforms.drop("email"))::run).hasMessageContaining("Transforms.alias");
        sync(tap)
                .map(Transforms.fromJson(Json.parse("[{\"drop\": \"email\"}, {\"alias\": {\"email\": \"mail\"}}]")))
                .run();

        assertThat(target.rows("t")).extracting(row -> row.get("city")).contains("Oslo");
        assertThat(target.rows("t").toString()).doesNotContain("@");
    }

    @Test
    void aThirdNameStillStopsTheRun() throws IOException {
        assertThatThrownBy(sync(csv(OLD, NEW, "id,contact\n3,c@x\n"))
                        .map(Transforms.mask("email").andThen(ALIAS))::run)
                .hasMessageContainingAll("hides the column", "contact");
    }

    @Test
    void jsonRecordsMayUseEitherName() throws IOException {
        Files.writeString(folder.resolve("a.jsonl"), "{\"id\":1,\"email\":\"a@x\"}\n{\"id\":2,\"mail\":\"b@x\"}\n");

        sync(csv()).map(Transforms.mask("email").andThen(ALIAS)).run();

        assertThat(target.rows("t")).extracting(row -> row.get("email")).containsExactly("****", "****");
    }

    @Test
    void anExclusionCoversEveryName() throws IOException {
        Tap tap = csv(OLD, NEW);

        sync(tap)
                .withCatalog(tap.discover().select("t", stream -> stream.exclude("email")))
                .map(ALIAS)
                .run();

        assertThat(target.rows("t")).hasSize(2);
        assertThat(target.rows("t").toString()).doesNotContain("@");
    }

    @Test
    void twoValuesAreABadRecordThatShowsNeitherIfHidden() throws IOException {
        sync(csv("id,email,mail\n1,a@x,b@x\n"))
                .map(Transforms.hash("k", "email").andThen(ALIAS))
                .run();

        assertThat(bad).singleElement().satisfies(record -> {
            assertThat(record.reason()).contains("email", "different values").doesNotContain("@");
            assertThat(record.values().members()).containsKey("id").doesNotContainKeys("email", "mail");
        });
    }

    @Test
    void typesWidenTheKeyFollowsAndAnAbsentValueStaysAbsent() {
        Schema both = Schema.of("t", Column.of("n", Type.INTEGER), Column.of("m", Type.DECIMAL));
        Transform.Bound bound = Transforms.alias("n", "m").bind(both.withKey("m"));
        Transform.RowFunction fold = bound.function();

        assertThat(bound.output())
                .isEqualTo(Schema.of("t", Column.of("n", Type.DECIMAL)).withKey("n"));
        assertThat(fold.apply(Row.of(both, 5, new BigDecimal("5.0")).asDelete()))
                .hasToString("delete {\"n\":5.0}");
        assertThat(fold.apply(Row.builder(both).set(1, null).build(0))).hasToString("{\"n\":null}");
        assertThat(fold.apply(Row.builder(both).build(0))).hasToString("{}");
    }

    @Test
    void aNameThatAnotherStepMakesIsRefused() throws IOException {
        Transform steps = Transforms.mask("email")
                .andThen(Transforms.rename("other", "mail"))
                .andThen(ALIAS);

        assertThatThrownBy(sync(csv("id,email,other\n1,a@x,b@x\n")).map(steps)::run)
                .hasMessageContaining("another step makes that column");
        assertThatThrownBy(() -> Transforms.alias("email")).hasMessageContaining("other names");
    }

    @ParameterizedTest
    @ValueSource(strings = {"E-mail", "Mail (work)", "# Mail", "M\u00e9l", "workMail", "Owner's mail"})
    void anAliasMatchesTheHeaderAsWritten(String header) throws IOException {
        Tap tap = csv(OLD, "id,email," + header + "\n2,,b@x\n", "id," + header + "\n3,c@x\n");
        Transform alias = Transforms.alias("email", header);

        sync(tap).map(Transforms.mask("email").andThen(alias)).run();
        assertThat(target.rows("t")).extracting(row -> row.get("email")).containsExactly("****", "****", "****");
        assertThat(target.rows("t").toString()).doesNotContain("@");

        MemoryTarget without = Targets.memory();
        Sync.from(tap)
                .to(without)
                .withCatalog(tap.discover().select("t", stream -> stream.exclude("email")))
                .map(alias)
                .run();
        assertThat(without.rows("t")).hasSize(3);
        assertThat(without.rows("t").toString()).doesNotContain("@");
    }

    @ParameterizedTest
    @CsvSource({"E-mail,x,e_mail,true", "a,id,_id,false", "a,_id,id,false", "a,%,#,false", "a,%,%,true", "a,b,b_2,false"
    })
    void onlyAnotherSpellingIsFolded(String column, String otherName, String given, boolean folds) {
        assertThat(Transforms.alias(column, otherName).fate(given).name()).isEqualTo(folds ? column : given);
    }

    @Test
    void anExclusionHoldsWhenOnlyAnotherNameIsLeft() throws IOException {
        Tap tap = csv("id,E-mail\n1,a@x\n");

        sync(tap)
                .withCatalog(
                        tap.discover().select("t", stream -> stream.withColumnMetadata("email", "selected", false)))
                .map(Transforms.alias("email", "E-mail"))
                .run();

        assertThat(target.rows("t")).singleElement().hasToString("{\"id\":1}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id,v\n1,a\n|ident,v\n1,b\n", "ident,v\n1,b\n"})
    void theErrorForARenamedKeyNamesTheStepThatEndsIt(String files) throws IOException {
        Tap keyless = csv(files.split("\\|"));
        Tap keyed = Taps.files(FilesConfig.builder()
                .table("t", folder, table -> table.key("id"))
                .build());
        Transform alias = Transforms.alias("id", "ident");

        assertThatThrownBy(Sync.from(keyed).to(Targets.memory()).map(alias)::run)
                .hasMessageContainingAll("primary_key", "before any alias", "\"key\" transform");
        sync(keyless).map(alias.andThen(Transforms.key("id"))).run();

        assertThat(target.rows("t")).extracting(row -> row.get("v")).containsExactly("b");
    }

    private Tap csv(String... files) throws IOException {
        for (int i = 0; i < files.length; i++) {
            Files.writeString(folder.resolve(i + ".csv"), files[i]);
        }
        return Taps.files(FilesConfig.builder().table("t", folder).build());
    }

    private Sync sync(Tap tap) {
        return Sync.from(tap).to(target).onBadRecord(bad::add);
    }
}
