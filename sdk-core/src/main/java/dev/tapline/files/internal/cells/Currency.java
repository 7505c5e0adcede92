package dev.tapline.files.internal.cells;

/** Finds the currency sign in an amount such as {@code $5}, {@code -$5}, {@code ($5.00)} or {@code 5,00 €}. */
public final class Currency {
    private static final String NEGATIVE_MARKS = "-\u2212()";

    private Currency() {}

    /** Returns the sign at either end of a CSV cell, or empty. */
    public static String sign(Object cell) {
        String text = cell instanceof String csv ? csv.strip() : "";
        int at = position(text);
        return at < 0 ? "" : text.substring(at, at + 1);
    }

    /** Returns a cell without the given sign and the spaces beside that, or the cell itself if it has no such sign. */
    public static Object without(Object cell, String sign) {
        String text = !sign.isEmpty() && cell instanceof String csv ? csv.strip() : "";
        int at = position(text);
        return at >= 0 && text.startsWith(sign, at) ? cut(text, at) : cell;
    }

    static String withoutAny(String text) {
        int at = position(text);
        return at < 0 ? text : cut(text, at);
    }

    private static String cut(String text, int at) {
        int start = at;
        int end = at + 1;
        while (start > 0 && Character.isSpaceChar(text.charAt(start - 1))) {
            start--;
        }
        while (end < text.length() && Character.isSpaceChar(text.charAt(end))) {
            end++;
        }
        return text.substring(0, start) + text.substring(end);
    }

    private static int position(String text) {
        if (text.length() < 2) {
            return -1;
        }
        int first = NEGATIVE_MARKS.indexOf(text.charAt(0)) >= 0 ? 1 : 0;
        int last = text.length() - (NEGATIVE_MARKS.indexOf(text.charAt(text.length() - 1)) >= 0 ? 2 : 1);
        return isSign(text.charAt(first)) ? first : isSign(text.charAt(last)) ? last : -1;
    }

    private static boolean isSign(char character) {
        return Character.getType(character) == Character.CURRENCY_SYMBOL;
    }
}
