/** Remembers the files that a table has loaded, and tells how each listed file stands to them. */
@NullMarked
package dev.tapline.files.internal.ledger;

import org.jspecify.annotations.NullMarked;
