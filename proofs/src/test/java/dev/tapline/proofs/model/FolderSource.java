package dev.tapline.proofs.model;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.files.FilesConfig;
import dev.tapline.proofs.model.Delivery.Condition;
import dev.tapline.spi.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** A folder of CSV files, whose bad files are quarantined. */
public final class FolderSource extends Source {
    static final String ASK = "no on_changed_file";
    static final String REPLACE = "replace";

    private static final String TOP = "";
    private static final String DONE = "done/";
    private static final Instant LONG_AGO = Instant.parse("2020-01-01T00:00:00Z");

    private enum Change {
        UPLOAD_AGAIN,
        MOVE,
        COPY,
        REMOVE,
        GROW,
        CORRECT,
        REVERT,
        ONLY_A_HEADER,
        TRUNCATE,
        DAMAGE
    }

    private final Path folder;
    private final boolean keyed;
    private final Map<String, Delivery> files = new HashMap<>();
    private final Map<String, Delivery> beforeCorrection = new HashMap<>();
    private int clock;

    public FolderSource(Path folder, boolean keyed) {
        this.folder = folder;
        this.keyed = keyed;
        try {
            Files.createDirectories(folder.resolve(DONE));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    List<String> options() {
        return keyed ? List.of(ASK) : List.of(ASK, REPLACE, "append");
    }

    @Override
    String change(long firstId, Random random) {
        clock++;
        String name = Draw.oneOf(random, "a.csv", "a.csv", "b.csv", "c.csv");
        Delivery old = files.get(name);
        if (old == null) {
            return "add " + put(newVersion(name, Set.of(TOP), firstId, random));
        }
        if (old.folders().isEmpty()) {
            return "bring back " + put(written(old, old.rows(), old.condition()).in(Set.of(TOP)));
        }
        if (old.condition() != Condition.READABLE) {
            return "mend " + put(written(old, old.rows(), Condition.READABLE));
        }
        // Once a file has left its place, the promises cannot say whether other rows under its name are a correction.
        Change change = old.folders().equals(Set.of(TOP))
                ? Draw.oneOf(random, Change.values())
                : Draw.oneOf(random, Change.UPLOAD_AGAIN, Change.MOVE, Change.COPY, Change.REMOVE, Change.GROW);
        Delivery changed = switch (change) {
            case UPLOAD_AGAIN -> written(old, old.rows(), Condition.READABLE);
            case MOVE -> old.in(Set.of(old.folders().contains(TOP) ? DONE : TOP));
            case COPY -> old.in(Set.of(TOP, DONE));
            case REMOVE -> old.in(Set.of());
            case GROW -> written(old, more(old.rows(), old.hasNote(), firstId, random), Condition.READABLE);
            case CORRECT -> {
                beforeCorrection.put(name, old);
                yield newVersion(name, old.folders(), firstId, random);
            }
            case REVERT -> {
                Delivery earlier = beforeCorrection.getOrDefault(name, old);
                yield written(earlier, earlier.rows(), Condition.READABLE);
            }
            case ONLY_A_HEADER -> written(old, List.of(), Condition.READABLE);
            case TRUNCATE -> written(old, old.rows(), Condition.ZERO_BYTES);
            case DAMAGE -> written(old, old.rows(), Condition.DAMAGED);
        };
        return Sequence.words(change) + " " + put(changed);
    }

    @Override
    Sync syncTo(Target target, Method method) {
        Map<String, Object> table = new HashMap<>(Map.of("path", folder.toString(), "on_bad_file", "quarantine"));
        if (keyed) {
            table.put("primary_key", List.of("id"));
        }
        if (method.fullTable()) {
            table.put("replication_method", "FULL_TABLE");
        } else if (!method.option().equals(ASK)) {
            table.put("on_changed_file", method.option());
        }
        return Sync.from(Taps.files(FilesConfig.fromMap(Map.of("tables", Map.of(Item.STREAM, table)))))
                .to(target);
    }

    @Override
    List<Item> records() {
        return present().stream()
                .filter(file -> file.condition() == Condition.READABLE)
                .flatMap(file -> file.rows().stream())
                .toList();
    }

    @Override
    Progress start() {
        return new LedgerModel(this::present, keyed, Map.of(), Map.of());
    }

    @Override
    Progress forget(Progress saved) {
        return ((LedgerModel) saved).forget();
    }

    private List<Delivery> present() {
        return files.values().stream()
                .filter(file -> !file.folders().isEmpty())
                .sorted(Comparator.comparing(Delivery::minute))
                .toList();
    }

    private Delivery newVersion(String name, Set<String> folders, long firstId, Random random) {
        boolean hasNote = random.nextInt(3) > 0;
        return new Delivery(
                name, folders, hasNote, more(List.of(), hasNote, firstId, random), Condition.READABLE, clock);
    }

    private Delivery written(Delivery file, List<Item> rows, Condition condition) {
        return new Delivery(file.name(), file.folders(), file.hasNote(), rows, condition, clock);
    }

    /** Adds rows with a tick of their own, so that no two files have the same rows. */
    private List<Item> more(List<Item> rows, boolean hasNote, long firstId, Random random) {
        List<Item> all = new ArrayList<>(rows);
        for (int i = random.nextInt(3); i >= 0; i--) {
            Item row = Item.draw(firstId, (long) clock, random);
            all.add(hasNote ? row : row.withNote(null));
        }
        return all;
    }

    private Delivery put(Delivery file) {
        files.put(file.name(), file);
        try {
            for (String place : List.of(TOP, DONE)) {
                Path path = folder.resolve(place + file.name());
                Files.deleteIfExists(path);
                if (file.folders().contains(place)) {
                    Files.write(path, file.bytes());
                    Files.setLastModifiedTime(path, FileTime.from(LONG_AGO.plusSeconds(60L * file.minute())));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file;
    }
}
