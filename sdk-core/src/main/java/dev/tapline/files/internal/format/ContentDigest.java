package dev.tapline.files.internal.format;

/**
 * What reading one version of a file to its end has shown.
 *
 * @param checksum the {@link Checksum} of its bytes as they are stored
 * @param rows how many records it has, good and bad
 * @param rowDigest the {@link RowDigest} of all of them
 * @param firstRow the same of the first alone, by which a file that has both moved and grown is looked up
 * @param hasTable whether it has a header or a record
 * @param endsInTotals whether a row of totals was skipped at its end
 */
public record ContentDigest(
        long checksum, long rows, long rowDigest, int firstRow, boolean hasTable, boolean endsInTotals) {}
