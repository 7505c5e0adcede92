package dev.tapline.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.cli.internal.pipeline.Endpoint;
import dev.tapline.data.Json;
import dev.tapline.lookup.Provider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What a tap and a target executable share: the config file, and {@code --about}. */
abstract class SingerCommand<P extends Provider<?>> extends Subcommand implements Runnable {
    final P provider;
    private final List<String> capabilities;

    @Spec
    @Nullable
    CommandSpec spec;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "The settings. --about lists them.")
    @Nullable
    Path config;

    @Option(names = "--about", description = "Print the capabilities and the settings schema.")
    boolean about;

    @Option(names = "--format", paramLabel = "json", description = "The format of --about.")
    String format = "json";

    /** Takes the capabilities, by Meltano's names, that every executable of this kind has. */
    SingerCommand(P provider, String... capabilities) {
        this.provider = provider;
        this.capabilities = List.of(capabilities);
    }

    abstract void run(Json.Obj settings);

    Json.Obj settingsSchema() {
        return provider.settingsSchema();
    }

    @Override
    public final void run() {
        CommandSpec command = requireNonNull(spec);
        if (!format.equals("json")) {
            throw new ParameterException(command.commandLine(), "The only --format is json");
        } else if (about) {
            print(about(command.name()).pretty());
        } else if (config == null) {
            throw new ParameterException(command.commandLine(), "Name the file of settings with --config");
        } else {
            run(Endpoint.readConfig(config, provider::readConfig));
        }
    }

    private Json about(String name) {
        List<String> all = new ArrayList<>(capabilities);
        all.addAll(provider.capabilities());
        return Json.object()
                .with("name", name)
                .with("description", provider.description())
                .with("version", Version.number())
                .with("sdk_version", Version.number())
                .with("capabilities", all)
                .with("settings", settingsSchema());
    }
}
