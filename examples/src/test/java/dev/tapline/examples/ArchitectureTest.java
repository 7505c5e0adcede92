package dev.tapline.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    /** Each package may use those on earlier lines of its module, and the modules below. One's own `internal` counts as itself, but for jdbc's. */
    private static final String CORE = """
            internal.text internal.sql
            data
            internal.threads internal.io internal.stored catalog config retry
            state
            spi
            lookup transform internal.incremental
            singer.internal.program memory files.internal.store files.internal.cells
            singer json files.internal.format
            export files.internal.infer
            files.internal.table
            files.internal.ledger
            files
            """;

    private static final String ENGINE = """
            internal.engine.job internal.engine.progress
            internal.engine.commit
            internal.engine.log
            internal.engine
            reconcile
            """;

    private static final String JDBC = """
            jdbc.internal
            jdbc.internal.read jdbc.internal.write.columns jdbc.internal.write.encode
            jdbc.internal.any jdbc.internal.pg jdbc.internal.write.routing
            jdbc.internal.write.ledger
            jdbc.internal.write jdbc
            """;

    private static final String REDSHIFT = """
            redshift.internal.dialect
            redshift.internal.copy redshift.internal.unload
            redshift
            """;

    private static final String POSTGRES = """
            postgres.internal.dialect
            postgres.internal.read
            postgres.internal.log postgres.internal.write
            postgres
            """;

    private static final String TD = """
            td.internal.encode
            td.internal.client
            td
            """;

    /** Nothing but the entry classes sees the engine, and it sees no connector. */
    private static final List<String> STACKS = List.of(
            CORE.substring(0, CORE.indexOf("lookup")) + ENGINE + "root",
            CORE + "root\ntestkit",
            CORE + JDBC + "s3\n" + REDSHIFT,
            CORE + JDBC + POSTGRES,
            CORE + "excel",
            CORE + "parquet",
            CORE + TD);

    @Test
    void packagesUseOnlyWhatIsBelowThem() {
        Set<List<String>> arrows = new HashSet<>();
        TAPLINE.forEach(type -> type.getDirectDependenciesFromSelf().stream()
                .map(dependency ->
                        dependency.getTargetClass().getBaseComponentType().getPackageName())
                .filter(name -> name.startsWith("dev.tapline"))
                .forEach(name -> arrows.add(List.of(part(type.getPackageName()), part(name)))));

        assertThat(arrows).contains(List.of("root", "internal.engine"), List.of("redshift", "jdbc.internal.read"));
        assertThat(arrows)
                .filteredOn(arrow -> !mayUse(arrow.get(0), arrow.get(1)))
                .isEmpty();
    }

    @Test
    void noPackageHasMoreThan28Files() {
        Map<String, Long> files = TAPLINE.stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));

        assertThat(files)
                .isNotEmpty()
                .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(28));
    }

    @ParameterizedTest
    @CsvSource({
        "sdk-core, ''",
        "sdk-testkit, core",
        "sdk-s3, core",
        "sdk-td, core",
        "sdk-excel, core",
        "sdk-parquet, core",
        "sdk-jdbc, core",
        "sdk-redshift, core jdbc s3",
        "sdk-postgres, core jdbc",
        "sdk-cli, core s3 redshift td postgres parquet excel",
    })
    void modulesShipWithOnlyTheModulesBelowThem(String module, String allowed) throws IOException {
        Matcher shipped = Pattern.compile("<artifactId>tapline-(\\w+)</artifactId>\\s*</dependency>")
                .matcher(Files.readString(Path.of("..", module, "pom.xml")));

        assertThat(shipped.results().map(found -> found.group(1)).collect(Collectors.joining(" ")))
                .isEqualTo(allowed);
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

    private static boolean mayUse(String user, String used) {
        return user.equals(used)
                || STACKS.stream().anyMatch(stack -> line(stack, used) >= 0 && line(stack, used) < line(stack, user));
    }

    private static int line(String stack, String part) {
        return stack.lines()
                .map(line -> List.of(line.split(" ", -1)).contains(part))
                .toList()
                .indexOf(true);
    }

    private static String part(String packageName) {
        String name = packageName.replaceFirst("(?<!jdbc)\\.internal$", "").replaceFirst("(testkit).*", "$1");
        return name.equals("dev.tapline") ? "root" : name.substring("dev.tapline.".length());
    }
}
