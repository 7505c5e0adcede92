package dev.tapline.td.internal.encode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;

class PackedRowTest {
    private final PackedRow row = new PackedRow();

    private void assertPackedAsByTheLibrary(Runnable ours, Value value) {
        row.clear();
        ours.run();

        ByteArrayOutputStream out = new ByteArrayOutputStream();
        long written = Uncheck.apply(row::writeTo, out);

        assertThat(out.toByteArray())
                .as("%s", value)
                .hasSize((int) written)
                .isEqualTo(bytesOf(packer -> packer.packValue(value)));
    }

    private static byte[] bytesOf(IOConsumer<MessagePacker> content) {
        MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();
        Uncheck.accept(content, packer);
        return packer.toByteArray();
    }

    @Test
    void arraysAndMapsOnEitherSideOfEveryWidth() {
        Value mixed = ValueFactory.newArray(
                ValueFactory.newBoolean(true),
                ValueFactory.newBoolean(false),
                ValueFactory.newNil(),
                ValueFactory.newFloat(0.1),
                ValueFactory.newString("é"),
                ValueFactory.newString("x".repeat(20_000)));
        for (int size : new int[] {0, 15, 16, 65_535, 65_536}) {
            Value[] items = IntStream.range(0, 2 * size)
                    .mapToObj(ValueFactory::newInteger)
                    .toArray(Value[]::new);
            Value all = ValueFactory.newArray(
                    mixed, ValueFactory.newArray(Arrays.copyOf(items, size)), ValueFactory.newMap(items));
            assertPackedAsByTheLibrary(() -> row.value(all), all);
        }
    }

    @Test
    void integersOnEitherSideOfEveryWidth() {
        IntStream.range(0, Long.SIZE)
                .mapToObj(bit -> LongStream.rangeClosed(-1, 1).map(step -> (1L << bit) + step))
                .flatMapToLong(near -> near.flatMap(number -> LongStream.of(number, -number)))
                .forEach(number ->
                        assertPackedAsByTheLibrary(() -> row.integer(number), ValueFactory.newInteger(number)));
    }

    @Test
    void textsOnEitherSideOfEveryWidth() {
        for (int length : new int[] {0, 31, 32, 255, 256, 65_535, 65_536}) {
            String text = "x".repeat(length);
            assertPackedAsByTheLibrary(() -> row.text(text.getBytes(UTF_8)), ValueFactory.newString(text));
        }
    }

    @Test
    void doublesAndNil() {
        DoubleStream.of(0.1, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE)
                .forEach(number ->
                        assertPackedAsByTheLibrary(() -> row.floating(number), ValueFactory.newFloat(number)));
        assertPackedAsByTheLibrary(row::nil, ValueFactory.newNil());
    }

    @Test
    void aLongTextKeepsItsPlaceAndIsNotCopied() {
        byte[] text = new byte[1_000];
        Value list = ValueFactory.newArray(
                ValueFactory.newInteger(1), ValueFactory.newString("x".repeat(1_000)), ValueFactory.newNil());

        assertPackedAsByTheLibrary(
                () -> {
                    row.append(bytesOf(packer -> packer.packArrayHeader(3)));
                    row.integer(1);
                    row.value(ValueFactory.newString(text, true));
                    row.nil();
                    Arrays.fill(text, (byte) 'x');
                },
                list);
    }
}
