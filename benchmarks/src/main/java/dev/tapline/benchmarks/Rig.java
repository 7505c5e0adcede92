package dev.tapline.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.tapline.examples.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** What the comparisons share: a folder, the sample data, the stand-ins, and a way to run a measured process. */
final class Rig implements AutoCloseable {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final Path folder = Files.createTempDirectory("tapline-bench-");
    private final Path root = Path.of(requireNonNull(System.getenv("TAPLINE_ROOT"), "bin/bench sets TAPLINE_ROOT"));
    private final List<String> jars = List.of(
            Files.readString(root.resolve("benchmarks/target/classpath.txt")).split(File.pathSeparator));
    private final SampleData data;
    private @Nullable Sandbox sandbox;

    Rig(int rows) throws IOException {
        this.data = new SampleData(folder, rows);
    }

    Path root() {
        return root;
    }

    Path classes() {
        return root.resolve("benchmarks/target/classes");
    }

    Path folder() {
        return folder;
    }

    SampleData data() {
        return data;
    }

    /** Returns the stand-ins, which run in this process, and whose configs are in the folder. */
    Sandbox sandbox() {
        if (sandbox == null) {
            Sandbox started = Sandbox.start();
            Uncheck.run(() -> started.writeConfigs(folder));
            sandbox = started;
        }
        return sandbox;
    }

    /** Runs a job in a JVM with a 256 MB heap and otherwise default settings, after emptying the folder {@code out}. */
    Cost run(Libraries libraries, Class<? extends Child.Job> job, Object... arguments) {
        List<String> command =
                new ArrayList<>(List.of(JAVA, "-Xmx256m", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"));
        Optional.ofNullable(System.getProperty("child.option")).ifPresent(command::add);
        int warmUps = Integer.getInteger(Child.WARM_UPS, 0);
        command.add("-D" + Child.WARM_UPS + "=" + warmUps);
        String classPath = classes() + File.pathSeparator + libraries.among(jars);
        command.addAll(List.of("-cp", classPath, Child.class.getName(), job.getName(), folder.toString()));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        double wall = time(command).wall();
        List<String> printed = printed();
        return new Cost(
                Double.parseDouble(printed.get(printed.size() - 2)),
                warmUps == 0 ? wall : Double.parseDouble(printed.get(printed.size() - 3)),
                Double.parseDouble(printed.get(printed.size() - 1)));
    }

    /** Runs any command, of which only the wall time is known. */
    Cost time(List<String> command) {
        try {
            Files.createDirectories(out());
            PathUtils.cleanDirectory(out());
            Path errors = folder.resolve("stderr");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .redirectOutput(folder.resolve("stdout").toFile())
                    .redirectError(errors.toFile());
            // Those are this process's options, which bin/tapline would take for its own.
            builder.environment().remove("JAVA_OPTS");
            long start = System.nanoTime();
            Process process = builder.start();
            if (process.waitFor() != 0) {
                throw new IllegalStateException("A job failed: " + Files.readString(errors));
            }
            return new Cost(Double.NaN, (System.nanoTime() - start) / 1e9, Double.NaN);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Cannot run " + command.get(0), e);
        }
    }

    /** Returns the lines that the last process printed. */
    List<String> printed() {
        return Uncheck.get(() -> Files.readAllLines(folder.resolve("stdout")));
    }

    /** Returns the folder that jobs write to. */
    Path out() {
        return folder.resolve("out");
    }

    @Override
    public void close() throws IOException {
        if (sandbox != null) {
            sandbox.close();
        }
        PathUtils.deleteDirectory(folder);
    }
}
