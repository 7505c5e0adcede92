package dev.tapline.files;

import static dev.tapline.files.ArchivesTest.gzip;
import static dev.tapline.files.ArchivesTest.join;
import static dev.tapline.files.ArchivesTest.zip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.data.BadRecord;
import dev.tapline.data.ConfigException;
import dev.tapline.transform.Transforms;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file's rows land once, whatever happens to the file. */
class FileIdentityTest extends FolderFixture {
    private static final String A = "id,v\n1,a\n";
    private static final String B = "id,v\n1,b\n";

    @Test
    void theSameBytesSendNothingWhenWrittenAgainMovedRenamedOrBackFromAnAbsence() throws IOException {
        write("a.csv", "n\n1\n");
        sync().run();
        write("a.csv", "n\n1\n");
        sync().run();
        move("a.csv", "done/a.csv");
        sync().run();
        move("done/a.csv", "done/first.csv");
        sync().run();
        delete("done/first.csv");
        for (int n = 2; n <= 3; n++) {
            write(n + ".csv", "n\n" + n + "\n");
            sync().run();
        }
        write("back.csv", "n\n1\n");

        assertThat(sync().run().warnings()).singleElement().asString().contains("back.csv", "same content");
        assertThat(sync().run().warnings()).isEmpty();
        assertThat(column("n")).containsExactly(1L, 2L, 3L);
    }

    @Test
    void foldingThePrefixIntoThePathChangesNothing() {
        write("daily/a.csv", "n\n1\n");
        FileTap before = FilesConfig.builder()
                .table("t", folder, table -> table.prefix("daily/"))
                .build()
                .create();
        FileTap after = FilesConfig.builder()
                .table("t", folder.resolve("daily/."))
                .build()
                .create();
        FileTap narrower = FilesConfig.builder()
                .table("t", folder.resolve("daily"), table -> table.glob("a*"))
                .build()
                .create();
        Sync.from(before).to(target).withState(store).run();

        Sync.from(after).to(target).withState(store).run();
        write("daily/a.csv", "n\n2\n");

        assertThatThrownBy(Sync.from(after).to(target).withState(store)::run).hasMessageContaining("on_changed_file");
        assertThat(column("n")).containsExactly(1L);
        assertThat(origin(after)).isEqualTo(origin(before)).isNotEqualTo(origin(narrower));
    }

    @Test
    void aRowThatWasTakenForTotalsLoadsOnceRowsFollowIt() {
        write("a.csv", "name,n\na,1\nb,2\nTotal,3\n");
        assertThat(sync().run().rowsWritten()).isEqualTo(2);
        write("a.csv", "name,n\na,1\nb,2\nTotal,3\nc,4\n");

        sync().run();
        sync().run();

        assertThat(column("name")).containsExactly("a", "b", "Total", "c");
    }

    static Stream<Arguments> growth() {
        String many = "n,v\n" + "1,x\n".repeat(2_500);
        return Stream.of(
                Arguments.of("a.csv", "n\n1\n1\n", "n\n1\n1\n1\n2\n", List.of(1L, 2L)),
                Arguments.of("a.csv", "n\n1", "n\n1\n2", List.of(2L)),
                Arguments.of("a.csv", "n\r\n1\r", "n\r\n1\r\n2\r\n", List.of(2L)),
                Arguments.of("a.csv", "n\n1\n", "\ufeffn\r\n1\r\n2\r\n", List.of(2L)),
                Arguments.of("a.csv", "n,v\n1,\"x\ny\"\n", "n,v\n1,\"x\ny\"\n2,z\n", List.of(2L)),
                Arguments.of("a.csv", "n,v\n1,5\n2,5\nTotal,10\n", "n,v\n1,5\n2,5\n3,5\nTotal,15\n", List.of(3L)),
                Arguments.of("a.csv", "n,v\n1,5\n2,5\nTotal,10\n", "n,v\n1,5\n2,5\nTotal,10\n3,5\n", List.of(3L)),
                Arguments.of(
                        "a.csv", "n,v\n1,5\n2,5\nTotal,10\n", "n,v\n1,5\n2,5\nTotal,10\n3,5\nTotal,15\n", List.of(3L)),
                Arguments.of("a.csv", many, many + "2,y\n", List.of(2L)),
                Arguments.of("a.jsonl", "{\"n\":1}", "{\"n\":1}\n{\"n\":2,\"v\":3}\n", List.of(2L)),
                Arguments.of("a.json", "[{\"n\":1}]", "[{\"n\":1},\n{\"n\":2}]", List.of(2L)));
    }

    @ParameterizedTest
    @MethodSource("growth")
    void aFileThatGrewSendsOnlyItsNewRows(String name, String before, String after, List<Long> added) {
        write(name, before);
        int loaded = (int) sync().run().rowsWritten();
        write(name, after);

        sync().run();
        sync().run();

        assertThat(column("n").stream().skip(loaded)).containsExactlyElementsOf(added);
    }

    @ParameterizedTest
    @MethodSource("growth")
    void aFileThatGrewAndWasRotatedSendsOnlyItsNewRows(String name, String before, String after, List<Long> added) {
        write(name, before);
        int loaded = (int) sync().run().rowsWritten();
        write("old-" + name, after);
        write(name, name.endsWith("csv") ? "n\n9\n" : "{\"n\":9}\n");

        sync().run();
        sync().run();

        assertThat(column("n").stream().skip(loaded))
                .containsExactlyElementsOf(
                        Stream.concat(added.stream(), Stream.of(9L)).toList());
    }

    @Test
    void archivesGrowByAMemberOrByBeingPackedAgain() throws IOException {
        write("a.csv.gz", gzip("n\n1\n"));
        write("b.zip", zip("x.csv", "n\n2\n"));
        sync().run();
        write("a.csv.gz", join(gzip("n\n1\n"), gzip("3\n")));
        write("b.zip", zip("x.csv", "n\n2\n", "y.csv", "n\n4\n"));
        sync().run();
        write("a.csv.gz", gzip("n\n1\n3\n5\n"));

        sync().run();

        assertThat(column("n")).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void aLongerVersionOfAFileThatWasMovedAwaySendsOnlyItsNewRows() throws IOException {
        write("a.csv", "n\n1\n");
        sync().run();
        move("a.csv", "done/a.csv");
        write("a.csv", "n\n1\n2\n");

        sync().run();
        move("a.csv", "done/a.csv");
        sync().run();

        assertThat(column("n")).containsExactly(1L, 2L);
    }

    @Test
    void rejectedRowsAreNotRejectedAgain() {
        List<BadRecord> rejected = new ArrayList<>();
        write("a.csv", "n,v\n1,x\n2,x,surplus\n3,x\n");
        sync().onBadRecord(rejected::add).run();
        write("a.csv", "n,v\n1,x\n2,x,surplus\n3,x\n4,x,surplus\n5,x\n");

        sync().onBadRecord(rejected::add).run();

        assertThat(column("n")).containsExactly(1L, 3L, 5L);
        assertThat(rejected).map(BadRecord::line).containsExactly(3L, 5L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"n\n1\n23\n", "n\n1\n3\n4\n", "n\n1\n", "m\n1\n2\n3\n"})
    void anyOtherChangeStopsAKeylessTableBeforeItsFirstRow(String changed) {
        write("z.csv", "n\n1\n2");
        sync().run();
        IntStream.range(10, 210).forEach(n -> write(n + ".csv", "n\n" + n + "\n"));
        write("z.csv", changed);

        assertThatThrownBy(sync().withParallelism(1).withCheckpoints(1, Duration.ofMillis(1))::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("z.csv", "on_changed_file: replace", "on_changed_file: append");
        assertThat(column("n")).containsExactly(1L, 2L);
    }

    @Test
    void aLastCellThatWasContinuedIsAChangeAlsoOneFolderDown() throws IOException {
        write("a.csv", "n\n1\n2");
        sync().run();
        delete("a.csv");
        write("done/a.csv", "n\n1\n23\n");

        assertThatThrownBy(sync()::run).hasMessageContainingAll("done", "on_changed_file");
    }

    @Test
    void appendKeepsEachVersionOnce() {
        for (String content : List.of(A, B, A, B)) {
            write("a.csv", content);
            sync(FileTable.Builder::appendChangedFiles).run();
        }

        assertThat(column("v")).containsExactly("a", "b");
    }

    @Test
    void replaceRemovesAllThatAFileHasSentAndNothingElse() throws IOException {
        write("a.csv", "n\n1\n");
        write("b.csv", "n\n2\n");
        sync().run();
        write("a.csv", "n\n1\n3\n");
        sync().run();
        move("a.csv", "done/a.csv");
        sync().run();

        for (long n : List.of(4L, 1L)) {
            write("done/a.csv", "n\n" + n + "\n");
            sync(FileTable.Builder::replaceChangedFiles).run();
            assertThat(column("n")).containsExactly(2L, n);
        }
        write("done/a.csv", "n\n");
        sync(FileTable.Builder::replaceChangedFiles).run();
        assertThat(column("n")).containsExactly(2L);
    }

    @Test
    void emptyAndHeaderOnlyFilesNeverStopARun() {
        write("a.csv", "n\n1\n");
        write("b.csv", "n\n");
        write("c.csv", "n\n");
        write("d.csv", "");
        write("e.csv.gz", "");
        sync().run();
        for (String nothing : List.of("", "\n", "n\n")) {
            write("a.csv", nothing);
            sync().run();
        }
        write("a.csv", "n\n1\n2\n");
        write("b.csv", "m,n\n0,3\n");
        write("d.csv", "n\n4\n");

        sync().run();

        assertThat(column("n")).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void aDamagedNewVersionIsQuarantinedAndNotTakenForAChange() throws IOException {
        write("a.csv.gz", gzip("n\n1\n"));
        sync().run();
        write("a.csv.gz", new byte[] {0x1f});
        write("b.csv", "n\n2\n");

        assertThatThrownBy(sync()::run).hasMessageContaining("cut short");
        sync(FileTable.Builder::quarantineBadFiles).run();

        assertThat(column("n")).containsExactly(1L, 2L);
    }

    @Test
    void onlyTheUserKnowsWhetherTheSameBytesBesideTheOriginalAreADelivery() {
        write("monday/a.csv", "n\n1\n");
        sync().run();
        write("tuesday/a.csv", "n\n1\n");

        assertThatThrownBy(sync()::run)
                .hasMessageContainingAll("monday", "tuesday", "on_duplicate_file: skip", "on_duplicate_file: load");
        sync(FileTable.Builder::skipDuplicateFiles).run();
        assertThat(column("n")).containsExactly(1L);
        write("wednesday/a.csv", "n\n1\n");
        sync(FileTable.Builder::loadDuplicateFiles).run();
        sync().run();
        assertThat(column("n")).containsExactly(1L, 1L);
    }

    @Test
    void twoNewFilesWithTheSameBytesAreTwoFiles() {
        write("north.csv", "n\n1\n");
        write("south.csv", "n\n1\n");

        sync().run();
        sync().run();

        assertThat(column("n")).containsExactly(1L, 1L);
    }

    @Test
    void aMoveThatIsHalfDoneSendsNothingAndTheCopyInheritsTheRows() throws IOException {
        write("a.csv", "n\n1\n");
        sync().run();
        write("done/a.csv", "n\n1\n");
        sync().run();
        write("a.csv", "n\n1\n2\n");
        write("done/a.csv", "n\n1\n2\n");
        sync().run();
        assertThat(column("n")).containsExactly(1L, 2L);
        delete("a.csv");
        sync().run();
        write("done/a.csv", "n\n3\n");

        sync(FileTable.Builder::replaceChangedFiles).run();

        assertThat(column("n")).containsExactly(3L);
    }

    @Test
    void aNameIsFreeOnceItsFileHasMovedButTheSameBytesUnderItSendNothing() throws IOException {
        write("in/a.csv", "n\n1\n");
        sync().run();
        move("in/a.csv", "done/a.csv");
        write("in/a.csv", "n\n2\n");
        sync().run();
        move("in/a.csv", "done/b.csv");
        sync().run();
        write("in/a.csv", "n\n2\n");

        sync().run();

        assertThat(column("n")).containsExactly(1L, 2L);
    }

    @Test
    void aKeyedFileThatIsRestoredIsUpsertedWhateverThePatternHasBeen() {
        write("a.csv", A);
        sync(table -> table.key("id")).run();
        for (String content : List.of(B, A)) {
            write("a.csv", content);
            sync(table -> table.key("id").glob("*.csv")).run();
        }

        assertThat(column("v")).containsExactly("a");
    }

    @Test
    void aKeyThatATransformGivesCounts() {
        for (String content : List.of(A, B)) {
            write("a.csv", content);
            sync().map("t", Transforms.key("id")).run();
        }

        assertThat(column("v")).containsExactly("b");
    }

    @Test
    void movingOrAddingToAnOldKeyedFileUndoesNoLaterOne() throws IOException {
        write("a.csv", A);
        write("b.csv", B);
        keyed().run();
        move("a.csv", "done/first.csv");
        keyed().run();
        write("done/first.csv", A + "2,c\n");

        keyed().run();

        assertThat(column("v")).containsExactly("b", "c");
    }

    @Test
    void keyedDeliveriesUnderOneNameEndAsTheLast() throws IOException {
        int day = 0;
        for (String content : List.of(A, B, A)) {
            write("a.csv", content);
            keyed().run();
            move("a.csv", "done/" + day++ + ".csv");
            keyed().run();
        }

        assertThat(column("v")).containsExactly("a");
    }

    @Test
    void keyedDeliveriesUnderSeveralNamesEndAsTheLast() {
        int day = 0;
        for (String content : List.of(A, B, A)) {
            write(day++ + ".csv", content);
            keyed().run();
        }

        assertThat(column("v")).containsExactly("a");
    }

    @Test
    void keyedBytesThatMayBeARenameOrADeliveryStopTheRun() throws IOException {
        write("a.csv", A);
        write("b.csv", B);
        keyed().run();
        delete("a.csv");
        write("c.csv", A);

        assertThatThrownBy(keyed()::run).hasMessageContainingAll("c.csv", "on_duplicate_file");
        sync(table -> table.key("id").loadDuplicateFiles()).run();

        assertThat(column("v")).containsExactly("a");
    }

    @Test
    void longCellsAreComparedToTheirEnd() {
        String cell = IntStream.range(0, 2_000).mapToObj(Integer::toString).collect(Collectors.joining("x"));
        write("a.csv", "v\n" + cell + "a\n");
        sync().run();
        write("a.csv", "v\n" + cell + "b\nc\n");

        assertThatThrownBy(sync()::run).hasMessageContaining("on_changed_file");
    }

    private Sync keyed() {
        return sync(table -> table.key("id"));
    }

    private static String origin(FileTap tap) {
        return tap.origin(tap.discover().streams().get(0));
    }
}
