package dev.tapline.files.internal.cells;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any text of digits, signs, spaces and words is read as some type or as text, and a typed value means what was written. */
class AnyTextTest {
    private static final List<String> PARTS = List.of(
            "0", "1", "05", "12", "18", "24", "250", "2019", "2020", "May", "jan", "years", "true", "e", "é", "");
    private static final List<String> GAPS = List.of(
            "", " ", " ", "-", "-", "/", "/", ".", ".", ",", ", ", " - ", " / ", "  ", "--", ":", "+", "(", ")", "$");
    private static final List<String> ENDS = List.of("", "", "", "", " 9:30", " 9:30 PM", "T12:05", " ", ":", " AM");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private final Cells cells = new Cells(Spelling.UNSAID);

    @Test
    void isTextOrMeansWhatWasWritten() {
        Random random = new Random(17);
        Set<Type.Kind> seen = EnumSet.noneOf(Type.Kind.class);
        for (int i = 0; i < 40_000; i++) {
            String text = text(random);
            boolean typed = Cells.isTyped(text);
            for (Notation notation : Notation.CHOICES) {
                for (Object cell : List.of(text, Json.of(text))) {
                    Type type = cells.typeOf(cell, notation);
                    seen.add(type.kind());
                    if (!type.equals(Type.TEXT)) {
                        Object value = cells.inferred(type, notation).read(cell);
                        assertThat(value != null && means(text.strip(), notation, value))
                                .as("%s as %s", text, value)
                                .isTrue();
                        assertThat(typed).as(text).isTrue();
                    }
                }
            }
        }
        assertThat(seen).contains(Type.Kind.INTEGER, Type.Kind.DECIMAL, Type.Kind.DATE, Type.Kind.TIMESTAMP);
    }

    @ParameterizedTest
    @ValueSource(strings = {"18 - 24 years", "2019 - 2020", "1 / 2 price", "10---2020", "1/31/2024 9:3 PM0"})
    void whatOnlyStartsLikeADateIsNone(String text) {
        for (Notation notation : Notation.values()) {
            assertThat(cells.typeOf(text, notation)).isEqualTo(Type.TEXT);
            assertThat(cells.declared(Type.TIMESTAMP, notation).read(text)).isNull();
        }
    }

    private static String text(Random random) {
        StringBuilder text = new StringBuilder(pick(PARTS, random));
        String gap = pick(GAPS, random);
        for (int more = random.nextInt(4); more > 0; more--) {
            text.append(random.nextInt(4) == 0 ? pick(GAPS, random) : gap).append(pick(PARTS, random));
        }
        return text + pick(ENDS, random);
    }

    private static String pick(List<String> from, Random random) {
        return from.get(random.nextInt(from.size()));
    }

    private static boolean means(String text, Notation notation, Object value) {
        if (value instanceof LocalDate date) {
            return numbers(text).equals(partsOf(date, text, notation));
        } else if (value instanceof Instant instant) {
            var time = instant.atOffset(ZoneOffset.UTC);
            String clock = String.format(
                    Locale.ROOT,
                    "%d:%02d",
                    text.endsWith("PM") ? time.getHour() - 12 : time.getHour(),
                    time.getMinute());
            List<Integer> date = partsOf(time.toLocalDate(), text, notation);
            return text.contains(clock) && numbers(text).subList(0, date.size()).equals(date);
        } else if (value instanceof Boolean) {
            return text.equals(value.toString());
        }
        String plain =
                notation == Notation.DECIMAL_COMMA ? text.replace(".", "").replace(',', '.') : text.replace(",", "");
        String signed = plain.replace(" ", "").replaceAll("^\\((.*)\\)$", "-$1").replaceAll("^(.*)-$", "-$1");
        return new BigDecimal(signed).compareTo(new BigDecimal(value.toString())) == 0;
    }

    /** Returns the numbers that a text must have, in order, to spell a date. */
    private static List<Integer> partsOf(LocalDate date, String text, Notation notation) {
        boolean yearFirst = text.startsWith(String.valueOf(date.getYear()));
        if (text.toUpperCase(Locale.ROOT).contains(date.getMonth().name().substring(0, 3))) {
            return yearFirst
                    ? List.of(date.getYear(), date.getDayOfMonth())
                    : List.of(date.getDayOfMonth(), date.getYear());
        } else if (yearFirst) {
            return List.of(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
        }
        return notation == Notation.DAY_FIRST
                ? List.of(date.getDayOfMonth(), date.getMonthValue(), date.getYear())
                : List.of(date.getMonthValue(), date.getDayOfMonth(), date.getYear());
    }

    private static List<Integer> numbers(String text) {
        return DIGITS.matcher(text)
                .results()
                .map(found -> Integer.valueOf(found.group()))
                .toList();
    }
}
