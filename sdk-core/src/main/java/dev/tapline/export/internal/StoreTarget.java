package dev.tapline.export.internal;

import dev.tapline.data.BadRecord;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.export.FileTarget;
import dev.tapline.internal.io.MissingFolders;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Checklist;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Target;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The {@link FileTarget} of any kind of store. */
public final class StoreTarget implements FileTarget {
    private static final String STAGING = ".tapline";
    private static final String NOTES = ".tapline-notes";
    // Far below the 5 GB that S3 takes or copies in one request.
    private static final long FILE_BYTES = 256L << 20;
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final WritableStore store;
    private final ExportOptions options;
    private final List<String> configWarnings;
    private final Optional<Recipe<Target>> recipe;

    /** Makes a target that owns the store, and closes it with itself. */
    public StoreTarget(
            WritableStore store, ExportOptions options, List<String> configWarnings, Optional<Recipe<Target>> recipe) {
        this.configWarnings = List.copyOf(configWarnings);
        this.store = store;
        this.options = options;
        this.recipe = recipe;
    }

    @Override
    public Loading loading() {
        return options.replaces() ? Loading.REPLACING : Loading.AT_CHECKPOINTS;
    }

    @Override
    public String replacedRows() {
        return "the files that its source wrote earlier";
    }

    @Override
    public List<String> check(List<Feed> feeds) {
        Map<String, List<String>> existing = store.folders("").stream().collect(Collectors.groupingBy(this::folded));
        Map<String, String> streams = new HashMap<>();
        List<String> warnings = new ArrayList<>();
        for (Feed feed : feeds) {
            String stream = feed.schema().stream();
            String folder = FolderNames.of(stream);
            String other = streams.put(folded(folder), stream);
            List<String> alike = existing.getOrDefault(folded(folder), List.of(folder));
            if (other != null || !alike.contains(folder)) {
                throw new ConfigException("Stream " + stream + " and "
                        + (other != null ? "stream " + other : "the folder " + store.describe(alike.get(0)))
                        + " have names that some disks cannot tell apart. Give one of them another name.");
            }
            options.partitioning().of(feed.schema());
            if (options.replaces()) {
                warnings.addAll(Replacement.check(store, feed, options.shared()));
            } else if (feed.whole()) {
                warnings.add("Stream " + stream + " is sent whole in every run and files are only ever added, so its"
                        + " rows will repeat in " + store.describe(folder)
                        + ". To keep one copy, set mode to replace.");
            } else if (!feed.schema().key().isEmpty()) {
                warnings.add("Stream " + stream + " has a key but files are only ever added, so rows that change will"
                        + " repeat in " + store.describe(folder));
            }
        }
        warnings.addAll(options.partitioning().slips(Set.copyOf(streams.values())));
        return warnings;
    }

    @Override
    public PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects) {
        List<PartitionLevel> levels = options.partitioning().of(schema);
        StagedFiles files = new StagedFiles(
                new StagedFiles.Plan(store, staging(attempt.run()), attempt.id(), options.format(), FILE_BYTES),
                rejects);
        return levels.isEmpty() ? files : new PartitionedFiles(schema, levels, files, rejects);
    }

    @Override
    public Optional<Contents> contents(Feed feed) {
        return Optional.of(new WrittenRows(store, options.format(), feed));
    }

    @Override
    public void prepare(Load load) {
        load.schema().ifPresent(schema -> align(load, schema));
        if (options.replaces()) {
            new Replacement(store, staging(load.run()), load).prepare();
        }
    }

    @Override
    public List<String> commit(Load load) {
        Map<String, String> moves = moves(load);
        // All are looked for first, so that a load which cannot be finished is not taken further.
        moves.forEach((staged, visible) -> require(store.exists(staged), staged, visible));
        moves.forEach(
                (staged, visible) -> require(store.exists(visible) || store.move(staged, visible), staged, visible));
        new Replacement(store, staging(load.run()), load).commit();
        return List.of();
    }

    @Override
    public Set<RunId> leftovers(String pipeline) {
        return store.folders(STAGING).stream()
                .filter(folder -> folder.startsWith(pipeline + "-"))
                .map(folder -> folder.substring(pipeline.length() + 1))
                .filter(RunId::isValid)
                .map(run -> new RunId(pipeline, run))
                .collect(Collectors.toSet());
    }

    @Override
    public void discard(RunId run) {
        store.deleteFolder(staging(run));
    }

    @Override
    public List<String> warnings() {
        return configWarnings;
    }

    @Override
    public Optional<Recipe<Target>> recipe() {
        return recipe;
    }

    @Override
    public void tryOut(Checklist checklist, List<Schema> streams) {
        // The trial's table lacks the columns of partition_by, which a check's dry run holds the real streams to.
        String folder = FolderNames.of(checklist.scratchName());
        MissingFolders missing = store.missing(STAGING);
        try {
            checklist.load(
                    new StoreTarget(store, options.unpartitioned(), configWarnings, Optional.empty()),
                    new Checklist.Trial(store.describe(folder), store.needs(), false, true, Optional.empty()));
        } finally {
            checklist.remove(store.describe(folder), store.needs(), () -> {
                store.deleteFolder(folder);
                missing.removeAgain();
            });
        }
    }

    @Override
    public void close() {
        store.close();
    }

    private void align(Load load, Schema schema) {
        List<String> keys = List.copyOf(moves(load).keySet());
        boolean alike = load.parts().stream()
                .allMatch(part -> part.schema().columns().equals(schema.columns())
                        && Receipt.of(part).usual());
        String notes = FolderNames.of(load.stream()) + "/" + NOTES;
        try {
            if (!keys.isEmpty()) {
                OutputFormats.of(options.format())
                        .align(new StagedLoad(store, keys, schema, alike, notes), options.format());
            }
        } catch (IOException e) {
            throw new TaplineException("Cannot stage a file in " + store.describe(staging(load.run())) + ": " + e, e);
        }
    }

    /** Returns each staged file's key and the key that it is to have, under which a load's files sort in row order. */
    private static Map<String, String> moves(Load load) {
        List<Receipt> receipts = load.parts().stream().map(Receipt::of).toList();
        Instant time = receipts.stream()
                .map(Receipt::finished)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        String folder = FolderNames.of(load.stream());
        String start = STAMP.format(time) + "-" + load.run().run() + "-" + load.id();
        Map<String, String> moves = new LinkedHashMap<>();
        for (Receipt receipt : receipts) {
            String mark = receipt.namesSource() ? StreamFiles.mark(load.source()) : "";
            for (Receipt.Staged file : receipt.files()) {
                String name = String.format(Locale.ROOT, "%s-%05d%s%s", start, moves.size(), mark, file.extension());
                moves.put(
                        staging(load.run()) + "/" + file.name(),
                        folder + (file.partition().isEmpty() ? "/" : "/" + file.partition() + "/") + name);
            }
        }
        return moves;
    }

    // Another run may be committing the same load, so a file that is no longer staged may have just arrived.
    private void require(boolean found, String staged, String visible) {
        if (!found && !store.exists(visible)) {
            throw new UnknownOutcomeException(
                    "neither " + store.describe(staged) + " nor " + store.describe(visible) + " exists");
        }
    }

    // One level, so that discarding a run leaves no empty folder.
    private static String staging(RunId run) {
        return STAGING + "/" + run.pipeline() + "-" + run.run();
    }

    private String folded(String folder) {
        return store.mayIgnoreCase() ? folder.toLowerCase(Locale.ROOT) : folder;
    }
}
