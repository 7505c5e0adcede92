package dev.tapline.config;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.text.Names;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a connector's settings, gathering every problem so that the user can mend them all at once. A getter that
 * finds a problem returns a placeholder, which never escapes, because {@link #read} then throws. An empty text counts
 * as not set, and numbers and booleans may be given as text. Problems name keys and never values.
 *
 * <p>A key that the reader never asked for is a problem if it is a near miss of one that it did ask for, or belongs at
 * another level. Any other is a {@linkplain #takeWarnings warning}.
 */
public final class Settings {
    private static final Logger LOG = LoggerFactory.getLogger(Settings.class);

    /** What the sections of one config share. */
    private record Reading(String what, boolean describes, List<String> problems, Set<String> topLevelKeys) {
        Reading(String what, boolean describes) {
            this(what, describes, new ArrayList<>(), new LinkedHashSet<>());
        }
    }

    /** A key that nothing reads, with what to tell the user. */
    private record Unknown(String message, boolean mistaken) {}

    private final Json.Obj values;
    private final String path;
    private final Reading reading;
    private final Set<String> known = new LinkedHashSet<>();
    private final Set<String> asked;
    private final Map<String, String> placesBelow = new LinkedHashMap<>();
    private final List<Settings> sections = new ArrayList<>();
    private final SettingsSchema schema;
    private boolean warningsTaken;

    private Settings(Json.Obj values, String path, Reading reading) {
        this.values = values;
        this.path = path;
        this.reading = reading;
        this.schema = new SettingsSchema(reading.describes());
        this.asked = path.isEmpty() ? reading.topLevelKeys() : new LinkedHashSet<>();
    }

    /**
     * Runs a reader over the settings. Warnings that the reader did not {@linkplain #takeWarnings take} are logged.
     *
     * @param what names the config in messages, such as {@code "Redshift target config"}
     * @throws ConfigException listing every problem
     */
    public static <T> T read(String what, Json json, Function<Settings, T> reader) {
        if (!(json instanceof Json.Obj object)) {
            throw new ConfigException("The " + what + " must be a JSON object");
        }
        Settings settings = new Settings(object, "", new Reading(what, false));
        T config = reader.apply(settings);
        List<Unknown> unknown = settings.unknownKeys();
        List<String> problems = settings.reading.problems();
        if (!problems.isEmpty() || unknown.stream().anyMatch(Unknown::mistaken)) {
            throw new ConfigException(
                    Stream.concat(problems.stream(), unknown.stream().map(Unknown::message))
                            .collect(Collectors.joining("\n  - ", "The " + what + " is not valid:\n  - ", "")));
        }
        if (!settings.warningsTaken) {
            settings.takeWarnings().forEach(warning -> LOG.warn("{}", warning));
        }
        return config;
    }

    /** Returns the JSON Schema of the keys that a reader asks for when nothing is set. */
    public static Json.Obj describe(Function<Settings, ?> reader) {
        Settings settings = rehearse(reader, true);
        return settings.schema.toJson(settings.known);
    }

    private static Settings rehearse(Function<Settings, ?> reader, boolean describes) {
        Settings settings = new Settings(Json.object(), "", new Reading("", describes));
        Object unused = reader.apply(settings);
        return settings;
    }

    /** Reads a text or a number, if it is set. */
    public Optional<String> text(String key) {
        schema.type(key, "string");
        return parsed(key, "text", value -> value instanceof Json.Num ? value.toString() : value.asText());
    }

    /** Reads a text, and records a problem if it is not set. */
    public String requiredText(String key) {
        schema.require(key);
        if (find(key).isEmpty()) {
            problem(key, "is required");
        }
        return text(key).orElse("");
    }

    /** Reads a text that is never printed, if it is set. */
    public Optional<Secret> secret(String key) {
        schema.note(key, "secret", true);
        return text(key).map(Secret::new);
    }

    /** Reads true or false, if it is set. */
    public Optional<Boolean> flag(String key) {
        schema.type(key, "boolean");
        return parsed(key, "true or false", value -> Json.parse(word(value)).asBoolean());
    }

    /** Reads a whole number within bounds, both included, or returns the fallback if it is not set. */
    public int integer(String key, int min, int max, int fallback) {
        schema.type(key, "integer");
        return parsed(key, "a whole number from " + min + " to " + max, value -> {
                    long number = Json.parse(word(value)).asLong();
                    return number >= min && number <= max ? Integer.valueOf((int) number) : null;
                })
                .orElse(fallback);
    }

    /** Reads the name of a constant, in any case. */
    public <E extends Enum<E>> Optional<E> choice(String key, Class<E> choices) {
        Map<String, E> byName = new LinkedHashMap<>();
        EnumSet.allOf(choices).forEach(choice -> byName.put(choice.name().toLowerCase(Locale.ROOT), choice));
        return choice(key, List.copyOf(byName.keySet())).map(byName::get);
    }

    /** Reads one of some lower-case words, in any case. Empty if the key is missing; any other value is noted as a problem. */
    public Optional<String> choice(String key, List<String> words) {
        schema.type(key, "string");
        schema.note(key, "enum", words);
        return parsed(key, "one of " + Names.list(words), value -> words.contains(word(value)) ? word(value) : null);
    }

    /** Reads a list of texts, leaving out empty ones. One text alone is a list of one. */
    public List<String> texts(String key) {
        schema.type(key, "array");
        return parsed(key, "a list of texts", v -> v instanceof Json.Str one ? List.of(one.value()) : v.asTexts())
                .orElse(List.of())
                .stream()
                .filter(text -> !text.isEmpty())
                .toList();
    }

    /**
     * Reads a value with a parser that returns null or throws for one that it cannot take.
     *
     * @param expected completes the sentence "key must be ..."
     */
    public <T> Optional<T> parsed(String key, String expected, Function<Json, @Nullable T> parser) {
        schema.note(key, "description", "Must be " + expected);
        Optional<Json> value = find(key);
        Optional<T> result;
        try {
            result = value.map(parser);
        } catch (TaplineException | IllegalArgumentException e) {
            result = Optional.empty();
        }
        if (value.isPresent() && result.isEmpty()) {
            problem(key, "must be " + expected);
        }
        return result;
    }

    /** Returns the settings in a nested object, which may be missing. */
    public Settings section(String key) {
        schema.type(key, "object");
        Json.Obj nested = parsed(key, "an object", Json::asObject).orElse(Json.object());
        Settings section = new Settings(nested, path + key + ".", reading);
        sections.add(section);
        return section;
    }

    /** Says whether a value is an object, for a setting that has several forms. */
    public boolean isSection(String key) {
        schema.type(key, "object");
        return values.members().get(key) instanceof Json.Obj;
    }

    /** Returns the settings in each object of a list, which may be missing or be given as JSON text. */
    public List<Settings> sections(String key) {
        schema.type(key, "array");
        List<Json.Obj> objects =
                parsed(key, "a list of objects", Settings::objects).orElse(List.of());
        List<Settings> listed = IntStream.range(0, objects.size())
                .mapToObj(i -> new Settings(objects.get(i), path + key + "[" + i + "].", reading))
                .toList();
        sections.addAll(listed);
        return listed;
    }

    /** Returns the keys that are present, for a section whose keys the user chooses. */
    public Set<String> keys() {
        return values.members().keySet();
    }

    /**
     * Has {@code tapline init} write a key that the reader reads, as it does a required one. In the {@linkplain #describe
     * schema} these are its {@code title} and {@code examples}. For a secret, init writes an environment variable.
     *
     * @param value anything that {@link Json#of} takes
     * @param comment a few words on what to put there
     */
    public void example(String key, Object value, String comment) {
        schema.note(key, "title", comment);
        schema.note(key, "examples", List.of(value));
    }

    /** Accepts keys that have no effect. */
    public void ignore(String... keys) {
        known.addAll(List.of(keys));
    }

    /**
     * Makes it a problem to find here a key that belongs further down, such as a table's setting beside {@code tables}.
     *
     * @param place completes the sentence "key belongs ..."
     * @param reader reads one such section. It is run once on an empty one, to learn the keys.
     */
    public void expectBelow(String place, Function<Settings, ?> reader) {
        rehearse(reader, false).asked.forEach(key -> placesBelow.putIfAbsent(key, place));
    }

    /**
     * Returns a sentence for each key, at any depth, that has no effect. A reader calls this last, on the settings that it
     * was given, and its connector returns them from {@code warnings()} for the report. They are then not logged here.
     */
    public List<String> takeWarnings() {
        warningsTaken = true;
        return unknownKeys().stream()
                .map(unknown -> "In the " + reading.what() + ", " + unknown.message())
                .toList();
    }

    /** Makes a problem of each key not asked for so far, where a mistyped one could do harm. */
    public void refuseUnknownKeys() {
        unknownKeys().forEach(unknown -> reading.problems().add(unknown.message()));
        acceptAllKeys();
    }

    private void acceptAllKeys() {
        known.addAll(keys());
        sections.forEach(Settings::acceptAllKeys);
    }

    /** Records a problem, worded to follow the key's name. */
    public void problem(String key, String complaint) {
        reading.problems().add(path + key + " " + complaint);
    }

    private Optional<Json> find(String key) {
        known.add(key);
        asked.add(key);
        return values.find(key)
                .filter(value ->
                        !(value instanceof Json.Str text && text.value().isEmpty()));
    }

    private static List<Json.Obj> objects(Json value) {
        Json list = value instanceof Json.Str text ? Json.parse(text.value()) : value;
        return list.asList().stream().map(Json::asObject).toList();
    }

    private static String word(Json value) {
        return (value instanceof Json.Str text ? text.value() : value.toString())
                .strip()
                .toLowerCase(Locale.ROOT);
    }

    private Unknown unknown(String key) {
        Map<String, String> advice = new LinkedHashMap<>();
        asked.forEach(name -> advice.put(name, ". Did you mean \"" + name + "\"?"));
        placesBelow.forEach((name, place) -> advice.putIfAbsent(name, " here: \"" + name + "\" belongs " + place));
        reading.topLevelKeys()
                .forEach(name -> advice.putIfAbsent(name, " here: \"" + name + "\" belongs at the top level"));
        Optional<String> meant = Names.meant(key, asked)
                .or(() -> Names.meant(key, advice.keySet()))
                .map(advice::get);
        return new Unknown(
                path + key + " is not a setting" + meant.orElseGet(() -> ". " + Names.hint(key, known)),
                meant.isPresent());
    }

    private List<Unknown> unknownKeys() {
        Stream<Unknown> here =
                keys().stream().filter(key -> !known.contains(key)).map(this::unknown);
        return Stream.concat(here, sections.stream().flatMap(section -> section.unknownKeys().stream()))
                .toList();
    }
}
