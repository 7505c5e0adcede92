package dev.tapline.singer.internal.program;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.threads.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running Singer program, with its option files, its log and its end. */
public final class Program implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Program.class);
    private static final Duration EXIT_DEADLINE = Duration.ofMinutes(1);
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration DRAIN_DEADLINE = Duration.ofSeconds(5);

    private final String name;
    private final Process process;
    private final ProgramLog log;
    private final Thread logging;
    private @Nullable OptionFiles files;

    /**
     * Starts the program. Each option's value goes into a temporary file that only its owner can read, so that no
     * secret appears among the arguments.
     */
    public Program(Command command, Map<String, Json> more) {
        this.name = command.name();
        this.log = new ProgramLog(command);
        Map<String, Json> options = new LinkedHashMap<>(command.options());
        options.putAll(more);
        List<String> arguments = new ArrayList<>(command.arguments());
        try {
            if (!options.isEmpty()) {
                files = new OptionFiles();
                for (Map.Entry<String, Json> option : options.entrySet()) {
                    arguments.addAll(List.of(
                            option.getKey(), files.write(option.getValue()).toString()));
                }
            }
            ProcessBuilder builder = new ProcessBuilder(arguments).directory(command.directory());
            builder.environment().putAll(command.environment());
            this.process = builder.start();
        } catch (IOException e) {
            deleteFiles();
            throw new ConfigException("Cannot start " + name + ": " + e.getMessage(), e);
        }
        this.logging = background("log", () -> log.forward(process.getErrorStream()));
    }

    public static Thread background(String job, Runnable work) {
        Thread thread = Threads.daemon("tapline-process-" + job, work);
        thread.start();
        return thread;
    }

    public String name() {
        return name;
    }

    public InputStream output() {
        return process.getInputStream();
    }

    public OutputStream input() {
        return process.getOutputStream();
    }

    /** Waits for a program whose output has ended, and throws unless it succeeded. */
    public void awaitSuccess() {
        if (!exits(EXIT_DEADLINE)) {
            throw new TaplineException(name + " closed its output but did not exit within a minute");
        }
        Optional<TaplineException> failure = failure();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /** Waits for as long as the program runs. */
    public void awaitExit() {
        while (!exits(EXIT_DEADLINE)) {
            LOG.info("Waiting for {} to finish", name);
        }
    }

    /** Returns the program's own failure, which says more than a broken pipe or a cut line, if it has just failed. */
    public Optional<TaplineException> failure() {
        if (!exits(Duration.ofSeconds(1)) || process.exitValue() == 0) {
            return Optional.empty();
        }
        join(logging);
        return Optional.of(new TaplineException(name + " failed with exit status " + process.exitValue() + log.tail()));
    }

    /** Asks the program and all that it started to end, and kills what is still running a few seconds later. */
    public synchronized void stop() {
        List<ProcessHandle> tree = withDescendants(Stream.of(process.toHandle()));
        tree.forEach(ProcessHandle::destroy);
        long deadline = System.nanoTime() + GRACE.toNanos();
        while (tree.stream().anyMatch(Program::isRunning) && System.nanoTime() - deadline < 0) {
            Threads.despiteInterrupt(() -> Thread.sleep(POLL.toMillis()));
        }
        withDescendants(tree.stream()).forEach(ProcessHandle::destroyForcibly);
    }

    private static List<ProcessHandle> withDescendants(Stream<ProcessHandle> parents) {
        return parents.filter(ProcessHandle::isAlive)
                .flatMap(parent -> Stream.concat(Stream.of(parent), parent.descendants()))
                .toList();
    }

    // An orphan that has ended counts as alive until it is reaped, which in a container may be never.
    private static boolean isRunning(ProcessHandle handle) {
        return handle.isAlive() && handle.info().command().isPresent();
    }

    @Override
    public void close() {
        stop();
        join(logging);
        // Closes the pipes.
        process.destroy();
        deleteFiles();
    }

    /** Gives a thread that reads from the ended program a moment to finish, even after an interrupt. */
    public static void join(Thread thread) {
        Threads.despiteInterrupt(() -> thread.join(DRAIN_DEADLINE.toMillis()));
    }

    private boolean exits(Duration deadline) {
        try {
            return process.waitFor(deadline.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw Threads.cancelled();
        }
    }

    private void deleteFiles() {
        if (files != null) {
            files.close();
            files = null;
        }
    }
}
