package dev.tapline.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.internal.TextBuffer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TextBufferTest {
    private final Random random = new Random(7);

    private static String text(Object value) {
        TextBuffer buffer = new TextBuffer();
        buffer.value(value);
        return buffer.toString();
    }

    @Test
    void numbersAreWrittenAsTheJdkWritesThem() {
        for (int i = 0; i < 20_000; i++) {
            long whole = random.nextLong() >> random.nextInt(64);
            BigDecimal decimal = BigDecimal.valueOf(whole, random.nextInt(-3, 24));
            assertThat(text(whole)).isEqualTo(Long.toString(whole));
            assertThat(text(decimal)).isEqualTo(decimal.toPlainString());
        }
        assertThat(text(Long.MIN_VALUE)).isEqualTo("-9223372036854775808");
        assertThat(text(-999_999_999_999_999_999L)).isEqualTo("-999999999999999999");
    }

    @Test
    void aDoubleReadsBackAsItselfAndIsNoLongerThanTheJdks() {
        DoubleStream shortOnes = random.ints(20_000).mapToDouble(n -> n / Math.pow(10, random.nextInt(14)));
        DoubleStream anyBits =
                random.longs(5_000).mapToDouble(Double::longBitsToDouble).filter(Double::isFinite);
        DoubleStream edges = DoubleStream.of(
                0.0, -0.0, 0.1 + 0.2, 1e-3, 1e7, 9999999.99999999, 5, Double.NaN, Double.NEGATIVE_INFINITY);

        Stream.of(shortOnes, anyBits, edges).flatMap(DoubleStream::boxed).forEach(number -> {
            assertThat(Double.valueOf(text(number))).isEqualTo(number);
            assertThat(text(number)).hasSizeLessThanOrEqualTo(number.toString().length());
        });
    }

    @Test
    void timestampsAreWrittenAsTheJdkWritesThem() {
        for (int i = 0; i < 10_000; i++) {
            int unit = (int) Math.pow(1_000, random.nextInt(4));
            Instant instant = Instant.ofEpochSecond(
                    random.nextLong(-70_000_000_000L, 300_000_000_000L),
                    random.nextInt(1_000_000_000) / unit * (long) unit);
            assertThat(text(instant)).isEqualTo(instant.toString());
        }
    }

    @Test
    void writesNestedJsonAsItIsPrintedAndRefusesWhatCannotBeReadBack() {
        String text = "{\"a\":[],\"b\":{},\"c,\":[\",\",-0.50,1E-7,1E+3,12345678901234567890.5,null,{\"d\":true}]}";
        Json deepest = Json.parse("[".repeat(200) + "]".repeat(200));
        TextBuffer buffer = new TextBuffer();

        buffer.json(Json.parse(text));
        buffer.json(deepest);

        assertThatThrownBy(() -> buffer.json(new Json.Arr(List.of(deepest)))).hasMessageContaining("200 levels");
        assertThat(buffer).hasToString(text + deepest);
    }

    @Test
    void anyStringComesBackFromItsJson() {
        String alphabet = "a\"\\/\n\r\t\0\u001f\u007f\u0080é\u07ff\u0800阿\uffff\ud83d\ude00";
        for (int i = 0; i < 500; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(i % 50 == 0 ? 9_000 : i % 20, 0, alphabet.length())
                    .forEach(at -> text.append(alphabet.charAt(at)));
            TextBuffer buffer = new TextBuffer();
            buffer.put('[');
            buffer.jsonString(text.toString());
            buffer.put(',');
            buffer.json(Json.of(text));
            buffer.put(']');

            assertThat(Json.parse(buffer.toString()).asTexts()).containsExactly(text.toString(), text.toString());
        }
    }
}
