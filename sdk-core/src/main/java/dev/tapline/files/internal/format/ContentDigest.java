package dev.tapline.files.internal.format;

import dev.tapline.files.internal.store.Checksum;
import java.util.BitSet;

/**
 * What reading one version of a file to its end has shown.
 *
 * @param checksum the {@link Checksum} of its bytes as they are stored. Of a columnar file that is remote and read by
 *     ranges, it is that of the footer plus the {@code rowDigest}.
 * @param rows how many records it has, good and bad
 * @param rowDigest the {@link RowDigest} of all of them
 * @param firstRow the same of the first alone, by which a file that has both moved and grown is looked up
 * @param hasTable whether it has a header or a record
 * @param endsInTotals whether a row of totals was skipped at its end
 * @param leftOut the positions of the columns of a columnar file that the digests do not cover; never changed
 */
public record ContentDigest(
        long checksum,
        long rows,
        long rowDigest,
        int firstRow,
        boolean hasTable,
        boolean endsInTotals,
        BitSet leftOut) {
    /** Adds the part that follows, whose digest has that {@link RowDigest#size}. */
    public ContentDigest and(ContentDigest next, long digested) {
        long joined = digested == 0 ? rowDigest + next.rowDigest : Checksum.join(rowDigest, next.rowDigest, digested);
        return new ContentDigest(
                checksum + next.checksum,
                rows + next.rows,
                joined,
                firstRow,
                true,
                endsInTotals || next.endsInTotals,
                leftOut);
    }
}
