package dev.tapline.proofs.model;

import dev.tapline.StateStores;
import dev.tapline.data.Json;
import dev.tapline.proofs.model.Source.Method;
import dev.tapline.proofs.model.Source.Progress;
import dev.tapline.state.StateStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A source, a method and a state file, with the model of that state and a backup of every earlier one. */
final class Pipeline {
    /** A state file's text, which is empty if there is no file, and its model. */
    record Backup(String text, Progress progress) {}

    final String name;
    final String sourceName;
    final Source source;
    final List<Backup> backups = new ArrayList<>();
    Method method;
    Progress progress;

    private final Path stateFile;

    Pipeline(String name, String sourceName, Source source, Method method, Path folder) {
        this.name = name;
        this.sourceName = sourceName;
        this.source = source;
        this.method = method;
        this.stateFile = folder.resolve(name + ".json");
        saved(source.start());
    }

    StateStore store() {
        return StateStores.file(stateFile);
    }

    /** Returns the saved state without the id and revision by which any run claims it before it stages a row. */
    Json state() {
        Json.Obj saved = store().load().toJson();
        Json.Obj own = saved.objectAt("tapline");
        return saved.with("tapline", own.with("id", "").with("revision", 0).with("saved_by", ""));
    }

    private String stateText() {
        try {
            return Files.exists(stateFile) ? Files.readString(stateFile) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Records what the state file should now stand for. */
    void saved(Progress next) {
        progress = next;
        backups.add(new Backup(stateText(), next));
    }

    void restore(Backup backup) {
        try {
            Files.deleteIfExists(stateFile);
            if (!backup.text().isEmpty()) {
                Files.writeString(stateFile, backup.text());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        progress = backup.progress();
    }
}
