package dev.tapline.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Makes each change to the public API deliberate. After one, run this with {@code -Dtapline.api=update}, and commit
 * {@code docs/api.txt} with it.
 */
class PublicApiTest {
    private static final Path LISTING = Path.of("../docs/api.txt");
    private static final Pattern QUALIFIER = Pattern.compile("\\b(?:[a-z]\\w*\\.)+(?=[A-Z])");
    private static final Set<String> OF_EVERY_TYPE = Set.of("toString", "equals", "hashCode", "values", "valueOf");

    private static final List<Class<?>> TYPES = new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .withImportOption(location ->
                            !location.matches(Pattern.compile(".*/dev/tapline/(.*internal|examples|testkit|cli)/.*")))
                    .importPackages("dev.tapline")
                    .stream()
                    .<Class<?>>map(JavaClass::reflect)
                    .filter(PublicApiTest::isReachable)
                    .sorted(Comparator.comparing(Class::getName))
                    .toList();

    @Test
    void isAsListed() throws IOException {
        String listing = TYPES.stream().flatMap(PublicApiTest::describe).collect(Collectors.joining("\n", "", "\n"));
        if ("update".equals(System.getProperty("tapline.api"))) {
            Files.writeString(LISTING, listing);
        }

        assertThat(listing.lines()).containsExactlyElementsOf(Files.readAllLines(LISTING));
    }

    @Test
    void hasAtMostAHundredTypesOutsideTheModulesForOtherDatabases() {
        assertThat(TYPES)
                .filteredOn(type -> type.getEnclosingClass() == null)
                .filteredOn(type -> !type.getPackageName().matches("dev\\.tapline\\.(jdbc|postgres)"))
                .hasSizeBetween(50, 100);
    }

    @Test
    void showsNoInternalTypeAndNoJackson() {
        assertThat(TYPES.stream().flatMap(PublicApiTest::signatures))
                .isNotEmpty()
                .noneMatch(line -> line.contains(".internal.") || line.contains("jackson"));
    }

    private static boolean isReachable(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getEnclosingClass() == null || isReachable(type.getEnclosingClass()));
    }

    /** A class may inherit its workings from an internal one, and promises only the interfaces that it names itself. */
    private static boolean isInternalBase(Type parent) {
        return parent instanceof Class<?> base
                && !base.isInterface()
                && base.getName().contains(".internal.");
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static Stream<String> describe(Class<?> type) {
        String own = Pattern.quote(type.getName()) + "\\.";
        return Stream.concat(
                Stream.of(type.getName().replace('$', '.') + ":"),
                signatures(type)
                        .map(line -> "  "
                                + QUALIFIER
                                        .matcher(line.replaceAll(own, ""))
                                        .replaceAll("")
                                        .replace("public ", "")
                                        .replace('$', '.')));
    }

    private static Stream<String> signatures(Class<?> type) {
        String supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class && parent != Record.class && !isInternalBase(parent))
                .map(parent -> " is " + parent.getTypeName())
                .collect(Collectors.joining(","));
        Stream<String> calls = Stream.<Executable>concat(
                        Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
                .filter(call -> isVisible(call.getModifiers())
                        && !call.isSynthetic()
                        && !OF_EVERY_TYPE.contains(call.getName()))
                .map(call -> call.toGenericString().replace("synchronized ", ""));
        Stream<String> fields = Stream.of(type.getDeclaredFields())
                .filter(field -> isVisible(field.getModifiers()))
                .map(Field::toGenericString);
        // Whether a class counts as sealed, as an enum with bodies does, depends on the JDK.
        return Stream.concat(
                Stream.of(type.toGenericString().replaceAll("(non-)?sealed ", "") + supertypes),
                Stream.concat(fields.sorted(), calls.sorted()));
    }
}
