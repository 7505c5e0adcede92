package dev.tapline.singer;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.threads.Threads;
import dev.tapline.singer.internal.Lines;
import dev.tapline.singer.internal.SingerSession;
import dev.tapline.singer.internal.program.Command;
import dev.tapline.singer.internal.program.OfferedStates;
import dev.tapline.singer.internal.program.Program;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Relay;
import dev.tapline.spi.Target;
import dev.tapline.state.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a Singer target as a child process, and saves each state that it echoes. Its log goes to slf4j, and any exit
 * status but 0 fails the run.
 */
public final class ProcessTarget implements Relay {
    private static final Logger LOG = LoggerFactory.getLogger(ProcessTarget.class);

    private final Command command;

    /** Takes a program and its arguments. Throws {@link dev.tapline.data.ConfigException} if there is none. */
    public ProcessTarget(List<String> command) {
        this(Command.of(command));
    }

    private ProcessTarget(Command command) {
        this.command = command;
    }

    /** Returns a target that is passed these settings as {@code --config}, in a file that only this user can read. */
    public ProcessTarget withConfig(Map<String, ?> settings) {
        return new ProcessTarget(command.withConfig(settings));
    }

    /** Returns a target that runs with these variables added to the JVM's environment. */
    public ProcessTarget withEnvironment(Map<String, String> variables) {
        return new ProcessTarget(command.withEnvironment(variables));
    }

    /** Returns a target that runs in this working directory. */
    public ProcessTarget withDirectory(Path directory) {
        return new ProcessTarget(command.withDirectory(directory));
    }

    @Override
    public Session start(Consumer<State> confirmed) {
        return new Delivery(new Program(command, Map.of()), confirmed);
    }

    @Override
    public Optional<Recipe<Target>> recipe() {
        Command same = command;
        return Optional.of(() -> new ProcessTarget(same));
    }

    private static final class Delivery extends SingerSession {
        private final Program program;
        private final Consumer<State> confirmed;
        private final OfferedStates offered = new OfferedStates();
        private final Thread echoes;

        Delivery(Program program, Consumer<State> confirmed) {
            super(program.input());
            this.program = program;
            this.confirmed = confirmed;
            this.echoes = Program.background("state", this::readEchoes);
        }

        @Override
        public void state(State state) {
            offered.add(state);
            super.state(state);
        }

        @Override
        public void finish() {
            drain();
            try {
                program.input().close();
                // A target may load for hours after its input ends, so only an interrupt cuts this short.
                Threads.await(echoes::join);
            } catch (IOException e) {
                throw broken(e);
            }
            program.awaitExit();
            program.awaitSuccess();
        }

        @Override
        protected TaplineException broken(IOException cause) {
            return program.failure()
                    .orElseGet(() -> new TaplineException(program.name() + " stopped reading its input", cause));
        }

        @Override
        public void close() {
            program.stop();
            Program.join(echoes);
            program.close();
        }

        private void readEchoes() {
            Lines lines = new Lines(program.output(), program.name());
            try {
                Optional<State> latest = Optional.empty();
                while (lines.advance()) {
                    Optional<State> echo = echoed(lines);
                    latest = echo.isPresent() ? echo : latest;
                    // Saving is slow, so of the echoes that have piled up only the last is saved.
                    if (!lines.hasBufferedLine()) {
                        latest.ifPresent(confirmed);
                        latest = Optional.empty();
                    }
                }
            } catch (IOException | DataException e) {
                LOG.warn("Cannot read the output of {}: {}", program.name(), e.getMessage());
                program.stop();
            }
        }

        private Optional<State> echoed(Lines line) {
            Json.Obj json;
            try {
                json = line.json().asObject();
            } catch (DataException notState) {
                return Optional.empty();
            }
            boolean wrapped =
                    json.textAt("type").filter("STATE"::equalsIgnoreCase).isPresent();
            return Optional.of(new State(wrapped ? json.objectAt("value") : json))
                    .filter(offered::take);
        }
    }
}
