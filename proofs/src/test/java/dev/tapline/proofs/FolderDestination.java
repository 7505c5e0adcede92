package dev.tapline.proofs;

import dev.tapline.data.Json;
import java.nio.file.Path;
import java.util.List;

/** A local folder of JSON Lines, which has partitions if it is replaced. */
record FolderDestination(Path folder, Mode mode) implements Destination {
    FolderDestination(Path folder) {
        this(folder, Mode.APPEND);
    }

    @Override
    public Connector target() {
        Json.Obj settings = Json.object().with("path", folder).with("mode", mode.setting());
        return new Connector("files", mode == Mode.REPLACE ? settings.with("partition_by", "id") : settings);
    }

    @Override
    public List<Item> rows(String stream) {
        return Disk.files(folder.resolve(stream)).stream()
                .flatMap(file -> Disk.read(file).lines())
                .map(line -> Json.parse(line).asObject())
                .map(row -> Item.of(row.find("id").orElse(null), row.get("note").asText()))
                .toList();
    }

    @Override
    public List<String> leftovers() {
        return staged().stream().map(Path::toString).toList();
    }

    @Override
    public void loseStagedRows() {
        staged().forEach(Disk::delete);
    }

    private List<Path> staged() {
        return Disk.files(folder.resolve(".tapline"));
    }
}
