package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.data.Json;
import dev.tapline.state.State;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class Format1LedgerTest extends FolderFixture {
    /** As the release that wrote format 1 left it, after loading the three files below. */
    private static final String BOOKMARK = """
            {"ledger": {"format": 1, "columns": {"n": "integer"}, "files": {"54a936e6": "4Jas_TCOT70BaLkkFukGzKFDWv_qZ8OJcMf990I9-9XinmdbqldEOv0hYlVdGPwCXK"}}}""";

    /** The same after loading e.csv.part with the row 1, and f.csv.part with the row 2. */
    private static final String OF_UPLOADS = """
            {"ledger": {"format": 1, "columns": {"n": "integer"}, "files": {"683ac0fe": "bcsOyu6ACpDbdETPvuqz_F2PKMGOn9g85BeCb-5hB4Xs"}}}""";

    /** The same, after files of which it skipped two lines and padded one. */
    private static final String AFTER_GUESSES = """
            {"ledger": {"format": 1, "columns": {"campaign": "text", "n": "integer", "note": "text"}, "files": {"683ac0fe": "WweT8QWS4P5yURBkIv_5ldigICdFjC1m0WR-vTza3m1aIejdTGDQsipH-vkiDnDBeR"}}}""";

    @BeforeEach
    void startFromTheOldLedger() {
        write("daily/a.csv", "n\n1\n");
        write("daily/b.csv", "n\n2\n");
        write("daily/header.csv", "n\n");
        State old = State.EMPTY.withBookmark("t", Json.parse(BOOKMARK).asObject());
        store.compareAndSet(store.load().next("release", old, Optional.empty()));
    }

    @Test
    void itsFilesAreKnownByTheirContentAfterOneRun() throws IOException {
        assertThat(sync().run().rowsWritten()).isZero();
        move("daily/a.csv", "elsewhere/first.csv");
        write("daily/b.csv", "n\n2\n3\n");

        State state = sync().run().state();

        assertThat(column("n")).containsExactly(3L);
        assertThat(state.json().toString()).contains("\"format\":3").doesNotContain("format_1");
    }

    @Test
    void filesThatGrewOrMovedBeforeTheFirstRunSendOnlyWhatIsNew() throws IOException {
        move("daily/a.csv", "daily/done/a.csv");
        write("daily/a.csv", "n\n3\n");
        write("daily/b.csv", "n\n2\n4\n");
        write("daily/header.csv", "n\n5\n");

        sync().run();
        sync().run();

        assertThat(column("n")).containsExactly(3L, 4L, 5L);
    }

    @Test
    void aFileThatIsAwayAtTheFirstRunIsKnownWhenItReturns() throws IOException {
        delete("daily/a.csv");
        write("daily/c.csv", "n\n3\n");
        sync().run();
        write("daily/a.csv", "n\n1\n");

        sync().run();

        assertThat(column("n")).containsExactly(3L);
    }

    @Test
    void anUnfinishedUploadThatItLoadedIsKnownUnderItsFinalName() throws IOException {
        delete("daily/a.csv");
        delete("daily/b.csv");
        State old = State.EMPTY.withBookmark("t", Json.parse(OF_UPLOADS).asObject());
        store.compareAndSet(store.load().next("release", old, Optional.empty()));
        write("e.csv", "n\n1\n");
        write("f.csv", "n\n2\n3\n");

        sync().run();
        sync().run();

        assertThat(column("n")).containsExactly(3L);
    }

    @Test
    void thePrefixMayBeFoldedIntoThePathAtTheSameTime() {
        FilesConfig folded =
                FilesConfig.builder().table("t", folder.resolve("daily")).build();

        assertThat(Sync.from(Taps.files(folded))
                        .to(target)
                        .withState(store)
                        .run()
                        .rowsWritten())
                .isZero();
    }

    @Test
    void filesThatItParsedDifferentlySendNothingAndKeepTheirTypes() throws IOException {
        for (String name : List.of("a", "b", "header")) {
            delete("daily/" + name + ".csv");
        }
        write("a.csv", "campaign,n\n(direct),(not set)\nspring,1\nfall,2\n");
        write("b.csv", "Group,,Measure\ncampaign,note,n\nwinter,x,3\n");
        write("c.csv", "campaign,n,note\nsummer,4\nautumn,5,y\n");
        State old = State.EMPTY.withBookmark("t", Json.parse(AFTER_GUESSES).asObject());
        store.compareAndSet(store.load().next("release", old, Optional.empty()));

        assertThat(sync().run().stream("t").read()).isZero();
        write("a.csv", "campaign,n\n(direct),(not set)\nspring,1\nfall,2\nlate,6\n");
        write("b.csv", "Group,,Measure\ncampaign,note,n\nwinter,x,3\n");
        sync().run();

        assertThat(column("n")).containsExactly(6L);
    }

    @Test
    void rowsThatItLoadedCannotBeReplaced() {
        write("daily/a.csv", "n\n9\n");

        assertThatThrownBy(sync()::run).hasMessageContainingAll("a.csv", "on_changed_file: replace");
        assertThatThrownBy(sync(FileTable.Builder::replaceChangedFiles)::run)
                .hasMessageContainingAll("a.csv", "Sync.rebuild", "append");
        sync(FileTable.Builder::appendChangedFiles).run();

        assertThat(column("n")).containsExactly(9L);
    }
}
