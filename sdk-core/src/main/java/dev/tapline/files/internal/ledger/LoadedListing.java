package dev.tapline.files.internal.ledger;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.files.internal.ledger.Arrival.Kind;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.internal.text.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The ledger's files as a listing has them now, in the order in which they were loaded, for reading them again. */
public final class LoadedListing {

    private final FileStore store;
    private final FileLedger ledger;
    private final Map<LoadedFile, Optional<FileStore.Entry>> loaded = new LinkedHashMap<>();
    private final Set<Long> replaced = new HashSet<>();
    private final List<Arrival> fresh = new ArrayList<>();

    /** {@code arrivals} are those that a run would read. */
    public LoadedListing(FileStore store, FileLedger ledger, Recognition recognition, List<Arrival> arrivals) {
        this.store = store;
        this.ledger = ledger;
        Map<Long, FileStore.Entry> changed = new HashMap<>();
        for (Arrival arrival : arrivals) {
            if (arrival.earlier().isPresent()) {
                changed.put(arrival.earlier().get().id(), arrival.file());
                if (arrival.overwrites() && !ledger.correctsFiles()) {
                    replaced.add(arrival.earlier().get().id());
                }
            } else {
                // Whether a duplicate may be loaded is for a run to ask.
                fresh.add(
                        arrival.kind() == Kind.DUPLICATE
                                ? Arrival.beside(arrival.file(), Kind.ALIKE, arrival.twin())
                                : arrival);
            }
        }
        for (LoadedFile entry : ledger.files()) {
            Optional<FileStore.Entry> file =
                    recognition.fileOf(entry).or(() -> Optional.ofNullable(changed.get(entry.id())));
            if (!entry.is(LoadedFile.Flag.COPY) && (file.isPresent() || entry.hasRows())) {
                loaded.put(entry, file);
            }
        }
    }

    /**
     * Files to read.
     *
     * @param gone how many more there would be, if they were still there and had not been overwritten
     */
    public record Choice(List<Arrival> arrivals, int gone) {}

    /** Returns the loaded files, and then the new ones. */
    public Choice everyFile() {
        Choice known = from(entry -> false, true, true);
        return new Choice(
                Stream.concat(known.arrivals().stream(), fresh.stream()).toList(), known.gone());
    }

    /** Returns the file of a key or full name, or else those that had bad records; and if asked, those loaded after the first of them. */
    public Choice toReload(Optional<String> key, boolean withLaterFiles) {
        Predicate<LoadedFile> chosen = entry -> fileOf(entry)
                .filter(file -> key.map(name -> isNamed(file, name)).orElseGet(() -> ledger.hadBadRecords(entry)))
                .isPresent();
        if (key.isPresent() && loaded.keySet().stream().noneMatch(chosen)) {
            throw new ConfigException("Cannot load " + key.get() + " again: "
                    + (fresh.stream().anyMatch(arrival -> isNamed(arrival.file(), key.get()))
                            ? "it has not been loaded yet, which the next sync does."
                            : "no loaded file is there under that key. "
                                    + Names.hint(
                                            key.get(),
                                            loaded.values().stream()
                                                    .flatMap(Optional::stream)
                                                    .map(FileStore.Entry::key)
                                                    .toList())));
        }
        return from(chosen, false, withLaterFiles);
    }

    private Choice from(Predicate<LoadedFile> reloaded, boolean fromTheFirst, boolean withOthers) {
        List<Arrival> arrivals = new ArrayList<>();
        int gone = 0;
        for (LoadedFile entry : loaded.keySet()) {
            boolean chosen = reloaded.test(entry);
            if (chosen || (withOthers && (fromTheFirst || !arrivals.isEmpty()))) {
                fileOf(entry)
                        .ifPresent(
                                file -> arrivals.add(Arrival.of(file, chosen ? Kind.RELOADED : Kind.REVISITED, entry)));
                boolean overwritten = !chosen && (replaced.contains(entry.id()) || ledger.wasOverwritten(entry));
                gone += fileOf(entry).isEmpty() || overwritten ? 1 : 0;
            }
        }
        return new Choice(arrivals, gone);
    }

    private Optional<FileStore.Entry> fileOf(LoadedFile entry) {
        return requireNonNull(loaded.get(entry));
    }

    private boolean isNamed(FileStore.Entry file, String name) {
        return file.key().equals(name) || store.describe(file.key()).equals(name);
    }
}
