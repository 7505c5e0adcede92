package dev.tapline.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual to the code: its Java is code that runs, and its links lead somewhere. */
class DocsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final Pattern SNIPPET = Pattern.compile("// snippet: [^\n]*(.*?)// end snippet", Pattern.DOTALL);
    private static final Pattern IMPORT = Pattern.compile("(?m)^import (dev\\.tapline[.a-z0-9]*[A-Z]\\w*)");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    @Test
    void everyJavaBlockIsInAnExampleOrInATestsSnippet() {
        String code = files(".java")
                .filter(file -> !file.endsWith("DocsTest.java"))
                .flatMap(file -> file.toString().matches(".*/src/main/java/(dev/tapline/examples|example)/.*")
                        ? Stream.of(read(file))
                        : SNIPPET.matcher(read(file)).results().map(found -> found.group(1)))
                .map(DocsTest::squeezed)
                .collect(Collectors.joining("\n"));
        // GettingStartedTest compiles and runs these as they stand.
        List<String> programs = blocks(GettingStartedTest.PAGE).toList();

        // A test may assert inside a block that the docs close at once.
        assertThat(files(".md").flatMap(page -> blocks(page).map(block -> Map.entry(page, block))))
                .isNotEmpty()
                .allMatch(block -> programs.contains(block.getValue())
                        || code.contains(squeezed(block.getValue()).replaceAll("}$", "")));
    }

    @Test
    void everyImportOfTaplineNamesAClass() {
        List<String> sources = files(".java").map(Path::toString).toList();

        assertThat(files(".md")
                        .flatMap(page -> IMPORT.matcher(read(page)).results())
                        .map(found -> found.group(1)))
                .isNotEmpty()
                .allMatch(name -> sources.stream()
                        .anyMatch(file -> file.endsWith("/src/main/java/" + name.replace('.', '/') + ".java")));
    }

    @Test
    void everyLinkLeadsToAFileAndHeading() {
        List<String> broken = new ArrayList<>();
        files(".md")
                .forEach(page -> LINK.matcher(read(page)).results().forEach(link -> {
                    Path file = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                    if (!Files.exists(file)
                            || (link.group(2) != null && !anchors(file).contains(link.group(2)))) {
                        broken.add(page + " " + link.group());
                    }
                }));

        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeListsEveryPage() {
        String readme = read(ROOT.resolve("README.md"));

        assertThat(files(".md").map(page -> ROOT.relativize(page).toString()).filter(page -> page.startsWith("docs/")))
                .isNotEmpty()
                .allMatch(page -> readme.contains("(" + page + ")"));
    }

    static Stream<String> blocks(Path page) {
        return BLOCK.matcher(read(page)).results().map(found -> found.group(1));
    }

    private static List<String> anchors(Path page) {
        return HEADING.matcher(read(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String squeezed(String code) {
        return code.replaceAll("(?m)^import .*|\\s", "");
    }

    private static Stream<Path> files(String suffix) {
        try (Stream<Path> all = Files.walk(ROOT)) {
            return all
                    .filter(file ->
                            file.toString().endsWith(suffix) && !file.toString().contains("/target/"))
                    .toList()
                    .stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
