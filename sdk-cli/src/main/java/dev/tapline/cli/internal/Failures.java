package dev.tapline.cli.internal;

import dev.tapline.data.ConfigException;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.text.Names;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Prints a failure as one message, and chooses the exit status.
 *
 * @param singer whether to mark each line as CRITICAL, which is what Singer's runners look for
 */
record Failures(StatusStream err, boolean singer, boolean verbose) {
    int usage(ParameterException wrong) {
        print(wrong.getMessage());
        if (wrong instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            CommandLine command = wrong.getCommandLine();
            Set<String> known = new LinkedHashSet<>(command.getSubcommands().keySet());
            known.addAll(command.getCommandSpec().optionsMap().keySet());
            Names.nearest(unmatched.getUnmatched().get(0), known)
                    .ifPresent(name -> err.println("Did you mean " + name + "?"));
        }
        err.println("See: " + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help");
        return ExitCode.USAGE;
    }

    int report(Throwable failure) {
        print(explain(failure));
        if (verbose) {
            failure.printStackTrace(err);
        }
        return failure instanceof ConfigException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    private static String explain(Throwable failure) {
        if (failure instanceof TaplineException) {
            return JavaAdvice.translate(String.valueOf(failure.getMessage()));
        } else if (failure instanceof CancellationException) {
            return "Stopped. What was committed is kept, and the next run goes on from there.";
        } else if (failure instanceof OutOfMemoryError) {
            return "Out of memory. Give Java more, as in JAVA_OPTS=-Xmx2g, or lower parallelism in the pipeline file.";
        }
        return failure + "\nRun again with " + TaplineCommand.VERBOSE + " for the stack trace.";
    }

    private void print(@Nullable String message) {
        if (singer) {
            String.valueOf(message).lines().forEach(line -> err.println("CRITICAL " + line));
        } else {
            err.println("Error: " + message);
        }
    }
}
