package dev.tapline.parquet.internal;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunReaderTest {
    @ParameterizedTest
    @ValueSource(bytes = {0, 1})
    void aRunWithoutValuesIsDamage(byte header) {
        RunReader runs = new RunReader(ByteBuffer.wrap(new byte[] {header, 2, 2, 1}), 2);

        assertThatIllegalArgumentException().isThrownBy(runs::next);
    }
}
