package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.lookup.Providers;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The tree of commands. */
@Command(
        name = "tapline",
        description = "Moves tables between systems under the Singer protocol.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        sortOptions = false,
        footer =
                "%nExit status: 0 on success, 1 on failure, 2 on wrong usage or config, 3 if verify finds differences.")
public final class TaplineCommand {
    public static final String VERBOSE = "--verbose";

    @Option(
            names = VERBOSE,
            scope = ScopeType.INHERIT,
            description = "Log more, and print a stack trace with an error.")
    boolean verbose;

    final Terminal terminal;

    private TaplineCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Runs one command and returns its exit status. */
    public static int run(Terminal terminal, List<String> arguments) {
        CommandLine root = new CommandLine(new TaplineCommand(terminal));
        Map<String, Subcommand> commands = arguments.equals(List.of("--version")) ? new HashMap<>() : commands();
        // Reading a command's annotations is a large part of the start-up time, so only the chosen one is added.
        Optional<String> chosen = arguments.stream().findFirst().filter(commands::containsKey);
        chosen.ifPresent(name -> commands.keySet().retainAll(Set.of(name)));
        commands.forEach((name, command) -> root.addSubcommand(name, describe(command)));
        boolean singer = chosen.isPresent() && commands.get(chosen.get()) instanceof SingerCommand;
        Failures failures = new Failures(terminal.err(), singer, arguments.contains(VERBOSE));
        try {
            return root.setExpandAtFiles(false)
                    .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                    .setErr(new PrintWriter(terminal.err(), true, UTF_8))
                    .setParameterExceptionHandler((wrong, unused) -> failures.usage(wrong))
                    .setExecutionExceptionHandler((failure, command, parsed) -> failures.report(failure))
                    .execute(arguments.toArray(String[]::new));
        } catch (OutOfMemoryError e) {
            return failures.report(e);
        }
    }

    private static CommandLine describe(Subcommand command) {
        CommandLine line = new CommandLine(command);
        if (command instanceof SingerCommand<?> singer) {
            line.getCommandSpec().usageMessage().description(singer.provider.description());
        }
        return line;
    }

    private static Map<String, Subcommand> commands() {
        Map<String, Subcommand> commands = new LinkedHashMap<>();
        commands.put("init", new InitCommand());
        commands.put("sync", new SyncCommand());
        commands.put("check", new CheckCommand());
        commands.put("verify", new VerifyCommand());
        commands.put("backfill", new BackfillCommand());
        commands.put("discover", new DiscoverCommand());
        commands.put("preview", new PreviewCommand());
        commands.put("history", new HistoryCommand());
        commands.put("state", new StateCommand());
        Providers.taps().all().forEach(tap -> commands.put("tap-" + tap.name(), new TapCommand(tap)));
        Providers.targets().all().forEach(target -> commands.put("target-" + target.name(), new TargetCommand(target)));
        return commands;
    }
}
