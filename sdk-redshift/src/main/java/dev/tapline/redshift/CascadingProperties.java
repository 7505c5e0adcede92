package dev.tapline.redshift;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.text.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.input.BOMInputStream;

/** Translates the two .properties files of cascading-redshift into settings. */
final class CascadingProperties {
    private final Path file;
    private final ResourceBundle properties;
    private final Set<String> known = new LinkedHashSet<>();
    private Json.Obj settings = Json.object();

    private CascadingProperties(Path file) {
        this.file = file;
        try (InputStream in = BOMInputStream.builder().setPath(file).get()) {
            // Unlike Properties, this reads UTF-8 as well as ISO 8859-1.
            properties = new PropertyResourceBundle(in);
        } catch (IOException | IllegalArgumentException e) {
            throw new ConfigException("Cannot read " + file + ": " + e, e);
        }
    }

    /** Returns the target's own settings from {@code redshift-protocol.properties}. */
    static Json.Obj protocol(Path file, Consumer<String> warnings) {
        CascadingProperties source = new CascadingProperties(file);
        source.copy("s3OutputPath", "s3_path", String::strip);
        source.copy("jdbcUser", "user", String::strip);
        source.copy("jdbcPassword", "password", password -> password);
        // Its manual has the one spelling and its code the other.
        source.copy("awsAccesKey", "aws_access_key_id", String::strip);
        source.copy("awsAccessKey", "aws_access_key_id", String::strip);
        source.copy("awsSecretKey", "aws_secret_access_key", String::strip);
        source.copy("copyTimeout", "copy_timeout_seconds", source::minutes);
        return source.finish(warnings);
    }

    /** Returns one table's settings from {@code redshift-format.properties}. */
    static Json.Obj format(Path file, Consumer<String> warnings) {
        CascadingProperties source = new CascadingProperties(file);
        String separator = source.find("separator").map(String::strip).orElse(":");
        Function<String, Object> list = text -> Stream.of(text.split(Pattern.quote(separator)))
                .map(String::strip)
                .toList();
        Function<String, Object> names = text -> list.apply(unquoted(text));
        source.copy("tableName", "schema", name -> unquoted(name.substring(0, Math.max(0, name.indexOf('.')))));
        source.copy("tableName", "table_name", name -> unquoted(name.substring(name.indexOf('.') + 1)));
        source.copy("columnNames", "column_names", names);
        source.copy("columnDefs", "column_definitions", list);
        source.copy("distributionKey", "distribution_key", CascadingProperties::unquoted);
        source.copy("sortKeys", "sort_keys", names);
        source.copy("copyOptions", "copy_options", list);
        source.copy("fieldDelimiter", "field_delimiter", delimiter -> delimiter);
        return source.finish(warnings);
    }

    /** cascading-redshift pastes names into its SQL, so its users quote reserved words themselves. */
    private static String unquoted(String names) {
        return names.replace("\"", "").strip();
    }

    private Optional<String> find(String key) {
        known.add(key);
        return Optional.of(key)
                .filter(properties::containsKey)
                .map(properties::getString)
                .filter(value -> !value.isEmpty());
    }

    private void copy(String key, String setting, Function<String, ?> conversion) {
        find(key).ifPresent(value -> settings = settings.with(setting, conversion.apply(value)));
    }

    private long minutes(String text) {
        try {
            return Duration.ofMinutes(Integer.parseInt(text.strip())).toSeconds();
        } catch (NumberFormatException e) {
            throw new ConfigException("In " + file + ", copyTimeout must be a whole number of minutes", e);
        }
    }

    private Json.Obj finish(Consumer<String> warnings) {
        List<String> mistakes = new ArrayList<>();
        for (String key : new TreeSet<>(properties.keySet())) {
            if (!known.contains(key)) {
                String unknown = "In " + file + ", " + key + " is not a property. ";
                Names.meant(key, known)
                        .ifPresentOrElse(
                                name -> mistakes.add(unknown + "Did you mean \"" + name + "\"?"),
                                () -> warnings.accept(unknown + Names.hint(key, known)));
            }
        }
        if (!mistakes.isEmpty()) {
            throw new ConfigException(String.join("\n", mistakes));
        }
        if (settings.members().isEmpty()) {
            throw new ConfigException(file + " has none of the properties " + Names.list(known));
        }
        return settings;
    }
}
