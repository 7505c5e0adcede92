package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import dev.tapline.state.State;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Opens a ledger that knows nothing of folders' values or of columns left out. */
class Format2LedgerTest extends FolderFixture {
    /** After loading day=1/a.csv with the row 1, and b.csv with the row 2, from another folder. */
    private static final String BOOKMARK = """
            {"ledger":{"format":2,"columns":{"n":"integer"},"files":["YdEC-Sg0ezAnN_yEEaUKN65jZz3Q0OPNovH9u31z17eMBH0yF6L6j2eVAZd8Y0JhyjK69rZR-GENXjH4sjG0UaAIOvirXnjTOaPkItDjzaIgt649rThdEARJ1b870aI0VgH1Xup7c3-dVIYhdy8="],"column_sets":{"columns":["2fgpkxa2nnwlu"],"sets":["AQ"]}}}""";

    @Test
    void itsFilesAreKnownAndSendOnlyWhatIsNew() {
        State old = State.EMPTY.withBookmark("t", Json.parse(BOOKMARK).asObject());
        store.compareAndSet(store.load().next("earlier", old, Optional.empty()));
        write("day=1/a.csv", "n\n1\n");
        write("b.csv", "n\n2\n3\n");

        sync().run();
        sync().run();

        assertThat(column("n")).containsExactly(3L);
    }
}
