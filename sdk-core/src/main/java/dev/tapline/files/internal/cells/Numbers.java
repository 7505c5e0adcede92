package dev.tapline.files.internal.cells;

import dev.tapline.data.internal.Limits;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads numbers exactly, with or without thousands marks. The readers return null for any other text. */
public final class Numbers {
    private static final int SAFE_LONG_DIGITS = 18;
    private static final int GROUP = 3;
    private static final int FULL_WIDTH_OFFSET = 0xfee0;
    private static final char NONE = '\uffff';
    private static final String OTHER_GROUP_MARKS = " \u00a0\u202f\u2009'\u2019";

    private Numbers() {}

    /** Reads a whole number that is not more likely a code, as {@code 007}, {@code +49} and {@code 555 123 456} are. */
    static @Nullable Long integer(String text, Notation notation) {
        BigDecimal number = decimal(text, notation);
        return number == null || isFractional(text, number) || text.contains(" ") ? null : whole(number);
    }

    /** Reads what can only be a number. {@code (1.50)} and {@code 1.50-} are negative, but {@code (1)} may be a note. */
    static @Nullable BigDecimal decimal(String text, Notation notation) {
        BigDecimal plain = scan(text, notation, false);
        if (plain != null || text.isEmpty()) {
            return plain;
        }
        String narrow = withNarrowDigits(text);
        String signed = withLeadingMinus(narrow);
        boolean doubtful = !signed.equals(narrow) && digitsEnd(signed, 1) == signed.length();
        return doubtful || signed.equals(text) ? null : scan(signed, notation, false);
    }

    /** Says whether a number was written with a fraction or an exponent. */
    static boolean isFractional(String text, BigDecimal number) {
        return number.scale() != 0 || text.contains("e") || text.contains("E");
    }

    /** Reads what is known to be a number, so that it may also have leading zeros, a plus or any currency sign. */
    public static @Nullable BigDecimal declared(String text, Notation notation) {
        BigDecimal plain = scan(text, notation, true);
        if (plain != null) {
            return plain;
        }
        String bare = withLeadingMinus(Currency.withoutAny(withNarrowDigits(text)));
        return scan(
                bare.startsWith("+") && !bare.startsWith("+-") ? Currency.withoutAny(bare.substring(1)) : bare,
                notation,
                true);
    }

    /** Returns a number that is whole and fits 64 bits. */
    static @Nullable Long whole(BigDecimal number) {
        boolean fits = (number.scale() == 0 && number.precision() <= SAFE_LONG_DIGITS)
                || ((number.scale() <= 0 || number.stripTrailingZeros().scale() <= 0)
                        && number.toBigInteger().bitLength() < Long.SIZE);
        return fits ? Long.valueOf(number.longValue()) : null;
    }

    static int digitsEnd(String text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    private static @Nullable BigDecimal scan(String text, Notation notation, boolean declared) {
        if (text.isEmpty() || text.length() > Limits.NUMBER_DIGITS) {
            return null;
        }
        int start = isMinus(text.charAt(0)) ? 1 : 0;
        int firstGroupEnd = digitsEnd(text, start);
        int wholeEnd = groupsEnd(text, start, firstGroupEnd, notation);
        int end = wholeEnd;
        if (end < text.length() && text.charAt(end) == decimalMark(notation)) {
            end = digitsEnd(text, end + 1);
        }
        boolean padded = wholeEnd - start > 1 && text.charAt(start) == '0';
        if (end == start || end == wholeEnd + 1 || (padded && (!declared || wholeEnd > firstGroupEnd))) {
            return null;
        }
        int scale = Math.max(0, end - wholeEnd - 1);
        if (end < text.length()) {
            return withExponent(digits(text, start, end, scale), text.substring(end), declared || scale > 0);
        }
        boolean dotted = wholeEnd > firstGroupEnd && text.charAt(firstGroupEnd) == '.';
        return !declared && dotted && isAddress(text) ? null : digits(text, start, end, scale);
    }

    /** Returns where the groups of thousands end that follow a first one. */
    private static int groupsEnd(String text, int start, int firstEnd, Notation notation) {
        if (firstEnd == start || firstEnd - start > GROUP || firstEnd == text.length()) {
            return firstEnd;
        }
        char mark = text.charAt(firstEnd);
        boolean groups = mark == ','
                ? notation == Notation.DECIMAL_POINT
                : mark == '.' ? notation == Notation.DECIMAL_COMMA : OTHER_GROUP_MARKS.indexOf(mark) >= 0;
        int end = firstEnd;
        while (groups
                && end < text.length()
                && text.charAt(end) == mark
                && digitsEnd(text, end + 1) == end + 1 + GROUP) {
            end += 1 + GROUP;
        }
        return end;
    }

    private static BigDecimal digits(String text, int start, int end, int scale) {
        boolean negative = start > 0;
        if (end - start > SAFE_LONG_DIGITS) {
            StringBuilder digits = new StringBuilder(negative ? "-" : "");
            text.substring(start, end).chars().filter(Character::isDigit).forEach(digits::appendCodePoint);
            return new BigDecimal(digits.toString()).scaleByPowerOfTen(-scale);
        }
        long unscaled = 0;
        for (int i = start; i < end; i++) {
            int digit = text.charAt(i) - '0';
            unscaled = digit >= 0 && digit <= 9 ? unscaled * 10 + digit : unscaled;
        }
        return BigDecimal.valueOf(negative ? -unscaled : unscaled, scale);
    }

    /** An exponent needs a sign unless there is other evidence of a number, since {@code 12E3} is more often a code. */
    private static @Nullable BigDecimal withExponent(BigDecimal number, String rest, boolean evident) {
        boolean signed = rest.startsWith("-", 1) || rest.startsWith("+", 1);
        int start = signed ? 2 : 1;
        int digits = rest.length() - start;
        boolean marked = (rest.startsWith("e") || rest.startsWith("E")) && (signed || evident);
        if (!marked || digits < 1 || digits > GROUP || digitsEnd(rest, start) != rest.length()) {
            return null;
        }
        BigDecimal scaled = number.scaleByPowerOfTen(Integer.parseInt(rest.substring(1)));
        return Limits.allows(scaled) ? scaled : null;
    }

    /** {@code 192.168.100.200} has the shape of a number with thousands points. */
    private static boolean isAddress(String text) {
        String[] parts = text.split("\\.", -1);
        return parts.length == 4
                && Stream.of(parts).allMatch(part -> part.length() < GROUP || part.compareTo("255") <= 0);
    }

    private static String withLeadingMinus(String text) {
        if (text.length() > 2 && text.startsWith("(") && text.endsWith(")")) {
            return "-" + text.substring(1, text.length() - 1);
        }
        return text.length() > 1 && text.endsWith("-") ? "-" + text.substring(0, text.length() - 1) : text;
    }

    /** Replaces the full-width forms that East Asian keyboards type, and nothing else: {@code 10²} is not 102. */
    private static String withNarrowDigits(String text) {
        if (text.isEmpty() || !isFullWidth(text.charAt(text.length() - 1))) {
            return text;
        }
        StringBuilder narrow = new StringBuilder();
        text.chars().forEach(c -> narrow.append((char) (isFullWidth(c) ? c - FULL_WIDTH_OFFSET : c)));
        return narrow.toString();
    }

    private static boolean isFullWidth(int character) {
        return character >= '!' + FULL_WIDTH_OFFSET && character <= '9' + FULL_WIDTH_OFFSET;
    }

    private static char decimalMark(Notation notation) {
        return notation == Notation.DECIMAL_POINT ? '.' : notation == Notation.DECIMAL_COMMA ? ',' : NONE;
    }

    private static boolean isMinus(char sign) {
        return sign == '-' || sign == '\u2212';
    }
}
