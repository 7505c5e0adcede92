package dev.tapline.cli.internal;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** One of the commands of {@code tapline}. Results go to stdout, and all else to stderr. */
abstract class Subcommand {
    @ParentCommand
    @Nullable
    TaplineCommand program;

    final Terminal terminal() {
        return requireNonNull(program).terminal;
    }

    final void print(Object result) {
        terminal().print(result);
    }

    final void note(String message) {
        terminal().err().println(message);
    }

    final void warn(@Nullable String warning) {
        note("WARN " + warning);
    }
}
