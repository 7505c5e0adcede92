package dev.tapline.singer;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.threads.Threads;
import dev.tapline.singer.internal.MessagePump;
import dev.tapline.singer.internal.program.Command;
import dev.tapline.singer.internal.program.Program;
import dev.tapline.spi.Output;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Runs a Singer tap as a child process. It is given {@code --config}, {@code --catalog} and {@code --state}, each only
 * where there is one. Its log goes to slf4j, and any exit status but 0 fails the run.
 */
public final class ProcessTap implements OutsideTap {
    private static final int LARGEST_CATALOG = 200_000_000;

    private final Command command;
    private final SingerOptions options;
    private final String catalogFlag;

    /** Takes a program and its arguments. Throws {@link dev.tapline.data.ConfigException} if there is none. */
    public ProcessTap(List<String> command) {
        this(Command.of(command), SingerOptions.defaults(), "--catalog");
    }

    private ProcessTap(Command command, SingerOptions options, String catalogFlag) {
        this.command = command;
        this.options = options;
        this.catalogFlag = catalogFlag;
    }

    /** Returns a tap that is passed these settings, in a file that only this user can read. */
    public ProcessTap withConfig(Map<String, ?> settings) {
        return new ProcessTap(command.withConfig(settings), options, catalogFlag);
    }

    /** Returns a tap that runs with these variables added to the JVM's environment. */
    public ProcessTap withEnvironment(Map<String, String> variables) {
        return new ProcessTap(command.withEnvironment(variables), options, catalogFlag);
    }

    /** Returns a tap that runs in this working directory. */
    public ProcessTap withDirectory(Path directory) {
        return new ProcessTap(command.withDirectory(directory), options, catalogFlag);
    }

    /** Returns a tap whose output is read with these options. */
    public ProcessTap withOptions(SingerOptions changed) {
        return new ProcessTap(command, changed, catalogFlag);
    }

    /** Returns a tap that is passed its catalog as {@code --properties}, which is all that some older taps read. */
    public ProcessTap withPropertiesFlag() {
        return new ProcessTap(command, options, "--properties");
    }

    /** Runs the program with {@code --discover}. A sync never calls this, so a tap need not support it. */
    @Override
    public Catalog discover() {
        try (Program program = start(command.withArgument("--discover"), Map.of())) {
            // On a thread of its own, since an interrupt does not end a read from a pipe.
            FutureTask<byte[]> output = new FutureTask<>(() -> program.output().readNBytes(LARGEST_CATALOG));
            Program.background("catalog", output);
            byte[] catalog = output.get();
            if (catalog.length == LARGEST_CATALOG) {
                throw new DataException("it is past the limit of " + LARGEST_CATALOG + " bytes");
            }
            program.awaitSuccess();
            return Catalog.fromJson(Json.parse(catalog, 0, catalog.length));
        } catch (ExecutionException | DataException e) {
            throw new DataException("Cannot read the catalog of " + command.name() + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            throw Threads.cancelled();
        }
    }

    /** Goes by what the program is told, other than secrets, since that is all that tells two of its kind apart. */
    @Override
    public String origin(CatalogStream stream) {
        return command.fingerprint()
                .map(digest -> "stream " + stream.name() + " of the program whose settings have the digest " + digest)
                .orElse("");
    }

    @Override
    public void read(Split split, Output out) {
        Map<String, Json> files = new LinkedHashMap<>();
        split.work().find("catalog").ifPresent(catalog -> files.put(catalogFlag, catalog));
        Json.Obj state = split.work().objectAt("state");
        if (!state.members().isEmpty()) {
            files.put("--state", state);
        }
        try (Program program = start(command, files)) {
            out.onCancel(program::stop);
            try {
                MessagePump.run(program.output(), "the output of " + program.name(), options, split, out);
            } catch (DataException e) {
                program.failure().ifPresent(failure -> {
                    failure.addSuppressed(e);
                    throw failure;
                });
                throw e;
            }
            program.awaitSuccess();
        }
    }

    @Override
    public Optional<Recipe<Tap>> recipe() {
        Command sameCommand = command;
        SingerOptions sameOptions = options;
        String sameFlag = catalogFlag;
        return Optional.of(() -> new ProcessTap(sameCommand, sameOptions, sameFlag));
    }

    private static Program start(Command command, Map<String, Json> files) {
        Program program = new Program(command, files);
        try {
            program.input().close();
        } catch (IOException e) {
            program.close();
            throw new TaplineException("Cannot start " + program.name() + ": " + e.getMessage(), e);
        }
        return program;
    }
}
