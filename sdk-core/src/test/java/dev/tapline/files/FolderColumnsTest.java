package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.data.Type;
import dev.tapline.transform.Transforms;
import java.io.IOException;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

/** Folders such as {@code day=2024-01-31/}. */
class FolderColumnsTest extends FolderFixture {
    @Test
    void byDefaultATextFilesFoldersAreOnlyItsPlace() throws IOException {
        write("status=new/x.csv", "v\n1\n");
        write("status=new/y.jsonl", "{\"v\": 2}\n");
        sync().run();
        move("status=new/x.csv", "status=done/x.csv");

        assertThat(sync().run().rowsRead()).isZero();
        assertThat(target.rows("t").get(0).schema().names()).containsExactly("v");
        assertThat(withFolders().run().rowsRead()).isZero();
    }

    @Test
    void theWordNullAndNothingAreNullsUnlessTheColumnIsText() {
        write("day=2024-01-31/s=a/x.csv", "v\n1\n");
        write("day=NULL/s=NULL/x.csv", "v\n2\n");
        write("day=/s=/x.csv", "v\n3\n");

        withFolders().run();

        assertThat(column("day")).containsExactly(LocalDate.of(2024, 1, 31), null, null);
        assertThat(column("s")).containsExactly("a", "NULL", "");
    }

    @Test
    void eachFolderIsATypedColumn() {
        write("Day=2024-01-31/n=7/zip=12345/place=a%2Fb%C3%A9 5%/x.csv", "v\n1\n");
        write("Day=__HIVE_DEFAULT_PARTITION__/n=8/zip=54321/place=NA/k=v.jsonl", "{\"v\": 2}\n");

        withFolders().run();

        assertThat(column("day")).containsExactly(LocalDate.of(2024, 1, 31), null);
        assertThat(column("n")).containsExactly(7L, 8L);
        assertThat(column("zip")).containsExactly("12345", "54321");
        assertThat(column("place")).containsExactly("a/bé 5%", "NA");
        assertThat(target.rows("t").get(0).schema().names()).doesNotContain("k");
    }

    @Test
    void aFilesOwnColumnWinsAndFoldersCanBeLeftOut() {
        write("v=9/w=8/x.csv", "v\n1\n");

        withFolders().run();
        assertThat(target.rows("t").get(0).toJson()).hasToString("{\"v\":1,\"w\":8}");

        sync(FileTable.Builder::noFolderColumns).rebuild("t").run();
        assertThat(column("v")).containsExactly(1L);
        assertThat(target.rows("t").get(0).toJson().find("w")).isEmpty();
    }

    @Test
    void januaryFollowsDecemberAndAWordIsRefused() {
        write("month=12/x.csv", "v\n1\n");
        withFolders().run();
        write("month=01/x.csv", "v\n2\n");
        withFolders().run();
        write("month=all/x.csv", "v\n3\n");

        assertThatThrownBy(withFolders()::run)
                .hasMessageContainingAll("month=all/x.csv", "not a valid integer", "column_types");
        assertThat(column("month")).containsExactly(12L, 1L);
    }

    @Test
    void aFolderMayBePartOfTheKeyOrDeclared() {
        write("shop=01/x.csv", "id\n1\n");
        write("shop=02/x.csv", "id\n1\n");

        sync(table -> table.folderColumns().key("shop", "id").columnType("shop", Type.INT16))
                .run();

        assertThat(column("shop")).containsExactly(1L, 2L);
    }

    @Test
    void theSameBytesUnderAnotherValueAreOtherRows() throws IOException {
        write("day=1/x.csv", "v\n1\n");
        withFolders().run();
        write("day=2/x.csv", "v\n1\n");
        withFolders().run();
        delete("day=1/x.csv");
        write("day=3/x.csv", "v\n1\n2\n");
        withFolders().run();

        assertThat(column("day")).containsExactly(1L, 2L, 3L, 3L);
    }

    @Test
    void filesThatMoveWithOrOutOfTheirFoldersSendNothing() throws IOException {
        write("day=1/x.csv", "v\n1\n");
        write("day=2/x.csv", "v\n1\n");
        withFolders().run();
        move("day=1/x.csv", "old/day=1/x.csv");
        move("day=2/x.csv", "flat/x.csv");

        assertThat(withFolders().run().rowsRead()).isZero();
    }

    @Test
    void onlyTheUserKnowsWhetherAFileMovedToAnotherValue() throws IOException {
        write("status=new/x.csv", "v\n1\n");
        withFolders().run();
        move("status=new/x.csv", "status=done/x.csv");

        assertThatThrownBy(withFolders()::run).hasMessageContainingAll("folder of another value", "on_duplicate_file");
        assertThat(sync(table -> table.folderColumns().skipDuplicateFiles())
                        .run()
                        .rowsRead())
                .isZero();
        assertThat(withFolders().run().rowsRead()).isZero();
    }

    @Test
    void aHiddenFolderThatIsRenamedStopsTheRun() {
        write("email=a@b.c/x.csv", "v\n1\n");
        withFolders().map(Transforms.drop("email")).run();
        write("email=d@e.f/x.csv", "v,w\n2,2\n");
        withFolders().map(Transforms.drop("email")).run();
        write("mail=g@h.i/x.csv", "v\n3\n");

        assertThatThrownBy(withFolders().map(Transforms.drop("email"))::run)
                .hasMessageContaining("hides the column email");
        assertThat(column("v")).containsExactly(1L, 2L);
    }

    private Sync withFolders() {
        return sync(FileTable.Builder::folderColumns);
    }
}
