package dev.tapline.examples;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds every module and package to the arrows in docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses TAPLINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/dev/tapline/examples/"))
            .importPackages("dev.tapline");

    private static final String BASE = "data catalog state config retry";
    private static final String CORE_API = BASE + " spi incremental lookup singer files export memory transform root";
    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("data", ""),
            Map.entry("catalog", "data"),
            Map.entry("state", "data"),
            Map.entry("config", "data"),
            Map.entry("retry", "data"),
            Map.entry("spi", BASE),
            Map.entry("singer", BASE + " spi"),
            Map.entry("lookup", BASE + " spi"),
            Map.entry("files", BASE + " spi lookup"),
            Map.entry("export", BASE + " spi lookup singer"),
            Map.entry("incremental", BASE + " spi"),
            Map.entry("memory", BASE + " spi incremental"),
            Map.entry("transform", BASE + " spi"),
            Map.entry("engine", BASE + " spi"),
            Map.entry("root", CORE_API + " engine"),
            Map.entry("s3", CORE_API),
            Map.entry("redshift", CORE_API + " s3"),
            Map.entry("td", CORE_API),
            Map.entry("testkit", CORE_API));

    @Test
    void packagesUseOnlyWhatIsBelowThem() {
        Map<String, Set<String>> uses = new TreeMap<>();
        TAPLINE.forEach(type -> type.getDirectDependenciesFromSelf().stream()
                .map(dependency ->
                        dependency.getTargetClass().getBaseComponentType().getPackageName())
                .filter(name -> name.startsWith("dev.tapline"))
                .forEach(name -> uses.computeIfAbsent(part(type.getPackageName()), part -> new TreeSet<>())
                        .add(part(name))));

        assertThat(uses.keySet()).isEqualTo(MAY_USE.keySet());
        uses.forEach((part, used) -> assertThat(used)
                .as("what " + part + " uses")
                .isSubsetOf((part + " " + MAY_USE.get(part)).split(" ", -1)));
    }

    @ParameterizedTest
    @CsvSource({
        "sdk-core, ''",
        "sdk-testkit, core",
        "sdk-s3, core",
        "sdk-td, core",
        "sdk-redshift, core s3",
        "sdk-cli, core s3 redshift td",
    })
    void modulesShipWithOnlyTheModulesBelowThem(String module, String allowed) throws IOException {
        Matcher shipped = Pattern.compile("<artifactId>tapline-(\\w+)</artifactId>\\s*</dependency>")
                .matcher(Files.readString(Path.of("..", module, "pom.xml")));

        assertThat(shipped.results().map(found -> found.group(1)).collect(Collectors.joining(" ")))
                .isEqualTo(allowed);
    }

    @Test
    void jacksonIsInNoPublicSignature() {
        assertThat(TAPLINE.stream()
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC)
                                || member.getModifiers().contains(JavaModifier.PROTECTED)))
                .isNotEmpty()
                .allSatisfy(member ->
                        assertThat(member.getAllInvolvedRawTypes()).noneMatch(resideInAPackage("..jackson..")));
    }

    @Test
    void theLibraryIsAGoodGuest() {
        GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(TAPLINE);
        noClasses()
                .should()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .callMethod(System.class, "setProperty", String.class, String.class)
                .check(TAPLINE);
    }

    @Test
    void packagesAreNamedForAConcept() {
        classes()
                .should()
                .resideOutsideOfPackages("..util..", "..impl..", "..common..", "..model..")
                .check(TAPLINE);
    }

    private static String part(String packageName) {
        return packageName.equals("dev.tapline") ? "root" : packageName.split("\\.", -1)[2];
    }
}
