package dev.tapline.spark;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Names;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.Provider;
import dev.tapline.lookup.Providers;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.internal.config.package$;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A tap or target as Spark's options name it: {@code ROLE} its type, {@code ROLE.config} a file, {@code ROLE.KEY} a setting. */
record Connector<T>(Provider<T> provider, ConnectorConfig config) {
    static final String TAP = "tap";
    static final String TARGET = "target";

    static Connector<Tap> tap(CaseInsensitiveStringMap options) {
        return of(TAP, Providers.taps(), options);
    }

    static Connector<Target> target(CaseInsensitiveStringMap options) {
        return of(TARGET, Providers.targets(), options);
    }

    T create() {
        return provider.create(config);
    }

    boolean hasSetting(String key) {
        return provider.settingsSchema().objectAt("properties").find(key).isPresent();
    }

    /** Returns a copy with the setting at this path, through nested objects, replaced. */
    Connector<T> with(List<String> path, @Nullable Object value) {
        return new Connector<>(provider, new ConnectorConfig(set(config.settings(), path, value), config.folder()));
    }

    private static <T> Connector<T> of(
            String role, Providers<? extends Provider<T>> providers, CaseInsensitiveStringMap options) {
        if (!options.containsKey(role)) {
            throw new ConfigException("Set the option \"" + role + "\" to one of " + Names.list(providers.names()));
        }
        Provider<T> provider = providers.named(options.get(role));
        String fileOption = role + ".config";
        Connector<T> connector = new Connector<>(
                provider,
                options.containsKey(fileOption)
                        ? read(provider, Path.of(options.get(fileOption)).toAbsolutePath())
                        : new ConnectorConfig(Json.object(), Path.of("").toAbsolutePath()));
        Json.Obj described = provider.settingsSchema().objectAt("properties");
        // In order, so that an object is set before its members.
        for (Map.Entry<String, String> option : new TreeMap<>(options.asCaseSensitiveMap()).entrySet()) {
            List<String> path = List.of(option.getKey().split("\\.", -1));
            if (path.size() > 1
                    && path.get(0).equalsIgnoreCase(role)
                    && !option.getKey().equalsIgnoreCase(fileOption)) {
                Json.Obj setting = described.objectAt(path.get(1));
                refuseExposedSecret(option.getKey(), option.getValue(), setting, fileOption);
                connector = connector.with(
                        path.subList(1, path.size()), value(option.getKey(), option.getValue(), setting));
            }
        }
        return connector;
    }

    private static ConnectorConfig read(Provider<?> provider, Path file) {
        if (!(provider.readConfig(file) instanceof Json.Obj settings)) {
            throw new ConfigException(file + " must hold a JSON object");
        }
        return new ConnectorConfig(settings, requireNonNull(file.getParent()));
    }

    /** Spark prints options in plans and in its UI, unless a name or a value matches its pattern. */
    private static void refuseExposedSecret(String option, String value, Json.Obj setting, String fileOption) {
        Pattern hidden = SparkSession.active()
                .sparkContext()
                .conf()
                .get(package$.MODULE$.SECRET_REDACTION_PATTERN())
                .pattern();
        if (setting.find("secret").isPresent()
                && !option.endsWith("_id")
                && !hidden.matcher(option).find()
                && !hidden.matcher(value).find()) {
            throw new ConfigException("Spark would show the option " + option + " in its plans and its UI. Put that"
                    + " setting in the file that " + fileOption + " names, or add its name to spark.redaction.regex.");
        }
    }

    private static Json value(String option, String text, Json.Obj setting) {
        boolean isText = setting.listAt("type").contains(Json.of("string"));
        if (isText || !(text.strip().startsWith("{") || text.strip().startsWith("["))) {
            return Json.of(text);
        }
        try {
            return Json.parse(text);
        } catch (DataException e) {
            throw new ConfigException("The option " + option + " is not JSON: " + e.getMessage(), e);
        }
    }

    private static Json.Obj set(Json.Obj object, List<String> path, @Nullable Object value) {
        String key = path.get(0);
        if (path.size() > 1) {
            return object.with(key, set(object.objectAt(key), path.subList(1, path.size()), value));
        }
        return value == null ? object.without(key) : object.with(key, value);
    }
}
