package dev.tapline.files.internal.cells;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Column;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class PlainSpellingTest {
    private static final List<String> PIECES = List.of(
            "",
            "-",
            "+",
            "0",
            "1",
            "7",
            "00",
            "123",
            "999999",
            "123456789",
            ".",
            ",",
            " ",
            "e",
            "true",
            "false",
            "2024-02-29",
            "2024-03-04",
            "T10:00",
            " 23:59:59.5",
            "Z",
            "+02",
            "$",
            "٣");
    private static final List<Spelling> SPELLINGS = List.of(
            Spelling.UNSAID,
            new Spelling(Notation.DECIMAL_COMMA, "", List.of()),
            new Spelling(Notation.DECIMAL_POINT, "yyyy-dd-MM", List.of()),
            new Spelling(Notation.PLAIN, SerialDates.FORMAT, List.of()));

    @Test
    void whateverItReadsTheGeneralReadersReadAlike() {
        Random random = new Random(1);
        List<String> texts = Stream.generate(() -> random.ints(random.nextInt(1, 5), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining()))
                .limit(10_000)
                .toList();
        List<Type> types = Stream.concat(
                        Stream.of(Type.Kind.values()).map(Type::of),
                        Stream.of(Type.decimal(4, 1), Type.INT16, Type.text(3), Type.UUID))
                .toList();
        Set<PlainSpelling> used = EnumSet.of(PlainSpelling.NONE);

        for (Spelling spelling : SPELLINGS) {
            for (Type type : types) {
                for (Notation notation : Notation.values()) {
                    used.addAll(compare(new Cells(spelling), type, notation, texts));
                }
            }
        }

        assertThat(used).containsExactlyInAnyOrder(PlainSpelling.values());
    }

    /** Returns the plain spelling, if it has read any of the texts. */
    private static Set<PlainSpelling> compare(Cells cells, Type type, Notation notation, List<String> texts) {
        PlainSpelling plain = cells.plain(type, notation);
        List<String> read =
                texts.stream().filter(text -> read(plain, type, text) != null).toList();
        for (Cells.Reader general : List.of(cells.inferred(type, notation), cells.declared(type, notation))) {
            assertThat(read.stream().filter(text -> !Objects.equals(read(plain, type, text), general.read(text))))
                    .as("%s as %s", type, notation)
                    .isEmpty();
        }
        return read.isEmpty() ? Set.of() : Set.of(plain);
    }

    private static @Nullable Object read(PlainSpelling plain, Type type, String text) {
        ColumnVector cell = new ColumnVector(Column.of("cell", type), 1);
        return plain.read(text, cell, 0) ? cell.get(0) : null;
    }
}
