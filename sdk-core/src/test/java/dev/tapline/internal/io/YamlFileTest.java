package dev.tapline.internal.io;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlFileTest {
    @ParameterizedTest
    @ValueSource(strings = {"tap: &a {<<: *a}", "tap: &a {type: files, <<: [*a]}"})
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aMappingThatMergesItselfIsRefused(String text, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("a.yml"), text);

        assertThatThrownBy(() -> YamlFile.read(file, whole -> whole))
                .isInstanceOf(ConfigException.class)
                .hasMessageEndingWith("the anchor at line 1 is used inside itself");
    }
}
