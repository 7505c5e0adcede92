package dev.tapline.state.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileStateStoreTest {
    @TempDir
    Path folder;

    @Test
    void aSavedFileIsSingerStatePlusOneKeyThatTapsNeverSee() throws IOException {
        StateStore store = storeWith("{\"bookmarks\": {\"a\": {\"n\": 1}}, \"currently_syncing\": null}");
        SavedState imported = store.load();

        assertThat(store.compareAndSet(imported.next("run", imported.state(), Optional.empty())))
                .isTrue();

        assertThat(Json.read(file()).asObject().members())
                .containsOnlyKeys("bookmarks", "currently_syncing", "tapline");
        assertThat(store.load().state()).isEqualTo(imported.state());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"n\": 1}\n{\"n\": 2}\n",
                "{\"n\": 1}\r\n{\"n\": 2}\r\n{\"n\": 3",
                "\ufeff{\n  \"n\": 2\n}",
                "{\"type\": \"STATE\", \"value\": {\"n\": 2}}"
            })
    void theLastCompleteStateCounts(String content) throws IOException {
        assertThat(storeWith(content).load().state().json()).hasToString("{\"n\":2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \n", "{\n\"bookmarks\": [\n{}\n", "[1]", "{\"tapline\": {\"format\": 1}}"})
    void anEmptyOrDamagedFileIsAnErrorThatNamesTheWayOut(String content) throws IOException {
        assertThatThrownBy(storeWith(content)::load)
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("state.json", "delete it to start over");
    }

    @Test
    void refusesANewerFormatByName() throws IOException {
        assertThatThrownBy(storeWith("{\"tapline\": {\"format\": 3}}")::load)
                .hasMessageContainingAll("saved state", "format 3", "Upgrade");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aSaveKeepsTheFilesPermissionsAndALinkToIt() throws IOException {
        storeWith("{}");
        Files.setPosixFilePermissions(file(), PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(folder.resolve("link.json"), file());

        new FileStateStore(link).compareAndSet(SavedState.NONE.next("run", State.EMPTY, Optional.empty()));

        assertThat(link).isSymbolicLink();
        assertThat(new FileStateStore(file()).load().revision()).isOne();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file())))
                .isEqualTo("rw-------");
    }

    private StateStore storeWith(String content) throws IOException {
        return new FileStateStore(Files.writeString(file(), content));
    }

    private Path file() {
        return folder.resolve("state.json");
    }
}
