package dev.tapline.files.internal.cells;

/**
 * A cell of a sheet that has no value of any type, such as {@code #DIV/0!}. It makes a bad record if its column is
 * selected, unless {@code null_values} lists it.
 *
 * @param text what the sheet shows
 * @param reason what is wrong, and what to do
 */
public record ErrorCell(String text, String reason) {
    @Override
    public String toString() {
        return text;
    }
}
